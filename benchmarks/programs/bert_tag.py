"""Tag lines with `dslim/bert-base-NER` through the transformers pipeline, in batches of like length."""

from itertools import islice

from transformers import pipeline

from benchmarks.programs.records import input_lines, write_record


def main() -> None:
    tagger = pipeline("ner", "dslim/bert-base-NER", aggregation_strategy="first", stride=32, device="cpu")
    lines = input_lines()
    while texts := list(islice(lines, 4096)):
        ordered = sorted(texts, key=lambda text: len(tagger.tokenizer.tokenize(text)))
        found = dict(zip(ordered, tagger(ordered, batch_size=4), strict=True))
        for text in texts:
            spans = [(e["start"], e["end"], e["entity_group"], float(e["score"])) for e in found[text]]
            write_record(text, "en", spans)


if __name__ == "__main__":
    main()
