"""Tag lines with only the `ner` component of a spaCy pipeline: `spacy_tag PIPELINE`. It gives no scores."""

import sys
from importlib import import_module

from benchmarks.programs.records import input_lines, write_record

_OTHERS = [
    "tok2vec",
    "tagger",
    "morphologizer",
    "parser",
    "senter",
    "attribute_ruler",
    "lemmatizer",
]  # ner has its own tok2vec, or listens to the transformer
_LABELS = {"PERSON": "PER", "GPE": "LOC", "FAC": "LOC"}
_BATCH_LINES, _TRANSFORMER_BATCH_LINES = 64, 4  # the transformer pads a batch to its longest line


def main(pipeline: str) -> None:
    is_transformer = pipeline.endswith("_trf")
    spacy = (
        import_module("spacy") if is_transformer else import_module("benchmarks.programs.plain_spacy").spacy
    )
    tagger = spacy.load(pipeline, exclude=_OTHERS)
    for doc in tagger.pipe(
        input_lines(), batch_size=_TRANSFORMER_BATCH_LINES if is_transformer else _BATCH_LINES
    ):
        spans = [(e.start_char, e.end_char, _LABELS.get(e.label_, e.label_), None) for e in doc.ents]
        write_record(doc.text, tagger.lang, spans)


if __name__ == "__main__":
    main(*sys.argv[1:])
