"""Inline markup, `<text:LABEL>`, with a line for each record."""

from nertool.corpus.formats.inline import inline
from nertool.tagging.found import Found
from nertool.tagging.streaming.records import Record
from nertool.tagging.streaming.writer import Writer, entity_lists


class InlineWriter(Writer):
    def write(self, records: list[Record], found: Found) -> bytes:
        lines = map(inline, [record.text for record in records], entity_lists(records, found))
        return "".join([line.replace("\n", " ") + "\n" for line in lines]).encode()
