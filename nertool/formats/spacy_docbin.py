"""spaCy's training data: a `DocBin`, in which a token with no entity tag is unknown."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from nertool.document import Document, Entity
from nertool.errors import NertoolError, require
from nertool.formats.common.base import Format, Sample, Writer
from nertool.formats.common.collector import Collector, Span
from nertool.formats.common.sentences import tagged_words
from nertool.formats.common.tags import split_tokens
from nertool.formats.options import RecordOptions
from nertool.text.source import WHOLE_LIMIT, Source
from nertool.text.tokens import Token

_UNPACKED_LIMIT = 4 << 30  # bytes
_ATTRIBUTES = ["ORTH", "ENT_IOB", "ENT_TYPE"]


def recognise(sample: Sample) -> bool:
    try:
        start = zlib.decompressobj().decompress(sample.magic, 64)
    except zlib.error:
        return False
    return b"\xa5attrs" in start  # a key of the msgpack map


def read(source: Source, into: Collector) -> None:
    require("spacy", "spacy")
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    source.limit = WHOLE_LIMIT
    data = source.binary()
    try:
        _check_size(data, source.name)
        for number, doc in enumerate(DocBin().from_bytes(data).get_docs(Vocab()), 1):
            _add(doc, number, into)
    except (ValueError, LookupError, TypeError, AssertionError, zlib.error) as error:
        raise NertoolError(f"{source.name} is not a whole .spacy file ({error}). Copy it again.") from error


def _check_size(data: bytes, name: str) -> None:
    """spaCy unpacks the file in one piece, whatever that takes."""
    stream, size = zlib.decompressobj(), 0
    for start in range(0, len(data), 1 << 14):
        size += len(stream.decompress(data[start : start + (1 << 14)]))
        if size > _UNPACKED_LIMIT:
            raise NertoolError(f"{name} unpacks to over {_UNPACKED_LIMIT >> 30} GiB. Split it.")


def _add(doc: Any, number: int, into: Collector) -> None:
    """The entities are `doc.ents`, or else a span group: that of `--label-field`, or spancat's."""
    words = [Token(each.text, each.idx, each.idx + len(each)) for each in doc if each.text.strip()]
    document = Document(doc.text, tokens=words, line=number)
    group = into.options.label_field or ("sc" if "sc" in doc.spans and not doc.ents else None)
    if group and group not in doc.spans:
        groups = ", ".join(doc.spans) or "none"
        return into.refuse(into.error(number, f"there is no span group {group!r}. The groups are: {groups}."))
    if not group:
        runs = [list(run) for missing, run in groupby(doc, lambda token: not token.ent_iob) if missing]
        document.unknown = [(run[0].idx, run[-1].idx + len(run[-1])) for run in runs]
    spans = [Span(s.start_char, s.end_char, s.label_) for s in (doc.spans[group] if group else doc.ents)]
    into.add(document, spans, annotated=bool(group) or doc.has_annotation("ENT_IOB"))
    return None


class _Writer(Writer):
    def __init__(self, options: RecordOptions, first: Sequence[Document], **manner: bool) -> None:
        super().__init__(options, first, **manner)
        require("spacy", "spacy")

    def write(self, documents: Sequence[Document]) -> bytes:
        from spacy.tokens import DocBin
        from spacy.vocab import Vocab

        vocab = Vocab()
        docs = (self._doc(document, tokens, vocab) for document, tokens, _ in tagged_words(documents))
        return DocBin(_ATTRIBUTES, docs=docs).to_bytes()

    def finish(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        from spacy.tokens import DocBin

        whole = DocBin(_ATTRIBUTES)
        for chunk in chunks:
            whole.merge(DocBin().from_bytes(chunk))
        yield whole.to_bytes()

    def _doc(self, document: Document, tokens: list[Token], vocab: Any) -> Any:
        from spacy.tokens import Doc

        unknown = [Token("", start, end) for start, end in document.unknown or () if self.exact]
        words, spaces = _words(document.text, split_tokens(document.text, tokens, unknown))
        doc = Doc(vocab, words, spaces)
        names = [each for each in document.entities if "|" not in each.label]  # spaCy has no alternatives
        missing: list[Token | Entity] = [*unknown, *(each for each in document.entities if "|" in each.label)]
        doc.set_ents(
            [doc.char_span(each.start, each.end, each.label) for each in names],
            missing=[doc.char_span(each.start, each.end, alignment_mode="expand") for each in missing],
        )
        return doc


def _words(text: str, tokens: Sequence[Token]) -> tuple[list[str], list[bool]]:
    """spaCy's words, and whether a space follows each. Any other whitespace is a word."""
    words: list[str] = []
    spaces: list[bool] = []
    done = 0
    for token in [*tokens, Token("", len(text), len(text))]:
        gap = text[done : token.start]
        if words and gap.startswith(" "):
            spaces[-1], gap = True, gap[1:]
        for word in filter(None, (gap, token.form)):
            words.append(word)
            spaces.append(False)
        done = token.end
    return words, spaces


SPACY = Format(recognise, read, writer=_Writer)
