"""Reading, checking and splitting annotated sources into corpora that are ready to train on."""

import json
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from nertool.atomic import scratch_folder
from nertool.corpus.by_language import assign_languages
from nertool.corpus.relabel import relabel
from nertool.corpus.report import Report, SourceCounts, examine
from nertool.corpus.sources import Gathered, corpora_in, gather, source_name
from nertool.corpus.splits import Splits, complete_splits
from nertool.corpus.stored import (
    GAZETTEER,
    OTHER_GAZETTEERS,
    SPLITS,
    VECTORS,
    CorpusConfig,
    PreparedCorpus,
    Split,
    write_corpus,
)
from nertool.document import Document
from nertool.errors import NertoolError, NoAnnotationsError
from nertool.features.coverage import coverage
from nertool.features.gazetteer import gazetteer_table, other_tables
from nertool.features.gazetteer_files import TYPES, read_gazetteers
from nertool.features.tables import Table
from nertool.features.vector_files import read_vectors
from nertool.features.vectors import vector_table
from nertool.formats.options import ReadOptions
from nertool.resources import data_folder
from nertool.settings import Flag, Language
from nertool.text.source import Encoding
from nertool.text.units import DEFAULT_UNITS
from nertool.workspace import Workspace, publish

DATA = Path("data")
REPORT = "report.json"
_UNITS = {"en": ("word",), "ko": ("syllable", "morpheme", "word")}
_HELD_OUT = "A file or folder, or the share of the training data to cut, such as 0.1."


class PrepareSettings(ReadOptions, frozen=True, kw_only=True):
    sources: Annotated[
        list[str],
        Flag(
            "Files, folders, conll2003, klue or hf:OWNER/NAME[:CONFIG], merged into one corpus. "
            "[default: each corpus in ./data/, else the starter corpora]",
            metavar="[SOURCE]...",
            argument=True,
        ),
    ] = []
    lang: Annotated[Language | None, Flag("Prepare only this language.")] = None
    name: Annotated[str | None, Flag("What to call the corpus.")] = None
    valid: Annotated[str | float | None, Flag(f"The validation split. {_HELD_OUT}")] = None
    test: Annotated[str | float | None, Flag(f"The test split. {_HELD_OUT}")] = None
    seed: Annotated[int, Flag("The seed for cutting splits.")] = 0
    unit: Annotated[
        Literal["word", "syllable", "morpheme"] | None,
        Flag("What a model tags. [default: word for English, syllable for Korean]"),
    ] = None
    embeddings: Annotated[str | None, Flag("Word vectors to use instead of the bundled ones.")] = None
    gazetteers: Annotated[str | None, Flag("Your own name lists, in a file for each type.")] = None
    lexicon_encoding: Annotated[str, Flag("The encoding of --embeddings and --gazetteers.")] = "utf-8"
    rename: Annotated[list[str], Flag("Rename labels, as in PS=PER or 'PS_*=PS'.", commas=True)] = []
    drop: Annotated[list[str], Flag("Drop labels, as in MISC or 'QT_*'.", commas=True)] = []
    coarse: Annotated[bool, Flag("Fold ETRI's and NIKL's fine types into their coarse ones.")] = False


class Prepared(NamedTuple):
    corpus: PreparedCorpus
    report: Report


class _Draft(NamedTuple):
    """A corpus in memory."""

    name: str
    splits: Splits
    report: Report


