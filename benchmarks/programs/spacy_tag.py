"""Tag lines with only the `ner` component of a spaCy pipeline: `spacy_tag PIPELINE`. It gives no scores."""

import sys

from benchmarks.programs.plain_spacy import spacy
from benchmarks.programs.records import input_lines, write_record

_OTHERS = [
    "tok2vec",
    "tagger",
    "parser",
    "senter",
    "attribute_ruler",
    "lemmatizer",
]  # ner has its own tok2vec
_LABELS = {"PERSON": "PER", "GPE": "LOC", "FAC": "LOC"}
_BATCH_LINES = 64


def main(pipeline: str) -> None:
    for doc in spacy.load(pipeline, exclude=_OTHERS).pipe(input_lines(), batch_size=_BATCH_LINES):
        spans = [(e.start_char, e.end_char, _LABELS.get(e.label_, e.label_), None) for e in doc.ents]
        write_record(doc.text, "en", spans)


if __name__ == "__main__":
    main(*sys.argv[1:])
