"""Records of a text and its spans: nertool's own, doccano's, Prodigy's and their like."""

from collections.abc import Collection
from typing import Any

from nertool.document import Document
from nertool.errors import quote
from nertool.formats.common.base import Format, Record, Records
from nertool.formats.common.collector import Collector
from nertool.formats.common.countings import Counting
from nertool.formats.common.marks import Mark, Marked
from nertool.formats.common.records import first_key, group_of, shaped, task_of, text_of
from nertool.formats.common.regions import is_on_page, parse_marks, task_text
from nertool.formats.common.standoff import CODE_POINTS, add_standoff
from nertool.text.language import LANGUAGES

TEXT_FIELDS = ("text", "sentence", "content", "data")
SPAN_FIELDS = ("entities", "spans", "label", "labels", "ents", "annotations", "ner")
_WORD_FIELDS = ("tokenized_text", "tokens", "words")
_SIGNATURES = ("annotator", "annotator_id", "annotation_id", "_annotator_id", "_session_id", "_input_hash")


def read(records: Records, into: Collector, usual: Counting = CODE_POINTS) -> None:
    options = into.options
    wanted = (options.label_field,) if options.label_field else SPAN_FIELDS
    if not any(first_key(record, wanted) for _, record in records):
        fields = quote(", ".join(records[0][1]))
        if options.label_field:
            raise into.error(
                records[0][0], f"no record has {options.label_field!r}. The fields are {fields}."
            )
        raise into.error(
            records[0][0], f"no record has spans, only {fields}. Name their field with --label-field."
        )
    on_pages = any(is_on_page(_list(record, key)) for _, record in records for key in wanted)
    found, rejected = [], set()
    for line, record in records:
        with shaped("span", line, into):
            answer = record.get("answer")
            if answer not in ("reject", "ignore"):
                found.append(_marked(record, line, into, page=on_pages))
                continue
            into.report(line, f"skipped a record whose answer is {answer}")
            if answer == "reject" and _is_question(record) and len(record["spans"]) == 1:
                rejected |= {(record["text"], *mark[:3]) for mark in parse_marks(record["spans"], line, into)}
    add_standoff([_without(rejected, each, into) for each in found] if rejected else found, into, usual)


def _marked(record: Record, line: int, into: Collector, *, page: bool) -> Marked:
    text_key = first_key(record, (into.options.text_field, *TEXT_FIELDS, "html"))
    words = next((record[key] for key in _WORD_FIELDS if _is_list_of(str, record.get(key))), None)
    if text_key is None and words is None:
        raise into.error(line, "this record has no text. If its field has another name, pass --text-field.")
    text = text_of(record[text_key]) if text_key else " ".join(words or ())
    span_key = _span_key(record, line, into)
    marks = parse_marks(record[span_key] if span_key else [], line, into)
    if page or "annotation_id" in record:  # Label Studio's short exports
        text, marks = task_text(text, marks, line, into, page=page)
    extra = {key: value for key, value in record.items() if key not in (text_key, span_key)}
    lang = extra.pop("lang") if extra.get("lang") in LANGUAGES else None
    answered = any("answer" in (mark.fields or ()) for mark in marks) and "_view_id" not in record
    partial = (answered or _is_question(record)) and not record.get("no_missing")
    marks = [mark for mark in marks if _is_accepted(mark, line, into)]
    annotated = bool(marks) or record.get("answer") == "accept"
    if _is_list_of(list, extra.get("unknown")) and all(_is_list_of(int, each) for each in extra["unknown"]):
        marks += [Mark(start, end, None) for start, end in extra.pop("unknown")]
        partial = False
    document = Document(text, lang=lang, group=group_of(record), line=line, extra=extra)
    signed = first_key(record, _SIGNATURES) is not None or partial
    return Marked(document, marks, annotated, partial, words, task_of(record), signed)


def _list(record: Record, key: str) -> list[Any]:
    return record[key] if isinstance(record.get(key), list) else []


def _is_list_of(kind: type, value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, kind) for item in value)


def _is_question(record: Record) -> bool:
    """Whether Prodigy only asked if the spans shown are right, and not about the rest of the text."""
    return record.get("_view_id") in ("ner", "spans") and bool(record.get("spans"))


def _is_accepted(mark: Mark, line: int, into: Collector) -> bool:
    answer = (mark.fields or {}).get("answer")
    if answer in ("reject", "ignore"):
        into.report(line, f"left out the {mark.label} span {mark.start}..{mark.end}: its answer is {answer}")
    return answer not in ("reject", "ignore")


def _without(rejected: Collection[tuple[Any, ...]], record: Marked, into: Collector) -> Marked:
    """A span that one answer accepts and another rejects is unknown."""
    marks = []
    for mark in record.marks:
        if disputed := (record.document.text, *mark[:3]) in rejected:
            into.report(record.document.line, f"answers disagree on the span {mark.start}..{mark.end}")
        marks.append(mark._replace(label=None) if disputed else mark)
    return record._replace(marks=marks)


def _span_key(record: Record, line: int, into: Collector) -> str | None:
    if into.options.label_field in record:
        return into.options.label_field if record[into.options.label_field] is not None else None
    lists = [key for key in SPAN_FIELDS if isinstance(record.get(key), list)]
    filled = [key for key in lists if any(isinstance(item, dict | list) for item in record[key])]
    if len(filled) > 1:
        raise into.error(line, f"{' and '.join(filled)} both hold spans. Choose one with --label-field.")
    chosen = filled or [key for key in lists if not record[key]]
    return chosen[0] if chosen else first_key(record, SPAN_FIELDS)


SPANS = Format(read_records=read)
