"""The error that nertool raises for a mistake the user can mend."""

from importlib.util import find_spec


class NertoolError(Exception):
    """Its message names the place, the cause and the remedy, and is shown without a traceback."""


def require(extra: str, *modules: str) -> None:
    """Say which extra to install when one of `modules` is missing."""
    for module in modules:
        if find_spec(module) is None:
            raise NertoolError(
                f"This needs {module}, from nertool's `{extra}` extra. "
                f'In the nertool folder, run: pip install ".[{extra}]"'
            )
