"""The report of `nertool prepare`, as text."""

from collections.abc import Iterator
from itertools import groupby

from nertool.cli.tabulate import tabulate
from nertool.corpus.report import RARE, Findings, Report
from nertool.corpus.stored import SPLITS
from nertool.pipeline.prepare import REPORT, Prepared
from nertool.text.printable import printable

_SHOWN = 10
_SHOWN_EXAMPLES = 5


def render(prepared: Prepared) -> str:
    corpus, report = prepared
    blocks = [
        [f"Corpus {corpus.name}: {corpus.lang}, by {corpus.unit}, in {corpus.folder}", *_origins(report)],
        _counts(report.findings),
        [
            f"Vectors cover {report.coverage['vectors']:.1f}% of the {corpus.unit}s; "
            f"gazetteers hold {report.coverage['gazetteers']:.1f}% of the entities.",
            *_reading(report),
            *_spans(report.findings),
            *_labels(report.findings),
            *_repeats(report.findings),
        ],
    ]
    return printable("\n\n".join(map("\n".join, blocks)))


def _origins(report: Report) -> list[str]:
    rows = []
    for split in SPLITS:
        sources = [source for source in report.sources if source.split == split]
        names = [
            f"{source.name} ({source.format}{f', --offsets {source.offsets}' if source.offsets else ''})"
            for source in sources
        ]
        if len(names) > _SHOWN:
            names[1:] = [f"and {len(names) - 1:,} more files"]
        names = names or ["cut from the training data" if split in report.cut else "none"]
        rows += [["", "" if row else split, name] for row, name in enumerate(names)]
    return tabulate(rows, "<<<")


def _counts(findings: Findings) -> list[str]:
    splits = findings.splits.values()
    rows = [
        ["", *findings.splits],
        ["sentences", *(f"{split.sentences:,}" for split in splits)],
        ["entities", *(f"{split.entities:,}" for split in splits)],
    ]
    for label in sorted({label for split in splits for label in split.labels}):
        rows.append([label, *(f"{split.labels.get(label, 0):,}" for split in splits)])
    return tabulate(rows, "<>>>")


def _listed(lines: list[str], most: int) -> Iterator[str]:
    yield from (f"  {line}" for line in lines[:most])
    if len(lines) > most:
        yield f"  and {len(lines) - most:,} more, in {REPORT}"


def _reading(report: Report) -> Iterator[str]:
    if report.relabelled:
        yield "Labels changed:"
        changes = sorted((new or "", old) for old, new in report.relabelled.items())
        merged = [(new, [old for _, old in run]) for new, run in groupby(changes, lambda change: change[0])]
        yield from _listed([f"{', '.join(olds)} -> {new or '(dropped)'}" for new, olds in merged], _SHOWN)
    if unannotated := sum(source.unannotated for source in report.sources):
        outcome = "dropped" if report.unannotated_dropped else "kept; --drop-unannotated leaves them out"
        yield f"Rows with no annotations: {unannotated:,} ({outcome})."
    if copies := sum(source.merged for source in report.sources):
        yield f"Rows merged into another for the same text: {copies:,}."
    if report.problems:
        yield f"Rows repaired or skipped: {len(report.problems):,}"
        yield from _listed(list(map(str, report.problems)), _SHOWN)


def _spans(findings: Findings) -> Iterator[str]:
    if unknown := findings.partly_unknown:
        yield f"Sentences with text that nobody judged, or that annotators dispute: {unknown:,}."
    if findings.cut_words:
        yield f"Spans that cut a word: {len(findings.cut_words):,}"
        yield from _listed(
            [f"{cut.text[:80]!r} at {cut.place}" for cut in findings.cut_words], _SHOWN_EXAMPLES
        )


def _labels(findings: Findings) -> Iterator[str]:
    if findings.rare_labels:
        rare = ", ".join(f"{label} ({count})" for label, count in findings.rare_labels.items())
        yield f"Too rare to learn, with under {RARE} training examples: {rare}. See --rename and --drop."
    for first, *others in findings.synonyms:
        flags = " ".join(f"--rename {other}={first}" for other in others)
        yield f"{' and '.join([first, *others])} look like one label. To merge them: {flags}"
    if findings.conflicts:
        yield f"Strings with conflicting labels: {len(findings.conflicts):,}"
        lines = []
        for conflict in findings.conflicts:
            counts = ", ".join(f"{label} {count:,}" for label, count in conflict.labels.items())
            rarest, place = list(conflict.places.items())[-1]
            lines.append(f"{conflict.text[:60]!r}: {counts} ({rarest} at {place})")
        yield from _listed(lines, _SHOWN_EXAMPLES)


def _repeats(findings: Findings) -> Iterator[str]:
    repeats = [
        f"{split.duplicates:,} in {name}" for name, split in findings.splits.items() if split.duplicates
    ]
    if repeats:
        yield f"Duplicate sentences: {', '.join(repeats)}."
    if copies := findings.differing_copies:
        yield (
            f"Training texts repeated with other entities: {len(copies):,} (the first at {copies[0]}). "
            "Records that have an `annotator` field are merged."
        )
    if findings.leaks:
        yield "Leaks between the given splits, which flatter scores:"
    for leak in findings.leaks:
        yield f"  {leak.sentences:,} of {leak.split} also in {leak.other} (the first at {leak.first})"
