"""The text of a page on which spans were marked in Label Studio, which counts only its text nodes."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from html.parser import HTMLParser

from nertool.formats.common.marks import Mark

_BLOCKS = {"p", "div", "li", "tr", "td", "th", "dt", "dd", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"}


class _TextNodes(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.counted = 0
        self.breaks: list[int] = []
        """Where a line break was added, so that one block's last word does not run into the next."""
        self._at_block = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._at_block |= tag in _BLOCKS
        if tag == "br":
            self.handle_data("\n")

    def handle_endtag(self, tag: str) -> None:
        self._at_block |= tag in _BLOCKS

    def handle_data(self, data: str) -> None:
        if self._at_block and self.pieces and self.pieces[-1][-1:].strip() and data[:1].strip():
            self.pieces.append("\n")
            self.breaks.append(self.counted)
        self._at_block = False
        self.pieces.append(data)
        self.counted += len(data)


def without_markup(html: str, marks: Sequence[Mark]) -> tuple[str, list[Mark]]:
    nodes = _TextNodes()
    nodes.feed(html.replace("\r\n", "\n"))
    nodes.close()
    return "".join(nodes.pieces), [
        mark._replace(
            start=mark.start + bisect_right(nodes.breaks, mark.start),
            end=mark.end + bisect_left(nodes.breaks, mark.end),
        )
        for mark in marks
    ]
