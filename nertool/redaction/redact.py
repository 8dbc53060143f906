"""Redact files or texts."""

import pickle
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, groupby, islice
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from nertool.document import Document
from nertool.errors import NertoolWarning
from nertool.redaction.drafts import Cutter, Draft, Findings, Placeholders
from nertool.redaction.finder import Finder
from nertool.redaction.forms import Cell, Form, Origin
from nertool.redaction.outputs import open_sink
from nertool.redaction.settings import RedactOptions, RedactSettings
from nertool.redaction.sources import Forms
from nertool.redaction.spool import Spool
from nertool.streaming.run import Report, Run, Tally, all_read
from nertool.text.source import STDIN
from nertool.workspace import Workspace

_TEXTS_AT_ONCE = 2000
_MOST_NAMED = 30  # of the things that were not looked at


class _Waiting(NamedTuple):
    """Some lines of a text file. A name that a later line shows is to be hidden in these too."""

    origin: Origin
    findings: Findings
    forms: bytes
    """Pickled."""


class _Batch(NamedTuple):
    parts: list[Draft | _Waiting]
    unread: int
    passed: list[str]


def _draft(forms: list[Form]) -> Draft:
    """Of records that are each a whole document."""
    draft = Draft(forms[0].origin)
    for form in forms:
        Cutter(Findings(form.cells), form.cells).cut(form, draft)
    return draft


@dataclass(frozen=True)
class _Work:
    finder: Finder

    def __call__(self, documents: list[Document]) -> _Batch:
        forms = [each for each in documents if isinstance(each, Form)]
        unread = self.finder.fill([cell for form in forms for cell in form.cells])
        parts: list[Draft | _Waiting] = []
        for _, group in groupby(forms, attrgetter("origin.number")):
            some = list(group)
            if some[0].is_whole:
                parts.append(_draft(some))
            else:
                findings = Findings(cell for form in some for cell in form.cells)
                parts.append(_Waiting(some[0].origin, findings, pickle.dumps(some)))
        return _Batch(parts, unread, list(dict.fromkeys(what for form in forms for what in form.passed)))


def _drafts(parts: Iterable[Draft | _Waiting]) -> Iterator[Draft]:
    """Of one file."""
    findings = Findings()
    with Spool() as spool:
        for part in parts:
            if isinstance(part, Draft):
                yield part
            else:
                findings.update(part.findings)
                spool.write(part.forms)
        cutter = Cutter(findings)
        for forms in map(pickle.loads, spool):
            draft = Draft(forms[0].origin)
            for form in forms:
                cutter.cut(form, draft)
            yield draft


class Redactor:
    """One run, in which a name has one number."""

    def __init__(self, settings: RedactSettings, workspace: Workspace) -> None:
        self.finder = Finder.load(settings, workspace)
        self._settings = settings
        self._placeholders = Placeholders(settings.style)
        self._unread = 0
        self._passed: dict[str, None] = {}

    @property
    def hidden(self) -> Counter[str]:
        """How many findings of each label were hidden."""
        return self._placeholders.hidden

    def redact_texts(self, texts: Iterable[str | None]) -> list[str | None]:
        """Each text is a document. A null stays as it is."""
        redacted: list[str | None] = []
        origin, texts = Origin(0, STDIN, "text"), iter(texts)
        while some := list(islice(texts, _TEXTS_AT_ONCE)):
            self.finder.tagger.find(
                each for each in some if not isinstance(each, str)
            )  # refuses all but nulls
            strings = [each if isinstance(each, str) else "" for each in some]
            forms = [Form(text, origin=origin, cells=[Cell(0, len(text), text)]) for text in strings]
            self._unread += self.finder.fill([form.cells[0] for form in forms])
            for text, form in zip(some, forms, strict=True):
                redacted.append(self._placeholders.fill(_draft([form])) if isinstance(text, str) else text)
        self._warn()
        return redacted

    def redact_files(
        self,
        paths: Sequence[Path],
        output: Path,
        options: RedactOptions,
        workers: int | None,
        report: Report | None = None,
    ) -> Tally:
        """A row of a table is a document, and so is any other file. `-` is standard input or output."""
        forms, tagger = Forms(paths, options), self.finder.tagger
        with (
            open_sink(output, paths, all_read(paths, self._settings, tagger), several=forms.several) as sink,
            closing((run := Run(tagger, forms, workers, report)).map(_Work(self.finder))) as batches,
        ):
            for _, group in groupby(
                chain.from_iterable(map(self._parts, batches)), attrgetter("origin.number")
            ):
                first = next(group)
                sink(first.origin, map(self._placeholders.fill, _drafts(chain([first], group))))  # noqa: B031
        self._warn()
        return run.tally

    def _parts(self, batch: _Batch) -> list[Draft | _Waiting]:
        self._unread += batch.unread
        if len(self._passed) <= _MOST_NAMED:
            self._passed |= dict.fromkeys(batch.passed)
        return batch.parts

    def _warn(self) -> None:
        messages = []
        if self._passed:
            named = [*islice(self._passed, _MOST_NAMED), *["more"] * (len(self._passed) > _MOST_NAMED)]
            messages.append(f"Not looked at, and so not redacted: {', '.join(named)}.")
        if self._unread:
            fate = "hidden whole" if self.finder.hides_unread else "kept with any names in them"
            messages.append(
                f"Passages in a language that no model reads, {fate}: {self._unread:,}. See --foreign."
            )
        for message in messages:
            warnings.warn(message, NertoolWarning, stacklevel=1)
