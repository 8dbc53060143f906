"""Gathering files, folders and datasets into the splits of one corpus."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from nertool.corpus.folders import data_files, entries, family, names_only_a_split, plain_name, split_named
from nertool.corpus.hub import is_dataset, read_dataset
from nertool.corpus.stored import SPLITS, Split
from nertool.document import Document
from nertool.errors import NertoolError, NoAnnotationsError, RecordError
from nertool.formats.brat import annotations_of
from nertool.formats.common.collector import AllBrokenError, BrokenRecordError, Reading
from nertool.formats.common.copies import merge_copies
from nertool.formats.options import ReadOptions
from nertool.formats.reading import read_file

_MANY_FILES = 20
_NAME_THE_FORMAT = "If there are some, name the format with --input."


class Part(NamedTuple):
    """A file, or one split of a dataset, with the split it goes to."""

    name: str
    split: Split
    reading: Reading


@dataclass
class Gathered:
    parts: list[Part] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was left out, or not used as its name says, and why."""

    @property
    def documents(self) -> list[Document]:
        return [document for part in self.parts for document in part.reading.documents]


class _Item(NamedTuple):
    """A part before it is read. `split` is the one that its name tells."""

    name: str
    split: Split | None
    family: str
    content: Path | Reading
    found: bool = False
    """Whether it only lay in a folder, so that it may be no part of the corpus."""

    @property
    def identity(self) -> Path | str:
        return self.content.resolve() if isinstance(self.content, Path) else self.name

    def read(self, options: ReadOptions) -> Reading:
        try:
            return read_file(self.content, options) if isinstance(self.content, Path) else self.content
        except BrokenRecordError as error:
            cause = f"{error.cause.removesuffix('.')}. --on-error skip leaves the record out"
            raise RecordError(cause, error.file, error.line) from error


def gather(
    sources: Sequence[str], held_out: dict[Split, str | None], options: ReadOptions, *, found: bool = False
) -> Gathered:
    """Read `sources`. A split in `held_out` comes from the source given there instead, or is left empty.

    `found` says that the sources only lay in one folder, so some may be no part of the corpus.
    """
    gathered = Gathered()
    folders = [_items(source, options) for source in sources]
    if found:
        folders = [[item._replace(found=True) for folder in folders for item in folder]]
    chosen = _choose(folders, held_out, options, gathered.notes)
    for split in SPLITS:
        parts = _read(chosen[split], split, options, gathered.notes)
        if any(document.entities for part in parts for document in part.reading.documents):
            gathered.parts += parts
        elif split == "train":
            raise NoAnnotationsError(
                f"{', '.join(sources)}: found no entities to train on. {_NAME_THE_FORMAT}"
            )
        elif held_out.get(split):
            raise NertoolError(f"--{split} {held_out[split]}: found no entities to score. {_NAME_THE_FORMAT}")
        else:
            gathered.notes += [f"Left out {part.name}: it has no entities to score." for part in parts]
    if len(chosen["train"]) >= _MANY_FILES:  # so many files are articles
        for document in gathered.documents:
            document.group = document.group or document.file
    return gathered


def read_all(path: Path, options: ReadOptions) -> Gathered:
    """A file, or every file under a folder, whatever splits their names tell."""
    gathered = Gathered()
    items = _items(str(path), options) if path.is_dir() else [_Item(str(path), None, "", path)]
    gathered.parts = _read(items, "train", options, gathered.notes)
    if not gathered.parts:
        raise NoAnnotationsError(f"{path}: found no annotations in this folder. {_NAME_THE_FORMAT}")
    return gathered


def _read(items: list[_Item], split: Split, options: ReadOptions, notes: list[str]) -> list[Part]:
    """The files of one split. Where each is one annotator's, a text is kept once."""
    parts = []
    for item in items:
        try:
            parts.append(Part(item.name, split, item.read(options)))
        except NoAnnotationsError:
            if item.split or not item.found:
                raise
            notes.append(f"Left out {item.name}: it has no annotations in a known format.")
        except AllBrokenError as error:
            if len(items) == 1:
                raise
            notes.append(f"Left out {error}")
    merge_copies([part.reading for part in parts])
    return parts


