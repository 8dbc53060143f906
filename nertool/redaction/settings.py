"""What a user can say about what is hidden, and how."""

from typing import Annotated, Literal

from nertool.formats.options import InputOptions
from nertool.settings import Flag, Share
from nertool.tagging.identifiers import LABELS as IDENTIFIERS
from nertool.tagging.tagger import TaggerSettings

NAMES = ("PER", "ORG", "LOC")
DEFAULT_LABELS = (*NAMES, *IDENTIFIERS)


class RedactSettings(TaggerSettings, frozen=True, kw_only=True):
    labels: Annotated[
        list[str] | None,
        Flag(
            f"Hide only these. [default: {','.join(DEFAULT_LABELS)}, and those of --names and --patterns]",
            commas=True,
        ),
    ] = None
    lang: Annotated[Literal["auto", "en", "ko"], Flag("Read only this language. See --foreign.")] = "auto"
    style: Annotated[Literal["numbered", "label", "mask"], Flag("[PER_1], [PER] or ***.")] = "numbered"
    min_score: Annotated[
        Share, Flag("Hide what is so likely to be a person, or five times that for the rest.")
    ] = 0.05
    foreign: Annotated[
        Literal["hide", "keep"], Flag("What to do with text in a language that no model reads.")
    ] = "hide"


class RedactOptions(InputOptions, frozen=True, kw_only=True):
    field: Annotated[
        list[str], Flag("Redact only this field or column. Repeat it for several. [default: all]")
    ] = []
    on_error: Annotated[
        Literal["stop", "record"],
        Flag("At an unreadable line: stop, or leave it out, name it, go on and exit with 3."),
    ] = "stop"
