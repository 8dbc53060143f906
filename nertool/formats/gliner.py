"""GLiNER's training data: `tokenized_text`, and in `ner` each entity's first token, last token and label."""

from functools import partial

from nertool.formats import spans
from nertool.formats.common.base import Format
from nertool.formats.common.countings import Counting

GLINER = Format(
    fits=lambda record, _: "tokenized_text" in record and "ner" in record,
    read_records=partial(spans.read, usual=Counting("tokens", inclusive=True)),
)
