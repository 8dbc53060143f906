"""Spans as records spell them: objects with their tool's field names, or lists of start, end and label."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from nertool.errors import quote
from nertool.formats.common.collector import Collector
from nertool.formats.common.hypertext import without_markup
from nertool.formats.common.marks import Mark
from nertool.formats.common.records import first_key, number_of, text_of

START_FIELDS = ("start", "start_offset", "begin", "start_char")
END_FIELDS = ("end", "end_offset", "end_char")
LABEL_FIELDS = ("label", "labels", "type", "entity_group", "entity", "tag")
REGION_LABELS = ("labels", "hypertextlabels", "htmllabels", "taxonomy")
"""Where Label Studio's controls put a region's label."""
_PATH = re.compile(r"/data/(upload|local-files)/.+|[\w-]+://\S+|\S+\.(txt|html?)")


def parse_marks(items: Any, line: int, into: Collector) -> list[Mark]:
    if not isinstance(items, list):
        raise TypeError(f"{quote(items)} should be a list of spans")
    marks = [mark for item in items for mark in _parse(item)]
    for mark in marks:
        if mark.label is None:
            name = quote(mark.quoted) if mark.quoted else f"{mark.start}..{mark.end}"
            into.report(line, f"the span {name} has no label; left it out, as unknown")
    return marks


def _parse(item: Any) -> Iterator[Mark]:
    """A mark for each of the item's labels."""
    if isinstance(item, list) and len(item) in (3, 4):
        item = dict(zip(("start", "end", "label", "text"), item, strict=False))
    if not isinstance(item, dict):
        raise TypeError(f"{quote(item)} should be a span, with a start, an end and a label")
    fields = dict(item)
    if "startOffset" in fields and isinstance(fields.get("start"), str):  # paths to nodes of a page
        del fields["startOffset"], fields["endOffset"]
        fields |= fields.pop("globalOffsets")
    start, end, labels = (
        fields.pop(first_key(fields, keys) or keys[0])
        for keys in (START_FIELDS, END_FIELDS, (*LABEL_FIELDS, *REGION_LABELS))
    )
    quoted, score = fields.pop("text", None), fields.pop("score", None)
    mark = Mark(
        number_of(start),
        number_of(end),
        None,
        None if quoted is None else text_of(quoted),
        None if score is None else float(score),
        fields,
    )
    if labels == []:
        yield mark
    for label in labels if isinstance(labels, list) else [labels]:
        yield mark._replace(label="/".join(label) if isinstance(label, list) else text_of(label))


def is_on_page(items: Sequence[Any]) -> bool:
    """Whether the spans were marked on HTML."""
    return any(isinstance(item, dict) and "globalOffsets" in item for item in items)


def task_text(
    value: str, marks: list[Mark], line: int, into: Collector, *, page: bool
) -> tuple[str, list[Mark]]:
    """The text that a Label Studio task showed, and the marks on it."""
    proven = marks and all(mark.quoted and mark.quoted in value for mark in marks)
    if _PATH.fullmatch(value) and (marks or value.startswith("/data/")) and not proven:
        raise into.error(
            line,
            f"the task holds a path, {quote(value)}, and not the text that was annotated. "
            "Put that file's text in its place.",
        )
    return without_markup(value, marks) if page else (value, marks)
