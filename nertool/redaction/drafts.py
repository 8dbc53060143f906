"""Records with their names cut out, and the placeholders that then take the names' places."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from nertool.counting.mentions import Mention, Mentions, Name, mention_of
from nertool.counting.spellings import key_of, without_legal_form
from nertool.document import Entity, rewrite
from nertool.errors import NertoolError
from nertool.redaction.echoes import Echoes, may_recur
from nertool.redaction.forms import Cell, Form, Origin
from nertool.redaction.rules import with_numbers
from nertool.redaction.suspects import SURE, UNREAD

# Among more names than this, nearly every common word is once mistaken for one, or is a part of one.
_CROWD = 500
_FEW = 40
_BLANK = "{}"
_text_of = attrgetter("text")


def _gaps(cell: Cell) -> list[str]:
    return rewrite(cell.text, cell.entities, _text_of)[::2]


class Findings:
    """The distinct names of one document. What scores nothing is no name, though it is hidden."""

    __slots__ = ("mentions", "sure")

    def __init__(self, cells: Iterable[Cell] = ()) -> None:
        self.mentions = Mentions()
        self.sure: set[str] = set()
        for cell in cells:
            if cell.entities:
                self.mentions.add(cell.text, [each for each in cell.entities if each.score])
                self.sure.update([each.text for each in cell.entities if (each.score or 0) >= SURE])

    def update(self, other: "Findings") -> None:
        self.mentions.update(other.mentions)
        self.sure |= other.sure


@dataclass(slots=True)
class Draft:
    """Some of a file's output. It holds names only to have them numbered."""

    origin: Origin
    pieces: list[str] = field(default_factory=list)
    blanks: list[tuple[int, Name, int]] = field(default_factory=list)
    """Each piece that awaits a placeholder, with the name and the length of what was there."""


class Cutter:
    """Cuts the names of one document out of its records."""

    def __init__(self, findings: Findings, cells: Sequence[Cell] = ()) -> None:
        """`cells` are the whole document, if it is at hand."""
        self._names: dict[Mention, Name] = findings.mentions.names() if findings.mentions.counts else {}
        is_crowded = len(self._names) > _CROWD
        self._echoes = Echoes(is_crowded=is_crowded)
        sought = [
            (text, name)
            for (text, _, _), name in self._names.items()
            if not is_crowded or text in findings.sure
        ]
        if cells and 0 < len(sought) <= _FEW:
            rest = "\n".join([gap for cell in cells for gap in _gaps(cell)]).casefold()
            sought = [(text, name) for text, name in sought if may_recur(text, rest)]
        for text, name in sought:
            self._echoes.add(text, name)

    def _hidden(self, cell: Cell) -> list[tuple[int, int, Name]]:
        """What overlaps is hidden as one, under the name of the longest span that is sure."""
        text, spans = cell.text, []
        for entity in cell.entities:
            name = self._names.get(mention_of(text, entity)) or (key_of(entity.text), entity.label)
            start, end = entity.start, entity.end
            if entity.label == "LOC":
                start, end = with_numbers(text, start, end)
            spans.append((start, end, entity.score or 0, name))
        if self._echoes:
            spans += [(start, end, SURE, name) for start, end, name in self._echoes.find(text, _gaps(cell))]
        hidden: list[tuple[int, int, Name]] = []
        best = (0.0, 0, 0.0)
        for start, end, score, name in sorted(spans):
            rank = (min(score, SURE), end - start, score)
            if not hidden or start >= hidden[-1][1]:
                hidden.append((start, end, name))
                best = rank
            else:
                first, last, leader = hidden[-1]
                hidden[-1] = first, max(last, end), name if rank > best else leader
                best = max(best, rank)
        return hidden

    def cut(self, form: Form, into: Draft) -> None:
        raw = form.text
        blanks: list[Entity] = []
        for cell in form.cells:
            if not (cell.entities or self._echoes) or not (hidden := self._hidden(cell)):
                continue
            if cell.role == "sheet name":
                raise NertoolError(
                    f"{form.file}: a sheet's own name has something to hide, and formulas may refer to it. "
                    "Rename the sheets, as in Sheet1 and Sheet2."
                )
            quote, kept = cell.syntax.quote or "", cell.syntax.kept
            places = cell.locate(raw, [(start, end) for start, end, _ in hidden])
            for (first, last), (start, end, name) in zip(places, hidden, strict=False):
                rest = "".join(kept.findall(raw, first, last)) if kept else ""
                length = end - start - (rest.count("\n") + rest.count("\r") if rest else 0)
                into.blanks.append((len(into.pieces) + 2 * len(blanks) + 1, name, length))
                blanks.append(Entity(f"{quote}{_BLANK}{quote}{rest}", name[1], first, last))
        into.pieces += rewrite(raw, blanks, _text_of)


class Placeholders:
    """A name has one number throughout a run, given in the order in which names first occur."""

    def __init__(self, style: str) -> None:
        self._style = style
        self._given: dict[str, str] = {}
        self._last_numbers = Counter[str]()
        self.hidden = Counter[str]()
        """How many mentions of each label were hidden."""

    def _placeholder(self, name: Name, length: int) -> str:
        key, label = name
        if self._style == "mask":
            return "*" * length
        if self._style == "label" or label == UNREAD:
            return f"[{_plain(label)}]"
        if label == "ORG":
            key = without_legal_form(key)
        elif label in ("PHONE", "ID"):
            key = re.sub(r"\W", "", key)
        if key not in self._given:
            self._last_numbers[label] += 1
            self._given[key] = f"[{_plain(label)}_{self._last_numbers[label]}]"
        return self._given[key]

    def fill(self, draft: Draft) -> str:
        pieces = draft.pieces
        for index, name, length in draft.blanks:
            pieces[index] = pieces[index].replace(_BLANK, self._placeholder(name, length), 1)
        self.hidden.update(name[1] for _, name, _ in draft.blanks)
        return "".join(pieces)


def _plain(label: str) -> str:
    """A user's own label, with nothing that a format would have to escape."""
    return label if label.isalnum() else re.sub(r"\W", "_", label)
