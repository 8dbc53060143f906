"""Rebuild the name lists beside this file: python gazetteers/build.py --data DATA"""

import argparse
import sys
import unicodedata
from collections.abc import Iterable
from pathlib import Path

import english
import korean

FOLDER = Path(__file__).parent


def seed_names(language: str, kind: str) -> list[str]:
    path = FOLDER / "seeds" / language / f"{kind}.txt"
    return path.read_text(encoding="utf-8").splitlines() if path.exists() else []


def write_list(path: Path, names: Iterable[str]) -> None:
    tidy = sorted({unicodedata.normalize("NFC", " ".join(name.split())) for name in names})
    path.write_text("".join(f"{name}\n" for name in tidy), encoding="utf-8", newline="\n")
    print(f"{path.relative_to(FOLDER)}: {len(tidy):,} names, {path.stat().st_size:,} bytes", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"), help="the data folder")
    data = parser.parse_args().data
    for language, collect in (("en", english.collect), ("ko", korean.collect)):
        for kind, names in collect(data).items():
            write_list(FOLDER / language / f"{kind}.txt", [*names, *seed_names(language, kind)])


if __name__ == "__main__":
    main()
