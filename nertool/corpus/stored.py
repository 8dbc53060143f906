"""A prepared corpus on disk: a JSON Lines file for each split, its own tables if any, and `corpus.json`."""

import hashlib
import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import orjson

from nertool.corpus.document import Document, Entity
from nertool.errors import NertoolError
from nertool.text.printable import printable
from nertool.text.tokens import Token
from nertool.workspace import Workspace, read_description

FORMAT = 1
Split = Literal["train", "valid", "test"]
SPLITS: tuple[Split, ...] = ("train", "valid", "test")
VECTORS = "vectors.safetensors"
GAZETTEER = "gazetteer.safetensors"


@dataclass(frozen=True)
class PreparedCorpus:
    """What `prepare` wrote. `vectors` and `gazetteer` are None where the default tables are to be used."""

    folder: Path
    lang: str
    unit: str
    labels: list[str]
    starter: bool
    vectors: Path | None
    gazetteer: Path | None
    digest: str
    """A hash of the content, whatever the corpus is called and wherever it was read from."""

    @classmethod
    def open(cls, folder: str | Path) -> "PreparedCorpus":
        """Check that the folder is whole, and describe it."""
        folder = Path(folder)
        about = read_description(folder, "corpus", FORMAT)
        try:
            for name, checksum in about["files"].items():
                if not (folder / name).is_file() or _checksum(folder / name) != checksum:
                    raise _damaged(folder, f"{name} is missing, cut short or changed")
            return cls(
                folder=folder,
                lang=about["lang"],
                unit=about["unit"],
                labels=about["labels"],
                starter=about["starter"],
                vectors=folder / VECTORS if VECTORS in about["files"] else None,
                gazetteer=folder / GAZETTEER if GAZETTEER in about["files"] else None,
                digest=about["digest"],
            )
        except KeyError as error:
            raise _damaged(folder, f"corpus.json lacks {error}") from error

    @classmethod
    def choose(cls, workspace: Workspace, name: str | Path | None, lang: str | None) -> "PreparedCorpus":
        """The named corpus, else the one last prepared for the language."""
        corpus = cls.open(workspace.find("corpus", name) if name else workspace.last_corpus(lang))
        if lang not in (None, corpus.lang):
            raise NertoolError(f"The corpus {corpus.name} is in {corpus.lang}, but --lang is {lang}.")
        return corpus

    @property
    def name(self) -> str:
        return self.folder.resolve().name

    def split(self, name: Split) -> list[Document]:
        """The documents of one split, each with the file and line that it was first read from."""
        with (self.folder / f"{name}.jsonl").open("rb") as stream:
            return [_document(orjson.loads(line)) for line in stream]


def write_corpus(folder: Path, splits: Mapping[Split, Sequence[Document]], about: Mapping[str, Any]) -> None:
    """Fill `folder`, which may hold tables already. `about` has `lang`, `unit`, `starter` and any notes."""
    digest = hashlib.sha256(f"{about['lang']} {about['unit']}".encode())
    for table in (VECTORS, GAZETTEER):
        if (folder / table).exists():
            digest.update(f"{table} {_checksum(folder / table)}".encode())
    groups: dict[str, int] = {}  # numbered, since a reader names them after its file
    for name in SPLITS:
        digest.update(name.encode())
        with (folder / f"{name}.jsonl").open("wb") as stream:
            for document in splits[name]:
                record = _record(document, about["lang"])
                if document.group is not None:
                    record["group"] = str(groups.setdefault(document.group, len(groups)))
                digest.update(orjson.dumps(record))
                if document.file:
                    record |= {"file": printable(document.file), "line": document.line}
                stream.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
    description = {
        "format": FORMAT,
        "created": time.time(),
        **about,
        "labels": sorted({e.label for split in splits.values() for d in split for e in d.entities}),
        "counts": {
            name: {"sentences": len(splits[name]), "entities": sum(len(d.entities) for d in splits[name])}
            for name in SPLITS
        },
        "digest": digest.hexdigest(),
        "files": {path.name: _checksum(path) for path in sorted(folder.iterdir())},
    }
    (folder / "corpus.json").write_text(json.dumps(description, indent=2) + "\n", encoding="utf-8")


def _record(document: Document, lang: str) -> dict[str, Any]:
    entities = [{"text": e.text, "label": e.label, "start": e.start, "end": e.end} for e in document.entities]
    record: dict[str, Any] = {"text": document.text, "lang": lang, "entities": entities}
    if document.tokens is not None:
        record["units"] = list(map(tuple, document.tokens))
    return record


def _document(record: dict[str, Any]) -> Document:
    return Document(
        record["text"],
        [Entity(**entity) for entity in record["entities"]],
        lang=record["lang"],
        tokens=list(map(Token._make, record["units"])) if "units" in record else None,
        group=record.get("group"),
        file=record.get("file"),
        line=record.get("line"),
    )


def _checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _damaged(folder: Path, cause: str) -> NertoolError:
    return NertoolError(f"{folder} is not a whole corpus: {cause}. Copy or prepare it again.")
