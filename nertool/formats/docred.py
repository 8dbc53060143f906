"""DocRED's JSON: articles of `sents`, with a `vertexSet` of mentions by sentence and token."""

from nertool.document import Document
from nertool.formats.common.base import Format, Records
from nertool.formats.common.collector import Collector, Span
from nertool.formats.common.records import number_of, shaped, text_of
from nertool.text.align import compose
from nertool.text.tokens import Token


def read(records: Records, into: Collector) -> None:
    for number, (line, record) in enumerate(records, 1):
        with shaped("DocRED", line, into):
            sentences = [_tokens(words) for words in record["sents"]]
            spans: list[list[Span]] = [[] for _ in sentences]
            for mention in (mention for vertex in record["vertexSet"] for mention in vertex):
                sentence, first, end = map(number_of, (mention["sent_id"], *mention["pos"]))
                if sentence < 0 or not 0 <= first < end <= len(sentences[sentence]):
                    raise ValueError(f"the mention at {first}..{end} is outside sentence {sentence}")
                tokens = sentences[sentence]
                spans[sentence].append(Span(tokens[first].start, tokens[end - 1].end, mention["type"]))
            for tokens, found in zip(sentences, spans, strict=True):
                text = " ".join(token.form for token in tokens)
                visible = [token for token in tokens if token.form.strip()]
                into.add(Document(text, tokens=visible, group=str(number), line=line), found)


def _tokens(words: list[str]) -> list[Token]:
    tokens, start = [], 0
    for word in map(compose, map(text_of, words)):
        tokens.append(Token(word, start, start + len(word)))
        start += len(word) + 1
    return tokens


DOCRED = Format(fits=lambda record, _: "vertexSet" in record, read_records=read)
