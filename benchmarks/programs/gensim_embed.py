"""Train skip-gram vectors with plain gensim: `gensim_embed FILE OUT DIMENSIONS EPOCHS`.

The other settings are the defaults of `nertool embed`.
"""

import re
import sys
from pathlib import Path

from gensim.models import Word2Vec


def main(file: str, out: str, dimensions: str, epochs: str) -> None:
    with Path(file).open(encoding="utf-8") as lines:
        sentences = [re.findall(r"\w+|\S", line) for line in lines]
    sizes = {"vector_size": int(dimensions), "epochs": int(epochs)}
    model = Word2Vec(sentences, sg=1, window=3, min_count=5, sample=1e-4, workers=1, **sizes)
    model.wv.save_word2vec_format(out)


if __name__ == "__main__":
    main(*sys.argv[1:])
