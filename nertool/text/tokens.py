"""A word or morpheme that a corpus or an analyser supplies."""

from typing import NamedTuple


class Token(NamedTuple):
    """Tokens are in order and never overlap.

    `form` is `text[start:end]`, except for a morpheme that the analysis rewrote. One that fused into the
    syllable before it (the `ㄴ` of `속한`) has an empty span.
    """

    form: str
    start: int
    end: int
    pos: str | None = None
