"""A source as XML. Entities are never expanded and nothing is fetched."""

import io
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from chatview.errors import ReadError
from chatview.readers.source import Source

MAX_DEPTH = 200
"""How deep elements may nest."""
_FORBIDDEN_CODES = bytes(set(range(32)) - set(b"\t\n\r"))


def load_xml(source: Source) -> Element:
    """Return the root element of the file."""
    for element in closed_elements(source):
        root = element
    return root


def closed_elements(source: Source) -> Iterator[Element]:
    """Yield each element once it is complete, the root last. Clear those you have used, to save memory."""
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import DefusedXMLParser, iterparse

    # A file saved again keeps its declaration, whatever its encoding now is.
    data = source.utf8().translate(None, _FORBIDDEN_CODES).lstrip()
    parser = DefusedXMLParser(encoding="utf-8")
    depth = 0
    try:
        for event, element in iterparse(io.BytesIO(data), ("start", "end"), parser):
            depth += 1 if event == "start" else -1
            if depth > MAX_DEPTH:
                raise ReadError(
                    f"{source.name} is XML nested more than {MAX_DEPTH} levels deep.",
                    "No export nests so deeply. Check that it is the right file.",
                )
            if event == "end":
                yield element
    except DefusedXmlException as error:
        raise ReadError(
            f"{source.name} declares XML entities, which chatview never expands.", "Export it again."
        ) from error
    except (ParseError, LookupError, ValueError) as error:
        raise ReadError(
            f"{source.name} is incomplete or is not valid XML ({error}).", "Export or copy it again."
        ) from error
