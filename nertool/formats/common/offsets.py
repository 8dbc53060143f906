"""Weighing what a file's offsets count: each counting is tried, and the spans that it gives are judged."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from nertool.errors import RecordError, quote
from nertool.formats.common.collector import Collector
from nertool.formats.common.countings import Counting, shifts_in
from nertool.formats.common.edges import flaws
from nertool.formats.common.marks import Marked
from nertool.formats.options import OFFSET_LINE_ENDS, OFFSET_UNITS
from nertool.text.align import compose

_SAMPLE = 200  # records, of each kind of text
_IMPOSSIBLE = 2.0  # the flaws of a span that is outside its text, or is not what it quotes
_FEW_FLAWS = 0.3  # for each span; a counting that mends fewer only happens to suit some odd spans
_RARE = 2  # the rarity of a counting that few tools use; inclusive ends add 1
_MARGIN = 3  # how many times fewer flaws a counting needs, to replace the usual one


class _Span(NamedTuple):
    """What a counting makes of one mark."""

    line: int | None
    name: str | None
    start: int
    flaws: float


class _Trial(NamedTuple):
    counting: Counting
    rarity: int
    """A tie goes to the counting that fewer tools' habits are needed to explain."""
    spans: list[_Span]
    flaws: float

    def is_as_likely_as(self, other: "_Trial") -> bool:
        """Inclusive ends lose a tie over where names end, but not one over where they start."""
        if self.rarity == other.rarity + 1:
            return any(
                self.spans[index].start != other.spans[index].start for index in self.differences(other)
            )
        return self.rarity <= other.rarity

    def differences(self, other: "_Trial") -> list[int]:
        """The spans that would be other entities. Composing a text moves its names without changing them."""
        moves = "nfc" in (self.counting.unit, other.counting.unit)
        return [
            index
            for index, (ours, theirs) in enumerate(zip(self.spans, other.spans, strict=True))
            if ours.name != theirs.name or (ours.start != theirs.start and not moves)
        ]


def countings_for(records: Sequence[Marked], usual: Counting) -> dict[Counting, int]:
    """The countings that may differ on these records, each with its rarity. The likeliest come first."""
    shifts = {"codepoints", ""}.union(*(shifts_in(record.document.text) for record in records))
    rarities = {usual: 0}
    for unit, line_end, inclusive in product(OFFSET_UNITS, ("", *OFFSET_LINE_ENDS), (False, True)):
        if unit == "tokens" and not line_end:
            rarity = 0 if all(record.words is not None for record in records) else _RARE
        elif {unit, line_end} <= shifts:
            rarity = _RARE * (unit == "utf-8" or line_end == "crlf") + (inclusive != usual.inclusive)
        else:
            continue
        rarities.setdefault(Counting(unit, line_end, inclusive), rarity + _RARE * (usual.unit == "tokens"))
    return dict(sorted(rarities.items(), key=lambda item: item[1]))


def weigh_countings(records: Sequence[Marked], usual: Counting, into: Collector) -> Counting:
    """The format's `usual` counting, unless another is clearly better. Doubt is refused."""
    sample = _sample(records)
    trials = [_try(counting, rarity, sample) for counting, rarity in countings_for(sample, usual).items()]
    first, best = trials[0], min(trials, key=lambda trial: trial.flaws)
    if all(mark.quoted for record in sample for mark in record.marks if mark.label):
        return best.counting
    changed = [pair for pair in zip(first.spans, best.spans, strict=True) if pair[0] != pair[1]]
    before, after = (sum(pair[side].flaws for pair in changed) for side in (0, 1))
    if before - after < max(1, _FEW_FLAWS * len(changed)):
        best = first
    rivals = [
        trial
        for trial in trials
        if trial.flaws <= best.flaws + (0 if best is first else 0.5)
        and trial.is_as_likely_as(best)
        and trial.differences(best)
    ]
    if best is first:
        if rivals:
            raise _doubt([first, *rivals], into)
        return usual
    guesses_tokens = best.counting.unit == "tokens" and any(record.words is None for record in sample)
    unclear = before - after <= 1 or _MARGIN * after > before or guesses_tokens
    if rivals or (unclear and first.differences(best)):
        raise _doubt([first, best, *(rival for rival in rivals if rival is not first)], into)
    return best.counting


def _sample(records: Sequence[Marked]) -> list[Marked]:
    """Records from all through the file. The few with an emoji or a CRLF are not outnumbered."""
    kinds = defaultdict(list)
    for record in records:
        if record.marks:
            kinds[shifts_in(record.document.text)].append(record)
    return [record for kind in kinds.values() for record in kind[:: 1 + len(kind) // _SAMPLE]]


def _try(counting: Counting, rarity: int, sample: Sequence[Marked]) -> _Trial:
    spans = []
    for record in sample:
        text, places = record.placed(counting)
        for mark, place in zip(record.marks, places, strict=True):
            if mark.label and place:
                name = text[place[0] : place[1]].lstrip()
                found = 0 if mark.quoted else flaws(text, *place)
                spans.append(_Span(record.document.line, compose(name.rstrip()), place[1] - len(name), found))
            elif mark.label:
                spans.append(_Span(record.document.line, None, 0, _IMPOSSIBLE))
    return _Trial(counting, rarity, spans, sum(span.flaws for span in spans))


def _doubt(trials: Sequence[_Trial], into: Collector) -> RecordError:
    """Show a span on which the countings differ."""
    index = (trials[-1].differences(trials[-2]) or trials[-1].differences(trials[0]))[0]
    flags: dict[str | None, str] = {}
    for trial in trials:
        flags.setdefault(trial.spans[index].name, trial.counting.flag)
    readings = ", ".join(
        f"{'outside the text' if name is None else quote(name)} with --offsets {flag}"
        for name, flag in flags.items()
    )
    return into.error(
        trials[0].spans[index].line,
        f"it is not clear what the offsets count. A span here is {readings}. Pass the one that is meant.",
    )
