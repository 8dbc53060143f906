"""The National Institute of Korean Language's JSON: `document[].sentence[]` of `form` and `NE`."""

from nertool.document import Document
from nertool.formats.common.base import Format, Records
from nertool.formats.common.collector import Collector
from nertool.formats.common.marks import Marked
from nertool.formats.common.records import shaped, text_of
from nertool.formats.common.regions import parse_marks
from nertool.formats.common.standoff import add_standoff


def read(records: Records, into: Collector) -> None:
    found = []
    for number, (line, record) in enumerate(records):
        with shaped("NIKL", line, into):
            for index, article in enumerate(record["document"]):
                for sentence in article["sentence"]:
                    names = sentence.get("NE", sentence.get("ne"))
                    spans = [
                        [name["begin"], name["end"], name["label"], name.get("form")] for name in names or []
                    ]
                    extra = {"id": sentence["id"]} if "id" in sentence else None
                    document = Document(
                        text_of(sentence["form"]), group=f"{number}.{index}", line=line, extra=extra
                    )
                    found.append(Marked(document, parse_marks(spans, line, into), names is not None))
    add_standoff(found, into)


NIKL = Format(fits=lambda record, _: isinstance(record.get("document"), list), read_records=read)
