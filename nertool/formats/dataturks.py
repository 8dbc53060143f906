"""Dataturks' export: `content`, and an `annotation` list of labels with `points`. Ends are inclusive."""

from nertool.document import Document
from nertool.formats.common.base import Format, Records
from nertool.formats.common.collector import Collector
from nertool.formats.common.countings import Counting
from nertool.formats.common.marks import Marked
from nertool.formats.common.records import shaped, text_of
from nertool.formats.common.regions import parse_marks
from nertool.formats.common.standoff import add_standoff


def read(records: Records, into: Collector) -> None:
    found = []
    for line, record in records:
        with shaped("Dataturks", line, into):
            names = record["annotation"]
            points = [point | {"label": name["label"]} for name in names or [] for point in name["points"]]
            extra = {key: record[key] for key in ("extras", "metadata") if record.get(key)}
            document = Document(text_of(record["content"]), line=line, extra=extra)
            found.append(Marked(document, parse_marks(points, line, into), annotated=names is not None))
    add_standoff(found, into, Counting(inclusive=True))


DATATURKS = Format(fits=lambda record, _: {"content", "annotation"} <= record.keys(), read_records=read)