def prepare(settings: PrepareSettings, workspace: Workspace) -> list[Prepared]:
    """Add a corpus for each language of the sources to the workspace. An error adds none."""
    if settings.name is not None:
        workspace.path(CorpusConfig.PLURAL, settings.name)
    drafts = _draft_corpora(settings)
    langs = {draft.report.lang for draft in drafts}
    if settings.unit and all(draft.report.unit != settings.unit for draft in drafts):
        raise NertoolError(f"--unit {settings.unit} is for Korean, and this corpus is English.")
    if settings.embeddings and len(langs) > 1:
        raise NertoolError("--embeddings serves one language, and both are here. Choose one with --lang.")
    vectors, names = _read_lexicons(settings)
    tables = {lang: _tables(vectors, names, lang) for lang in langs}
    targets = [workspace.path(CorpusConfig.PLURAL, draft.name) for draft in drafts]
    with ExitStack() as stack:
        scratches = [stack.enter_context(scratch_folder(target)) for target in targets]
        for draft, scratch in zip(drafts, scratches, strict=True):
            _write(draft, scratch, tables[draft.report.lang])
        folders = list(map(publish, scratches, targets))
    return [Prepared(PreparedCorpus.open(f), draft.report) for f, draft in zip(folders, drafts, strict=True)]


def _draft_corpora(settings: PrepareSettings) -> list[_Draft]:
    """From the sources, else from ./data/, else from the starter corpora."""
    held_out = {split: _held_out(split, getattr(settings, split)) for split in SPLITS[1:]}
    shares = {split: value for split, value in held_out.items() if isinstance(value, float)}
    if shares.get("valid") == 0:
        raise NertoolError("--valid 0: training needs a validation split, to pick its best epoch.")
    if sum(shares.values()) >= 1:
        raise NertoolError("--valid and --test leave nothing to train on. Give smaller shares.")
    given = {split: v if isinstance(v, str) else None for split, v in held_out.items() if v is not None}
    if settings.sources:
        found = [(source_name(settings.sources), gather(settings.sources, given, settings))]
    else:
        found = _gather_data_folder(given, settings)
    if starter := not found:
        files = [str(data_folder("bundled") / "starter" / f"{lang}.txt") for lang in _UNITS]
        found = [("starter", gather(files, given, ReadOptions()))]
    documents = [document for _, gathered in found for document in gathered.documents]
    relabelled = relabel(documents, settings.rename, settings.drop, settings.coarse)
    drafts = []
    for name, gathered in found:
        langs = _languages(name, gathered, settings.lang)
        for lang in langs:
            if settings.lang in (None, lang):
                splits, report = _split(gathered, lang, shares, settings)
                report.starter, report.relabelled = starter, relabelled
                apart = len(langs) > 1 and not (settings.name and settings.lang)
                drafts.append(_Draft((settings.name or name) + (f"-{lang}" if apart else ""), splits, report))
    if not drafts:
        raise NertoolError(f"--lang {settings.lang}: the sources are all in the other language.")
    return drafts


def _held_out(split: Split, value: str | float | None) -> str | float | None:
    """A share as a float, or a source as a string."""
    if value is None or (isinstance(value, str) and Path(value).exists()):
        return value
    try:
        share = float(str(value).removesuffix("%")) / (100 if str(value).endswith("%") else 1)
    except ValueError:
        return str(value)
    if not 0 <= share < 1:
        raise NertoolError(f"--{split} {value}: give a file, or a share below 1 such as 0.1.")
    return share


def _gather_data_folder(
    given: dict[Split, str | None], settings: PrepareSettings
) -> list[tuple[str, Gathered]]:
    found = []
    for name, sources in corpora_in(DATA) if DATA.is_dir() else ():
        try:
            found.append((name, gather(sources, given, settings, found=True)))
        except NoAnnotationsError:
            continue
    if len(found) > 1 and (settings.name or any(given.values())):
        raise NertoolError(f"{DATA}/ holds several corpora. Name the one that the options are for.")
    return found


