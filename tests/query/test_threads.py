import numpy as np
import polars as pl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from chatview.model.layers import LinkLayer
from chatview.query.threads import reply_columns, thread_roots


def walk_up(parents, row):
    seen = []
    while row not in seen:
        if parents[row] == -1:
            return row
        seen.append(row)
        row = parents[row]
    return min(seen[seen.index(row) :])


@given(st.integers(1, 30).flatmap(lambda n: st.lists(st.integers(-1, n - 1), min_size=n, max_size=n)))
@example([])
@example([3, 2, 3, 1, -1, 4])
@example(list(range(-1, 200)))
def test_a_thread_opens_at_its_root_or_at_the_first_of_a_ring(parents):
    assert list(thread_roots(np.array(parents, np.int32))) == [
        walk_up(parents, n) for n in range(len(parents))
    ]


@pytest.mark.parametrize(("speakers", "question", "is_open"), [("AAB", 1, False), ("ABA", 2, True)])
def test_a_reply_to_the_askers_line_before_counts_only_after_the_question(
    make_dialogue, speakers, question, is_open
):
    dialogue = make_dialogue([(n, who, "words") for n, who in enumerate(speakers)])
    links = LinkLayer(pl.DataFrame({"parent": [None, 0, 0], "inferred": [None, True, True]}), pl.DataFrame())
    columns = reply_columns(dialogue, links, pl.Series([n == question for n in range(3)]))
    assert columns["unanswered"][question] is is_open
