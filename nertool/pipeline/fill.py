"""Labelled text made by filling templates. `docs/templates.md` describes the notation."""

import random
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from nertool.atomic import write_file
from nertool.errors import NertoolError
from nertool.resources import data_folder
from nertool.settings import Count, Natural, Settings, Weight, unknown_key
from nertool.text.source import Encoding, read_lines

_TOKEN = re.compile(r"\\.|[{}|\n]|[^\\{}|\n]+")
_BRACES = re.compile(r"(?s)\{(.*?)(#\d)?(?:\.(lower|upper|title))?(?::([A-Z]+(?:\|[A-Z]+)*))?\}\Z")
_ESCAPES = {"n": "\n", "t": "\t"}
_FINAL_RIEUL = 8  # its place among the 28 ways that a Hangul syllable can end


class FillSettings(Settings, frozen=True, kw_only=True):
    templates: str
    """A TOML file, or the name of one under nertool's own `pipelines` folder."""
    lists: str | None = None
    """The folder of the list files that the templates name."""
    out: str = "filled.jsonl"
    records: dict[str, Weight] = {}
    """Weights that add to, or replace, those under the file's `[records]`."""
    words: Count = 100_000
    seed: Natural = 1

    @property
    def templates_file(self) -> Path:
        shipped = data_folder("pipelines") / self.templates
        return shipped if shipped.is_file() and not Path(self.templates).exists() else Path(self.templates)


class _List(msgspec.Struct, forbid_unknown_fields=True):
    file: str
    pattern: str = "(.+)"


class _Templates(msgspec.Struct, forbid_unknown_fields=True):
    records: dict[str, Weight]
    slots: dict[str, str | _List]


class _Piece(NamedTuple):
    text: str
    label: str | None = None
    particle: bool = False


@cache
def _choices(source: str) -> list[list[str]]:
    """The alternatives in `source`, each cut into plain text, escapes and outermost braces."""
    choices: list[list[str]] = [[]]
    depth = 0
    for token in _TOKEN.findall(source.strip("\n")):
        if depth:
            choices[-1][-1] += token
        elif token in ("|", "\n"):
            choices.append([])
        else:
            choices[-1].append(token)
        depth += (token == "{") - (token == "}")
        if depth < 0:
            break
    if depth:
        raise NertoolError(f"The braces do not pair up in {''.join(choices[-1])[:80]!r}.")
    return choices


def _agreeing(particle: str, before: str) -> str:
    """One form of a particle such as 이/가. Latin letters and digits go by how they are usually read."""
    closed, opened = particle.split("/")
    last = re.sub(r"\(.*?\)|[\W_]", "", before)[-1:].lower() or "a"
    if "가" <= last <= "힣":
        final = (ord(last) - ord("가")) % 28
    else:
        final = _FINAL_RIEUL if last in "l178" else last in "mn036"
    return opened if not final or (final == _FINAL_RIEUL and closed.startswith("으로")) else closed


def _names(listed: _List, folder: Path) -> list[str]:
    if not re.compile(listed.pattern).groups:
        raise NertoolError(f"Put brackets around the name in the pattern {listed.pattern!r}.")
    lines = read_lines(folder / listed.file, Encoding("utf-8"))
    names = [found[1] for line in lines if (found := re.match(listed.pattern, line.rstrip("\r\n")))]
    if not names:
        raise NertoolError(f"No line of {folder / listed.file} matches {listed.pattern!r}.")
    return names


class _Filler:
    def __init__(self, templates: _Templates, folder: Path, seed: int) -> None:
        self.slots = {
            name: slot if isinstance(slot, str) else _names(slot, folder)
            for name, slot in templates.slots.items()
        }
        self.random = random.Random(seed)
        self.kept: dict[str, list[_Piece]] = {}

    def _choose(self, source: str) -> Iterator[_Piece]:
        for part in self.random.choice(_choices(source)):
            if part[0] == "{":
                yield from self._braces(part)
            else:
                yield _Piece(_ESCAPES.get(part[1], part[1]) if part[0] == "\\" else part)

    def _contents(self, body: str) -> list[_Piece]:
        if re.fullmatch("[a-z][a-z_]*", body):
            if body not in self.slots:
                raise unknown_key(body, self.slots, "The table [slots]")
            slot = self.slots[body]
            return list(self._choose(slot)) if isinstance(slot, str) else [_Piece(self.random.choice(slot))]
        if ends := re.fullmatch(r"(\d+)-(\d+)", body):
            return [_Piece(str(self.random.randint(*sorted(map(int, ends.groups())))).zfill(len(ends[1])))]
        if re.fullmatch("[가-힣]+/[가-힣]*", body):
            return [_Piece(body, particle=True)]
        return list(self._choose(body))

    def _braces(self, part: str) -> list[_Piece]:
        body, number, case, label = _BRACES.findall(part)[0]
        pieces = self._contents(body)
        if number:
            pieces = self.kept.setdefault(body + number, pieces)
        if case:
            pieces = [piece._replace(text=_in_case(piece.text, case)) for piece in pieces]
        return [_Piece(_joined(pieces)["text"], label)] if label else pieces

    def record(self, slot: str) -> dict[str, Any]:
        self.kept.clear()
        return _joined(self._contents(slot))


def _in_case(text: str, case: str) -> str:
    if case == "title":  # `str.title` would give Iphone and Don'T
        return re.sub(r"(?<!\S)[a-z](?![A-Z])", lambda found: found[0].upper(), text)
    return text.lower() if case == "lower" else text.upper()


def _joined(pieces: list[_Piece]) -> dict[str, Any]:
    text, entities = "", []
    for piece in pieces:
        start = len(text)
        text += _agreeing(piece.text, text) if piece.particle else piece.text
        if piece.label and piece.text:
            entities.append({"start": start, "end": len(text), "label": piece.label})
    return {"text": text, "entities": entities}


def fill(settings: FillSettings) -> None:
    """Write records as JSON Lines, until they hold the number of words asked for."""
    out, path = Path(settings.out), settings.templates_file
    if out.exists():
        raise NertoolError(f"{out} exists, and nertool never overwrites. Give another `out`.")
    lines, words = [], 0
    try:
        templates = msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), _Templates)
        templates.records |= settings.records
        if not any(templates.records.values()):
            raise NertoolError(f"{path}: give some slot a weight under [records].")
        filler = _Filler(templates, Path(settings.lists or "").expanduser(), settings.seed)
        while words < settings.words:
            [slot] = filler.random.choices(list(templates.records), list(templates.records.values()))
            record = filler.record(slot)
            words += len(record["text"].split()) or 1
            lines.append(msgspec.json.encode(record) + b"\n")
    except (tomllib.TOMLDecodeError, UnicodeError, msgspec.ValidationError, re.error) as error:
        raise NertoolError(f"{path} can't be read as templates: {error}.") from error
    except RecursionError as error:
        raise NertoolError(f"{path}: a slot uses itself without end.") from error
    write_file(out, b"".join(lines))
