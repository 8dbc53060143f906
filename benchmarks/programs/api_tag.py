"""Count the entities in lines through nertool's API: `api_tag stream|call|spacy`."""

import sys

import nertool
from benchmarks.programs.records import input_lines


def count(interface: str) -> int:
    if interface == "spacy":
        from benchmarks.programs.plain_spacy import spacy

        nlp = spacy.blank("xx")
        nlp.add_pipe("nertool", config={"model": "builtin"})
        return sum(len(doc.ents) for doc in nlp.pipe(input_lines()))
    tagger = nertool.load("builtin")
    documents = tagger.stream(input_lines()) if interface == "stream" else map(tagger, input_lines())
    return sum(len(document.entities) for document in documents)


if __name__ == "__main__":
    print(count(*sys.argv[1:]))
