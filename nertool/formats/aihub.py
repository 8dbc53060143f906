"""AI Hub's tourism corpus: `docu_info.sentences[]` of `sentence` and `annotations`. Ends are inclusive."""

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
    for number, (line, record) in enumerate(records):
        with shaped("AI Hub", line, into):
            for sentence in record["docu_info"]["sentences"]:
                spans = [
                    [name["startPos"], name["endPos"], name["TagCode"], name.get("TagText")]
                    for name in sentence.get("annotations") or []
                ]
                group = str(number) if len(records) > 1 else None
                document = Document(text_of(sentence["sentence"]), group=group, line=line)
                found.append(Marked(document, parse_marks(spans, line, into)))
    add_standoff(found, into, Counting(inclusive=True))


AIHUB = Format(fits=lambda record, _: "docu_info" in record, read_records=read)
