"""What every section is given: the data, a folder for what is not timed, and the scale."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from nertool.document import Document
from nertool.formats.reading import read_file

CONLL = "en/conll2003"
CONLL_TRAIN = f"{CONLL}/eng.train"
CONLL_TEST = f"{CONLL}/eng.testb"
WIKIGOLD = "en/wikigold/wikigold.conll.txt"
KLUE_DEV = "ko/klue/klue-ner-v1.1_dev.tsv"


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path
    scale: float = 1.0
    chart: Path = Path("docs/f1-speed.svg")

    def scaled(self, size: float) -> int:
        return max(1, round(size * self.scale))

    def corpus(self, name: str) -> list[Document]:
        return read_file(self.data / name).documents

    def scratch(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory(dir=self.work, prefix="scratch-")

    def cached(self, name: str, write: Callable[[Path], object]) -> Path:
        """The file `name` in the work folder, which `write` makes if it isn't there."""
        path = self.work / name
        if not path.exists():
            with self.scratch() as folder:
                write(Path(folder, name))
                Path(folder, name).replace(path)
        return path

    def cached_lines(self, name: str, lines: Callable[[], Iterable[str]]) -> Path:
        return self.cached(name, lambda path: write_lines(path, lines()))


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


def read_lines(path: Path) -> list[str]:
    return path.read_bytes().decode().split("\n")[:-1]
