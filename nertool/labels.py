"""Which label means which."""

from collections.abc import Collection, Iterable

from nertool.errors import NertoolError

# Each common label with its other spellings, the closest first.
ALIASES = {
    "PER": ("PS", "PERS", "PERSON", "인물"),
    "ORG": ("OG", "ORGANIZATION", "ORGANISATION", "기관"),
    "LOC": ("LC", "LOCATION", "장소", "GPE"),
    "MISC": ("MISCELLANEOUS",),
    "WORK": ("WORK_OF_ART",),
    "DATE": ("DT", "DAT"),
    "TIME": ("TI", "TIM"),
    "QUANTITY": ("QT", "QTY"),
}
# The wider label under which a set of labels that lacks this one would put its entities.
PARENTS = {
    "GPE": "LOC",
    "MONEY": "QUANTITY",
    "PERCENT": "QUANTITY",
    "NORP": "MISC",
    "PRODUCT": "MISC",
    "EVENT": "MISC",
    "WORK": "MISC",
}
# The bundled models give these too. A corpus that lacks one has no opinion on it.
EXTRAS = (
    "DATE",
    "TIME",
    "QUANTITY",
    "MONEY",
    "PERCENT",
    "NORP",
    "PRODUCT",
    "EVENT",
    "WORK",
    "EMAIL",
    "URL",
    "PHONE",
    "ID",
)
_SPELLINGS = {each: (label, *others) for label, others in ALIASES.items() for each in (label, *others)}


def canonical(label: str) -> str:
    """The usual spelling of a common label; any other label as it is."""
    return _SPELLINGS.get(label.upper(), (label,))[0]


def match_labels(labels: Iterable[str], targets: Collection[str], *, parents: bool = True) -> dict[str, str]:
    """The target that each label means, where there is one: by exact name, then alias, then parent.

    No two labels reach one target by name or alias, so a side that has both GPE and LOC keeps them apart.
    """
    labels = sorted(set(labels), key=lambda label: (label.upper() in PARENTS, label))
    matched = {label: label for label in labels if label in targets}
    for label in labels:
        if label not in matched and (target := _alias(label, set(targets) - set(matched.values()))):
            matched[label] = target
    for label in labels if parents else ():
        if label not in matched and (target := _alias(PARENTS.get(label.upper(), ""), targets)):
            matched[label] = target
    return matched


def _alias(label: str, targets: Collection[str]) -> str | None:
    by_capitals = {target.upper(): target for target in sorted(targets, reverse=True)}
    spellings = (label.upper(), *_SPELLINGS.get(label.upper(), ()))
    return next((by_capitals[spelling] for spelling in spellings if spelling in by_capitals), None)


def _meant(asked: Collection[str], labels: Collection[str], children: bool) -> set[str]:
    meant = set(match_labels(asked, labels, parents=False).values())
    wider = set(map(canonical, asked)) if children else set()
    return meant | {label for label in labels if PARENTS.get(canonical(label).upper()) in wider}


def choose_labels(
    asked: Collection[str], label_sets: Collection[Collection[str]], *, children: bool = False
) -> list[set[str]]:
    """For each set, those of its labels that `--labels` means. With `children`, MISC means EVENT too."""
    known = ", ".join(sorted(set().union(*label_sets)))
    if not asked:
        raise NertoolError(f"--labels names no label. Choose from {known}, or leave it out.")
    for name in asked:
        if not any(_meant([name], labels, children) for labels in label_sets):
            raise NertoolError(f"--labels: there is no label {name!r}. Choose from {known}.")
    return [_meant(asked, labels, children) for labels in label_sets]
