"""Corpora that `datasets` loads, from the Hugging Face hub or from a folder."""

from pathlib import Path
from typing import Any

from nertool.errors import NertoolError, require
from nertool.formats.common.collector import Collector, Reading
from nertool.formats.common.records import read_records
from nertool.formats.options import ReadOptions
from nertool.formats.parquet import named_records

# Repository, configuration and revision. CoNLL03's main branch has only a script, which `datasets` won't run.
_KNOWN = {
    "conll2003": ("eriktks/conll2003", None, "refs/convert/parquet"),
    "klue": ("klue/klue", "ner", None),
}
_PATIENCE_SECONDS = 5


def is_dataset(source: str) -> bool:
    """Whether `source` is a folder from `save_to_disk`, or a name on the hub and of no local path."""
    path = Path(source)
    if path.exists():
        names = {child.name for child in path.iterdir()} if path.is_dir() else set()
        return "dataset_dict.json" in names or {"state.json", "dataset_info.json"} <= names
    return source in _KNOWN or source.startswith("hf:")


def read_dataset(source: str, options: ReadOptions) -> dict[str, Reading]:
    """Each split by its name; a lone saved split is `train`. Lines count its rows from 1."""
    require("train", "datasets")
    loaded = _load_folder(source) if Path(source).is_dir() else _download(source)
    readings = {}
    for split, rows in (loaded if isinstance(loaded, dict) else {"train": loaded}).items():
        into = Collector(f"{source}[{split}]", options)
        read_records(named_records(rows.to_list(), rows.features.to_dict()), into)
        readings[str(split)] = into.finished()
    return readings


def _load_folder(source: str) -> Any:
    import datasets

    try:
        return datasets.load_from_disk(source)
    except (OSError, ValueError, KeyError) as error:
        raise NertoolError(f"{source} is not a whole saved dataset ({error}). Save it again.") from error


def _download(source: str) -> Any:
    import datasets
    import huggingface_hub

    name, _, chosen = source.removeprefix("hf:").partition(":")
    repository, config, revision = _KNOWN.get(source) or (name, chosen or None, None)
    if repository.count("/") != 1 or not all(repository.split("/")):
        raise NertoolError(f"{source!r} names no dataset. Write hf:OWNER/NAME or hf:OWNER/NAME:CONFIG.")
    try:
        if not datasets.config.HF_HUB_OFFLINE:  # `datasets` itself would retry for minutes
            huggingface_hub.dataset_info(repository, timeout=_PATIENCE_SECONDS)
        return datasets.load_dataset(repository, config, revision=revision)
    except Exception as error:  # the hub's client raises many unrelated kinds
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise NertoolError(
            f"Could not load {repository} from the Hugging Face hub: {cause}\n"
            "Check the name and the network. Offline, set HF_HUB_OFFLINE=1 to use an earlier download, or "
            "give the corpus's files, or a folder written by `save_to_disk`, in place of the name."
        ) from error
