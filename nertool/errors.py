"""What nertool raises for a mistake that the user can mend."""

from importlib.util import find_spec


class NertoolError(Exception):
    """Its message names the place, the cause and the remedy, and is shown without a traceback."""


class NertoolWarning(UserWarning):
    """Something that the user should know, though the work goes on. Commands show it on standard error."""


class SettingError(NertoolError):
    """A setting is unknown, or has a value that it can't take."""


class NoAnnotationsError(NertoolError):
    """The source is not a corpus at all, as opposed to a broken one."""


class RecordError(NertoolError):
    """A record can't be read. A parser gives the cause, and whoever knows the place adds it with `at`."""

    def __init__(self, cause: str, file: str = "", line: int = 0) -> None:
        super().__init__(cause, file, line)
        self.cause, self.file, self.line = cause, file, line

    def at(self, file: str, line: int) -> "RecordError":
        self.file, self.line = file, self.line or line
        return self

    def __reduce__(self) -> tuple[type, tuple[str, str, int]]:
        return RecordError, (self.cause, self.file, self.line)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.cause}{'' if self.cause.endswith(('.', '?')) else '.'}"


class TooLongError(RecordError):
    """A record is over the limit on its size."""


def quote(value: object) -> str:
    """A piece of the user's file, short enough for a message."""
    shown = repr(value)
    return shown if len(shown) <= 60 else f"{shown[:57]}..."


def require(extra: str, *modules: str) -> None:
    """Say which extra to install when one of `modules` is missing."""
    for module in modules:
        if find_spec(module) is None:
            raise NertoolError(
                f"This needs {module}, from nertool's `{extra}` extra. "
                f'In the nertool folder, run: pip install ".[{extra}]"'
            )