def _choose(
    folders: list[list[_Item]], held_out: dict[Split, str | None], options: ReadOptions, notes: list[str]
) -> dict[Split, list[_Item]]:
    """Put each file in one split at most."""
    chosen: dict[Split, list[_Item]] = {split: [] for split in SPLITS}
    taken = set()
    for split, source in held_out.items():
        chosen[split] = _held_out_items(source, split, options) if source else []
        for item in chosen[split]:
            if item.identity in taken:
                raise NertoolError(f"{item.name} can't be both the validation and the test split.")
            taken.add(item.identity)
    items: dict[Path | str, _Item] = {}
    for folder in folders:
        rest = [item for item in folder if item.identity not in taken]
        items |= {item.identity: item for item in _without_strays(rest, notes)}
    if any(folders) and not items:
        raise NertoolError("Nothing is left to train on: every file is given to --valid or --test.")
    named = {item.split or "train" for item in items.values()}
    training = min(named, key=SPLITS.index, default="train")
    for item in items.values():
        if item.split is None or item.split == training:
            chosen["train"].append(item)
            if training != "train" and len(named) > 1:
                notes.append(f"Training on {item.name}, since no file is named for training.")
        elif item.split in held_out:
            notes.append(f"Left out {item.name}: --{item.split} takes its place.")
        else:
            chosen[item.split].append(item)
    return chosen


def _items(source: str, options: ReadOptions) -> list[_Item]:
    if is_dataset(source):
        readings = read_dataset(source, options)
        return [_Item(f"{source}[{name}]", split_named(name), "", part) for name, part in readings.items()]
    path = Path(source).expanduser()
    if not source or not path.exists():
        raise NertoolError(
            f"{source}: no such file or folder. A source is one of those, conll2003, klue or hf:OWNER/NAME."
        )
    if not path.is_dir():
        path = annotations_of(path) if options.input in (None, "brat") else path
        return [_Item(str(path), split_named(path.name), family(path.name), path)]
    names = {file: str(file.relative_to(path)) for file in map(annotations_of, data_files(path))}
    if names_only_a_split(path.name) and not any(map(split_named, names.values())):
        names = dict.fromkeys(names, path.name)
    return [_Item(str(file), split_named(name), family(name), file, True) for file, name in names.items()]


def _held_out_items(source: str, split: Split, options: ReadOptions) -> list[_Item]:
    """What `--valid` or `--test` names: all of it, or its own split of that name if it has several."""
    items = _items(source, options)
    if len({item.split for item in items}) <= 1:
        return items
    if own := [item for item in items if item.split == split]:
        return own
    raise NertoolError(f"--{split} {source}: it has several splits, but none of that name. Name the file.")


def _without_strays(items: list[_Item], notes: list[str]) -> list[_Item]:
    """Beside a training file, only files named for a split count, and those named like it come first."""
    trained = {item.family for item in items if item.split == "train"}
    matched = {item.split for item in items if item.family in trained}
    kept = []
    for item in items:
        if trained and item.split is None:
            notes.append(
                f"Left out {item.name}: its name tells no split. To train on it, name it as a source."
            )
        elif item.split in matched and item.family not in trained:
            notes.append(f"Left out {item.name}: another {item.split} file is named like the training file.")
        else:
            kept.append(item)
    return kept


def corpora_in(folder: Path) -> Iterator[tuple[str, list[str]]]:
    """The name and sources of each corpus in a folder: its own files are one, and each subfolder more."""
    if is_dataset(str(folder)):
        yield source_name([str(folder)]), [str(folder)]
        return
    inside = entries(folder)
    apart = [path for path in inside if path.is_dir() and not names_only_a_split(path.name)]
    if own := [str(path) for path in inside if path not in apart]:
        yield source_name([str(folder)] if own[1:] else own), own
    for path in apart:
        if not folder.resolve().is_relative_to(path.resolve()):
            yield from corpora_in(path)


def source_name(sources: Sequence[str]) -> str:
    """A name for the corpus made of `sources`."""
    names = []
    for source in sources:
        path = Path(source.removeprefix("hf:")).expanduser().absolute()
        name = plain_name(path.name) if path.is_file() else path.resolve().name
        names.append(path.parent.name if names_only_a_split(name) else name)
    joined = "+".join(dict.fromkeys(names))
    return re.sub(r"[^\w+.]+", "-", joined)[:60].strip(".+-") or "corpus"
