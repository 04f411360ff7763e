import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatview.analysers.replies import Replies

HOUR = 3600


def links(dialogue):
    return Replies().analyse(dialogue, lambda _: None)


@pytest.fixture
def parents(make_dialogue):
    return lambda rows, **columns: links(make_dialogue(rows, **columns)).parents["parent"].to_list()


def test_a_stated_link_beats_a_name_which_beats_turn_taking(make_dialogue):
    rows = [(0, "Ana", "One"), (1, "Ben", "Two"), (2, "Cy", "Ana, three"), (3, "Di", "Ana, four, says Di")]
    layer = links(make_dialogue(rows, message_id=list("abcd"), reply_to_id=[None, None, None, "b"]))
    assert layer.parents.rows() == [(None, None), (0, True), (0, True), (1, False)]
    assert layer.addressed.rows() == [(2, 0), (3, 0)]


def test_speaking_of_someone_is_not_answering_them(parents):
    assert parents([(0, "Ana", "One"), (1, "Ben", "Two"), (2, "Cy", "I gave Ana the key")]) == [None, 0, 1]


def test_a_listeners_murmur_is_passed_over(parents):
    assert parents([(0, "A", "It is red."), (1, "B", "Mm-hmm."), (2, "C", "I prefer blue.")]) == [None, 0, 0]


def test_a_silence_starts_a_thread_unless_a_question_is_open(parents):
    rows = [(0, "Ana", "Night"), (9 * HOUR, "Ben", "Lunch?"), (12 * HOUR, "Ana", "Gladly")]
    assert parents(rows) == [None, None, 1]


def test_a_slow_correspondence_stays_one_thread(parents):
    assert parents([(n * 48 * HOUR, "AB"[n % 2], "News") for n in range(7)]) == [None, *range(6)]


def test_in_a_busy_channel_people_stay_in_their_own_threads(parents):
    rows = []
    for n in range(30):
        rows += [(n, f"asker{n}", "it broke"), (n, "fixer", f"asker{n}: reboot")]
    rows += [(30, "newcomer", "my disk is full"), (30, "asker29", "that worked")]
    assert parents(rows)[-3:] == [58, None, 59]


def test_roots_stay_roots_where_replies_are_stated(parents):
    rows = [(n, name, "Ana, hello") for n, name in enumerate(["Ana", "Ben", "Cy", "Di"])]
    assert parents(rows, message_id=list("abcd"), reply_to_id=[None, "a", None, "c"]) == [None, 0, None, 2]


def test_mail_without_links_follows_its_recipients(parents):
    rows = [(n, name, "Text") for n, name in enumerate(["Ana", "Ben", "Cy", "Di"])]
    assert parents(rows, recipients=[["Cy"], ["Cy"], ["Ana"], ["Eve"]]) == [None, None, 0, None]


def test_a_reply_dated_before_its_parent_makes_no_loop(parents):
    rows = [(n, "AB"[n % 2], "Text") for n in range(4)]
    assert parents(rows, message_id=list("abcd"), reply_to_id=["b", None, None, None]) == [1, None, 1, 2]


@given(
    st.lists(
        st.tuples(
            st.integers(0, 3 * HOUR),
            st.sampled_from(["Ana", "Ben", "cy_", None]),
            st.sampled_from(["Ana, hi", "cy_: no", "@ben", "Why?", "mm", ""]),
            st.sampled_from("xy"),
        ),
        min_size=1,
    )
)
def test_guesses_point_back_within_the_conversation(make_dialogue, rows):
    dialogue = make_dialogue([row[:3] for row in rows], conversation=[row[3] for row in rows])
    for row, parent in enumerate(links(dialogue).parents["parent"]):
        assert parent is None or (
            parent < row and dialogue.conversation[parent] == dialogue.conversation[row]
        )


def test_awkward_dialogues_get_a_row_each(awkward_dialogue):
    assert links(awkward_dialogue).parents.height == len(awkward_dialogue)