def _languages(name: str, gathered: Gathered, asked: str | None) -> list[str]:
    """Give each document its language, and return those that have training data."""
    assign_languages(gathered.documents, asked or "und")
    langs = sorted({str(d.lang) for p in gathered.parts if p.split == "train" for d in p.reading.documents})
    if "und" in langs:
        raise NertoolError(f"{name} seems to be neither English nor Korean. Say which it is with --lang.")
    for part in gathered.parts:
        if part.reading.documents and all(document.lang not in langs for document in part.reading.documents):
            raise NertoolError(f"{part.name} is in another language than the training data.")
    for lang in sorted({str(document.lang) for document in gathered.documents}):
        if lang not in langs or asked not in (None, lang):
            count = sum(document.lang == lang for document in gathered.documents)
            cause = f"--lang is {asked}" if lang in langs else "the training data has none"
            gathered.notes.append(f"Left out {count:,} sentences in {lang}, since {cause}.")
    return langs


def _split(
    gathered: Gathered, lang: str, shares: dict[Split, float], settings: PrepareSettings
) -> tuple[Splits, Report]:
    given: Splits = {split: [] for split in SPLITS}
    sources, problems = [], []
    for name, split, reading in gathered.parts:
        documents = [document for document in reading.documents if document.lang == lang]
        if documents or not reading.documents:
            given[split] += documents
            counts = len(documents), reading.unannotated, reading.merged
            sources.append(SourceCounts(name, split, reading.format, *counts, reading.offsets))
            problems += reading.problems
    if not any(document.entities for document in given["train"]):
        raise NertoolError(f"No {lang} entities are left to train on. See --drop and --lang.")
    splits = complete_splits(given, shares, settings.seed)
    report = Report(
        lang=lang,
        unit=settings.unit if settings.unit in _UNITS[lang] else DEFAULT_UNITS[lang],
        sources=sources,
        cut=[split for split in SPLITS if splits[split] and not given[split]],
        findings=examine(splits),
        problems=problems,
        notes=gathered.notes,
        unannotated_dropped=settings.drop_unannotated,
    )
    return splits, report


def _read_lexicons(settings: PrepareSettings) -> tuple[Table | None, dict[str, list[str]]]:
    """The user's vectors and name lists. They seldom share the encoding of a corpus that is not UTF-8."""
    vectors, encoding = None, Encoding(settings.lexicon_encoding, "--lexicon-encoding")
    if settings.embeddings:
        path = Path(settings.embeddings).expanduser()
        vectors = (
            Table.load(path) if path.suffix == ".safetensors" else vector_table(read_vectors(path, encoding))
        )
    names = read_gazetteers(Path(settings.gazetteers).expanduser(), encoding) if settings.gazetteers else {}
    return vectors, names


def _tables(vectors: Table | None, names: dict[str, list[str]], lang: str) -> dict[str, Table]:
    """By the name of each one's file in the corpus."""
    tables = {OTHER_GAZETTEERS.format(at): each for at, each in enumerate(other_tables(names, lang), 1)}
    if vectors is not None:
        tables[VECTORS] = vectors
    if names.keys() & TYPES:
        tables[GAZETTEER] = gazetteer_table(names, lang)
    return tables


def _write(draft: _Draft, folder: Path, tables: dict[str, Table]) -> None:
    report = draft.report
    documents = [document for split in draft.splits.values() for document in split]
    if report.unit == "morpheme":
        _add_morphemes(documents)
    gazetteers = [table for name, table in tables.items() if name != VECTORS]
    covered = coverage(documents, report.lang, report.unit, tables.get(VECTORS), gazetteers)
    report.coverage = {"vectors": covered.vectors, "gazetteers": covered.gazetteers}
    for name, table in tables.items():
        table.save(folder / name)
    sources = list(map(asdict, report.sources))
    write_corpus(folder, draft.splits, report.lang, report.unit, starter=report.starter, sources=sources)
    (folder / REPORT).write_text(json.dumps(report.as_json(), indent=2) + "\n", encoding="utf-8")


def _add_morphemes(documents: list[Document]) -> None:
    """Analyse those that have none. Tokens without parts of speech are only words."""
    plain = [document for document in documents if not any(token.pos for token in document.tokens or ())]
    if plain:
        from nertool.text.morphemes import analyse

        for document, tokens in zip(plain, analyse([document.text for document in plain]), strict=True):
            document.tokens = tokens
