"""Users' text, made safe for a terminal."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Replace what a terminal would act on, tabs and line ends apart, one character for one."""
    return _CONTROLS.sub("\ufffd", text)


def for_terminal(output: bytes) -> bytes:
    return printable(output.decode().replace("\r\n", "\n")).encode()
