"""Records of parallel lists of tokens and tags, as `datasets` keeps them."""

from collections.abc import Iterator, Sequence
from typing import Any

from nertool.corpus.collector import Collector, quote
from nertool.corpus.document import Document
from nertool.corpus.formats.columns import TAG_HEADINGS
from nertool.corpus.formats.records import (
    Record,
    Records,
    first_key,
    group_of,
    json_line,
    number_of,
    shaped,
    text_of,
)
from nertool.corpus.formats.spans import SPAN_EXTRA
from nertool.corpus.options import ReadOptions
from nertool.corpus.sentences import Sentence, add_sentences, tagged_words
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


def recognises(record: Record, options: ReadOptions) -> bool:
    words, tags = _keys(record, options)
    return bool(words and tags and record[tags]) and not isinstance(record.get("entities"), list)


def read(records: Records, into: Collector) -> None:
    sentences = []
    for line, record in records:
        words_key, tags_key = _keys(record, into.options)
        if words_key is None:
            raise into.error(line, "this record has no list of tokens. Name its field with --text-field.")
        words, tags = record[words_key], record[tags_key] if tags_key else []
        if words and not tags:
            into.reading.unannotated += 1
            if into.options.drop_unannotated:
                continue
            tags = ["O"] * len(words)
        if len(words) != len(tags):
            raise into.error(line, f"this record has {len(words)} tokens but {len(tags)} tags. Mend it.")
        text = record["text"] if isinstance(record.get("text"), str) else None
        with shaped("token-and-tag", line, into):
            forms = [text_of(word) if text else compose(text_of(word)) for word in words]
            sentence = Sentence([line] * len(words), forms, _named(tags, line, into), text=text)
        pos = record.get(first_key(record, _POS_FIELDS) or "")
        if isinstance(pos, list) and len(pos) == len(words) and all(isinstance(each, str) for each in pos):
            sentence.pos = pos
        used = (words_key, tags_key, "text")
        sentence.extra = {key: value for key, value in record.items() if key not in used} or None
        sentence.group = group_of(record)
        sentences += [sentence] if words else []
    add_sentences(sentences, into)


def _named(tags: list[Any], line: int, into: Collector) -> list[str]:
    if not any(isinstance(tag, int) or str(tag).isdecimal() for tag in tags):
        return [text_of(tag).strip() for tag in tags]
    names = [name.strip() for name in (into.options.tag_names or "").split(",") if name.strip()]
    numbers = [number_of(tag) for tag in tags]
    if not all(0 <= number < len(names) for number in numbers):
        raise into.error(
            line,
            f"the tags are numbers, {quote(numbers)}, and not all have names. "
            "Give the names in order, as in --tag-names O,B-PER,I-PER.",
        )
    return [names[number] for number in numbers]


def write(documents: Sequence[Document]) -> Iterator[str]:
    for document, tokens, tags in tagged_words(documents):
        record = {"tokens": [token.form for token in tokens], "ner_tags": tags, "text": document.text}
        extra = document.extra or {}
        yield json_line(record | {key: extra[key] for key in extra if key not in (*record, SPAN_EXTRA)})
