"""The command that runs the benchmarks."""

import argparse
import sys
import time
from importlib import import_module
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.processes import ROOT
from benchmarks.results import machine, merge

SECTIONS = (
    "models",
    "hiding",
    "tagging",
    "answers",
    "shapes",
    "latency",
    "workers",
    "training",
    "commands",
    "finetuning",
    "memory",
)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description="Measure nertool beside its peers.")
    add = parser.add_argument
    add("--data", type=Path, required=True, help="the corpora and raw text, under en/ and ko/")
    add("--only", default=",".join(SECTIONS), help="sections, between commas (default: %(default)s)")
    add("--scale", type=float, default=1.0, help="multiplies the size of every input")
    add("--work", type=Path, default=ROOT / "build/benchmarks", help="keeps inputs and the peers' models")
    add("--results", type=Path, default=ROOT / "benchmarks/results.json", help="gets each section's rows")
    add("--chart", type=Path, default=ROOT / "docs/f1-speed.svg", help="gets the chart of F1 against speed")
    arguments = parser.parse_args()
    arguments.only = arguments.only.split(",")
    if unknown := [name for name in arguments.only if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]!r}. Choose from {', '.join(SECTIONS)}.")
    if not arguments.scale > 0:
        parser.error("--scale must be above 0.")
    for folder in (arguments.data / "en", arguments.results.parent, arguments.chart.parent):
        if not folder.is_dir():
            parser.error(f"there is no folder {folder}.")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    bench = Bench(arguments.data.resolve(), arguments.work.resolve(), arguments.scale, arguments.chart)
    bench.work.mkdir(parents=True, exist_ok=True)
    failed = []
    for name in arguments.only:
        about, began = {"scale": bench.scale, "machine": machine()}, time.perf_counter()
        try:
            tables = import_module(f"benchmarks.sections.{name}").measure(bench)
        except (RuntimeError, OSError) as error:
            print(f"{name}: {error}", file=sys.stderr)
            failed.append(name)
            continue
        print(f"## {name}\n", *(table.markdown() for table in tables), sep="\n", flush=True)
        merge(arguments.results, name, tables, about)
        print(f"{name} took {time.perf_counter() - began:.0f} s.", file=sys.stderr)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
