"""The usual spellings of the common labels."""

from collections.abc import Collection, Iterable

from nertool.errors import NertoolError

_SPELLINGS = {
    "PER": ("PS", "PERS", "PERSON"),
    "ORG": ("OG", "ORGANIZATION", "ORGANISATION"),
    "LOC": ("LC", "LOCATION", "GPE"),
    "MISC": ("MISCELLANEOUS",),
    "DATE": ("DT", "DAT"),
    "TIME": ("TI", "TIM"),
    "QUANTITY": ("QT", "QTY"),
}
_CANONICAL = {alias: label for label, aliases in _SPELLINGS.items() for alias in (label, *aliases)}


def canonical(label: str) -> str:
    """PER, ORG, LOC, MISC, DATE, TIME or QUANTITY for any of their spellings; any other label as it is."""
    return _CANONICAL.get(label.upper(), label)


def aliases_between(ours: Collection[str], theirs: Collection[str]) -> dict[str, str]:
    """The renamings that bring two sets of labels together; none unless they spell some label differently."""
    shared = {canonical(label) for label in ours} & {canonical(label) for label in theirs}
    if shared == {canonical(label) for label in ours if label in theirs}:
        return {}
    return {label: canonical(label) for label in sorted({*ours, *theirs}) if canonical(label) != label}


def choose_labels(asked: Iterable[str], known: Collection[str]) -> set[str]:
    """The `known` labels that a user means, in any spelling."""
    chosen = set()
    for name in asked:
        meant = (
            {name} if name in known else {x for x in known if canonical(x.upper()) == canonical(name.upper())}
        )
        if not meant:
            raise NertoolError(
                f"--labels: there is no label {name!r}. Choose from {', '.join(sorted(known))}."
            )
        chosen |= meant
    return chosen
