"""The feature groups, one module each."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Group:
    about: str
    kind: Literal["counts", "topics", "measures"] = "measures"
    """The module of the group's name has `measure` for measures, and `count` for the other kinds."""
    reads_text: bool = True


GROUPS = {
    "words": Group("Words, punctuation marks and emoji", "counts"),
    "characters": Group("Runs of two to four characters within words", "counts"),
    "surface": Group("Length, speaking rate and entropy"),
    "categories": Group("Categories of function and content words"),
    "lda": Group("Thirty LDA topics", "topics"),
    "style": Group("Character and punctuation style"),
    "structure": Group("Lines, paragraphs, quotations and signatures"),
    "entities": Group("Dates, times, addresses, links and phone numbers"),
    "lexical": Group("Word classes"),
    "morphology": Group("Clitics and endings"),
}
DEFAULT_GROUPS = ("words", "characters", "morphology")
