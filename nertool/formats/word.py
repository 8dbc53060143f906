"""Word documents: the headers, the body with its tables and text boxes, the notes and the footers."""

from collections.abc import Iterator
from typing import Any

from nertool.errors import require
from nertool.formats.common.base import Format
from nertool.formats.common.packed import checked_zip, reading
from nertool.formats.common.visible_text import Gap, Piece, lay_out
from nertool.text.source import Encoding

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_AROUND = {"p": Gap.PARAGRAPH, "tc": Gap.CELL, "tr": Gap.ROW, "tbl": Gap.TABLE}
_STANDS_FOR: dict[str, Piece] = {
    "tab": "\t",
    "ptab": "\t",
    "br": Gap.LINE,
    "cr": Gap.LINE,
    "noBreakHyphen": "-",
}
# Properties, tracked deletions, a text box's copy for older programs, and readings above a word.
_UNSEEN = {"pPr", "rPr", "del", "moveFrom", "Fallback", "rt"}


def _vanishes(element: Any) -> bool | None:
    """Whether a run or style is set to be hidden. None if it does not say."""
    setting = element.find(f"{_W}rPr/{_W}vanish")
    return None if setting is None else setting.get(f"{_W}val") not in ("0", "false", "off")


class _Walk:
    def __init__(self, styles: list[Any]) -> None:
        every = (style for part in styles for style in part.iter(f"{_W}style"))
        self._hidden_styles = {style.get(f"{_W}styleId") for style in every if _vanishes(style)}
        self._boxes: list[Any] = []

    def _is_hidden(self, run: Any) -> bool:
        if (vanishes := _vanishes(run)) is not None or not self._hidden_styles:
            return bool(vanishes)
        styles = run.findall(f"{_W}rPr/{_W}rStyle") + run.findall(f"../{_W}pPr/{_W}pStyle")
        return any(style.get(f"{_W}val") in self._hidden_styles for style in styles)

    def pieces(self, parent: Any) -> Iterator[Piece]:
        for element in parent.iterchildren("{*}*"):
            name = element.tag.rpartition("}")[2]
            if name in _UNSEEN or (name == "r" and self._is_hidden(element)):
                continue
            if name == "t":
                yield element.text or ""
            elif name in _STANDS_FOR:
                yield _STANDS_FOR[name]
            elif name == "txbxContent":  # it follows its paragraph, so as not to cut a sentence
                self._boxes.append(element)
            elif name in _AROUND:
                yield _AROUND[name]
                yield from self.pieces(element)
                yield _AROUND[name]
                boxes, self._boxes = self._boxes, []
                for box in boxes:
                    yield from self.pieces(box)
            else:
                yield from self.pieces(element)


def extract(data: bytes, _: Encoding) -> str:
    require("documents", "docx")
    from docx.opc.oxml import parse_xml
    from docx.opc.package import OpcPackage

    with reading(data, "docx", "a Word document"):
        main = OpcPackage.open(checked_zip(data)).main_document_part
        if "word" not in main.content_type:
            raise ValueError(main.content_type)

        def parts(*kinds: str) -> list[Any]:
            links = [link for kind in kinds for link in main.rels.values() if link.reltype.endswith(kind)]
            return [parse_xml(link.target_part.blob) for link in links]

        walk = _Walk(parts("/styles"))
        stories = [*parts("/header"), parse_xml(main.blob), *parts("/footnotes", "/endnotes", "/footer")]
        texts = dict.fromkeys(lay_out(walk.pieces(story)) for story in stories)  # sections repeat headers
        return "\n\n".join(filter(None, texts))


DOCX = Format(extract=extract)
