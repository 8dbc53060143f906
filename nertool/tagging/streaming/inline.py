"""Inline markup, `<text:LABEL>`, with a line for each record."""

from nertool.corpus.formats.inline import inline
from nertool.tagging.streaming.records import Record
from nertool.tagging.streaming.writer import Writer, entity_lists
from nertool.tagging.tagger import Found


class InlineWriter(Writer):
    def write(self, records: list[Record], found: Found) -> bytes:
        lines = map(inline, [record.text for record in records], entity_lists(found))
        return "".join([line.replace("\n", " ") + "\n" for line in lines]).encode()
