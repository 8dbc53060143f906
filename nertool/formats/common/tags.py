"""Tag schemes: IOB1, IOB2, BIOES, BILOU, BMES and IO, written `B-PER`, `B_PER` or `PER-B`."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from nertool.document import Entity
from nertool.text.tokens import Token

OUTSIDE = ("O", "-", "_")
OUTSIDE_WORDS = ("other", "others", "outside", "out", "none", "0", "기타")
"""What a file with no `O` may write instead, in any case."""
UNNAMED = "ENT"
"""The label of an entity that begins with a bare `B`."""

_ROLES = dict(zip("BIESLUMbi", "BIESESIBI", strict=True))
_PREFIXED = re.compile(r"(?P<role>[BIESLUMbi])[-_](?P<label>\S.*)")
_SUFFIXED = re.compile(r"(?P<label>.*\S)[-_](?P<role>[BIESLUM])")


@lru_cache(maxsize=4096)
def parse_tag(tag: str) -> tuple[str, str] | None:
    """A tag's role (B, I, E, S or O) and label. None if it has no role, as a bare `PER` hasn't."""
    if tag in OUTSIDE:
        return "O", ""
    if tag in ("B", "I", "E", "S"):
        return tag, ""
    if any(parse_tag(word) for word in tag.split()[1:] if word != "-"):  # several tags in one cell
        return None
    match = _PREFIXED.fullmatch(tag) or _SUFFIXED.fullmatch(tag)
    return (_ROLES[match["role"]], match["label"]) if match else None


def spans_from_tags(tags: Sequence[str]) -> list[tuple[int, int, str]]:
    """Each entity's first token, exclusive end and label, as conlleval reads them.

    A bare label is read as its `I-` tag. A bare `I` continues the entity before it, if there is one.
    """
    spans: list[tuple[int, int, str]] = []
    open_label = None
    for index, tag in enumerate(tags):
        if tag == "O":
            open_label = None
            continue
        role, label = parse_tag(tag) or ("I", tag)
        if role in "IE" and open_label and label in ("", open_label):
            spans[-1] = (spans[-1][0], index + 1, open_label)
        elif label or role in "BS":
            open_label = label or UNNAMED
            spans.append((index, index + 1, open_label))
        if role in "ESO":
            open_label = None
    return spans


def iob2_tags(tokens: Sequence[Token], entities: Sequence[Entity]) -> list[str]:
    """A tag for each token. One that an entity only partly covers is inside it; see `split_tokens`."""
    tags = []
    index, begun = 0, -1
    for token in tokens:
        while index < len(entities) and entities[index].end <= token.start:
            index += 1
        if index < len(entities) and entities[index].start < token.end:
            tags.append(f"{'I' if begun == index else 'B'}-{entities[index].label}")
            begun = index
        else:
            tags.append("O")
    return tags


def split_tokens(text: str, tokens: Iterable[Token], spans: Iterable[Entity | Token]) -> list[Token]:
    """The tokens, cut wherever a span starts or ends inside one."""
    cuts = sorted({offset for span in spans for offset in (span.start, span.end)}, reverse=True)
    pieces = []
    for token in tokens:
        while cuts and cuts[-1] < token.end:
            cut = cuts.pop()
            if cut > token.start:
                pieces.append(_piece(text, token, token.start, cut))
                token = Token("", cut, token.end, token.pos)
        pieces.append(token if token.form else _piece(text, token, token.start, token.end))
    return [piece for piece in pieces if piece.form]


def _piece(text: str, token: Token, start: int, end: int) -> Token:
    form = text[start:end].lstrip()
    return Token(form.rstrip(), end - len(form), end - len(form) + len(form.rstrip()), token.pos)
