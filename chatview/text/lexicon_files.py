"""Reads the lexicons that users bring: General Inquirer tables, LIWC dictionaries and rated lists."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import permutations
from pathlib import Path

from chatview.errors import ReadError
from chatview.text.lexicons import Lexicon, inflections
from chatview.text.user_files import HEAD_LINES, SEPARATORS, cells, read_user_file

MAX_BYTES = 50_000_000
_LABELS = {
    **dict.fromkeys("positive positiv pos posemo tone_pos +".split(), 1.0),
    **dict.fromkeys("negative negativ neg negemo tone_neg -".split(), -1.0),
    **dict.fromkeys("neutral neu both".split(), 0.0),
}
_LIWC_SIGNS = {"posemo": 1, "tone_pos": 1, "emo_pos": 1, "positive": 1}
_LIWC_SIGNS |= {"negemo": -1, "tone_neg": -1, "emo_neg": -1, "negative": -1}
_NUMBER = re.compile(r"[+-]?(?:\d{1,9}(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d{1,2})?")
_UNSPLIT = re.compile(r"\t|[;,|]\s*[+-]?\d")
_LIST_HINT = "Give one word a line with a number or a label, such as `good,2` or `bad,negative`."


def read_sentiment_lexicon(path: Path) -> Lexicon:
    """Read a General Inquirer table, a LIWC dictionary or a word list, told apart by their content."""
    lines = read_lines(path)
    if is_liwc(lines):
        weights = _liwc(path, lines)
    elif table := inquirer_table(lines, ("Positiv", "Negativ")):
        weights = {word: float(positive - negative) for word, (positive, negative) in table.items()}
    else:
        weights = _word_list(path, lines)
    if not any(weights.values()):
        raise ReadError(f"{path.name} holds no positive or negative word.", _LIST_HINT)
    return Lexicon(weights)


def read_inquirer(path: Path, categories: Sequence[str]) -> list[Lexicon]:
    """Read these categories of a General Inquirer table, one lexicon each."""
    table = inquirer_table(read_lines(path), categories)
    if not table:
        raise ReadError(
            f"{path.name} is not a General Inquirer table with the columns Entry, {', '.join(categories)}.",
            "Save the General Inquirer spreadsheet as CSV, with its header row and those columns.",
        )
    return [Lexicon({word: 1.0 for word, tags in table.items() if tags[n]}) for n in range(len(categories))]


def read_lines(path: Path) -> list[str]:
    text = read_user_file(path, "lexicon", MAX_BYTES).lower().replace("’", "'").replace("−", "-")
    return re.split(r"\r\n?|\n", unicodedata.normalize("NFC", text))


def inquirer_table(
    lines: list[str], categories: Sequence[str], words: str = "entry"
) -> dict[str, list[bool]]:
    """Return each word's membership of the categories, or nothing if no header names them all.

    Of the senses `WORD#1`, `WORD#2`, the one with the highest stated share counts, else the first.
    Only the General Inquirer heads its words `Entry`, and its words are roots, so they gain their endings.
    """
    names = [name.lower() for name in categories]
    headers = (
        (number, separator, header)
        for number, line in enumerate(lines[:HEAD_LINES])
        for separator in SEPARATORS
        if set(names) <= set(header := cells(line, separator))
    )
    number, separator, header = next(headers, (len(lines), "", names))
    entry = header.index(words) if words in header else 0
    columns = [header.index(name) for name in names]
    senses: dict[str, tuple[int, list[bool]]] = {}
    for line in lines[number + 1 :]:
        row = cells(line, separator) + [""] * len(header)
        word = re.sub(r"#\d+$", "", row[entry])
        stated = re.search(r"\|\s*(\d{1,3})%", line)
        share = int(stated[1]) if stated else 0
        if word and (word not in senses or share > senses[word][0]):
            senses[word] = share, [row[column] not in ("", "0", "false", "na", "nan") for column in columns]
    roots = {word: tags for word, (_, tags) in senses.items()}
    if words != "entry":
        return roots
    return {form: tags for word, tags in roots.items() if len(word) > 3 for form in inflections(word)} | roots


def _liwc_dividers(lines: list[str]) -> list[int]:
    return [n for n, line in enumerate(lines) if line.strip(SEPARATORS + ' "') == "%"]


def is_liwc(lines: list[str]) -> bool:
    return len(_liwc_dividers(lines)) >= 2


def liwc_parts(lines: list[str]) -> tuple[dict[int, str], dict[str, list[int]]]:
    """Read numbered categories between two `%` lines, then entries with their categories' numbers.

    Rules that depend on a neighbouring word, such as `(02 134)126/464` or `(i) like*`, are left out.
    """
    start, end, *_ = _liwc_dividers(lines)
    legend = (re.match(r'[\s"]*(\d{1,9})\W+(\w[^\t(,;|"]*)', line) for line in lines[start:end])
    entries = {}
    for line in lines[end + 1 :]:
        bare = re.sub(r"\([\d ]+\)", "()", line.replace('"', "").strip())
        entry, *numbers = re.split(r"[\s,;|]+(?=[\d<(])", bare)
        if entry and not re.match(r"\(.*\)", entry):
            plain = (number.strip(SEPARATORS + " ") for number in numbers)
            entries[entry] = [int(number) for number in plain if re.fullmatch(r"\d{1,9}", number)]
    return {int(found[1]): found[2].strip() for found in legend if found}, entries


def _liwc(path: Path, lines: list[str]) -> dict[str, float]:
    names, entries = liwc_parts(lines)
    signs = {n: sign for n, name in names.items() if (sign := _LIWC_SIGNS.get(re.split(r"\W", name)[0]))}
    if not signs:
        raise ReadError(
            f"{path.name} is a LIWC dictionary with no category for positive or negative words.",
            "Name them posemo and negemo, or tone_pos and tone_neg.",
        )
    return {entry: float(sum({signs.get(n, 0) for n in numbers})) for entry, numbers in entries.items()}


def _weight(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else _LABELS.get(cell)


def _entry(row: list[str], word: int, value: int) -> tuple[str, float] | None:
    weight = _weight(row[value]) if len(row) > max(word, value) and row[word] else None
    return None if weight is None else (row[word], weight)


def _layout(lines: list[str]) -> tuple[str, int, int]:
    """Return the separator, word column and value column that explain the most lines."""
    sample = lines[:: len(lines) // 200 + 1]

    def merit(separator: str, word: int, value: int) -> tuple[int, bool]:
        entries = [entry for line in sample if (entry := _entry(cells(line, separator), word, value))]
        words = {text for text, _ in entries if not (_NUMBER.fullmatch(text) or _UNSPLIT.search(text))}
        # Row numbers and counts are numbers too, but only a sentiment column goes below zero.
        return len(words), any(weight < 0 for _, weight in entries)

    layouts = [(mark, *columns) for mark in SEPARATORS + ":= " for columns in permutations(range(5), 2)]
    return max(layouts, key=lambda layout: merit(*layout))


def _word_list(path: Path, lines: list[str]) -> dict[str, float]:
    filled = {n: line for n, line in enumerate(lines, 1) if line.strip(SEPARATORS + ' "')}
    separator, word, value = _layout(list(filled.values()))
    weights: dict[str, float] = {}
    for number, line in filled.items():
        row = cells(line, separator)
        if re.match(r"#\s|#$|//", line):
            continue
        if entry := _entry(row, word, value):
            weights[entry[0]] = entry[1]
        elif weights and not line.startswith("#"):
            raise ReadError(f"Line {number} of {path.name} has no word with a number or a label.", _LIST_HINT)
    if not weights:
        raise ReadError(
            f"{path.name} is not a General Inquirer table, a LIWC dictionary or a list of rated words.",
            _LIST_HINT,
        )
    if len(weights) >= 20 and min(weights.values()) >= 0 and len(set(weights.values())) > 1:
        raise ReadError(
            f"No word in {path.name} is rated below zero, so the neutral point of its scale is unknown.",
            "Shift the ratings so that negative words are below zero, or label them positive and negative.",
        )
    return weights
