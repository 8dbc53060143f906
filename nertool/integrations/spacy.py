"""A spaCy component: `nlp.add_pipe("nertool")`.

spaCy imports this module whenever it starts, so the tagger is imported only when it is used.
"""

import io
import shutil
import weakref
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import TYPE_CHECKING, Any
from zipfile import ZipFile

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

import nertool
from nertool.atomic import scratch_folder
from nertool.document import Entity

if TYPE_CHECKING:
    from nertool.tagging.tagger import Tagger

if not Span.has_extension("score"):
    Span.set_extension("score", default=None)


def _inherited(token: Token, added: int) -> dict[str, list[Any]]:
    """The annotations of a token's pieces. Left alone, new pieces would get those of the next token."""
    return {
        "TAG": [token.tag] * (added + 1),
        "POS": [token.pos] * (added + 1),
        "MORPH": [str(token.morph)] * (added + 1),
        "DEP": [token.dep_] + ["dep" if token.dep else ""] * added,
        "SENT_START": [bool(token.is_sent_start)] + [False] * added,
    }


def _split_tokens(doc: Doc, entities: list[Entity]) -> None:
    """Split each token inside which an entity starts or ends, as `부산에서` must be."""
    edges = sorted({edge for entity in entities for edge in (entity.start, entity.end)})
    inside = {}
    for edge in edges:
        token = doc.char_span(edge - 1, edge, alignment_mode="expand") if edge else None
        if token and token.start_char < edge < token.end_char:
            inside[token.start] = doc[token.start]
    if not inside:
        return
    groups = {name: [(span.start_char, span.end_char) for span in group] for name, group in doc.spans.items()}
    with doc.retokenize() as retokenizer:
        for token in inside.values():
            start, text = token.idx, token.text
            cuts = edges[bisect_right(edges, start) : bisect_left(edges, start + len(text))]
            pieces = [text[a - start : b - start] for a, b in pairwise([start, *cuts, start + len(text)])]
            head = (token, 0) if token.head == token else token.head
            retokenizer.split(token, pieces, [head] + [(token, 0)] * len(cuts), _inherited(token, len(cuts)))
    for name, places in groups.items():  # these count tokens, and spaCy leaves them as they were
        group = doc.spans[name]
        for index, (span, (start, end)) in enumerate(zip(list(group), places, strict=True)):
            group[index] = doc.char_span(start, end, span.label, span.kb_id, span_id=span.id) or span


def _annotate(doc: Doc, entities: list[Entity]) -> Doc:
    """Like spaCy's own recogniser, leave alone the entities that an earlier component set."""
    earlier = [(span.start_char, span.end_char, span.label, span.kb_id, span.id) for span in doc.ents]
    taken = {place for start, end, *_ in earlier for place in range(start, end)}
    entities = [entity for entity in entities if taken.isdisjoint(range(entity.start, entity.end))]
    _split_tokens(doc, entities)
    spans = [
        doc.char_span(entity.start, entity.end, entity.label, alignment_mode="expand") for entity in entities
    ]
    kept = [doc.char_span(start, end, label, kb_id, span_id=key) for start, end, label, kb_id, key in earlier]
    doc.set_ents(kept + spans)
    for span, entity in zip(spans, entities, strict=True):
        span._.score = entity.score
    return doc


class Component:
    """Fills `doc.ents`, and each one's `_.score`."""

    def __init__(self, options: dict[str, Any]) -> None:
        self._options = options

    @cached_property
    def tagger(self) -> "Tagger":
        """Loaded late: `spacy.load` makes the component first, and only then says where its files are."""
        return nertool.load(**self._options)

    def __call__(self, doc: Doc) -> Doc:
        return _annotate(doc, self.tagger(doc.text).entities)

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            for doc, tagged in zip(batch, self.tagger.stream([doc.text for doc in batch]), strict=True):
                yield _annotate(doc, tagged.entities)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        from nertool.integrations.portable import save_tagger

        with scratch_folder(Path(path)) as scratch:  # the models may be read from `path` itself
            save_tagger(self._options, scratch)
            shutil.rmtree(path, ignore_errors=True)
            scratch.rename(path)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Component":
        from nertool.integrations.portable import saved_options

        self._options = saved_options(Path(path).resolve())
        vars(self).pop("tagger", None)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        with TemporaryDirectory() as folder:
            self.to_disk(saved := Path(folder, "tagger"))
            return Path(shutil.make_archive(str(saved), "zip", saved)).read_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Component":
        folder = mkdtemp(prefix="nertool-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        ZipFile(io.BytesIO(data)).extractall(folder)
        return self.from_disk(folder)


@Language.factory(
    "nertool",
    assigns=["doc.ents", "token.ent_iob", "token.ent_type"],
    retokenizes=True,
    default_config={
        "model": None,
        "lang": "auto",
        "labels": None,
        "min_score": None,
        "names": None,
        "patterns": None,
    },
)
def make_component(
    nlp: Language,
    name: str,
    model: str | list[str] | None,
    lang: str,
    labels: list[str] | None,
    min_score: float | None,
    names: str | None,
    patterns: str | None = None,
) -> Component:
    """The settings are those of `nertool.load`."""
    return Component(
        {
            "model": model,
            "lang": lang,
            "labels": labels,
            "min_score": min_score,
            "names": names,
            "patterns": patterns,
        }
    )
