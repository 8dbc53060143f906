"""Label Studio's JSON: tasks with `data`, and `annotations` or `predictions`."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from nertool.document import Document
from nertool.formats.common.base import Format, Record, Records, Unreadable
from nertool.formats.common.collector import Collector
from nertool.formats.common.marks import Marked
from nertool.formats.common.records import first_key, group_of, shaped, task_of, text_of
from nertool.formats.common.regions import REGION_LABELS, is_on_page, parse_marks, task_text
from nertool.formats.common.rows import SPAN_EXTRA, Row, to_json
from nertool.formats.common.standoff import add_standoff
from nertool.formats.json_array import JsonArrayWriter

_Regions = dict[str, list[Record]]
"""One annotation's labelled regions, by the field of `data` that they mark."""


def read(records: Records, into: Collector) -> None:
    tasks: list[tuple[int, Record, list[_Regions]]] = []
    for line, task in records:
        with shaped("Label Studio", line, into):
            if (submitted := _submitted(task, into)) is None:
                into.report(line, "left out a task that was skipped")
            else:
                tasks.append((line, task, [_regions(each, task["data"], line, into) for each in submitted]))
    if any(task.get("predictions") for _, task, _ in tasks) and not any(found for _, _, found in tasks):
        into.report(1, "the tasks hold only predictions; --label-field predictions reads those")
    on_page: dict[str, bool] = defaultdict(bool)  # has each field that is marked in any task
    for regions in (regions for _, _, found in tasks for regions in found):
        for key, values in regions.items():
            on_page[key] |= is_on_page(values)
    marked: list[Marked] = []
    for line, task, annotations in tasks:
        with shaped("Label Studio", line, into):
            marked += list(_texts(task, annotations, on_page, line, into))
    add_standoff(marked, into)


def _submitted(task: Record, into: Collector) -> list[Record] | None:
    """The ground truth, or else each annotator's last. None if all of them skipped the task."""
    if into.options.label_field == "predictions":
        return (task.get("predictions") or [])[-1:]
    every = task.get("annotations") or task.get("completions") or []
    kept = [each for each in every if not (each.get("was_cancelled") or each.get("skipped"))]
    if not kept and (every or task.get("cancelled_annotations")):
        return None
    kept = [each for each in kept if each.get("ground_truth")] or kept
    kept.sort(key=lambda each: str(each.get("updated_at") or ""))
    last = {str(each.get("completed_by") or -number): each for number, each in enumerate(kept)}
    return list(last.values())


def _regions(annotation: Record, data: Record, line: int, into: Collector) -> _Regions:
    """Without relations, choices and other results that label no stretch of text."""
    results = [result for result in annotation["result"] if "start" in result.get("value", ())]
    labelled = {result.get("id") for result in results if result["value"].get("labels")} - {None}
    regions = defaultdict(list)
    for result in results:
        value = result["value"]
        if result.get("id") in labelled and "labels" not in value:
            into.report(line, f"left out the {result.get('type')} of a span that has a label too")
        elif first_key(value, REGION_LABELS):
            regions[_marked_field(result, data, line, into)].append(value)
        else:
            regions[_marked_field(result, data, line, into)].append(
                {key: item for key, item in value.items() if key != "text"} | {"labels": []}
            )
    chosen = into.options.text_field
    for key in [key for key in regions if chosen in data and key != chosen]:
        into.report(line, f"left out {len(regions.pop(key))} spans on {key!r}, as --text-field asks")
    return regions


def _marked_field(result: Record, data: Record, line: int, into: Collector) -> str:
    """A result names the tag that showed its text, which is usually but not always named as the field."""
    texts = [key for key, value in data.items() if isinstance(value, str)]
    quoted = result["value"].get("text")
    holding = [key for key in texts if isinstance(quoted, str) and quoted in data[key]]
    if result.get("to_name") in (holding or texts):
        return result["to_name"]
    return holding[0] if len(holding) == 1 else _text_field(data, line, into)


def _text_field(data: Record, line: int, into: Collector) -> str:
    texts = [key for key, value in data.items() if isinstance(value, str)]
    key = first_key(data, (into.options.text_field, "text", texts[0] if len(texts) == 1 else None))
    if key is None:
        raise into.error(
            line, "it is not clear which field of `data` is the text. Name it with --text-field."
        )
    return key


def _texts(
    task: Record, annotations: list[_Regions], on_page: dict[str, bool], line: int, into: Collector
) -> Iterator[Marked]:
    """Each of the task's texts, once for each annotation. With no annotation, all of it is unknown."""
    data = task["data"]
    keys: Collection[str] = [key for key in data if key in on_page] or [_text_field(data, line, into)]
    extra = {name: task[name] for name in ("id", "meta") if task.get(name) not in (None, {})}
    extra |= {name: value for name, value in data.items() if name not in keys}
    group = group_of(data) or (f"task {task.get('id', line)}" if len(keys) > 1 else None)
    for key in keys:
        for regions in annotations or [{}]:
            marks = parse_marks(regions.get(key, []), line, into)
            text, marks = task_text(text_of(data[key]), marks, line, into, page=on_page.get(key, False))
            yield Marked(
                Document(text, group=group, line=line, extra=extra),
                marks,
                annotated=bool(annotations),
                partial=not annotations,
                task=task_of(task),
                signed=len(annotations) > 1,
            )


def fits(record: Record, _: object) -> bool:
    return isinstance(record.get("data"), dict) and not isinstance(record.get("text"), str)


class _Writer(JsonArrayWriter):
    """For the names in Label Studio's own template for named entities: `text` and `label`."""

    def write(self, documents: Sequence[Document]) -> bytes:
        return self.between.join([to_json(self._task(document)) for document in documents])

    def _task(self, document: Document) -> Record:
        data = dict(document.fields if isinstance(document, Row) else document.extra or {})
        data.pop(SPAN_EXTRA, None)
        if data.get("text", document.text) != document.text:
            data["original_text"] = data["text"]
        if isinstance(document, Unreadable):
            data |= self.added(document)
        elif self.places:
            data = {"file": document.file, "line": document.line} | data
        results = []
        for number, (text, label, start, end, score) in enumerate(document.entities, 1):
            value = {"start": start, "end": end, "text": text, "labels": label.split("|")}
            result = {"id": f"e{number}", "from_name": "label", "to_name": "text", "type": "labels"}
            results.append(result | {"value": value} | ({} if score is None else {"score": score}))
        prediction: Record = {"model_version": "nertool", "result": results}
        if scores := [entity.score for entity in document.entities if entity.score is not None]:
            prediction["score"] = min(scores)  # so that sorting by it puts the doubtful tasks first
        return {"data": data | {"text": document.text}, "predictions": [prediction]}


LABEL_STUDIO = Format(fits=fits, read_records=read, writer=_Writer)
