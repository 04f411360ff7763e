from datetime import UTC, datetime, timedelta

import polars as pl

from chatview.model.assemble import assemble
from chatview.model.axis import AxisKind, Interval


def at(hour, zone=None):
    return datetime(1970, 1, 1, hour, tzinfo=zone)


def seconds(*values):
    return [None if value is None else timedelta(seconds=value) for value in values]


def joined(*parts, **options):
    return assemble([pl.DataFrame(part) for part in parts], **options)


def test_a_clock_sorts_by_time_and_ties_keep_file_order():
    dialogue = joined({"start": [at(2), at(1), at(2), at(1)], "text": list("abcd")})
    assert dialogue.axis.kind is AxisKind.CLOCK and dialogue.axis.zone is None
    assert list(dialogue.text) == list("bdac")
    assert list(dialogue.position) == [3_600_000, 3_600_000, 7_200_000, 7_200_000]
    assert dialogue.row_range(Interval(3_600_000, 7_200_000)) == (0, 2)


def test_a_row_with_no_time_follows_the_row_before_it_and_gets_none():
    dialogue = joined({"start": [at(3), None, at(1)], "text": list("abc")})
    assert list(dialogue.text) == list("cab")
    assert dialogue.utterances["start"].is_null().to_list() == [False, False, True]


def test_recordings_lie_end_to_end():
    dialogue = joined(
        {"conversation": ["x", "x"], "start": seconds(0, 5), "end": seconds(20, 6)},
        {"conversation": ["y", "y"], "start": seconds(1, 3), "end": seconds(2, 4)},
    )
    assert dialogue.axis.kind is AxisKind.ELAPSED
    assert list(dialogue.position) == [0, 5000, 21_000, 23_000]
    assert list(dialogue.utterances["start"]) == [0, 5000, 1000, 3000]
    assert dialogue.extent == Interval(0, 24_000)


def test_different_kinds_of_axis_fall_back_to_sequence_with_a_notice():
    dialogue = joined({"start": [at(1)], "text": ["a"]}, {"start": seconds(4), "text": ["b"]})
    assert dialogue.axis.kind is AxisKind.SEQUENCE
    assert list(dialogue.position) == [0, 1]
    assert list(dialogue.utterances["start"]) == [None, None]
    assert "in sequence" in dialogue.report.notices[0]


def test_wall_times_beside_zoned_ones_are_in_the_zone_shown():
    parts = {"start": [at(5, UTC)], "text": ["zoned"]}, {"start": [at(10)], "text": ["wall"]}
    assert list(joined(*parts).text) == ["zoned", "wall"]
    tokyo = joined(*parts, zone="Asia/Tokyo")
    assert list(tokyo.text) == ["wall", "zoned"]
    assert tokyo.axis.to_datetime(tokyo.position[1]) == at(14)
    assert "Asia/Tokyo" in tokyo.report.notices[0]


def test_a_name_spans_conversations_but_a_placeholder_does_not():
    dialogue = joined({"conversation": list("xxyy"), "speaker": ["Ana", "SPEAKER_00"] * 2})
    assert dialogue.speakers == ("Ana", "SPEAKER_00 (x)", "SPEAKER_00 (y)")
    assert list(dialogue.speaker) == [0, 1, 0, 2]


def test_names_that_look_the_same_are_one_person_and_blank_is_unknown():
    dialogue = joined({"speaker": ["Zo\u00eb Li", " Zoe\u0308\u00a0Li", " ", ""]})
    assert list(dialogue.utterances["speaker"]) == [0, 0, None, None]


def test_stated_replies_follow_the_sort_and_bad_links_are_dropped():
    links = {"message_id": list("abcd"), "reply_to_id": ["b", None, "c", "gone"]}
    dialogue = joined({"start": [at(2), at(1), at(3), at(4)], **links})
    assert list(dialogue.utterances["reply_to"]) == [None, 0, None, None]


def test_repeated_ids_stay_within_their_conversation():
    links = {"message_id": list("12122"), "reply_to_id": [None, "1", None, "1", "1"]}
    dialogue = joined({"conversation": list("xxyyz"), **links})
    assert list(dialogue.utterances["reply_to"]) == [None, 0, None, 2, None]
