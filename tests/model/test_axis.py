from hypothesis import given
from hypothesis import strategies as st

from chatview.model.axis import Axis, AxisKind, Interval

BOUNDS = Interval(-500, 1000)
places = st.integers(-3000, 3000)
inside = st.lists(st.integers(-500, 1000), min_size=2, max_size=2, unique=True).map(
    lambda ends: Interval(*sorted(ends))
)


def fits(interval):
    return BOUNDS.start <= interval.start < interval.end <= BOUNDS.end


@given(inside, places)
def test_sliding_keeps_the_length_and_stops_only_at_a_bound(interval, step):
    moved = interval.moved(step, BOUNDS)
    assert fits(moved) and moved.length == interval.length
    assert moved.start == interval.start + step or moved.start == BOUNDS.start or moved.end == BOUNDS.end


@given(inside, st.floats(0.01, 0.999), st.floats(0, 1))
def test_zooming_in_shrinks_round_the_anchor(interval, factor, share):
    anchor = interval.start + int(share * interval.length)
    zoomed = interval.zoomed(factor, anchor, BOUNDS)
    assert fits(zoomed) and zoomed.start <= anchor <= zoomed.end
    assert zoomed.length < interval.length or interval.length == 1


@given(inside, st.floats(1.001, 100))
def test_zooming_out_grows_until_everything_shows(interval, factor):
    zoomed = interval.zoomed(factor, interval.start, BOUNDS)
    assert fits(zoomed) and (zoomed.length > interval.length or zoomed == BOUNDS)


@given(places, places)
def test_a_drag_either_way_is_the_same_and_never_empty(one, other):
    assert fits(Interval.between(one, other, BOUNDS))
    assert Interval.between(one, other, BOUNDS) == Interval.between(other, one, BOUNDS)


@given(st.integers(-(10**12), 4 * 10**12), st.sampled_from([None, "UTC", "Etc/GMT-9"]))
def test_positions_survive_a_trip_through_wall_time(position, zone):
    axis = Axis(AxisKind.CLOCK, zone)
    assert axis.from_datetime(axis.to_datetime(position)) == position
