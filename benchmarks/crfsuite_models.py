"""Training the CRFsuite peers: L-BFGS with an L1 penalty, which keeps a model small and quick."""

from pathlib import Path

import pycrfsuite

from benchmarks.bench import CONLL_TRAIN, Bench
from benchmarks.programs.crfsuite_tag import english_features, korean_features
from nertool.formats.common.sentences import tagged_words
from nertool.formats.common.tags import iob2_tags
from nertool.text.tokens import Token

_ITERATIONS = 80


def _train(bench: Bench, lang: str, path: Path) -> None:
    trainer = pycrfsuite.Trainer(verbose=False)
    if lang == "en":
        for _, tokens, tags in tagged_words(bench.corpus(CONLL_TRAIN)):
            trainer.append(english_features([token.form for token in tokens]), tags)
    else:
        for document in bench.corpus("ko/klue/klue-ner-v1.1_train.tsv"):
            syllables = [Token(each, start, start + 1) for start, each in enumerate(document.text)]
            trainer.append(korean_features(document.text), iob2_tags(syllables, document.entities))
    trainer.set_params(
        {"c1": 0.1, "c2": 0.05, "max_iterations": _ITERATIONS, "feature.possible_transitions": True}
    )
    trainer.train(str(path))


def crfsuite_model(bench: Bench, lang: str) -> Path:
    """Trained on all of CoNLL03's or KLUE's training file, whatever the scale."""
    return bench.cached(f"crfsuite-{lang}.model", lambda path: _train(bench, lang, path))
