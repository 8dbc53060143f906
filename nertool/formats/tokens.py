"""Records of parallel lists of tokens and tags, as `datasets` keeps them."""

from collections.abc import Sequence
from typing import Any

from nertool.document import Document
from nertool.errors import quote
from nertool.formats.common.base import Format, Record, Records, Writer
from nertool.formats.common.collector import Collector
from nertool.formats.common.layout import TAG_HEADINGS
from nertool.formats.common.records import first_key, group_of, number_of, shaped, text_of
from nertool.formats.common.rows import SPAN_EXTRA, to_json
from nertool.formats.common.sentences import Sentence, add_sentences, tagged_words
from nertool.formats.options import ReadOptions
from nertool.text.align import compose

_TOKEN_FIELDS = ("tokens", "words", "token", "sentence", "text")
_POS_FIELDS = ("pos_tags", "pos", "upos")


def _keys(record: Record, options: ReadOptions) -> tuple[str | None, str | None]:
    """The fields of the tokens and of the tags."""
    flat = {
        key: value
        for key, value in record.items()
        if isinstance(value, list) and not any(isinstance(item, dict | list) for item in value[:1])
    }
    tag_fields = [options.label_field] if options.label_field in record else TAG_HEADINGS
    return first_key(flat, (options.text_field, *_TOKEN_FIELDS)), first_key(flat, tag_fields)


def fits(record: Record, options: ReadOptions) -> bool:
    words, tags = _keys(record, options)
    return bool(words and tags and record[tags]) and not isinstance(record.get("entities"), list)


def read(records: Records, into: Collector) -> None:
    sentences = []
    for line, record in records:
        with shaped("token-and-tag", line, into):
            if sentence := _sentence(record, line, into):
                sentences.append(sentence)
    add_sentences(sentences, into)


def _sentence(record: Record, line: int, into: Collector) -> Sentence | None:
    words_key, tags_key = _keys(record, into.options)
    if words_key is None:
        raise into.error(line, "this record has no list of tokens. Name its field with --text-field.")
    words, tags = record[words_key], record[tags_key] if tags_key else []
    if words and not tags:
        into.reading.unannotated += 1
        if into.options.drop_unannotated:
            return None
        tags = ["O"] * len(words)
    if len(words) != len(tags):
        raise into.error(line, f"this record has {len(words)} tokens but {len(tags)} tags. Mend it.")
    text = record["text"] if isinstance(record.get("text"), str) else None
    forms = [text_of(word) if text else compose(text_of(word)) for word in words]
    sentence = Sentence([line] * len(words), forms, _named(tags, line, into), text=text)
    pos = record.get(first_key(record, _POS_FIELDS) or "")
    if isinstance(pos, list) and len(pos) == len(words) and all(isinstance(each, str) for each in pos):
        sentence.pos = pos
    used = (words_key, tags_key, "text")
    sentence.extra = {key: value for key, value in record.items() if key not in used} or None
    sentence.group = group_of(record)
    return sentence if words else None


def _named(tags: list[Any], line: int, into: Collector) -> list[str]:
    if not any(isinstance(tag, int) or str(tag).isdecimal() for tag in tags):
        return [text_of(tag).strip() for tag in tags]
    names = into.options.tag_names
    numbers = [number_of(tag) for tag in tags]
    if not all(0 <= number < len(names) for number in numbers):
        raise into.error(
            line,
            f"the tags are numbers, {quote(numbers)}, and not all have names. "
            "Give the names in order, as in --tag-names O,B-PER,I-PER.",
        )
    return [names[number] for number in numbers]


class _Writer(Writer):
    def write(self, documents: Sequence[Document]) -> bytes:
        lines = []
        for document, tokens, tags in tagged_words(documents):
            record = {"tokens": [token.form for token in tokens], "ner_tags": tags, "text": document.text}
            extra = {key: value for key, value in (document.extra or {}).items() if key != SPAN_EXTRA}
            lines.append(to_json(record | extra | record) + b"\n")
        return b"".join(lines)


TOKENS = Format(fits=fits, read_records=read, writer=_Writer)
