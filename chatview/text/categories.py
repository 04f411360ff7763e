"""Our English lists of words by subject and by function."""

import re
from functools import cache

from chatview.data_files import data_path
from chatview.text.lexicons import inflections


def shipped_categories() -> dict[str, tuple[str, ...]]:
    """Return all the lists, with their regular endings spelt out."""
    return _lists("function_words") | _lists("content_words")


def subject_of(word: str) -> tuple[str, tuple[str, ...]] | None:
    """Return the first subject that lists a word, and all its words. Blind to the word's sense."""
    return next(((name, words) for name, words in _lists("content_words").items() if word in words), None)


@cache
def _lists(name: str) -> dict[str, tuple[str, ...]]:
    categories = {}
    text = data_path("resources", "categories", f"{name}.txt").read_text(encoding="utf-8")
    for title, body in re.findall(r"\[(.+)\]([^\[]+)", text):
        roots = [word.removesuffix("+") for word in body.split()]
        forms = [form for word in body.split() if word.endswith("+") for form in inflections(word[:-1])]
        categories[title] = tuple(dict.fromkeys(word.replace("_", " ") for word in roots + forms))
    return categories
