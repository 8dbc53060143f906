"""Telling what a file is when it is not text."""

import re
from typing import NamedTuple


class Kind(NamedTuple):
    signature: bytes
    """A pattern for the start of such a file."""
    name: str
    remedy: str = "Give a text file in its place"
    format: str | None = None
    """The format that reads it."""

    @property
    def refusal(self) -> str:
        return f"this is {self.name}, not plain text. {self.remedy}"


_ZIP = rb"PK\x03\x04"
_OLE = rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"  # the container of HWP and of older Office files
_FOR_TAG = "Give it to `nertool tag` with no --input, or save it as text"
_AS_DOCUMENT = "Save it as .docx, PDF or text"
_AS_TABLE = "Save it as .xlsx or CSV"


def _zip_with(member: bytes) -> bytes:
    return rb"(?=%s).*?%s.{26}%s" % (_ZIP, _ZIP, member)


def _ole_with(stream: str) -> bytes:
    return _OLE + b".*?" + stream.encode("utf-16-le")


# The first that fits is taken: a document may have a workbook inside it.
_KINDS = (
    Kind(rb"\s*%PDF-\d", "a PDF", _FOR_TAG, "pdf"),
    Kind(_zip_with(b"word/"), "a Word document", _FOR_TAG, "docx"),
    Kind(_zip_with(b"ppt/"), "a PowerPoint file", "Save it as PDF"),
    Kind(_zip_with(rb"xl/workbook\.bin"), "a binary Excel workbook (.xlsb)", _AS_TABLE),
    Kind(_zip_with(b"xl/"), "an Excel workbook", "Save it as CSV, or give it with no --input", "xlsx"),
    Kind(_zip_with(rb"(mimetypeapplication/hwp|Contents/header\.xml)"), "an HWPX document", _AS_DOCUMENT),
    Kind(_zip_with(rb"mimetype[\w/.]{,40}\.spreadsheet"), "an OpenDocument workbook", _AS_TABLE),
    Kind(_zip_with(rb"mimetype[\w/.]{,40}opendocument"), "an OpenDocument file", _AS_DOCUMENT),
    Kind(_ZIP, "a zip archive or a workbook cut short", "Unpack it, or copy it again"),
    Kind(rb"(%s.*?)?HWP Document File( V\d|\0)" % _OLE, "an HWP document", _AS_DOCUMENT),
    Kind(_ole_with("EncryptedPackage"), "an encrypted Office file", "Save a copy without the password"),
    Kind(_ole_with("WordDocument"), "an old Word document (.doc)", _AS_DOCUMENT),
    Kind(_ole_with("Workbook"), "an old Excel workbook (.xls)", _AS_TABLE),
    Kind(_OLE, "an HWP file, or an old or encrypted Office file", "Save it as .docx, .xlsx, PDF or text"),
    Kind(rb"\{\\rtf", "an RTF document", _AS_DOCUMENT),
    Kind(rb"PAR1\x15", "a Parquet file", "Give it with no --input, or save it as text", "parquet"),
    Kind(rb"\x1f\x8b", "a gzip archive", "Unpack it, or give it as a file whose name ends in .gz"),
    Kind(rb"BZh\d1AY&SY", "a bzip2 archive", "Unpack it, or give it as a file whose name ends in .bz2"),
    Kind(rb"\xfd7zXZ\0", "an xz archive", "Unpack it, or give it as a file whose name ends in .xz"),
    Kind(rb"\(\xb5/\xfd|7z\xbc\xaf|Rar!\x1a|.{257}ustar[ \0][ 0][\x000]", "an archive", "Unpack it"),
    Kind(
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF.{4}WEBP",
        "an image",
        "Run text recognition (OCR) on it first",
    ),
    Kind(rb"SQLite format 3\0", "an SQLite database", "Export its table as CSV"),
)
_UNKNOWN = Kind(b"", "a binary file")
_HEAD_BYTES = 4096
# Control characters, and what random bytes decode to but text seldom holds.
_NOISE = re.compile("[\0-\x08\x0e-\x1a\x1c-\x1f\ue000-\uf8ff\ufffd]")


def kind_of(start: bytes) -> Kind | None:
    """What a file that starts so is. None if it may be text, in whatever encoding."""
    signed = next((kind for kind in _KINDS if re.match(kind.signature, start, re.DOTALL)), None)
    return signed or (None if _may_be_text(start[:_HEAD_BYTES]) else _UNKNOWN)


def _may_be_text(head: bytes) -> bool:
    """Latin-1 stands for UTF-8 and for every other encoding that extends ASCII."""
    readings = (head.decode(name, "replace") for name in ("latin-1", "utf-16-le", "utf-16-be", "utf-32"))
    return any(len(_NOISE.findall(text)) <= 4 + len(text) // 25 for text in readings)
