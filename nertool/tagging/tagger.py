"""The tagger that users hold: a model for each language, and the passes that follow it."""

import warnings
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np

from nertool.document import Document
from nertool.errors import NertoolWarning
from nertool.labels import choose_labels
from nertool.settings import Flag, Settings, Share
from nertool.tagging.choosing import choose_models
from nertool.tagging.found import Found
from nertool.tagging.model import Model
from nertool.tagging.patterns import Identifiers, Patterns
from nertool.tagging.spans import MinScore, OnlyLabels, Pass, Spans
from nertool.text.batch import Batch
from nertool.text.language import LANGUAGE_NAMES, LANGUAGES
from nertool.workspace import Workspace

BATCH_CHARACTERS = 480_000
_PIECE_CONTEXT = 1000  # characters that the pieces of a longer text share
_FIRST_BATCH = 4000  # characters; a stream's batches then grow, so its first result comes early


class TaggerSettings(Settings, frozen=True, kw_only=True):
    model: Annotated[
        list[str] | None,
        Flag(
            "A name from `nertool list`, a folder, or `builtin`. Repeat it for a model per language. "
            "[default: the one that `nertool list` marks]"
        ),
    ] = None
    lang: Annotated[Literal["auto", "en", "ko"], Flag("`auto` goes line by line.")] = "auto"
    labels: Annotated[list[str] | None, Flag("Keep only these labels, such as PER,ORG.", commas=True)] = None
    min_score: Annotated[
        Share | None, Flag("Drop entities that score less. 0 keeps every guess. [default: the model's own]")
    ] = None
    names: Annotated[str | None, Flag("Your own dictionary of names and their labels.", metavar="FILE")] = (
        None
    )
    patterns: Annotated[
        str | None, Flag("Your own regular expressions and their labels.", metavar="FILE")
    ] = None


def _batches(documents: Sequence[Document]) -> Iterator[Sequence[Document]]:
    """Runs of documents that fill a batch. A longer one comes alone, and a longer article in pieces."""
    room = BATCH_CHARACTERS * 5 // 4
    ends = list(accumulate([len(document.text) + 8 for document in documents], initial=0))
    first = 0
    while first < len(documents):
        last = full = max(first + 1, bisect_right(ends, ends[first] + room) - 1)
        if last < len(documents) and (group := documents[last].group) is not None:
            while last > first and documents[last - 1].group == group:
                last -= 1
        last = last if last > first else full
        yield documents[first:last]
        first = last


def _document(text: Any) -> Document:
    """None, NaN and pandas' NA are texts with nothing in them."""
    if isinstance(text, str):
        return Document(text)
    if text is None or (isinstance(text, float) and text != text) or type(text).__name__ == "NAType":
        return Document("")
    raise TypeError(f"A text must be a string or null, and not {type(text).__name__}.")


def _documents(texts: Iterable[str | None]) -> Iterator[Document]:
    if isinstance(texts, str):
        raise TypeError("Give several texts here. For one, call the tagger itself: tagger(text).")
    return map(_document, texts)


