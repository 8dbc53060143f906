"""How a source's labels and boundaries become those of the model that learns from it."""

import re
from collections.abc import Collection
from fnmatch import fnmatchcase

from nertool.document import EITHER, Entity
from nertool.errors import NertoolError, SettingError
from nertool.labels import match_labels
from nertool.settings import Settings

_REACH = 8  # characters before an entity that `extend` may take


class Conventions(Settings, frozen=True, kw_only=True):
    """The keys of `narrow`, `trim` and `extend` are the model's labels, or several as `A|B`."""

    labels: dict[str, str] = {}
    """From its labels, or shell patterns of them, to the model's; `A|B` is either, and `""` none.

    The rest go by alias.
    """
    narrow: dict[str, str] = {}
    """Where an entity may have this label, it has if this expression is found in it, and else it has not."""
    trim: dict[str, str] = {}
    """What this expression matches is cut from the entity's start and end."""
    extend: dict[str, str] = {}
    """What this expression matches just before the entity joins it."""

    def __post_init__(self) -> None:
        super().__post_init__()
        for expression in (*self.narrow.values(), *self.trim.values(), *self.extend.values()):
            try:
                re.compile(expression)
            except re.error as error:
                raise SettingError(f"{expression!r} is not a regular expression: {error}.") from error


class Translator:
    """One source's conventions, applied."""

    def __init__(
        self, conventions: Conventions, own: Collection[str], labels: Collection[str], name: str
    ) -> None:
        """`own` are the source's labels, and `labels` the model's."""
        self.meant = match_labels(own, labels)
        """What each of the source's labels may be, if anything."""
        for pattern, choice in reversed(conventions.labels.items()):
            self.meant |= {label: choice for label in own if label == pattern or fnmatchcase(label, pattern)}
        self.meant = {label: choice for label, choice in self.meant.items() if choice}
        self.known = {label for choice in self.meant.values() for label in choice.split(EITHER)}
        if strange := self.known - set(labels):
            raise NertoolError(f"{name}: the model has no label {min(strange)}, only {', '.join(labels)}.")
        self._narrow = _by_label(conventions.narrow, "{}")
        self._leading = _by_label(conventions.trim, "(?:{})")
        self._trailing = _by_label(conventions.trim, "(?:{})$")
        self._before = _by_label(conventions.extend, "(?:{})$")

    def __call__(self, text: str, entity: Entity) -> Entity | None:
        """The entity as the model should learn it; None if its label means nothing to the model."""
        choices = (self.meant.get(label, "") for label in entity.label.split(EITHER))
        options = list(dict.fromkeys(label for choice in choices for label in choice.split(EITHER) if label))
        if not options:
            return None
        if options[1:]:
            shown = [
                each for each in options if each in self._narrow and self._narrow[each].search(entity.text)
            ]
            options = shown[:1] or [each for each in options if each not in self._narrow] or options
        start, end, first = entity.start, entity.end, options[0]
        if first in self._leading:
            while (found := self._leading[first].match(text, start, end)) and start < found.end() < end:
                start = found.end()
            while (found := self._trailing[first].search(text, start, end)) and start < found.start() < end:
                end = found.start()
        if first in self._before and (
            found := self._before[first].search(text, max(start - _REACH, 0), start)
        ):
            start = found.start()
        return Entity(text[start:end], EITHER.join(options), start, end, entity.score)


def _by_label(expressions: dict[str, str], form: str) -> dict[str, re.Pattern[str]]:
    pairs = expressions.items()
    return {label: re.compile(form.format(each)) for labels, each in pairs for label in labels.split(EITHER)}
