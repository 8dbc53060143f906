"""A word or morpheme that a corpus or an analyser supplies."""

from msgspec import Struct


class Token(Struct, frozen=True, array_like=True, gc=False):
    """Tokens are in order and never overlap.

    `form` is `text[start:end]`, except for a morpheme that the analysis rewrote. One that fused into the
    syllable before it (the `ㄴ` of `속한`) has an empty span.

    A corpus has millions, and this takes half the memory of a tuple.
    """

    form: str
    start: int
    end: int
    pos: str | None = None
