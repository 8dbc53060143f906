"""PDF files: their words, and where each stands."""

import math
import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from ctypes import c_double
from typing import Any

from nertool.errors import NertoolWarning, RecordError, require
from nertool.formats.common.base import Format
from nertool.formats.common.packed import check_growth, reading
from nertool.formats.common.visible_text import lay_out
from nertool.formats.pdf_layout import Word, pieces
from nertool.text.source import Encoding

_LINE_END_HYPHEN = "\x02"  # as PDFium marks it
_WORD = re.compile(rf"([^\s\0{_LINE_END_HYPHEN}]+{_LINE_END_HYPHEN}?)([ \xa0]?)")
_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_IMAGE = re.compile(rb"/Subtype\s*/Image")
_STEP = 1 << 14  # bytes that are inflated at once


def _check_streams(data: bytes) -> None:
    """Inflate all but the images, which are never unpacked, before PDFium does so without a limit."""
    expanded = done = 0
    while stream := _STREAM.search(data, done):
        is_image = _IMAGE.search(data, max(done, data.rfind(b" obj", done, stream.start())), stream.start())
        inflater, done = zlib.decompressobj(), stream.end()
        with suppress(zlib.error):  # stored in another way
            while not (is_image or inflater.eof) and (some := data[done : done + _STEP]):
                expanded += len(inflater.decompress(some))
                done += len(some) - len(inflater.unused_data)
                check_growth(expanded, data)


def _words(page: Any) -> Iterator[Word]:
    from pypdfium2 import raw

    x, y, matrix = c_double(), c_double(), raw.FS_MATRIX()
    with closing(page.get_textpage()) as text:
        characters = "".join([chr(raw.FPDFText_GetUnicode(text.raw, at)) for at in range(text.count_chars())])
        for word in _WORD.finditer(characters):
            first, last = word.start(), word.end(1) - 1
            raw.FPDFText_GetCharOrigin(text.raw, first, x, y)
            raw.FPDFText_GetMatrix(text.raw, first, matrix)
            left, bottom, right, top = text.get_charbox(last, loose=True)
            angle = math.atan2(matrix.b, matrix.a)  # measure along the writing, which may be turned
            cos, sin = math.cos(angle), math.sin(angle)
            paired = word[1].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            yield Word(
                text=paired.replace(_LINE_END_HYPHEN, "-"),
                left=x.value * cos + y.value * sin,
                right=max(left * cos, right * cos) + max(bottom * sin, top * sin),
                baseline=y.value * cos - x.value * sin,
                size=abs(raw.FPDFText_GetFontSize(text.raw, first)) * math.hypot(matrix.a, matrix.b) or 1,
                spaced=bool(word[2]) and not raw.FPDFText_IsGenerated(text.raw, last + 1),
            )


def _pages(document: Any, scanned: list[int]) -> Iterator[list[Word]]:
    """The number of each page that has a picture and no text is added to `scanned`."""
    from pypdfium2 import raw

    for number, page in enumerate(document, 1):
        with closing(page):
            words = list(_words(page))
            if not words and any(True for _ in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                scanned.append(number)
            yield words


def extract(data: bytes, _: Encoding) -> str:
    require("documents", "pypdfium2")
    import pypdfium2

    scanned: list[int] = []
    with reading(data, "pdf", "a PDF"):
        _check_streams(data)
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
                raise RecordError("this PDF is encrypted. Save a copy without the password") from None
            raise
        with closing(document):
            text = lay_out(pieces(_pages(document, scanned)))
    if not text:
        raise RecordError("this PDF has no text. If it was scanned, run text recognition (OCR) on it first")
    if scanned:
        warnings.warn(
            f"pages that are pictures with no text, and were not read: {len(scanned):,} "
            f"(the first is page {scanned[0]}). Run text recognition (OCR) on it first.",
            NertoolWarning,
            stacklevel=1,
        )
    return text


PDF = Format(extract=extract)
