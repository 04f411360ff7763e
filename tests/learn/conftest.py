import random

import polars as pl
import pytest

from chatview.model.assemble import assemble

SHARED = "the a we it is was so and then today well okay right maybe about that this very quite now".split()
OWN = {
    "business": "invoice order account delivery refund contract".split(),
    "personal": "dinner garden holiday cousin birthday recipe".split(),
    "support": "password router screen restart cable printer".split(),
}


def build_calls(count=24, kinds=("business", "personal"), seed=0):
    """Calls between two people of their own, in which every fourth word tells the kind."""
    chance, rows, labels = random.Random(seed), [], []
    for call in range(count):
        kind = kinds[call % len(kinds)]
        labels.append((f"call {call}", kind))
        for turn in range(4):
            words = [chance.choice(SHARED if n % 4 else OWN[kind]) for n in range(12)]
            rows.append((f"call {call}", f"caller{2 * call + turn % 2}", " ".join(words)))
    return (
        pl.DataFrame(rows, ["conversation", "speaker", "text"], orient="row"),
        pl.DataFrame(labels, ["conversation", "kind"], orient="row"),
    )


@pytest.fixture(scope="session")
def call_tables():
    return build_calls


@pytest.fixture(scope="session")
def calls():
    def build(*arguments, **options):
        utterances, labels = build_calls(*arguments, **options)
        return assemble([utterances]), labels

    return build


@pytest.fixture(scope="session")
def said():
    """Build a dialogue from (conversation, speaker, text) rows."""
    return lambda rows: assemble([pl.DataFrame(rows, ["conversation", "speaker", "text"], orient="row")])
