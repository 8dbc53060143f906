"""The vectors in a file that gensim saved. It is a pickle, so only the classes that hold vectors may load."""

import io
import pickle
from pathlib import Path
from typing import Any

import numpy as np

from nertool.errors import NertoolError, require
from nertool.text.source import Source

_LIMIT = 8 << 30  # bytes
_LOADED = {
    "gensim.models.fasttext.FastTextKeyedVectors",
    "numpy.ndarray",
    "numpy.dtype",
    *(
        f"numpy.{core}.{name}"
        for core in ("core", "_core")
        for name in ("multiarray._reconstruct", "multiarray.scalar", "numeric._frombuffer")
    ),
}
_PASSED_OVER = {"builtins.hash", "builtins.int", "collections.defaultdict", "gensim.utils.call_on_class_only"}


class _Inert:
    """Stands for any other part of a gensim model. It takes that part's attributes, and does nothing."""

    def __init__(self, *_: Any) -> None:
        pass

    def __setstate__(self, state: Any) -> None:
        vars(self).update(state if isinstance(state, dict) else {})

    def __setitem__(self, *_: Any) -> None:
        pass


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if f"{module}.{name}" in _LOADED:
            require("train", module.partition(".")[0])
            return super().find_class(module, name)
        if module.startswith(("gensim.models.", "numpy.random")) or f"{module}.{name}" in _PASSED_OVER:
            return _Inert
        raise pickle.UnpicklingError(f"it would run {module}.{name}, which holds no vectors")


def read_gensim(path: Path) -> tuple[list[str], np.ndarray]:
    """The words and vectors of `KeyedVectors`, or of a model."""
    with Source(path) as source:
        source.limit = _LIMIT
        content = source.binary()
    try:
        saved = _Unpickler(io.BytesIO(content)).load()
        keyed, stem = (saved.wv, f"{path}.wv") if hasattr(saved, "wv") else (saved, path)
        for name in getattr(keyed, "__numpys", ()):  # large arrays lie in files of their own
            plain = Path(f"{stem}.{name}.npy")
            setattr(keyed, name, np.load(plain) if plain.exists() else np.load(f"{stem}.{name}.npz")["val"])
        if not isinstance(keyed, _Inert):  # fastText saves only the parts of its vectors
            keyed.recalc_char_ngram_buckets()
            keyed.adjust_vectors()
        words = getattr(keyed, "index_to_key", None) or keyed.index2word
        return list(map(str, words)), np.asarray(keyed.vectors, np.float32)
    except (pickle.UnpicklingError, EOFError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise NertoolError(
            f"{path} is not a file of gensim's vectors ({error}). Name a word2vec file .txt or .bin."
        ) from error
