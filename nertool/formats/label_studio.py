"""Label Studio's JSON export: tasks with `data` and `annotations`."""

from nertool.document import Document
from nertool.formats.common.base import Format, Record, Records
from nertool.formats.common.collector import Collector
from nertool.formats.common.records import first_key, group_of, shaped, text_of
from nertool.formats.spans import add_spans


def read(records: Records, into: Collector) -> None:
    for line, task in records:
        with shaped("Label Studio", line, into):
            data = task["data"]
            key = _text_key(data, line, into)
            submitted = task.get("annotations") or task.get("completions") or []
            submitted = [each for each in submitted if not each.get("was_cancelled")]
            chosen = [
                _spans(each) for each in [each for each in submitted if each.get("ground_truth")] or submitted
            ]
            versions = {frozenset((s["start"], s["end"], *s["labels"]) for s in each) for each in chosen}
            if len(versions) > 1:
                into.report(line, f"the task's {len(chosen)} annotations differ; took the last")
            extra = {name: task[name] for name in ("id", "meta") if task.get(name) not in (None, {})}
            extra |= {name: value for name, value in data.items() if name != key}
            document = Document(text_of(data[key]), group=group_of(data), line=line, extra=extra)
            add_spans(document, chosen[-1] if chosen else [], into, annotated=bool(chosen))


def _text_key(data: Record, line: int, into: Collector) -> str:
    texts = [key for key, value in data.items() if isinstance(value, str)]
    key = first_key(data, (into.options.text_field, "text", texts[0] if len(texts) == 1 else None))
    if key is None:
        raise into.error(
            line, "it is not clear which field of `data` is the text. Name it with --text-field."
        )
    return key


def _spans(annotation: Record) -> list[Record]:
    """The labelled regions, without relations, choices and other kinds of result."""
    return [result["value"] for result in annotation["result"] if "labels" in result.get("value", ())]


def fits(record: Record, _: object) -> bool:
    return isinstance(record.get("data"), dict) and not isinstance(record.get("text"), str)


LABEL_STUDIO = Format(fits=fits, read_records=read)
