"""The passes that find entities by their form: the built-in identifiers, and the user's own expressions."""

import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

import numpy as np
from msgspec import Struct

from nertool.errors import NertoolError, RecordError, quote
from nertool.tagging.identifiers import find_identifiers
from nertool.tagging.spans import Match, Spans
from nertool.text.arrays import owners
from nertool.text.batch import Batch
from nertool.text.language import LANGUAGES
from nertool.text.source import read_lines

_LABEL = r"[^\W\d][\w-]*"
_CAPITALS = r"[A-Z][A-Z\d_]+"
_HEADER = r"(?i)(pattern|regex)\W+label|label\W+(pattern|regex)"
_LINE_FORMS = (
    rf"(?P<expression>.*\S)(?:\s*[\t,;]\s*|\s+(?={_CAPITALS}$))(?P<label>{_LABEL})",
    rf"(?P<label>{_CAPITALS})[\t ,:;=]+(?P<expression>[^\t]*[\\\[(][^\t]*)",
)


class Identifiers(Struct):
    """Nothing inside an e-mail address, a URL, a phone number or an ID is an entity of its own."""

    shown: Mapping[str, Collection[str]]
    """By language, those of the four labels that its model gives."""

    def __call__(self, batch: Batch, spans: Spans) -> Spans:
        if not (matches := find_identifiers(batch.chars)):
            return spans
        found = Spans.of(matches)
        langs = batch.langs.take(owners(batch.chars.origins, found.starts))
        pairs = zip(langs.tolist(), found.labels, strict=True)
        shown = np.array([label in self.shown[LANGUAGES[lang]] for lang, label in pairs])
        hidden = found.pick(~shown)
        is_piece = spans.touch(hidden) & ~spans.cover(hidden)
        return found.pick(shown).over(spans.pick(~is_piece))


class Patterns(Struct):
    """A match scores 1, and replaces what it overlaps. Of two that start together, the longer stands."""

    expressions: list[tuple[re.Pattern[str], str]]

    @classmethod
    def read(cls, path: Path) -> "Patterns":
        expressions = []
        for number, line in enumerate(map(str.strip, read_lines(path)), 1):
            if not line or line.startswith("# ") or re.fullmatch(_HEADER, line):
                continue
            parts = next(filter(None, (re.fullmatch(form, line) for form in _LINE_FORMS)), None)
            if parts is None:
                cause = f"{quote(line)} is not a regular expression and its label. Put a tab between the two"
                raise RecordError(cause, str(path), number)
            try:
                expressions.append((re.compile(parts["expression"]), parts["label"]))
            except (re.error, OverflowError, RecursionError) as error:
                cause = f"{quote(parts['expression'])} is not a regular expression ({error})"
                raise RecordError(cause, str(path), number) from error
        if not expressions:
            raise NertoolError(f"{path} holds no patterns. Write one a line, then a tab and its label.")
        return cls(expressions)

    @property
    def labels(self) -> set[str]:
        return {label for _, label in self.expressions}

    def _matches(self, batch: Batch) -> Iterator[Match]:
        """Without any space at their ends."""
        for text, origin in zip(batch.texts, batch.chars.origins.tolist(), strict=True):
            for expression, label in self.expressions:
                for found in expression.finditer(text):
                    if size := len(found[0].strip()):
                        start = origin + found.end() - len(found[0].lstrip())
                        yield start, start + size, label

    def __call__(self, batch: Batch, spans: Spans) -> Spans:
        matches = list(self._matches(batch))
        return Spans.of(matches).over(spans) if matches else spans
