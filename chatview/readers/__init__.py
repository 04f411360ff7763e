"""Files to a Dialogue. Each module of `formats` holds one `READER`; the rest is what they share."""

from chatview.readers.errors import ColumnsError, DateOrderError
from chatview.readers.reader import Reader, available_readers
from chatview.readers.reading import read
from chatview.readers.settings import ReadSettings
from chatview.readers.source import Source

__all__ = ["ColumnsError", "DateOrderError", "ReadSettings", "Reader", "Source", "available_readers", "read"]
