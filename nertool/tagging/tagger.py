"""The tagger that users hold: a model for each language, and their filters."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from nertool.corpus.document import Document
from nertool.errors import NertoolError
from nertool.features.splitter import Tokens
from nertool.tagging.choosing import ModelNames, choose_models, labels_meant
from nertool.tagging.found import SCORE_DIGITS, Found
from nertool.tagging.model import Model
from nertool.tagging.recogniser import Spans
from nertool.text.language import LANGUAGES, languages
from nertool.text.normalise import normalise

if TYPE_CHECKING:
    from nertool.tagging.names import Names

BATCH_CHARACTERS = 480_000
_PIECE_CONTEXT = 1000  # characters that the pieces of a longer text share
_FIRST_BATCH = 4000  # characters; a stream's batches then grow, so its first result comes early


def _batches(texts: Sequence[str]) -> Iterator[slice]:
    """Runs of texts that fill a batch. A text longer than that comes alone."""
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 8)
    first = 0
    while first < len(texts):
        room = (ends[first - 1] if first else 0) + BATCH_CHARACTERS * 5 // 4
        last = max(first + 1, int(ends.searchsorted(room)))
        yield slice(first, last)
        first = last


@dataclass(frozen=True, eq=False)
class Tagger:
    """Made by `nertool.load`. It is safe across threads, and small to send to another process."""

    models: dict[str, Model]
    lang: str = "auto"
    only_model: bool = False
    """Whether the one model gets every line, whatever its script."""
    labels: frozenset[str] | None = None
    min_score: float = 0.0
    names: "Names | None" = None

    def __call__(self, text: str) -> Document:
        return self.tag([text])[0]

    def stream(self, texts: Iterable[str]) -> Iterator[Document]:
        """Tag lazily, reading at most one batch ahead."""
        _refuse_one_string(texts)
        batch: list[str] = []
        size, limit = 0, _FIRST_BATCH
        for text in texts:
            batch.append(text)
            size += len(text) + 8
            if size >= limit:
                yield from self.tag(batch)
                batch, size, limit = [], 0, min(4 * limit, BATCH_CHARACTERS)
        yield from self.tag(batch)

    def tag(self, texts: Sequence[str], tokens: Tokens | None = None) -> list[Document]:
        """With `tokens`, a word model takes each text as one sentence and never cuts a token."""
        return self.find(texts, tokens).documents(texts)

    def find(self, texts: Sequence[str], tokens: Tokens | None = None) -> Found:
        _refuse_one_string(texts)
        found = Found.empty()
        for batch in _batches(texts):
            some, given = texts[batch], tokens[batch] if tokens and any(tokens[batch]) else None
            is_long = len(some) == 1 and len(some[0]) > BATCH_CHARACTERS * 5 // 4 and not given
            langs, origins, spans = self._find_long(some[0]) if is_long else self._find(some, given)
            found.add(some, langs, origins, self._filter(spans))
        return found

    def _find(self, texts: Sequence[str], tokens: Tokens | None) -> tuple[list[str], np.ndarray, Spans]:
        chars = normalise(texts)
        langs = languages(chars) if self.lang == "auto" else np.full(len(texts), LANGUAGES.index(self.lang))
        parts = []
        for lang, model in self.models.items():
            own = (langs == LANGUAGES.index(lang)).nonzero()[0]
            if self.only_model or len(own) == len(texts):
                parts.append(model.recogniser.find(texts, chars, tokens))
            elif len(own):
                given = [tokens[index] for index in own] if tokens else None
                parts.append(model.recogniser.find([texts[index] for index in own], chars.select(own), given))
        spans = Spans.join(parts)
        if self.names:
            spans = self.names.apply(chars, spans)
        return np.array(LANGUAGES, object).take(langs).tolist(), chars.origins, spans

    def _find_long(self, text: str) -> tuple[list[str], np.ndarray, Spans]:
        """Read one text in overlapping pieces, so that memory does not grow with it."""
        parts, langs = [], Counter[str]()
        for start in range(0, len(text), BATCH_CHARACTERS):
            end, origin = start + BATCH_CHARACTERS, max(0, start - _PIECE_CONTEXT)
            piece = text[origin : end + _PIECE_CONTEXT]
            (lang,), _, spans = self._find([piece], None)
            spans = spans._replace(starts=spans.starts + origin, ends=spans.ends + origin)
            parts.append(spans.pick((spans.starts >= start) & (spans.starts < end)))
            langs[lang] += sum(map(str.isalpha, piece))
        return [langs.most_common(1)[0][0]], np.zeros(1, np.int64), Spans.join(parts).without_overlaps()

    def _filter(self, spans: Spans) -> Spans:
        if self.min_score:
            spans = spans.pick(spans.scores.round(SCORE_DIGITS) >= self.min_score)
        if self.labels is not None:
            spans = spans.pick(np.fromiter(map(self.labels.__contains__, spans.labels), bool))
        return spans


def _refuse_one_string(texts: Iterable[str]) -> None:
    if isinstance(texts, str):
        raise TypeError("Give several texts here. For one, call the tagger itself: tagger(text).")


def load(
    model: ModelNames = None,
    *,
    lang: str = "auto",
    workdir: str | Path | None = None,
    labels: Collection[str] | None = None,
    min_score: float = 0.0,
    names: str | Path | None = None,
) -> Tagger:
    """A tagger with the models that `nertool tag` would use, given the same options.

    `model` is a name from `nertool list`, a folder or `builtin`, or one of those for each language.
    `names` is a file of the user's own names and labels, which win over the model's.
    """
    if lang not in ("auto", "en", "ko"):
        raise NertoolError(f"Unknown language {lang!r}. Use auto, en or ko.")
    if not 0 <= min_score <= 1:
        raise NertoolError(f"The least score is a probability, from 0 to 1, and not {min_score}.")
    models = choose_models(model, lang, workdir)
    dictionary = None
    if names is not None:
        from nertool.tagging.names import Names

        dictionary = Names.read(Path(names))
    known = [source.labels for source in (*models.values(), dictionary) if source]
    chosen = None if labels is None else labels_meant(labels, known)
    return Tagger(models, lang, len(models) == 1, chosen, min_score, dictionary)
