import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatview.readers import read

CHAT = [
    (0, "Ana", "hi"),
    (1, "Ben", "hello"),
    (2, "Ana", "ok"),
    (2, "Ana", "ok"),
    (3, "Ben", "so"),
    (4, "Ana", "bye"),
]


def whatsapp(messages):
    return "".join(f"25/03/2024, 09:{minute:02} - {name}: {text}\n" for minute, name, text in messages)


@pytest.fixture(scope="module")
def read_files(tmp_path_factory, rows_of):
    def read_files(**contents):
        folder = tmp_path_factory.mktemp("exports")
        for name, content in contents.items():
            (folder / f"{name}.txt").write_text(content, encoding="utf-8")
        dialogue = read([folder / f"{name}.txt" for name in contents])
        return dialogue, [(row["speaker"], row["text"]) for row in rows_of(dialogue)]

    return read_files


def said(messages):
    return [(name, text) for _, name, text in messages]


def test_overlapping_exports_are_one_chat_and_a_message_sent_twice_stays_twice(read_files):
    dialogue, rows = read_files(new=whatsapp(CHAT[1:]), old=whatsapp(CHAT[:4]))
    assert rows == said(CHAT)
    assert dialogue.conversations == ("old",)
    assert dialogue.report.skipped.rows() == [
        ("new.txt", line, "duplicate", text) for line, text in enumerate(["hello", "ok", "ok"], 1)
    ]
    assert [source.utterances for source in dialogue.report.sources] == [2, 4]


def test_one_greeting_sent_to_two_chats_stays_in_both(read_files):
    greeting = (1, "Me", "Happy new year")
    dialogue, rows = read_files(
        a=whatsapp([(0, "Ana", "hi"), greeting]), b=whatsapp([greeting, (2, "Ben", "you too")])
    )
    assert len(rows) == 4
    assert len(dialogue.conversations) == 2


def test_busy_chats_of_the_same_people_that_share_a_few_words_stay_apart(read_files):
    def chat(topic):
        return [(n, ("Ana", "Ben")[n % 2], "ok" if n in (4, 5) else f"{topic} {n}") for n in range(12)]

    assert len(read_files(a=whatsapp(chat("roof")), b=whatsapp(chat("boiler")))[1]) == 24


def test_exports_from_two_phones_that_name_people_differently_are_one_chat(read_files):
    other = [(minute, {"Ana": "Mum", "Ben": "Ben Ito"}[name], text) for minute, name, text in CHAT]
    assert read_files(a=whatsapp(CHAT), b=whatsapp(other))[1] == said(CHAT)


@pytest.mark.parametrize("ids", [(11, 12, 13, 14), (1, 2, 3, 4)], ids=["lasting", "renumbered"])
def test_replies_in_the_newer_export_reach_the_copy_that_is_kept(read_files, ids):
    def table(*rows):
        lines = (f"{n},{to},2024-03-25 09:0{minute},{name},{text}\n" for n, to, minute, name, text in rows)
        return "id,reply_to,time,speaker,text\n" + "".join(lines)

    first = ids[0] - 1 if ids[0] > 1 else 1
    old = table(
        *(
            (first + n, "", n, name, text)
            for n, (name, text) in enumerate([("A1", "a"), ("B1", "b"), ("A1", "c")])
        )
    )
    new = table(
        (ids[0], "", 1, "B1", "b"),
        (ids[1], "", 2, "A1", "c"),
        (ids[2], ids[0], 3, "A1", "d"),
        (ids[3], ids[2], 4, "B1", "e"),
    )
    dialogue, _ = read_files(old=old, new=new)
    assert dialogue.utterances["reply_to"].to_list() == [None, None, None, 1, 3]


@given(st.lists(st.sampled_from(["ok", "no", "why"]), min_size=8, max_size=20), st.data())
def test_any_overlapping_cuts_of_a_chat_give_the_chat(read_files, texts, data):
    chat = [(n // 2, ("Ana", "Ben")[n % 2], text) for n, text in enumerate(texts)]
    start = data.draw(st.integers(0, len(chat) - 2))
    end = data.draw(st.integers(start + 2, len(chat)))
    assert read_files(a=whatsapp(chat[:end]), b=whatsapp(chat[start:]), c=whatsapp(chat[start:end]))[
        1
    ] == said(chat)
