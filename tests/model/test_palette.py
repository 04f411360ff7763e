"""Colour blindness is simulated as in Machado, Oliveira and Fernandes (2009), at full severity.

Distances are in Oklab (Ottosson 2020) times 100, where about 2 can just be seen. Contrast is WCAG 2's.
"""

from itertools import combinations

import numpy as np
import pytest

from chatview.model.palette import DARK, LIGHT

VISIONS = {
    "typical": np.eye(3),
    "protanopia": [[0.1523, 1.0526, -0.2049], [0.1145, 0.7863, 0.0992], [-0.0039, -0.0481, 1.0520]],
    "deuteranopia": [[0.3673, 0.8606, -0.2280], [0.2801, 0.6725, 0.0474], [-0.0118, 0.0429, 0.9689]],
    "tritanopia": [[1.2555, -0.0767, -0.1788], [-0.0784, 0.9308, 0.1476], [0.0047, 0.6914, 0.3039]],
}
CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]])
OKLAB = np.array([[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])
themes = pytest.mark.parametrize("theme", [LIGHT, DARK], ids=lambda theme: theme.name)
visions = pytest.mark.parametrize("vision", VISIONS)


def linear(colour):
    levels = np.array(list(bytes.fromhex(colour[1:]))) / 255
    return np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)


def closest(colours, vision):
    seen = [OKLAB @ np.cbrt(CONES @ np.clip(VISIONS[vision] @ linear(each), 0, 1)) for each in colours]
    return min(100 * np.linalg.norm(one - other) for one, other in combinations(seen, 2))


def contrast(*pair):
    darker, lighter = sorted(linear(colour) @ [0.2126, 0.7152, 0.0722] + 0.05 for colour in pair)
    return lighter / darker


def test_the_measures_agree_with_known_cases():
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.01)
    red_and_green = "#d62728", "#2ca02c"
    assert closest(red_and_green, "deuteranopia") < 5 < 25 < closest(red_and_green, "typical")


@themes
@visions
def test_topics_and_moods_can_be_told_apart(theme, vision):
    assert closest(theme.hues[:6], vision) >= 9
    assert closest(theme.hues, vision) >= 7
    assert closest([theme.positive, theme.negative], vision) >= 18
    assert closest([theme.positive_text, theme.negative_text], vision) >= 15


@themes
def test_lettering_can_be_read_and_marks_seen(theme):
    for ink in ("text", "muted", "accent", "positive_text", "negative_text"):
        for ground in ("surface", "band", "wash"):
            assert contrast(theme.of(ink), theme.of(ground)) >= 4.5, (ink, ground)
    assert contrast(theme.on_accent, theme.accent) >= 4.5
    for mark in (theme.mark, theme.positive, theme.negative):
        assert contrast(mark, theme.surface) >= 3
    assert min(contrast(hue, theme.surface) for hue in theme.hues) >= 2
