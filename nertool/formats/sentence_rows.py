"""A sentence a row, as Naver's corpus is often shared: its words in one cell, and their tags in the next."""

from collections.abc import Sequence

from nertool.errors import RecordError
from nertool.formats.common.base import Format, Sample
from nertool.formats.common.collector import Collector
from nertool.formats.common.dialect import Dialect, TabDialect
from nertool.formats.common.sentences import Sentence, add_sentences
from nertool.formats.common.tags import parse_tag
from nertool.text.align import compose
from nertool.text.source import Source, split_lines

_DIALECTS = (TabDialect(2), Dialect(","), Dialect(";"), Dialect("|"))


def _words_and_tags(line: str, dialect: Dialect) -> tuple[list[str], list[str]]:
    """The last cell of tags, and the nearest with as many words. Others may hold an id or a remark."""
    # A spreadsheet quotes a cell for a cause. With none, the quotation marks are the sentence's own.
    plain = dialect.delimiter == "\t" and not ('""' in line or "," in line or line.endswith('"'))
    cells = [cell.split() for cell in (line.split("\t") if plain else dialect.cells(line)) if cell.strip()]
    if not cells:
        return [], []
    at = max(range(len(cells)), key=lambda index: (_are_tags(cells[index]), index))
    others = [*reversed(cells[:at]), *cells[at + 1 :]] or [[]]
    return next((words for words in others if len(words) == len(cells[at])), others[0]), cells[at]


def _are_tags(tags: Sequence[str]) -> bool:
    return 2 * sum(parse_tag(tag) is not None for tag in tags) >= len(tags) > 0


def _fit(lines: Sequence[str], dialect: Dialect) -> float:
    """The share of the lines that are several words with a tag for each."""
    fitting = 0
    for line in lines:
        try:
            words, tags = _words_and_tags(line, dialect)
        except RecordError:
            continue
        fitting += len(words) > 1 and len(tags) > 1 and _are_tags(tags)
    return fitting / max(sum(bool(line.strip(" \t,;")) for line in lines), 1)


def recognise(sample: Sample) -> float:
    return 0.85 * any(_fit(sample.lines, dialect) >= 0.5 for dialect in _DIALECTS)


def read(source: Source, into: Collector) -> None:
    sample = split_lines(source.sample())
    dialect = max(_DIALECTS, key=lambda dialect: _fit(sample, dialect))
    sentences: list[Sentence] = []
    for number, line in source.lines():
        with into.skippable(number):
            words, tags = _words_and_tags(compose(line), dialect)
            if tags and not sentences and not _are_tags(tags):
                into.report(number, "skipped a line above the first sentence")
            elif len(words) != len(tags):
                raise into.error(number, f"this row has {len(words)} words but {len(tags)} tags. Mend it.")
            elif words:
                sentences.append(Sentence([number] * len(words), words, tags, text=" ".join(words)))
    add_sentences(sentences, into)


SENTENCE_ROWS = Format(recognise, read)
