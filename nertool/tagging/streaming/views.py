"""Writers of highlighted text, for people."""

import os
from collections.abc import Callable
from functools import cache
from html import escape
from zlib import crc32

from nertool.corpus.document import Entity
from nertool.corpus.labels import canonical
from nertool.tagging.found import Found
from nertool.tagging.streaming.records import Record
from nertool.tagging.streaming.writer import Writer, entity_lists
from nertool.text.printable import printable

_USUAL_LABELS = {"PER": 0, "LOC": 1, "ORG": 2, "MISC": 3, "DATE": 4, "TIME": 5, "QUANTITY": 3}
_TERMINAL_COLOURS = (36, 32, 33, 35, 34, 31)

_PAGE_HEAD = """\
<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Named entities</title>
<style>
:root { color-scheme: light dark }
body { font: 1rem/1.9 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem }
p { white-space: pre-wrap; overflow-wrap: anywhere; margin: .6em 0 }
mark { color: inherit; background: hsl(var(--hue) 80% 55% / .3); padding: .1em .25em; border-radius: .25em }
mark::after { content: attr(data-label); font-size: .65em; font-weight: 700; margin-left: .4em }
p[data-place]::before { content: attr(data-place); font-size: .75em; opacity: .7; margin-right: 1em }
.error { color: #d33 }
.c0 { --hue: 190 } .c1 { --hue: 120 } .c2 { --hue: 45 } .c3 { --hue: 300 } .c4 { --hue: 235 } .c5 { --hue: 0 }
</style>
<main>
"""


@cache
def _colour(label: str) -> int:
    return _USUAL_LABELS.get(canonical(label), crc32(label.encode()) % len(_TERMINAL_COLOURS))


def _highlight(
    text: str, entities: list[Entity], plain: Callable[[str], str], mark: Callable[[str, Entity], str]
) -> str:
    text = printable(text)
    pieces: list[str] = []
    done = 0
    for entity in entities:
        pieces += plain(text[done : entity.start]), mark(plain(text[entity.start : entity.end]), entity)
        done = entity.end
    return "".join(pieces) + plain(text[done:])


class TerminalWriter(Writer):
    def write(self, records: list[Record], found: Found) -> bytes:
        mark = (
            self._bracket if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" else self._paint
        )
        end = "\n\n" if self.settings.input == "paragraphs" else "\n"
        lines = []
        for record, entities in zip(records, entity_lists(records, found), strict=True):
            place = f"{record.file}:{record.line}: " if self.places else ""
            lines.append(place + _highlight(record.text, entities, str, mark) + end)
        return "".join(lines).encode()

    @staticmethod
    def _paint(text: str, entity: Entity) -> str:
        colour = _TERMINAL_COLOURS[_colour(entity.label)]
        return f"\x1b[1;{colour}m{text}\x1b[22m[{printable(entity.label)}]\x1b[0m"

    @staticmethod
    def _bracket(text: str, entity: Entity) -> str:
        return f"[{text} {printable(entity.label)}]"


class HtmlWriter(Writer):
    head = _PAGE_HEAD.encode()
    tail = b"</main>\n"

    def write(self, records: list[Record], found: Found) -> bytes:
        tags = {
            label: f'<mark class="c{_colour(label)}" data-label="{escape(label)}"'
            for label in {*found.labels}
        }

        def mark(text: str, entity: Entity) -> str:
            return f'{tags[entity.label]} title="{entity.score}">{text}</mark>'

        lines = []
        for record, lang, entities in zip(records, found.langs, entity_lists(records, found), strict=True):
            place = (
                f' data-place="{escape(record.file)}:{record.line}"' if self.places or record.error else ""
            )
            if record.error:
                lines.append(f'<p class="error"{place}>{escape(printable(record.error))}</p>\n')
            else:
                lines.append(
                    f'<p lang="{lang}"{place}>{_highlight(record.text, entities, escape, mark)}</p>\n'
                )
        return "".join(lines).encode()
