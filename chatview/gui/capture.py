"""Saves a widget's picture as PNG, SVG or PDF."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from chatview.export.safe_text import xml_safe
from chatview.export.suffix import checked_suffix
from chatview.store.atomic import replacing

PICTURE_SUFFIXES = (".png", ".svg", ".pdf")
_DPI = 96


def save_picture(widget: QWidget, path: Path, scale: float = 1.0) -> None:
    """Draw a widget as it now looks. `scale` multiplies a PNG's pixels; the other formats are vectors."""
    suffix = checked_suffix(path, PICTURE_SUFFIXES)
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if suffix == ".png":
        image = QImage(widget.size() * scale, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(scale)
        _draw(widget, image)
        image.save(buffer, "PNG")  # type: ignore[call-overload]
    elif suffix == ".svg":
        drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        drawing.setOutputDevice(buffer)
        drawing.setResolution(_DPI)
        drawing.setSize(widget.size())
        drawing.setViewBox(QRect(QPoint(), widget.size()))
        drawing.setTitle("chatview")
        _draw(widget, drawing)
    else:
        page = QPdfWriter(buffer)
        page.setResolution(_DPI)
        page.setPageSize(QPageSize(QSizeF(widget.size()) / _DPI, QPageSize.Unit.Inch))
        page.setPageMargins(QMarginsF())
        _draw(widget, page)
    data = bytes(buffer.data().data())
    with replacing(path) as file:
        file.write(xml_safe(data.decode()).encode() if suffix == ".svg" else data)


def _draw(widget: QWidget, device: QPaintDevice) -> None:
    with QPainter(device) as painter:
        widget.render(painter, QPoint())
