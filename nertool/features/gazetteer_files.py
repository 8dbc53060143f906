"""Reading name lists: plain ones named by type, SENNA's, and CoNLL's `TYPE name` list."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from nertool.errors import NertoolError
from nertool.labels import canonical
from nertool.text.source import UTF8, Encoding, content_suffix, read_lines

TYPES = ("person", "location", "organisation", "miscellaneous")
_TYPE_OF = dict(zip(("PER", "LOC", "ORG", "MISC"), TYPES, strict=True))
_MOST_TYPES = 32
_NOT_LISTS = re.compile(r"\.|readme|licen[cs]e|copying|notice|credits|sources|words\.lst|embeddings", re.I)


def read_gazetteers(path: Path, encoding: Encoding = UTF8) -> dict[str, list[str]]:
    """The distinct names of each type, from one list or a folder of them. It need not be one of TYPES."""
    names: dict[str, dict[str, None]] = defaultdict(dict)
    for file in _lists_in(path) if path.is_dir() else [path]:
        for kind, name in _entries(file, encoding):
            names[kind][" ".join(name.split())] = None
    if len(names) > _MOST_TYPES:
        raise NertoolError(f"{path} has lists of {len(names)} types. Merge them into at most {_MOST_TYPES}.")
    if not names:
        raise NertoolError(
            f"{path} holds no names. Give a folder of lists such as person.txt and location.txt, "
            "with one name a line."
        )
    return {kind: list(found) for kind, found in names.items()}


def _lists_in(folder: Path) -> list[Path]:
    files = [file for file in sorted(folder.iterdir()) if file.is_file() and not _NOT_LISTS.match(file.name)]
    if any(map(_is_senna, files)):  # SENNA keeps its other word lists in the same folder
        files = [file for file in files if file.suffix != ".lst" or _is_senna(file)]
    return [file for file in files if content_suffix(file) not in (".dat", ".md", ".safetensors")]


def _is_senna(file: Path) -> bool:
    return file.suffix == ".lst" and file.with_suffix(".dat").is_file()


def _type_meant(word: str) -> str | None:
    """By any spelling of its label, or a plural such as `people` or `places`."""
    singular = {"people": "person", "place": "location", "places": "location"}.get(word.lower(), word)
    return _TYPE_OF.get(canonical(singular)) or _TYPE_OF.get(canonical(singular.removesuffix("s")))


def _named_type(file: Path) -> str | None:
    kinds = set(filter(None, map(_type_meant, re.findall("[a-z]+", file.name.lower()))))
    return kinds.pop() if len(kinds) == 1 else None


def _entries(file: Path, encoding: Encoding) -> Iterator[tuple[str, str]]:
    """Each type and name. The file's name gives the type, unless most of its lines start with one."""
    kind = _named_type(file)
    if kind and _is_senna(file):
        yield from ((kind, name) for name in _senna_names(file))
        return
    lines = (line for lines in read_lines(file, encoding) for line in lines.split("\r"))
    entries = [(at, line) for at, line in enumerate(lines, 1) if line.split()[:1] not in ([], ["#"])]
    typed = [] if kind else [_typed(line) for _, line in entries]
    if sum(map(bool, typed)) * 2 < len(typed) and not any("\t" in line.strip() for _, line in entries):
        kind = file.name.partition(".")[0].lower()
    if kind:
        yield from ((kind, line) for _, line in entries)
        return
    for (number, line), entry in zip(entries, typed, strict=True):
        if not entry:
            raise NertoolError(
                f"{file}:{number}: {line[:40]!r} has no type. Give a file for each type, such as drugs.txt, "
                "with only a name on each line; or start each line with PER, LOC, ORG or MISC."
            )
        yield entry


def _typed(line: str) -> tuple[str, str] | None:
    first, *name = line.split()
    return (kind, " ".join(name)) if name and (kind := _type_meant(first)) else None


def _senna_names(file: Path) -> list[str]:
    """SENNA's lists are Latin-1 and hold prefixes of names too; the `.dat` marks the whole ones."""
    lines, flags = list(read_lines(file, Encoding("latin-1"))), file.with_suffix(".dat").read_bytes()
    if len(lines) != len(flags):
        raise NertoolError(
            f"{file} has {len(lines):,} lines, but its .dat file marks {len(flags):,}. Copy both again."
        )
    return [line for line, whole in zip(lines, flags, strict=True) if whole and line.strip()]
