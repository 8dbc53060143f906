"""Adding texts whose spans are given as offsets. Every such format comes through here."""

from collections.abc import Sequence

from nertool.errors import quote
from nertool.formats.common.collector import Collector, Copy, Span
from nertool.formats.common.countings import Bounds, Counting
from nertool.formats.common.edges import cuts_word, in_context
from nertool.formats.common.marks import Mark, Marked
from nertool.formats.common.offsets import countings_for, weigh_countings
from nertool.formats.common.rows import SPAN_EXTRA

CODE_POINTS = Counting()
_MANY_CUTS = 0.2  # of a file's spans


def add_standoff(records: Sequence[Marked], into: Collector, usual: Counting = CODE_POINTS) -> None:
    """Add all of a file's records. `usual` is how its format is meant to count."""
    given = into.options.offsets
    counting = Counting.parse(given) if given else weigh_countings(records, usual, into)
    if counting != usual:
        into.reading.offsets = counting.flag
        if not given:
            _report_counting(counting, records[0], into)
    cuts: list[tuple[int | None, str]] = []
    for record in records:
        with into.skippable():
            text, places = _place(record, counting, into)
            for mark, (start, end) in zip(record.marks, places, strict=True):
                if mark.label and not mark.quoted and cuts_word(text, start, end):
                    cuts.append((record.document.line, in_context(text, start, end)))
            _add(record, text, places, into)
    if cuts:
        line, shown = cuts[0]
        total = sum(len(record.marks) for record in records)
        finding = f"{len(cuts):,} of {total:,} spans cut a word, as in {quote(shown)}"
        if not given and len(cuts) > max(1, _MANY_CUTS * total):
            raise into.error(
                line,
                f"{finding}, and no other counting mends them. Was the text edited after it was annotated? "
                f"Mend the offsets or, if they are right, pass --offsets {counting.flag}.",
            )
        into.report(line, f"{finding}; kept them")


def _report_counting(counting: Counting, record: Marked, into: Collector) -> None:
    message = f"the offsets count {counting.meaning}; read as with --offsets {counting.flag}"
    into.report(record.document.line, message)


def _place(record: Marked, counting: Counting, into: Collector) -> tuple[str, list[Bounds]]:
    """By the file's counting. A record that quotes its spans may prove that it has another."""
    text, places = record.placed(counting)
    if all(places):
        return text, list(filter(None, places))
    if all(mark.quoted for mark in record.marks if mark.label) and any(mark.quoted for mark in record.marks):
        for other in countings_for([record], counting):
            other_text, other_places = record.placed(other)
            if all(other_places):
                _report_counting(other, record, into)
                return other_text, list(filter(None, other_places))
    raise into.error(record.document.line, _fault(record, record.marks[places.index(None)], counting))


def _fault(record: Marked, mark: Mark, counting: Counting) -> str:
    text, (place,) = counting.place(record.document.text, record.words, [mark[:2]])
    if place:
        fault = f"is {quote(text[place[0] : place[1]])}, not {quote(mark.quoted)}"
    else:
        fault = f"is empty, cuts a character or is outside {quote(text)}"
    end = "" if counting.inclusive else ", and the end is exclusive"
    return (
        f"the span {quote(mark.start)}..{quote(mark.end)} {fault}. "
        f"Mend its offsets: from 0, they count {counting.meaning}{end}."
    )


def _add(record: Marked, text: str, places: Sequence[Bounds], into: Collector) -> None:
    document, spans, others = record.document, [], {}
    unknown = [(0, len(text))] if record.partial else []
    for mark, (start, end) in zip(record.marks, places, strict=True):
        if mark.label is None:
            unknown.append((start, end))
            continue
        spans.append(Span(start, end, mark.label, mark.score))
        if mark.fields:
            name = text[start:end]
            others[f"{end - len(name.lstrip())}:{start + len(name.rstrip())}"] = mark.fields
    document.text, document.unknown = text, unknown
    document.extra = {**(document.extra or {}), **({SPAN_EXTRA: others} if others else {})} or None
    if into.add(document, spans, annotated=record.annotated) and (record.task or record.signed):
        into.reading.copies.append(Copy(document, record.task, record.signed, record.annotated))
