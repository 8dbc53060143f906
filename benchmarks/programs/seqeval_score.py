"""Score a file whose last two columns are gold and predicted tags with seqeval: `seqeval_score FILE`."""

import sys
from pathlib import Path

from seqeval.metrics import classification_report


def main(file: str) -> None:
    blocks = Path(file).read_text("utf-8").strip().split("\n\n")
    sentences = [[row.split() for row in block.split("\n")] for block in blocks]
    gold, predicted = ([[row[column] for row in rows] for rows in sentences] for column in (-2, -1))
    print(classification_report(gold, predicted))


if __name__ == "__main__":
    main(*sys.argv[1:])
