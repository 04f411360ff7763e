import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatview.text.zones import own_words

ENDINGS = [
    "On Mon, 4 Mar 2024 at 09:00, Ada Wick <\nada@example.org> wrote:\n\n> Open on Sundays?",
    "Am 04.03.2024 um 09:00 schrieb Ada Wick:\n> Sonntags?",
    "Le 4 mars 2024 à 09:00, Ada Wick <ada@example.org> a écrit :\n\nLe dimanche ?",
    "2024-03-04 9:00 GMT+01:00 Ada Wick <ada@example.org>:\n> Sundays?",
    "在 2024年3月4日 09:00，Ada 写道：\n> 周日?",
    "-----Original Message-----\nFrom: Ada\n\nSundays?",
    "________________\nVan: Ada Wick\nVerzonden: maandag 4 maart 2024 09:00\nAan: Ben\n\nZondag?",
    "\tAda Wick\n\t03/04/2024 09:00 AM\n\t\t To: Ben Moor/HQ\n\t\t cc:\n\nSundays?",
    "Begin forwarded message:\n\nSundays?",
    "-- \nBen, who likes books",
    "Sent from my iPhone",
    "Ben Moor\nHead Librarian\nTel: 020 7946 0000",
    "This e-mail is confidential. If you are not the intended\nrecipient, delete it.",
    "-" * 40 + "\nCheap shelves! http://example.org\n" + "_" * 40 + "\nBooks mailing list\nbooks@example.org",
    "-----BEGIN PGP SIGNATURE-----\nabcd\n-----END PGP SIGNATURE-----",
    "begin 644 plan.gif\nM" + "A" * 60 + "\n`\nend",
]


@pytest.mark.parametrize("ending", ENDINGS)
def test_what_follows_the_authors_words_is_cut(ending):
    assert own_words(f"Only with two volunteers.\n\n{ending}\n") == "Only with two volunteers."


@pytest.mark.parametrize(
    "body",
    [
        "Trains:\nFrom: Leeds\nTo: York\nDate: Monday\n\nBook soon.",
        "This is what the critic wrote:\n\nA triumph.",
        "Call me on 713-555-0100 when you land.\n\nRegards,\nBen Moor",
        "Send it to:\nAda Wick\n12 Mill Street",
        "Results\n-------\nAll well, see http://example.org",
        "That was close\n>:-(",
        "This message is to say that the roof leaks.",
    ],
)
def test_own_words_that_look_like_structure_are_kept(body):
    assert own_words(body) == body


def test_answers_between_and_below_quotes_are_kept():
    body = "Hi,\n\nAda wrote:\n> Which hide?\nThe north one.\n> Permits?\n\nNot yet.\n-- \nGil"
    assert own_words(body) == "Hi,\n\nThe north one.\n\nNot yet."


def test_empty_lines_shrink_to_one():
    assert own_words("Thanks,\n \n\n\nGil") == "Thanks,\n\nGil"


def test_answers_below_a_header_block_with_marked_quotes_are_kept():
    body = "-----Original Message-----\nFrom: Ada\nSent: 09:00\n\n> Which hide?\n\nThe north one."
    assert own_words(body) == "The north one."


@pytest.mark.parametrize("unit", ["-", "On 1:11 ", "a@", "A ", "wrote: ", " ", "1", "From: a\n", "> a\nb\n"])
def test_huge_bodies_keep_their_first_line(unit):
    assert own_words("Hello there.\n\n\n" + unit * 30_000 + "!").startswith("Hello there.")


@given(st.lists(st.one_of(st.sampled_from([*ENDINGS, "", "Yes."]), st.text(max_size=20)), max_size=6))
def test_no_word_is_invented(parts):
    body = "\n".join(parts)
    assert set(own_words(body).split()) <= set(body.split())
