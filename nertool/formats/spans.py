"""Records of a text and its character spans: nertool's own, doccano's, Prodigy's and their like."""

from collections.abc import Iterator, Sequence
from typing import Any

from nertool.document import Document
from nertool.errors import quote
from nertool.formats.common.base import Format, Record, Records
from nertool.formats.common.collector import Collector, Span
from nertool.formats.common.offsets import settle_offsets
from nertool.formats.common.records import first_key, group_of, number_of, shaped, text_of
from nertool.formats.common.rows import SPAN_EXTRA
from nertool.text.language import LANGUAGES

TEXT_FIELDS = ("text", "sentence", "content", "data")
SPAN_FIELDS = ("entities", "spans", "label", "labels", "ents", "annotations", "ner")
START_FIELDS = ("start", "start_offset", "begin", "start_char")
END_FIELDS = ("end", "end_offset", "end_char")
LABEL_FIELDS = ("label", "labels", "type", "entity_group", "entity", "tag")


def read(records: Records, into: Collector) -> None:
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
    for line, record in records:
        if record.get("answer") in ("reject", "ignore"):
            into.report(line, f"skipped a record whose answer is {record['answer']}")
            continue
        text_key = first_key(record, (options.text_field, *TEXT_FIELDS))
        if text_key is None:
            raise into.error(
                line, "this record has no text. If its field has another name, pass --text-field."
            )
        span_key = _span_key(record, line, into)
        extra = {key: value for key, value in record.items() if key not in (text_key, span_key)}
        lang = extra.pop("lang") if extra.get("lang") in LANGUAGES else None
        with shaped("span", line, into):
            document = Document(
                text_of(record[text_key]), lang=lang, group=group_of(record), line=line, extra=extra
            )
            items = record[span_key] if span_key else []
            add_spans(document, items, into, annotated=bool(items) or record.get("answer") == "accept")


def _span_key(record: Record, line: int, into: Collector) -> str | None:
    if into.options.label_field in record:
        return into.options.label_field if record[into.options.label_field] is not None else None
    lists = [key for key in SPAN_FIELDS if isinstance(record.get(key), list)]
    filled = [key for key in lists if any(isinstance(item, dict | list) for item in record[key])]
    if len(filled) > 1:
        raise into.error(line, f"{' and '.join(filled)} both hold spans. Choose one with --label-field.")
    chosen = filled or [key for key in lists if not record[key]]
    return chosen[0] if chosen else first_key(record, SPAN_FIELDS)


def add_spans(document: Document, items: Sequence[Any], into: Collector, *, annotated: bool) -> None:
    """Add a document whose spans are objects, or lists of start, end and label."""
    if not isinstance(items, list):
        raise TypeError(f"{quote(items)} should be a list of spans")
    parsed = [each for item in items for each in _parse(item)]
    quotes = [quoted for _, quoted, _ in parsed]
    document.text, spans = settle_offsets(document, [span for span, _, _ in parsed], quotes, into)
    others = {}
    for span, (_, _, fields) in zip(spans, parsed, strict=True):
        if fields:
            name = document.text[span.start : span.end]
            others[f"{span.end - len(name.lstrip())}:{span.start + len(name.rstrip())}"] = fields
    document.extra = {**(document.extra or {}), **({SPAN_EXTRA: others} if others else {})} or None
    into.add(document, spans, annotated=annotated)


def _parse(item: Any) -> Iterator[tuple[Span, str | None, Record]]:
    """A span for each of the item's labels, with the text that it quotes and its other fields."""
    if isinstance(item, list) and len(item) in (3, 4):
        item = dict(zip(("start", "end", "label", "text"), item, strict=False))
    if not isinstance(item, dict):
        raise TypeError(f"{quote(item)} should be a span, with a start, an end and a label")
    fields = dict(item)
    start, end, label = (
        fields.pop(first_key(fields, keys) or keys[0]) for keys in (START_FIELDS, END_FIELDS, LABEL_FIELDS)
    )
    quoted, score = fields.pop("text", None), fields.pop("score", None)
    for each in label if isinstance(label, list) and label else [label]:
        span = Span(number_of(start), number_of(end), each, None if score is None else float(score))
        yield span, None if quoted is None else text_of(quoted), fields


SPANS = Format(read_records=read)
