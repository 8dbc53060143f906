"""ETRI's WiseNLU JSON: `sentence[]` of `text`, `morp` and `NE`, whose ends are inclusive morpheme ids.

The morphemes are aligned with the text. Their byte positions are not used, since files count them from
different origins.
"""

from nertool.document import Document
from nertool.errors import quote
from nertool.formats.common.base import Format, Record, Records
from nertool.formats.common.collector import Collector, Span
from nertool.formats.common.records import number_of, shaped, text_of
from nertool.text.align import align, compose
from nertool.text.tokens import Token


def read(records: Records, into: Collector) -> None:
    for number, (line, record) in enumerate(records):
        with shaped("WiseNLU", line, into):
            for sentence in record.get("return_object", record)["sentence"]:
                text, morphemes = compose(text_of(sentence["text"])), sentence["morp"]
                tokens = align(
                    text, [(compose(text_of(each["lemma"])), text_of(each["type"])) for each in morphemes]
                )
                by_id = {number_of(each["id"]): token for each, token in zip(morphemes, tokens, strict=True)}
                group = str(number) if len(records) > 1 else None
                document = Document(text, tokens=tokens, group=group, line=line)
                names = sentence.get("NE")
                spans = [_span(name, by_id, document, into) for name in names or []]
                into.add(document, spans, annotated=names is not None)


def _span(name: Record, by_id: dict[int, Token], document: Document, into: Collector) -> Span:
    first, last = by_id.get(number_of(name["begin"])), by_id.get(number_of(name["end"]))
    if first is None or last is None:
        raise into.error(document.line, f"{quote(name)} names a morpheme that {quote(document.text)} lacks.")
    quoted = compose(name.get("text") or "").strip()
    covered = document.text[first.start : last.end]
    if quoted and quoted in covered:  # a name may end inside a morpheme
        start = first.start + covered.index(quoted)
        return Span(start, start + len(quoted), name["type"])
    if quoted and quoted.split() != covered.split():
        into.report(document.line, f"the morphemes of {quote(quoted)} spell {quote(covered)}; followed them")
    return Span(first.start, last.end, name["type"])


def fits(record: Record, _: object) -> bool:
    has_sentences = isinstance(record.get("sentence"), list) and not isinstance(record.get("text"), str)
    return has_sentences or "return_object" in record


WISENLU = Format(fits=fits, read_records=read)
