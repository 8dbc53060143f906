"""Sentences that two models tag differently."""

from collections.abc import Mapping, Sequence

from nertool.document import Document, rewrite
from nertool.evaluation.analysis import unscored
from nertool.formats.terminal import bracketed
from nertool.text.printable import printable

SHOWN = 10


def _marked(document: Document) -> str:
    """The text on one line, with entities as `[Lima LOC]`."""
    return " ".join("".join(rewrite(document.text, document.entities, bracketed, printable)).split())


def disagreements(gold: Sequence[Document], predictions: Mapping[str, Sequence[Document]]) -> str:
    """Markdown that counts the sentences by which of two models is right, and shows the first of each."""
    names = list(predictions)
    groups: dict[str, list[tuple[Document, ...]]] = {f"Only {name} is right": [] for name in names}
    groups["Neither is right"] = []
    for versions in zip(gold, *predictions.values(), strict=True):
        answer, one, other = (unscored(version.entities) for version in versions)
        if one == other:
            continue
        if answer in (one, other):
            groups[f"Only {names[0] if answer == one else names[1]} is right"].append(versions)
        else:
            groups["Neither is right"].append(versions)
    width = max(map(len, ["answer", *names]))
    lines = [f"# Where {' and '.join(names)} disagree"]
    for heading, group in groups.items():
        lines += ["", f"## {heading}: {len(group):,} of {len(gold):,} sentences"]
        for versions in group[:SHOWN]:
            named = zip(["answer", *names], versions, strict=True)
            lines += ["", *(f"    {name:{width}}  {_marked(version)}" for name, version in named)]
    return "\n".join(lines) + "\n"
