"""One JSON array of objects."""

from collections.abc import Sequence

from nertool.document import Document
from nertool.formats.common.base import Format
from nertool.formats.json_lines import JsonLinesWriter, records


class JsonArrayWriter(JsonLinesWriter):
    head, between, tail = b"[\n", b",\n", b"\n]\n"

    def write(self, documents: Sequence[Document]) -> bytes:
        return super().write(documents)[:-1].replace(b"\n", self.between)


JSON = Format(records=records, writer=JsonArrayWriter)
