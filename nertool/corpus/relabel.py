"""Renaming, folding and dropping a corpus's labels."""

import re
import unicodedata
from collections.abc import Sequence
from fnmatch import fnmatchcase

from nertool.document import Document, labels_in
from nertool.errors import NertoolError

# ETRI's and NIKL's fine types start with their coarse one: PS_NAME, LCP_COUNTRY, OGG_SPORTS, TMIG_GENRE.
_FINE_TYPE = re.compile(r"(PS|LC|OG|DT|TI|QT|AF|CV|AM|PT|FD|TR|EV|MT|TM)[A-Z]{0,2}_.+")


def relabel(
    documents: Sequence[Document], rename: Sequence[str] = (), drop: Sequence[str] = (), coarse: bool = False
) -> dict[str, str | None]:
    """Change the documents in place, and return what became of each changed label (None if dropped).

    A label is folded if `coarse`, then renamed by the first `OLD=NEW` that matches, then perhaps dropped.
    OLD and the items of `drop` are shell-style patterns, and match any name that the label has had by then.
    """
    rules = [_parse_rule(rule) for rule in rename]
    changes: dict[str, str | None] = {}
    known: set[str] = set()
    for label in sorted(labels_in(documents)):
        fine = _FINE_TYPE.fullmatch(label) if coarse else None
        names = [label, fine[1] if fine else unicodedata.normalize("NFC", label)]
        names += [new for old, new in rules if _matches(old, names)][:1]
        known.update(names)
        if any(_matches(pattern, names) for pattern in drop):
            changes[label] = None
        elif names[-1] != label:
            changes[label] = names[-1]
    for pattern in [*(old for old, _ in rules), *drop]:
        if not _matches(pattern, list(known)):
            raise NertoolError(f"No label matches {pattern!r}. The labels are: {', '.join(sorted(known))}.")

    def changed(label: str) -> str:
        alternatives = (changes.get(each, each) for each in label.split("|"))
        return "|".join(dict.fromkeys(filter(None, alternatives)))

    if changes:
        for document in documents:
            document.entities = document.relabelled(changed).entities
    return changes


def _matches(pattern: str, names: Sequence[str]) -> bool:
    return any(name == pattern or fnmatchcase(name, pattern) for name in names)


def _parse_rule(rule: str) -> tuple[str, str]:
    old, _, new = (part.strip() for part in rule.partition("="))
    if not old or not new or "=" in new:
        raise NertoolError(f"--rename {rule}: write it as OLD=NEW, such as PS=PER or 'PS_*=PS'.")
    if new == "O":
        raise NertoolError(f"--rename {rule}: O marks text outside any entity. Use --drop {old} instead.")
    return old, new
