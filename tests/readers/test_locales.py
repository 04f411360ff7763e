"""WhatsApp stamps as each locale writes them, by the Unicode locale data."""

from datetime import datetime

import pytest
from icu4py.messageformat import MessageFormat

LOCALES = """en_US en_IN en_CA de_DE fr_CA es_CO pt_PT nl fi is hu bg ru lt lv el tr he ar_EG fa_IR hi bn
    mr ta si th vi id zh_CN zh_TW ja ko af am uz mk sq my mn""".split()
MOMENTS = [
    datetime(2024, 3, 5, 0, 5),
    datetime(2024, 3, 20, 9, 7),
    datetime(2025, 3, 20, 12, 30),
    datetime(2025, 11, 25, 19, 45),
]


@pytest.mark.parametrize("locale", LOCALES)
@pytest.mark.parametrize(
    "layout", ["{at,date,short}, {at,time,::hmm} - ", "[{at,date,short}, {at,time,medium}] "]
)
def test_every_locale_gives_the_same_times(fields, locale, layout):
    stamp = MessageFormat(layout, locale)
    chat = "".join(f"{stamp.format({'at': moment})}Ana: hello\n" for moment in MOMENTS)
    assert fields(chat, "start") == [moment.isoformat() for moment in MOMENTS]


def test_two_digit_years_are_never_far_in_the_future(fields):
    assert fields("date,speaker,text\n10/16/62,Ana,so\n10/17/12,Ben,no\n", "start") == [
        "1962-10-16T00:00:00",
        "2012-10-17T00:00:00",
    ]
    # One message with a zero for its time does not make a chat's calendar Buddhist.
    chat = "12/31/69, 19:00 - Ana: so\n3/15/24, 10:00 - Ben: no\n"
    assert [start[:4] for start in fields(chat, "start")] == ["1969", "2024"]
