"""What PDFium passes over in silence: damaged streams, portfolios, and the layers of markups."""

import io
import logging
import warnings
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

from PIL import Image
from pypdf import PdfReader, PdfWriter, filters, generic
from pypdf.errors import PyPdfError

from zeroc.errors import ZeroCError
from zeroc.pictures.layers import chosen_layers

_FAULTS = PyPdfError, AttributeError, LookupError, RecursionError, TypeError, ValueError
_CHUNK = 1 << 22

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It logs each fault that it mends.


def is_portfolio(file: BinaryIO) -> bool:
    with suppress(*_FAULTS):
        return "/Collection" in PdfReader(file).root_object
    return False


def check_streams(content: bytes, source: str) -> None:
    """Refuse a page, given as a PDF of its own, whose drawing or pictures stop short."""
    with _mending(source):
        page = PdfReader(io.BytesIO(content)).pages[0]
        waiting, seen = [page.get("/Contents"), page.get("/Resources", {}).get("/XObject")], set()
        for thing in (one.get_object() for one in waiting if one is not None):
            if id(thing) in seen:
                continue
            seen.add(id(thing))
            if not isinstance(thing, generic.StreamObject):
                waiting += thing.values() if isinstance(thing, dict) else thing or ()
            elif _is_whole(thing):
                waiting.append(thing.get("/Resources", {}).get("/XObject"))
            else:
                raise ZeroCError(f"{source}: damaged PDF: only a part of this page can be read")


def _is_whole(stream: Any) -> bool:
    codings, data = stream.get("/Filter", ()), stream._data
    for coding in [codings] if isinstance(codings, str) else codings:
        if coding == "/FlateDecode" and data:
            return _inflates(data)
        if coding == "/DCTDecode":
            return _is_whole_jpeg(data)
        if coding != "/ASCII85Decode":
            break
        data = filters.ASCII85Decode.decode(data)
    return True


def _inflates(data: bytes) -> bool:
    """Some writers leave out the checksum, so only the end of the blocks is asked for."""
    inflater, rest = zlib.decompressobj(-zlib.MAX_WBITS), data[2:]
    checksum = zlib.adler32(b"")
    with suppress(zlib.error):
        while not inflater.eof and (piece := inflater.decompress(rest, _CHUNK)):
            checksum, rest = zlib.adler32(piece, checksum), inflater.unconsumed_tail
    stated = inflater.unused_data[:4]
    return inflater.eof and (len(stated.strip()) < 4 or int.from_bytes(stated) in (0, checksum))


def _is_whole_jpeg(data: bytes) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=["JPEG"])
            image.draft(None, (1, 1))
            image.load()
    except (Image.DecompressionBombError, Image.UnidentifiedImageError):
        return b"\xff\xd9" in data[-1024:]
    except OSError:
        return False
    return True


def with_layers(
    file: BinaryIO, index: int, wanted: Sequence[str], source: str
) -> tuple[BinaryIO, int]:
    """A PDF and the index of this page in it, with only the layers that are to be shown."""
    with _mending(source):
        reader = PdfReader(file)
        setup: Any = reader.root_object.get("/OCProperties")
        if not setup:
            chosen_layers({}, wanted, source)
            return file, index
        writer = PdfWriter()
        page, setup = writer.add_page(reader.pages[index]), setup.get_object().clone(writer)
        writer.root_object[generic.NameObject("/OCProperties")] = setup
        layers, usual = list(setup["/OCGs"]), setup["/D"]
        shown = shown_layers(setup)
        if wanted:
            names = {str(one.get_object().get("/Name")): one in shown for one in layers}
            chosen = chosen_layers(names, wanted, source)
            shown = [one for one in layers if str(one.get_object().get("/Name")) in chosen]
            hidden = generic.ArrayObject(one for one in layers if one not in shown)
            usual.clear()
            usual[generic.NameObject("/OFF")] = hidden
            for layer in layers:
                layer.get_object().pop("/Usage", None)
        markups = [one for one in page.annotations or () if _shows(one.get_object(), shown)]
        if not wanted and len(markups) == len(page.annotations or ()):
            return file, index
        page.annotations = generic.ArrayObject(markups)
        writer.write(content := io.BytesIO())
        return content, 0
    if wanted:
        raise ZeroCError(f"{source}: its layers cannot be read; count it without --layers")
    return file, index


def shown_layers(setup: Any) -> list[Any]:
    """Those of a document's /OCProperties that a viewer shows at first."""
    usual = setup.get("/D", {})
    off, is_on = usual.get("/OFF", ()), usual.get("/BaseState") != "/OFF"
    layers = (one for one in setup.get("/OCGs", ()) if one not in off)
    return [one for one in layers if is_on or one in usual.get("/ON", ())]


def _shows(markup: Any, shown: Sequence[Any]) -> bool:
    if "/OC" not in markup:
        return True
    layers, rule = [markup.raw_get("/OC")], markup["/OC"].get("/P", "/AnyOn")
    if markup["/OC"].get("/Type") == "/OCMD":
        listed = markup["/OC"].raw_get("/OCGs")
        layers = listed.get_object() if isinstance(listed.get_object(), list) else [listed]
    states = [(one in shown) == rule.endswith("On") for one in layers]
    return all(states) if rule.startswith("/All") else any(states)


@contextmanager
def _mending(source: str) -> Iterator[None]:
    """PDFium has opened the file, so what pypdf cannot follow is left to it."""
    try:
        yield
    except ZeroCError:
        raise
    except _FAULTS as error:
        logging.getLogger("zeroc").debug("%s: %s", source, error)
