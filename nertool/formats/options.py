"""What a user can say about a file, where its name and content leave doubt."""

from typing import Annotated, Literal

from nertool.errors import NertoolError, SettingError
from nertool.formats.registry import READABLE, WRITABLE
from nertool.settings import Flag, Settings

OFFSET_UNITS = ("codepoints", "utf-16", "nfc", "graphemes", "utf-8", "tokens")
OFFSET_LINE_ENDS = ("lf", "crlf")
_COUNTINGS = f"{', '.join(OFFSET_UNITS)}; then lf or crlf, and inclusive, as in utf-16,lf,inclusive"

EncodingName = Annotated[str, Flag("The encoding of what is read, such as cp949 or utf-16.")]


class ReadOptions(Settings, frozen=True, kw_only=True):
    """For a file of annotations. None leaves the choice to the content."""

    input: Annotated[str | None, Flag("The format, if the content leaves doubt.", choices=READABLE)] = None
    encoding: EncodingName = "utf-8"
    overlaps: Annotated[
        Literal["refuse", "longest"], Flag("Keep the longest of overlapping spans, or refuse them.")
    ] = "longest"
    offsets: Annotated[str | None, Flag(f"What the offsets of spans count: {_COUNTINGS}.")] = None
    tag_column: Annotated[int | None, Flag("The column of the tags, from 1, or back from -1.")] = None
    token_column: Annotated[int | None, Flag("The column of the tokens, from 1, or back from -1.")] = None
    text_field: Annotated[str | None, Flag("The field that holds a record's text or tokens.")] = None
    label_field: Annotated[str | None, Flag("The field that holds a record's spans or tags.")] = None
    tag_names: Annotated[
        list[str], Flag("What numbered tags stand for, as in O,B-PER,I-PER.", commas=True)
    ] = []
    drop_unannotated: Annotated[bool, Flag("Leave out the records that nobody has annotated yet.")] = False
    on_error: Annotated[
        Literal["stop", "skip"], Flag("At a broken record: stop, or leave it out and name it.")
    ] = "stop"

    def __post_init__(self) -> None:
        super().__post_init__()
        words = [] if self.offsets is None else self.offsets.split(",")
        kinds = (OFFSET_UNITS, OFFSET_LINE_ENDS, ("inclusive",))
        if sum(any(word in kind for word in words) for kind in kinds) != len(words):
            raise SettingError(f"--offsets can't be {self.offsets!r}. Choose from {_COUNTINGS}.")


class InputOptions(Settings, frozen=True, kw_only=True):
    """For the files whose text is searched for entities."""

    input: Annotated[
        str | None, Flag("What is read. [default: by the extension, else text]", choices=READABLE)
    ] = None
    field: Annotated[
        list[str], Flag("The field or column to tag. Repeat it for several. [default: text]")
    ] = []
    encoding: EncodingName = "utf-8"
    on_error: Annotated[
        Literal["stop", "record"], Flag("At an unreadable line: stop, or record it, go on and exit with 3.")
    ] = "stop"

    def for_reading(self) -> "RecordOptions":
        """No field will be added to the records, so the name for one is such that none has taken it."""
        return RecordOptions(
            input=self.input, field=self.field, encoding=self.encoding, on_error=self.on_error, into="\0"
        )


class RecordOptions(InputOptions, frozen=True, kw_only=True):
    """For records that are tagged and written out again."""

    format: Annotated[
        str | None,
        Flag(
            "What is written. [default: by --output's extension; colours; jsonl in a pipe]", choices=WRITABLE
        ),
    ] = None
    by: Annotated[Literal["record", "entity"], Flag("Write a row for each record, or each entity.")] = (
        "record"
    )
    into: Annotated[str, Flag("The new field or column that gets the entities.")] = "entities"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.into in ("", *self.field, "text", "lang", "file", "line", "error"):
            raise NertoolError(f"--into {self.into!r} names a field that has another use. Choose a new name.")

    @property
    def targets(self) -> dict[str, str]:
        """Each field that is tagged, with the one that gets its entities."""
        fields = list(dict.fromkeys(self.field)) or ["text"]
        return {field: f"{field}_{self.into}" if fields[1:] else self.into for field in fields}
