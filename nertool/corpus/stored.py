"""A prepared corpus on disk: a JSON Lines file for each split, its own tables if any, and `corpus.json`."""

import hashlib
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from sys import intern
from typing import Any, ClassVar, Literal

import msgspec

from nertool.digests import file_digest
from nertool.document import Document, Entity, labels_in
from nertool.errors import NertoolError
from nertool.text.printable import printable
from nertool.text.tokens import Token
from nertool.workspace import Config, Workspace

Split = Literal["train", "valid", "test"]
SPLITS: tuple[Split, ...] = ("train", "valid", "test")
VECTORS = "vectors.safetensors"
GAZETTEER = "gazetteer.safetensors"
OTHER_GAZETTEERS = "gazetteer-{}.safetensors"


class SplitSize(msgspec.Struct, frozen=True):
    sentences: int
    entities: int


class CorpusConfig(Config, frozen=True, kw_only=True):
    KIND: ClassVar[str] = "corpus"
    PLURAL: ClassVar[str] = "corpora"
    FORMAT: ClassVar[int] = 3

    starter: bool
    """Whether it is one of the small corpora that are only for trying the commands."""
    sources: list[dict[str, Any]] = []
    """The files that it was read from, as in its report."""
    counts: dict[str, SplitSize]
    digest: str
    """A hash of the content, whatever the corpus is called and wherever it was read from."""
    files: dict[str, str]
    """Each one's SHA-256."""


@dataclass(frozen=True)
class PreparedCorpus:
    """What `prepare` wrote."""

    folder: Path
    config: CorpusConfig

    @classmethod
    def open(cls, folder: str | Path) -> "PreparedCorpus":
        """Check that the folder is whole."""
        folder = Path(folder)
        config = CorpusConfig.read(folder)
        for name, checksum in config.files.items():
            if not (folder / name).is_file() or file_digest(folder / name) != checksum:
                raise config.damaged(folder, name)
        return cls(folder, config)

    @classmethod
    def choose(cls, workspace: Workspace, name: str | Path | None, lang: str | None) -> "PreparedCorpus":
        """The named corpus, else the one last prepared for the language."""
        if not name and not (prepared := workspace.contents(CorpusConfig, lang)):
            wanted = f"{lang} corpus" if lang else "corpus"
            raise NertoolError(f"No {wanted} is prepared in {workspace.root}. Run `nertool prepare` first.")
        corpus = cls.open(workspace.find(CorpusConfig, name) if name else prepared[0][0])
        if lang not in (None, corpus.lang):
            raise NertoolError(f"The corpus {corpus.name} is in {corpus.lang}, but --lang is {lang}.")
        return corpus

    @property
    def name(self) -> str:
        return self.folder.resolve().name

    @property
    def lang(self) -> str:
        return self.config.lang

    @property
    def unit(self) -> str:
        return self.config.unit

    @property
    def labels(self) -> list[str]:
        return self.config.labels

    @property
    def vectors(self) -> Path | None:
        """None where the default tables are to be used."""
        return self.folder / VECTORS if VECTORS in self.config.files else None

    @property
    def gazetteer(self) -> Path | None:
        return self.folder / GAZETTEER if GAZETTEER in self.config.files else None

    @property
    def other_gazetteers(self) -> list[Path]:
        """The tables of name lists whose types are the user's own."""
        return [
            self.folder / name for name in self.config.files if fnmatch(name, OTHER_GAZETTEERS.format("*"))
        ]

    def split(self, name: Split) -> list[Document]:
        """The documents of one split, each with the file and line that it was first read from."""
        with (self.folder / f"{name}.jsonl").open("rb") as stream:
            return [_document(msgspec.json.decode(line)) for line in stream]


def write_corpus(
    folder: Path, splits: Mapping[Split, Sequence[Document]], lang: Any, unit: str, **notes: Any
) -> None:
    """Fill `folder`, which may hold tables already. `notes` are further fields of its config."""
    content = hashlib.sha256(f"{lang} {unit}".encode())
    for table in sorted(folder.iterdir(), reverse=True):
        content.update(f"{table.name} {file_digest(table)}".encode())
    groups: dict[str, int] = {}  # numbered, since a reader names them after its file
    for name in SPLITS:
        content.update(name.encode())
        with (folder / f"{name}.jsonl").open("wb") as stream:
            for document in splits[name]:
                record = _record(document, lang)
                if document.group is not None:
                    record["group"] = str(groups.setdefault(document.group, len(groups)))
                content.update(msgspec.json.encode(record))
                if document.file:
                    record |= {"file": printable(document.file), "line": document.line}
                stream.write(msgspec.json.encode(record) + b"\n")
    CorpusConfig(
        format=CorpusConfig.FORMAT,
        created=time.time(),
        lang=lang,
        unit=unit,
        labels=sorted(labels_in(document for split in splits.values() for document in split)),
        counts={
            name: SplitSize(len(splits[name]), sum(len(d.entities) for d in splits[name])) for name in SPLITS
        },
        digest=content.hexdigest(),
        files={path.name: file_digest(path) for path in sorted(folder.iterdir())},
        **notes,
    ).write(folder)


def _record(document: Document, lang: str) -> dict[str, Any]:
    entities = [{"text": e.text, "label": e.label, "start": e.start, "end": e.end} for e in document.entities]
    record: dict[str, Any] = {"text": document.text, "lang": lang, "entities": entities}
    if document.tokens is not None:
        record["units"] = document.tokens
    if document.unknown:
        record["unknown"] = document.unknown
    return record


def _document(record: dict[str, Any]) -> Document:
    tokens = record.get("units")
    return Document(
        record["text"],
        [Entity(**entity) for entity in record["entities"]],
        lang=record["lang"],
        tokens=tokens
        and [Token(intern(form), start, end, pos and intern(pos)) for form, start, end, pos in tokens],
        group=record.get("group"),
        file=record.get("file"),
        line=record.get("line"),
        unknown=[(start, end) for start, end in record.get("unknown", ())] or None,
    )
