"""Word and Excel files, which are zips of XML. Only the parts asked for are unpacked, each after a check."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any
from xml.parsers import expat

from chatview.errors import ReadError
from chatview.readers.source import Source, damaged

MAX_TREE_BYTES = 200 << 20
"""The most XML in a Word document, or in any part that is held in memory whole."""
MAX_WORKBOOK_BYTES = 1024 << 20
OLD_OFFICE_MARK = b"\xd0\xcf\x11\xe0"
"""How .doc and .xls files start, and newer ones that have a password."""
_MAX_PROLOGUE_BYTES = 64 << 10
# What the zip, XML and Office libraries raise for a damaged file. XML errors are SyntaxErrors.
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, expat.ExpatError, SyntaxError, EOFError, OSError, LookupError, ValueError,
    TypeError, AttributeError, ArithmeticError, RuntimeError,
)  # fmt: skip


class Package(zipfile.ZipFile):
    """A zip that will not open a part that is too large or could declare entities."""

    def __init__(self, stream: IO[bytes], name: str, limit: int) -> None:
        super().__init__(stream)
        self._name, self._limit = name, limit
        parts = (info for info in self.infolist() if info.filename.endswith((".xml", ".rels")))
        self._check_size(sum(info.file_size for info in parts), limit)

    def read(self, name: str | zipfile.ZipInfo, pwd: bytes | None = None) -> bytes:
        self._check_size(self._size(name), MAX_TREE_BYTES)
        with self.open(name) as part:
            return part.read(MAX_TREE_BYTES)

    def open(self, name: str | zipfile.ZipInfo, *args: Any, **options: Any) -> IO[bytes]:
        self._check_size(self._size(name), self._limit)
        with super().open(name) as part:
            self._check_prologue(part.read(_MAX_PROLOGUE_BYTES))
        return super().open(name, *args, **options)

    def _size(self, name: str | zipfile.ZipInfo) -> int:
        return (self.getinfo(name) if isinstance(name, str) else name).file_size

    def _check_size(self, size: int, limit: int) -> None:
        if size > limit:
            raise ReadError(
                f"{self._name} unpacks to more than {limit >> 20:,} MB.",
                hint="Split it, or save it as plain text or CSV.",
            )

    def _check_prologue(self, start: bytes) -> None:
        """Entities can only be declared in a document type, which comes before the first element."""

        def refuse(*_: object) -> None:
            raise ReadError(
                f"{self._name} declares a document type or XML entities, which chatview does not expand.",
                hint="Open it in Word or Excel and save it again.",
            )

        elements: list[str] = []
        parser = expat.ParserCreate()
        parser.StartDoctypeDeclHandler = refuse
        parser.StartElementHandler = lambda name, _: elements.append(name)
        parser.Parse(start)
        if not elements:
            raise zipfile.BadZipFile


@contextmanager
def open_package(source: Source, limit: int) -> Iterator[Package]:
    """Open a file that may hold `limit` bytes of XML. Damage met while it is open becomes a ReadError."""
    if source.head_bytes.startswith(OLD_OFFICE_MARK):
        raise ReadError(
            f"{source.name} has a password or is in an old Office format.",
            hint="Save it as .docx or .xlsx with no password.",
        )
    with source.open() as stream:
        try:
            with Package(stream, source.name, limit) as package:
                yield package
        except _DAMAGE as error:
            if isinstance(error.__cause__, ReadError):
                raise error.__cause__ from None
            raise damaged(source.name) from error


def is_office_file(source: Source, folder: str, suffixes: tuple[str, ...]) -> bool:
    """Whether a file is a package with parts in `folder`, or an old Office file with one of `suffixes`."""
    if source.head_bytes.startswith(OLD_OFFICE_MARK):
        return source.path.suffix.lower() in suffixes
    if not source.head_bytes.startswith(b"PK\x03\x04"):
        return False
    with source.open() as stream:
        try:
            with zipfile.ZipFile(stream) as archive:
                return any(name.startswith(folder) for name in archive.namelist())
        except _DAMAGE:
            return source.path.suffix.lower() in suffixes