@dataclass(frozen=True, eq=False)
class Tagger:
    """Made by `nertool.load`. It is safe across threads, and small to send to another process."""

    models: dict[str, Model]
    """By language. A lone one gets every text, whatever its script."""
    lang: str = "auto"
    passes: Sequence[Pass] = ()
    doubtful: bool = False
    """Whether the models also give the guesses under their own least scores."""

    @classmethod
    def load(cls, settings: TaggerSettings, workspace: Workspace) -> "Tagger":
        models = choose_models(settings.model or (), settings.lang, workspace)
        passes: list[Pass] = []
        listed: set[str] = set()
        if settings.patterns is not None:
            passes.append(patterns := Patterns.read(Path(settings.patterns)))
            listed |= patterns.labels
        if settings.names is not None:
            from nertool.tagging.names import Names

            passes.append(names := Names.read(Path(settings.names)))
            listed |= names.labels
        if settings.min_score:
            passes.append(MinScore(settings.min_score))
        if settings.labels is not None:
            passes.append(_only_labels(settings.labels, models, listed))
        return cls(models, settings.lang, passes, doubtful=settings.min_score is not None)

    @cached_property
    def _identifiers(self) -> Identifiers:
        """Text that has no model of its own gets those that any model gives."""
        given = {lang: model.config.identifiers for lang, model in self.models.items()}
        return Identifiers(dict.fromkeys(LANGUAGES, set().union(*given.values())) | given)

    def __call__(self, text: str | None) -> Document:
        """One text with its entities."""
        return self.tag([text])[0]

    def tag(self, texts: Iterable[str | None]) -> list[Document]:
        """A document for each text, in order. A null has no entities."""
        documents = list(_documents(texts))
        self.annotate(documents)
        return documents

    def stream(self, texts: Iterable[str | None]) -> Iterator[Document]:
        """Tag lazily, reading at most one batch ahead."""
        batch: list[Document] = []
        size, limit = 0, _FIRST_BATCH
        for document in _documents(texts):
            batch.append(document)
            size += len(document.text) + 8
            if size >= limit:
                self.annotate(batch)
                yield from batch
                batch, size, limit = [], 0, min(4 * limit, BATCH_CHARACTERS)
        self.annotate(batch)
        yield from batch

    def find(self, texts: Iterable[str | None]) -> Found:
        """The entities of all the texts as plain lists, with no object for each."""
        return self._find(list(_documents(texts)))

    def annotate(self, documents: Sequence[Document]) -> None:
        """Set each document's `lang` and `entities`. One that has `tokens` is a sentence of those words."""
        found = self._find(documents)
        for document, lang, entities in zip(documents, found.langs, found.entities(), strict=True):
            document.lang, document.entities = lang, entities

    def _find(self, documents: Sequence[Document]) -> Found:
        found = Found.empty()
        for some in _batches(documents):
            if len(some[0].text) > BATCH_CHARACTERS * 5 // 4 and not some[0].tokens:
                found.add([some[0].text], np.zeros(1, np.int64), *self._long_spans(some[0].text))
            else:
                batch = Batch.of(some)
                found.add(batch.texts, batch.chars.origins, *self._spans(batch))
        return found

    def _spans(self, batch: Batch) -> tuple[list[str], Spans]:
        if self.lang == "auto":
            pieces, langs = batch.by_language()
        else:
            langs = np.full(len(batch.texts), LANGUAGES.index(self.lang))
            pieces = batch._replace(langs=langs)
        parts = []
        for lang, model in self.models.items():
            if len(self.models) == 1:
                parts.append(model.recogniser.find(pieces, doubtful=self.doubtful))
            elif len(own := (pieces.langs == LANGUAGES.index(lang)).nonzero()[0]):
                parts.append(model.recogniser.find(pieces.select(own), doubtful=self.doubtful))
        spans = self._identifiers(pieces, parts[0] if len(parts) == 1 else Spans.join(parts))
        for step in self.passes:
            spans = step(batch, spans)
        return [LANGUAGES[index] for index in langs.tolist()], spans

    def _long_spans(self, text: str) -> tuple[list[str], Spans]:
        """Read one text in overlapping pieces, so that memory does not grow with it."""
        parts, langs = [], Counter[str]()
        for start in range(0, len(text), BATCH_CHARACTERS):
            end, origin = start + BATCH_CHARACTERS, max(0, start - _PIECE_CONTEXT)
            piece = text[origin : end + _PIECE_CONTEXT]
            (lang,), spans = self._spans(Batch.of_texts([piece]))
            spans = spans._replace(starts=spans.starts + origin, ends=spans.ends + origin)
            parts.append(spans.pick((spans.starts >= start) & (spans.starts < end)))
            langs[lang] += sum(map(str.isalpha, piece))
        return [langs.most_common(1)[0][0]], Spans.join(parts).without_overlaps()


def _only_labels(asked: list[str], models: dict[str, Model], listed: set[str]) -> OnlyLabels:
    """Warns of each label that one language's model can't give."""
    label_sets = [*(model.all_labels for model in models.values()), listed]
    meant = {name: choose_labels([name], label_sets, children=True) for name in asked}
    for index, (lang, model) in enumerate(models.items()):
        if lacking := [name for name, sets in meant.items() if not sets[index] and not sets[-1]]:
            warnings.warn(
                f"The {LANGUAGE_NAMES[lang]} model, {model.name}, has no {' or '.join(lacking)}, "
                f"so none will be found in {LANGUAGE_NAMES[lang]} text.",
                NertoolWarning,
                stacklevel=1,
            )
    return OnlyLabels(frozenset().union(*choose_labels(asked, label_sets, children=True)))
