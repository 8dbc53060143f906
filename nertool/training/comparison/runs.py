"""The runs of a comparison: each is trained and scored once, in a worker process, and kept on disk."""

import multiprocessing
import os
import shutil
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import msgspec

from nertool.atomic import write_file
from nertool.corpus.stored import PreparedCorpus
from nertool.digests import digest
from nertool.document import Document, Entity
from nertool.errors import NertoolError
from nertool.evaluation.predictions import predict
from nertool.scores import score
from nertool.tagging.config import Epoch
from nertool.tagging.model import Model
from nertool.tagging.tagger import Tagger
from nertool.training.train_settings import TrainSettings
from nertool.workspace import Workspace


class RunResult(msgspec.Struct, frozen=True):
    variant: str
    seed: int
    hidden: int | None
    context: int | None
    parameters: int
    sentences_per_second: float
    valid_f1: float
    test_f1: float
    test_macro_f1: float
    raw_f1: float | None
    history: list[Epoch]


@dataclass(frozen=True)
class Run:
    """`settings` holds only what decides the result; where and on what it is trained is added later."""

    settings: TrainSettings
    corpus: PreparedCorpus
    raw: bool
    comparison: Path
    release: str

    @property
    def name(self) -> str:
        size = f"-h{self.settings.hidden}" if self.settings.hidden else ""
        return f"{self.settings.model}{size}-seed{self.settings.seed}"

    @property
    def folder(self) -> Path:
        key = digest(self.settings, self.corpus.config.digest, self.raw, self.release)
        return self.comparison / "runs" / f"{self.name}-{key[:10]}"

    @property
    def finished(self) -> bool:
        return (self.folder / "result.json").exists()

    def result(self) -> RunResult:
        return self._read("result.json", RunResult)

    def predictions(self, test: Sequence[Document]) -> list[Document]:
        return [
            Document(
                gold.text, [Entity(gold.text[start:end], label, start, end) for start, end, label in spans]
            )
            for gold, spans in zip(test, self._read("predictions.json", list), strict=True)
        ]

    def perform(self, workspace: Workspace, device: str, keep_model: bool) -> None:
        """Train, score on the test split, and write the result last."""
        from nertool.training.train import train

        out = self.folder.resolve() / "model"
        if not out.exists():
            shutil.rmtree(self.folder, ignore_errors=True)
            self.folder.mkdir(parents=True)
            place = {"data": self.corpus.folder.resolve(), "out": out, "device": device}
            train(self.settings.replace(threads=1, resume=True, **place), workspace)
        model, test = Model(out), self.corpus.split("test")
        tagger, config, shape = (
            Tagger({model.lang: model}, model.lang),
            model.config,
            model.config.architecture,
        )
        predicted = predict(tagger, test)
        scores = score(test, predicted)
        result = RunResult(
            variant=config.variant,
            seed=self.settings.seed,
            hidden=shape.hidden if shape else None,
            context=(shape.context or None) if shape else None,
            parameters=config.parameters,
            sentences_per_second=config.sentences_per_second,
            valid_f1=config.scores["valid"].micro.f1,
            test_f1=scores.micro.f1,
            test_macro_f1=scores.macro.f1,
            raw_f1=score(test, predict(tagger, test, raw=True)).micro.f1 if self.raw else None,
            history=config.history,
        )
        self._write("predictions.json", [[(e.start, e.end, e.label) for e in d.entities] for d in predicted])
        self._write("result.json", result)
        if not keep_model:
            shutil.rmtree(out)

    def _read(self, name: str, kind: type) -> Any:
        try:
            return msgspec.json.decode((self.folder / name).read_bytes(), type=kind)
        except (FileNotFoundError, msgspec.MsgspecError) as error:
            raise NertoolError(f"{self.folder} is damaged. Delete it to have that run redone.") from error

    def _write(self, name: str, content: Any) -> None:
        write_file(self.folder / name, msgspec.json.encode(content))


def _start_worker(lifeline: Connection) -> None:
    """Keep to one thread, and exit as soon as the parent lets go of its end or dies."""
    from threadpoolctl import threadpool_limits

    def watch() -> None:
        lifeline.poll(None)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    threadpool_limits(1)
    threading.Thread(target=watch, daemon=True).start()


def perform_all(runs: Sequence[Run], workers: int, *arguments: Any) -> Iterator[Run]:
    """Call `perform(*arguments)` of each run, yielding them as they finish.

    A run that fails, say by diverging, does not hold up the others: it is reported after them.
    """
    context = multiprocessing.get_context("spawn")
    theirs, ours = context.Pipe(duplex=False)
    failures: list[tuple[Run, BaseException]] = []
    with theirs, ProcessPoolExecutor(workers, context, _start_worker, (theirs,)) as pool, ours:
        futures = {pool.submit(run.perform, *arguments): run for run in runs}
        for future in as_completed(futures):
            if error := future.exception():
                failures.append((futures[future], error))
            else:
                yield futures[future]
        pool.shutdown()
    if not failures:
        return
    run, error = failures[0]
    if isinstance(error, BrokenProcessPool):
        raise NertoolError(
            "A worker process died, perhaps for lack of memory. Finished runs are kept: "
            "run the command again, with fewer --workers."
        ) from error
    if isinstance(error, NertoolError):
        raise NertoolError(
            f"{len(failures)} of {len(runs)} runs failed; any others are kept. {run.name}: {error}"
        )
    raise error
