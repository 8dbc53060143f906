"""Tables of results, as Markdown and in a JSON file."""

import json
import os
import platform
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import psutil

Row = dict[str, str | float | None]
_PACKAGES = {
    "nertool", "numpy", "onnxruntime", "torch", "pytorch-crf", "spacy", "en_core_web_sm", "en_core_web_lg",
    "python-crfsuite", "transformers", "pyspark", "gensim", "seqeval", "en_core_web_trf", "ko_core_news_lg",
    "presidio_analyzer",
}  # fmt: skip


@dataclass(frozen=True)
class Table:
    title: str
    rows: list[Row]
    """A row may leave columns out."""

    def markdown(self) -> str:
        columns = list(dict.fromkeys(column for row in self.rows for column in row))
        rules = ["---" if any(isinstance(row.get(c), str) for row in self.rows) else "--:" for c in columns]
        lines = [columns, rules, *([_cell(row.get(column)) for column in columns] for row in self.rows)]
        return f"### {self.title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _cell(value: str | float | None) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    decimals = 0 if isinstance(value, int) or abs(value) >= 100 else 1 if abs(value) >= 10 else 2
    return f"{value:,.{decimals}f}"


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    return next((line.split(": ")[1] for line in lines if line.startswith("model name")), platform.machine())


def machine() -> dict[str, Any]:
    """The load average shows whether anything else was running."""
    return {
        "processor": _processor(),
        "cores": os.cpu_count(),
        "memory_gb": round(psutil.virtual_memory().total / 1e9),
        "load_before": round(os.getloadavg()[0], 2),
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        "packages": dict(sorted((d.name, d.version) for d in distributions() if d.name in _PACKAGES)),
    }


def merge(path: Path, section: str, tables: list[Table], about: dict[str, Any]) -> None:
    """Replace one section's results, and keep the others'."""
    results = json.loads(path.read_text("utf-8")) if path.exists() else {}
    date = datetime.now(UTC).date().isoformat()
    results[section] = {"date": date, **about, "tables": [asdict(table) for table in tables]}
    path.write_text(json.dumps(results, indent=1, ensure_ascii=False) + "\n", "utf-8")
