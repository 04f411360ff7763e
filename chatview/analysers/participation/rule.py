"""The rule that an English question opens with a question word or with its verb."""

import numpy as np

from chatview.model.arrays import Bools, Ints
from chatview.text.matching import beside
from chatview.text.tokens import Kind, Tokens

_LEAD_INS = (
    "so and but or well okay ok kay oh um uh er erm mm hmm hm ah yeah yes no right alright now then "
    "also hey hi hello btw sorry like just actually anyway please guys"
)
_ASKING = "what who whom whose where when why how which"
_CONTRACTED = "whats wheres whos hows what're who're how're where're what'd how'd where'd why'd what'll"
_BE = "is are was were am isn't aren't wasn't weren't isnt arent"
_MODAL = (
    "does did has can could would will shall should may might doesn't didn't hasn't can't couldn't "
    "wouldn't won't shouldn't doesnt didnt"
)
_ALSO_COMMANDS = "do don't dont have haven't"
_PEOPLE = "i you u we they anyone anybody everyone everybody someone somebody people y'all"
_THINGS = "he she it that this there these those my your our their his her anything everything"
WORD_CLASSES = (_LEAD_INS, _ASKING, _CONTRACTED, _BE, _MODAL, _ALSO_COMMANDS, _PEOPLE, _THINGS, "a an the")


def openings(tokens: Tokens, rows: Ints) -> Ints:
    """Return the place of each row's first telling word: after `nick:`, fillers and a stammer."""
    places, last = tokens.offsets[rows], tokens.offsets[rows + 1] - 1
    places = np.minimum(places + 2 * beside(tokens, places, 1, tokens.terms_among((":", ","))), last)
    skipped = tokens.terms_among([*_LEAD_INS.split(), ","]) | (tokens.term_kinds == Kind.HANDLE)
    for _ in range(6):
        term, following = tokens.term_ids[places], tokens.term_ids[np.minimum(places + 1, last)]
        places = np.minimum(places + (skipped[term] | (term == following)), last)
    return places


def opens_as_question(tokens: Tokens, places: Ints) -> Bools:
    def at(step: int, *words: str, edge: bool = False) -> Bools:
        return beside(tokens, places, step, tokens.terms_among(" ".join(words).split()), edge=edge)

    inverted = at(0, _BE, _MODAL) & at(1, _PEOPLE, _THINGS, "the") | at(0, _ALSO_COMMANDS) & at(1, _PEOPLE)
    verbs = (_BE, _MODAL, _ALSO_COMMANDS, "'s")
    # `What we need is...`, `what a day` and `which is why...` open like questions but state something.
    direct = at(0, "what who where why how") & ~at(
        1, _PEOPLE, _THINGS, "a an the i'm we're you're i've we've"
    )
    relative = at(0, "which") & at(1, *verbs, "means makes", _PEOPLE, _THINGS)
    with_verb = at(0, _ASKING) & (at(1, *verbs) | at(2, *verbs) & ~at(1, _PEOPLE, _THINGS)) & ~relative
    clipped = at(0, "anyone anybody any", _CONTRACTED) | at(0, "you") & at(1, "mean want wanna think")
    return inverted | direct | with_verb | clipped
