from PySide6.QtCore import QPointF

from chatview.gui.search_box import SearchBox
from chatview.gui.transcript.marked_text import MarkedText
from chatview.query.marks import Mark, MarkKind


def entity_pixels(words, start, end):
    text = MarkedText(words, [Mark(start, end, MarkKind.ENTITY, 7)], frozenset(), 400)
    return [x for x in range(400) if text.entity_at(QPointF(x, 8)) == 7]


def test_arabic_starts_at_the_right_even_after_a_handle(open_window):
    open_window([(0, "Ana", "Hi")])
    words = "@sam وصلت سلمى"
    at, name, first, last = (entity_pixels(words, *span) for span in ((0, 1), (1, 4), (5, 9), (10, 14)))
    assert 200 < max(last) < min(first) < max(first) < min(at) < min(name)
    assert max(name) > 390
    assert min(entity_pixels("سلمى sent the file", 0, 4)) < 5


def test_an_arabic_search_stays_clear_of_its_count(open_window, qtbot):
    box = open_window([(0, "Ana", "الحياة حلوة"), (5, "Ben", "حياتي")]).findChild(SearchBox)
    box.setText("الحياة")
    qtbot.waitUntil(lambda: box.counter.text().startswith("2 hits"))
    box.setCursorPosition(0)
    qtbot.waitUntil(lambda: 100 < box.cursorRect().center().x() <= box.counter.x())
