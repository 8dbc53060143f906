"""NER Annotator's export: `classes`, and spaCy's pairs in `annotations`, with a null for a skipped text."""

from nertool.formats import spans
from nertool.formats.common.base import Format, Record, Records
from nertool.formats.common.collector import Collector
from nertool.formats.common.records import is_pair, pair_record, shaped


def read(records: Records, into: Collector) -> None:
    texts = []
    for line, record in records:
        with shaped("NER Annotator", line, into):
            for number, pair in enumerate(record["annotations"], 1):
                if is_pair(pair):
                    texts.append((number, pair_record(pair)))
                elif pair is None:
                    into.report(number, "left out a text that was skipped")
                else:
                    into.refuse(into.error(number, "this is not a pair of a text and its entities. Mend it."))
    if texts:
        spans.read(texts, into)


def fits(record: Record, _: object) -> bool:
    return isinstance(record.get("annotations"), list) and any(map(is_pair, record["annotations"]))


NER_ANNOTATOR = Format(fits=fits, read_records=read)
