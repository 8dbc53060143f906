"""Add an `entities` column to a Hugging Face dataset: python datasets_map.py news.txt"""

import sys

from datasets import Dataset, List, Value

from nertool import load

# Stated, since a first batch with no entities would leave `datasets` unable to infer it.
ENTITIES = List(
    {
        "text": Value("string"),
        "label": Value("string"),
        "start": Value("int32"),
        "end": Value("int32"),
        "score": Value("float64"),
    }
)


def with_entities(dataset: Dataset, num_proc: int | None = None) -> Dataset:
    tagger = load()

    def tag(texts: list[str | None]) -> dict[str, list]:
        documents = tagger.tag([text or "" for text in texts])
        return {"entities": [[entity._asdict() for entity in document.entities] for document in documents]}

    features = dataset.features.copy()
    features["entities"] = ENTITIES
    return dataset.map(tag, input_columns="text", batched=True, features=features, num_proc=num_proc)


if __name__ == "__main__":
    for row in with_entities(Dataset.from_text(sys.argv[1])):
        print(row)
