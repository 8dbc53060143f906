"""Prose that was broken into lines at a fixed width: telling it from a record a line, and reading it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple
from unicodedata import normalize

from nertool.formats.common.base import Reader
from nertool.formats.options import RecordOptions
from nertool.formats.plain import WIDEST_WRAP, ParagraphReader
from nertool.text.source import Source, split_lines

_NARROWEST_WRAP = 48
_PATIENCE = 0.3  # seconds for a pipe that seems wrapped to prove that it is not a slow one
_SENTENCE_END = re.compile(r"[.!?…。:][\"'”’)\]」』]*$")
_WIDE = re.compile("[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60]")
_CAPITAL = re.compile(r"\W*+[A-Z]")
_HANGUL = re.compile("[가-힣]")

_Pair = tuple[str, str]
"""A line and the next."""


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line.rstrip()[-8:]))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _columns(line: str) -> int:
    """Hangul takes two in an editor, but one for a program that counts characters."""
    line = normalize("NFC", line)
    return len(line) + len(_WIDE.findall(line))


def _characters(line: str) -> int:
    return len(normalize("NFC", line))


class _Wrap(NamedTuple):
    measure: Callable[[str], int]
    width: int
    margin: int
    """The indent of a paragraph's later lines."""

    def room(self, line: str, following: str) -> int:
        """The columns that would be left if the next word were moved up. Below 0, it would not fit."""
        return self.width - self.measure(f"{line.rstrip()} {following.split(None, 1)[0]}")

    def is_full(self, line: str, following: str) -> bool:
        """Some programs end a line early, to even out its neighbours."""
        return self.room(line, following) < self.width / 6

    def is_indented(self, _: str, following: str) -> bool:
        return _indent(following) > self.margin

    def is_short(self, line: str, following: str) -> bool:
        """With nothing else to mark a paragraph's end, it is a line that had room for more."""
        return self.room(line, following) > 0 if ends_sentence(line) else not self.is_full(line, following)


def _share(flags: list[bool]) -> float:
    return sum(flags) / len(flags) if flags else 0


def _reads_on(broken: list[_Pair]) -> bool:
    """Whether the lines after broken sentences start as the middle of a sentence does."""
    starts = [following.lstrip() for _, following in broken]
    shapes = Counter(re.sub(r"\d", "0", start[:2]) for start in starts)
    if max(shapes.values()) > max(2, len(starts) / 2):  # a log's dates, or a list's bullets
        return False
    return _share([start[0].islower() or bool(_HANGUL.match(start)) for start in starts]) >= 0.4


def _is_exact(wrap: _Wrap, pairs: list[_Pair], broken: list[_Pair]) -> bool:
    """The proof that is asked of text with no marked paragraphs, which cut snippets can resemble."""
    to_the_edge = _share([wrap.measure(line) >= wrap.width - 1 for line, _ in broken])
    if _share([wrap.room(*pair) <= 0 for pair in broken]) < 0.98 or (to_the_edge > 0.8 and len(broken) > 4):
        return False
    if _share([bool(_HANGUL.search(line)) for line, _ in broken]) > 0.5:
        return len(broken) >= 50  # with no capitals to go by, it takes more lines to rule out chance
    openings = [pairs[0][0], *(following for line, following in pairs if ends_sentence(line))]
    return len(broken) >= 3 and _share([bool(_CAPITAL.match(line)) for line in openings]) > 0.7


def _fits(wrap: _Wrap, paragraphs: list[list[str]], *, marked: bool) -> bool:
    pairs = [pair for lines in paragraphs for pair in pairwise(lines)]
    full = [pair for pair in pairs if wrap.is_full(*pair)]
    broken = [pair for pair in full if not ends_sentence(pair[0])]
    if len(broken) < max(2, 0.6 * len(full), 0.4 * len(pairs)) or not _reads_on(broken):
        return False
    ends = [lines[-1] for lines in paragraphs if len(lines) > 1]
    ends += [line for line, following in pairs if not wrap.is_full(line, following)]
    if _share(list(map(ends_sentence, ends))) < 0.6:
        return False
    return (marked and len(full) >= 0.85 * len(pairs)) or _is_exact(wrap, pairs, broken)


def _wraps(lines: list[str]) -> Iterator[_Wrap]:
    """The widths at which the lines may have been wrapped. A few are longer, such as addresses."""
    indents = Counter(_indent(following) for line, following in pairwise(lines) if not ends_sentence(line))
    for measure in (_columns, _characters):
        widths = sorted(measure(line) for line in lines if " " in line.strip())
        if indents and widths and _NARROWEST_WRAP <= (width := widths[len(widths) * 49 // 50]) <= WIDEST_WRAP:
            yield _Wrap(measure, width, indents.most_common(1)[0][0])


class _Reader(ParagraphReader):
    """For paragraphs that no blank line parts. A break depends on the two lines around it alone."""

    def __init__(self, source: Source, options: RecordOptions, parts: Callable[[str, str], bool]) -> None:
        super().__init__(source, options)
        self._parts = parts

    def cut(self, data: bytes) -> int:
        end, following = data.rfind(b"\n"), ""
        while end >= 0:
            start = data.rfind(b"\n", 0, end) + 1
            line = data[start:end].decode(errors="surrogateescape")
            if not line.strip() or (following and self._parts(line, following)):
                return end + 1
            end, following = start - 1, line
        return 0

    def split(self, text: str, line: int) -> Iterator[tuple[int, str]]:
        for first, run in super().split(text, line):
            for lines in _divide(run.split("\n"), self._parts):
                yield first, "\n".join(lines)
                first += len(lines)


def _divide(lines: list[str], parts: Callable[[str, str], bool]) -> list[list[str]]:
    paragraphs = [lines[:1]]
    for line, following in pairwise(lines):
        if parts(line, following):
            paragraphs.append([])
        paragraphs[-1].append(following)
    return paragraphs


def _reader(sample: str, source: Source, options: RecordOptions) -> Reader | None:
    lines = [line.rstrip() for line in split_lines(sample)]
    runs = [list(run) for filled, run in groupby(lines, bool) if filled]
    if _share(["\t" in line.strip() for line in lines]) > 0.1:
        return None
    for wrap in _wraps(list(filter(None, lines))):
        indented = [paragraph for run in runs for paragraph in _divide(run, wrap.is_indented)]
        if len(indented) >= 1.5 * len(runs) and _fits(wrap, indented, marked=True):
            return _Reader(source, options, wrap.is_indented)
        pairs = [pair for run in runs for pair in pairwise(run)]
        inner_ends = sum(ends_sentence(line) and not wrap.is_full(line, after) for line, after in pairs)
        marked = len(runs) > max(1, inner_ends)
        if _fits(wrap, runs, marked=marked):
            return ParagraphReader(source, options) if marked else _Reader(source, options, wrap.is_short)
    return None


def reader_if_wrapped(source: Source, options: RecordOptions) -> Reader | None:
    """A reader by paragraph, if the start of the source is plainly wrapped and comes without delay."""
    sample = source.sample()
    reader = _reader(sample, source, options)
    if reader and source.is_slow():
        sample = source.sample(patience=_PATIENCE)
        return None if source.is_slow() else _reader(sample, source, options)
    return reader
