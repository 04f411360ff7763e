"""Numbers topics' colours so that those seen together differ, and a topic keeps its hue when it splits."""

import numpy as np

from chatview.model.arrays import Floats, Ints

HUES = 12
"""Colour n is drawn in hue `n % HUES`."""
_STRETCHES = 200


def colours(topic: Ints, above: Ints | None) -> Ints:
    """Return each topic's colour, given each place's topic, numbered by size, and its colour a level above.

    The twelve largest topics never share a hue. Within that rule the largest part of a topic keeps its hue,
    and any other topic takes the hue that is least seen near it.
    """
    count = int(topic.max()) + 1
    inherited = np.full(count, -1)
    if above is not None:
        inherited[topic] = above
        heirs = np.unique(inherited, return_index=True)[1]
        inherited[np.setdiff1d(np.arange(count), heirs)] = -1
    near = _nearness(topic, count)
    colour = np.full(count, -1)
    for batch in np.split(np.arange(count), [HUES]):
        free = batch.tolist()
        for number in batch[np.argsort(inherited[batch] < 0, kind="stable")]:
            done = colour >= 0
            clash = np.bincount(colour[done] % HUES, near[number, done], HUES).astype(float)
            if inherited[number] >= 0:
                clash[inherited[number] % HUES] = -1
            colour[number] = free.pop(int(clash[np.array(free) % HUES].argmin()))
    return colour


def _nearness(topic: Ints, count: int) -> Floats:
    """Return how much each pair of topics falls in the same stretches of the dialogue."""
    stretch = np.arange(len(topic)) * _STRETCHES // len(topic)
    sizes = np.bincount(stretch * count + topic, minlength=_STRETCHES * count).reshape(_STRETCHES, count)
    return np.asarray(np.sqrt(sizes.T) @ np.sqrt(sizes))
