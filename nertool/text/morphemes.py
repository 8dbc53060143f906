"""Korean morphemes of raw text, from a KoNLPy analyser, with exact offsets."""

import os
import re
import threading
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from nertool.errors import NertoolError, require
from nertool.text.align import align, composed_with_offsets
from nertool.text.tokens import Token

ANALYSERS = ("komoran", "okt", "kkma", "hannanum")

# Analysers throw or hang on emoji, controls and long input, so they see only these characters, in pieces.
_SAFE = "!-~¡-¬®-ɏ‐-‧‰-⁞、-〃〈-】ㄱ-ㅣㆍ一-鿿가-힣\uf900-\ufaff！-～"
_PIECE = re.compile(f"(?P<safe>[{_SAFE}]{{1,50}}(?:\\s+[{_SAFE}]{{1,50}}){{0,80}})|[^{_SAFE}\\s]+")
_LOCK = threading.Lock()  # a process has one JVM, and its analysers keep state


def analyse(texts: Sequence[str], analyser: str = "komoran") -> list[list[Token]]:
    """Each text's morphemes. Komoran's parts of speech are those of the ETRI and KMOU corpora."""
    with _LOCK:
        tagger, process = _start(analyser)
        if process != os.getpid():
            raise NertoolError("Java can't run in a forked process. Start workers with the `spawn` method.")
        return [_analyse(text, tagger) for text in texts]


@cache
def _start(analyser: str) -> tuple[Any, int]:
    if analyser not in ANALYSERS:
        raise NertoolError(f"{analyser!r} is not an analyser. Choose from {', '.join(ANALYSERS)}.")
    require("train", "konlpy", "jpype")
    import jpype
    import konlpy.tag

    try:
        tagger = getattr(konlpy.tag, analyser.capitalize())()
    except (jpype.JVMNotFoundException, jpype.JVMNotSupportedException, OSError, RuntimeError) as error:
        raise NertoolError(
            f"Morphemes need Java, which did not start: {error}\n"
            "Install a JDK (such as `apt install default-jdk-headless` or `brew install openjdk`), and set "
            "JAVA_HOME if it is not found. Syllable units need no Java."
        ) from error
    jpype.JClass("java.lang.Thread").detach()  # else Java waits at exit for the thread that started it
    return tagger, os.getpid()


def _analyse(text: str, tagger: Any) -> list[Token]:
    composed, offsets = composed_with_offsets(text)
    return [
        Token(token.form, offsets[token.start], offsets[token.end], token.pos)
        for piece in _PIECE.finditer(composed)
        for token in _morphemes(piece, tagger)
    ]


def _morphemes(piece: re.Match[str], tagger: Any) -> Iterator[Token]:
    import jpype

    text = piece[0]
    if piece["safe"]:
        try:
            morphemes = [morpheme for morpheme in tagger.pos(" ".join(text.split())) if morpheme[0].strip()]
        except jpype.JException:
            morphemes = []
        yield from align(text, morphemes or [(word, "NA") for word in text.split()], piece.start())
    elif any(unicodedata.category(char) not in ("Cc", "Cf") for char in text):
        yield Token(text, *piece.span(), "SL" if text.isalpha() else "SW")
