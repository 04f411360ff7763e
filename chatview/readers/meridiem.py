"""Morning and afternoon markers in any language, from the Unicode locale data that ICU carries."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from itertools import product
from string import ascii_lowercase

_NOT_MARKER = re.compile(r"[\d\s.,:،\"״]+")


@cache
def _marker_pairs() -> list[tuple[str, str]]:
    from icu4py.messageformat import MessageFormat

    # ICU formats in the computer's zone, so its own hour tells which half of the day each sample is in.
    samples = [datetime(2024, 1, 1, hour, tzinfo=UTC) for hour in (3, 15)]
    samples.sort(key=lambda moment: int(MessageFormat("{at,time,H}", "en").format({"at": moment})))
    formats = (MessageFormat("{at,time,a}", "".join(code)) for code in product(ascii_lowercase, repeat=2))
    written = (
        [_NOT_MARKER.sub("", form.format({"at": at}).casefold()) for at in samples] for form in formats
    )
    return list(dict.fromkeys((morning, afternoon) for morning, afternoon in written))


def in_english(clocks: Sequence[str]) -> list[str]:
    """Add `am` or `pm` to written times, if one language's two markers account for all of them."""
    words = [_NOT_MARKER.sub("", clock.casefold()) for clock in clocks]
    if all(words):
        distinct = set(words)
        for pair in _marker_pairs():
            known = dict(zip(pair, ("am", "pm"), strict=True))
            # One letter for "year" can come first, as in Macedonian.
            halves = {word: known.get(word) or known.get(word[1:]) for word in distinct}
            if all(halves.values()):
                return [f"{clock} {halves[word]}" for clock, word in zip(clocks, words, strict=True)]
    return list(clocks)
