"""What the names of files say: which hold a corpus, and which split of it."""

import re
from collections.abc import Iterator
from pathlib import Path

from nertool.corpus.stored import Split

_SPLIT_WORDS: dict[Split, str] = {
    "train": "train|training",
    "valid": "valid|validation|val|dev|devel|development|testa",
    "test": "test|testing|testb",
}
_SPLIT = re.compile(
    "(?<![a-z])(?:{})(?:set|data)?(?![a-z])".format(
        "|".join(f"(?P<{name}>{words})" for name, words in _SPLIT_WORDS.items())
    )
)
_NOT_DATA = re.compile(
    r"\..*|~\$.*|__(MACOSX|pycache__)|nertool-work|thumbs\.db|desktop\.ini"
    r"|(readme|licen[cs]e|copying|notice|citation|changelog)([._-](en|ko|kr))?(\.\w+)?"
    r"|.*(~|\.(bak|orig|md|rst|pdf|py|sh|ipynb|toml|ya?ml|png|jpe?g|safetensors))"
    r"|(annotation|visual|tools|kb_shortcuts)\.conf",  # brat's settings
    re.IGNORECASE,
)


def split_named(name: str) -> Split | None:
    """The one split that a name tells: `eng.testa`, `wnut17train.conll`, `NerDev.tsv`, `test/a.txt`."""
    for part in Path(name).parts:
        found = [split for split in _SPLIT_WORDS if any(m[split] for m in _SPLIT.finditer(_spaced(part)))]
        if len(found) == 1:
            return found[0]
    return None


def family(name: str) -> str:
    """What is left of a name without its split, numbers and extensions: `ner` for `ner.dev`."""
    stem = Path(name).parts[0]
    stem = re.sub(r"\.\w{1,9}(\.(gz|bz2|xz))?$", "", stem, count=1) or stem
    return " ".join(re.findall(r"[^\W\d_]+", _SPLIT.sub("", _spaced(stem))))


def names_only_a_split(name: str) -> bool:
    """True for `train` and `test_set`, but not for `test-corpus`."""
    return split_named(name) is not None and family(name) in ("", "set", "data")


def plain_name(name: str) -> str:
    """A file's name without its split and extensions, to call a corpus by."""
    stem = re.sub(r"(\.[A-Za-z]\w*)+$", "", name)
    return _SPLIT.sub("", stem).strip("._- ") or stem


def _spaced(name: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z][a-z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name).lower()


def entries(folder: Path) -> list[Path]:
    """What a folder holds, less hidden files, backups, notes and scripts."""
    return [path for path in sorted(folder.iterdir()) if not _NOT_DATA.fullmatch(path.name)]


def data_files(folder: Path) -> Iterator[Path]:
    """The files in a folder and under it."""
    for path in entries(folder):
        if not path.is_dir():
            yield path
        elif not folder.resolve().is_relative_to(path.resolve()):  # a link back up would never end
            yield from data_files(path)
