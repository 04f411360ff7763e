import random
from datetime import datetime, timedelta

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatview.analysers.topics import Topics

GARDEN = ["tomato", "compost", "seedling", "greenhouse", "spade"]
MONEY = ["invoice", "budget", "refund", "receipt", "bank"]
MUSIC = ["guitar", "drummer", "chorus", "concert", "piano"]


def talk(words, count, seed=0):
    pick = random.Random(seed)
    return ["Um, I think the {} and the {} are okay".format(*pick.sample(words, 2)) for _ in range(count)]


def analyse(dialogue):
    return Topics().analyse(dialogue, lambda share: None)


def at_level(layer, level=None):
    rows = layer.levels.filter(level=layer.level if level is None else level)
    return layer.leaves.join(rows, on="leaf", maintain_order="left")


def labels(layer):
    return layer.topics.filter(level=layer.level)["words"].to_list()


@pytest.fixture(scope="module")
def chat(make_dialogue):
    def build(texts, **columns):
        rows = [
            (datetime(2024, 1, 1) + timedelta(seconds=n), ("Ana Ruiz", "ben_")[n % 2], text)
            for n, text in enumerate(texts)
        ]
        return make_dialogue(rows, **columns)

    return build


def assert_well_formed(dialogue, layer):
    above = None
    for level in range(7):
        rows = at_level(layer, level).with_columns(conversation=dialogue.utterances["conversation"])
        topics = layer.topics.filter(level=level)
        assert rows.height == len(dialogue)
        assert rows["segment"].unique(maintain_order=True).to_list() == list(
            range(rows["segment"].n_unique())
        )
        assert rows.select("segment", "topic", "conversation").n_unique() == rows["segment"].n_unique()
        in_order = rows.sort("conversation", maintain_order=True)["segment"]
        assert len(in_order.rle()) == in_order.n_unique()
        sizes = rows.group_by("topic").len().sort("topic")
        assert sizes["topic"].to_list() == topics["topic"].to_list() == sorted(topics["colour"])
        assert sizes["len"].is_sorted(descending=True)
        for topic, typical in topics.select("topic", "typical").rows():
            assert len(typical) <= 3
            assert all(rows["topic"][row] == topic for row in typical)
        if above is not None:
            for column in ("segment", "topic"):
                assert len(set(zip(rows[column], above[column], strict=True))) == rows[column].n_unique()
        above = rows


def test_awkward_dialogues_get_a_whole_layer(awkward_dialogue):
    assert_well_formed(awkward_dialogue, analyse(awkward_dialogue))


@given(
    st.lists(
        st.tuples(st.sampled_from("abc"), st.lists(st.sampled_from([*GARDEN, "um", "/", "."]), max_size=3)),
        min_size=1,
        max_size=60,
    )
)
def test_levels_nest_and_keep_within_conversations(chat, rows):
    dialogue = chat([" ".join(words) for _, words in rows], conversation=[name for name, _ in rows])
    assert_well_formed(dialogue, analyse(dialogue))


def test_cuts_where_the_subject_changes_and_knows_it_again(chat):
    layer = analyse(chat(talk(GARDEN, 20) + talk(MONEY, 14) + talk(GARDEN, 20, seed=1) + talk(MUSIC, 10)))
    assert at_level(layer)["topic"].to_list() == [0] * 20 + [1] * 14 + [0] * 20 + [2] * 10
    assert [set(words) for words in labels(layer)] == [set(GARDEN), set(MONEY), set(MUSIC)]


def test_a_stray_remark_is_no_segment(chat):
    texts = [*talk(GARDEN, 7), "Look, a zeppelin!", *talk(GARDEN, 7, seed=1), *talk(MONEY, 12)]
    assert at_level(analyse(chat(texts)))["segment"].value_counts()["count"].min() > 1


def test_interleaved_conversations_share_topics_but_not_segments(chat):
    texts = [
        t for trio in zip(talk(GARDEN, 12), talk(MONEY, 12), talk(GARDEN, 12, 1), strict=True) for t in trio
    ]
    rows = at_level(analyse(chat(texts, conversation=list("abc") * 12)))
    assert rows["topic"].to_list() == [0, 1, 0] * 12
    assert rows["segment"].head(3).to_list() == [0, 1, 2]


def test_a_long_silence_is_a_boundary(make_dialogue):
    starts = [datetime(2024, 1, 1) + timedelta(days=n // 13, minutes=n) for n in range(39)]
    dialogue = make_dialogue([(s, "Ana", text) for s, text in zip(starts, talk(GARDEN, 39), strict=True)])
    segment = at_level(analyse(dialogue))["segment"]
    assert segment[12] != segment[13]
    assert segment[25] != segment[26]


def test_many_conversations_give_a_few_pure_topics_and_the_same_each_time(chat):
    texts = [text for n in range(1800) for text in talk((GARDEN, MONEY, MUSIC)[n % 3], 3, seed=n)]
    dialogue = chat(texts, conversation=[str(n // 3) for n in range(len(texts))])
    layer, again = analyse(dialogue), analyse(dialogue)
    assert 3 <= len(labels(layer)) <= 40
    assert all(any(set(words) <= set(kind) for kind in (GARDEN, MONEY, MUSIC)) for words in labels(layer))
    assert layer.levels.equals(again.levels)
    assert layer.topics.equals(again.topics)


def test_the_largest_part_of_a_topic_keeps_its_colour(chat):
    layer = analyse(chat(talk(GARDEN, 30) + talk(MONEY, 20) + talk(MUSIC, 10)))
    first = layer.levels.filter(leaf=0).join(layer.topics, on=["level", "topic"])
    assert first["colour"].n_unique() == 1
    assert layer.topics.filter(level=0).height < layer.topics.filter(level=6).height


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Um yeah, Ana, hahaha, sooo okay", "Ben I don't know lol", "<Media omitted>"], set()),
        (["Batteries are 12.50 on the 3rd", "the batteries, or a battery"], {"batteries"}),
        (["see https://a.example/shop or example.org/shop", "zed: the kettle @zed"], {"kettle"}),
        (["Kettles in Paris", "my kettles and the L_C_D_ and TV"], {"kettles", "Paris", "LCD", "TV"}),
        (
            ["Wir haben die Rechnung und das ist auch so", "Sie ist nicht bei den Rechnungen, die Rechnung"],
            {"Rechnung"},
        ),
        (["I think that we have the ticket", "pero yo no tengo la factura de ella"], {"ticket", "factura"}),
        (["我们的预算", "这个是他们的预算吗"], {"预算"}),
    ],
)
def test_labels_hold_only_content_words(chat, texts, expected):
    (words,) = labels(analyse(chat(texts)))
    assert sorted(words) == sorted(expected)


def test_typical_utterances_are_readable_and_distinct(chat):
    good = "The compost for the tomato bed is in the greenhouse now"
    dialogue = chat(["compost", good, "", good, "compost tomato greenhouse " * 200])
    typical = analyse(dialogue).topics.filter(pl.col("level") == 0)["typical"][0].to_list()
    assert typical[0] == 1
    assert not {2, 3} & set(typical)
