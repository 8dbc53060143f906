"""HTML: any page is read, and one self-contained page of highlighted text is written."""

from collections.abc import Sequence
from functools import cache
from html import escape

from nertool.document import Document, Entity, rewrite
from nertool.formats.common.base import Format, Unreadable, Writer
from nertool.formats.common.colours import colour
from nertool.formats.html_text import extract
from nertool.text.printable import printable

PAGE_END = b"</main>\n"
_HEAD = """\
<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<style>
:root { color-scheme: light dark }
body { font: 1rem/1.9 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem }
p { white-space: pre-wrap; overflow-wrap: anywhere; margin: .6em 0 }
mark { color: inherit; background: hsl(var(--hue) 80%% 55%% / .3); padding: .1em .25em; border-radius: .25em }
mark::after { content: attr(data-label); font-size: .65em; font-weight: 700; margin-left: .4em }
p[data-place]::before { content: attr(data-place); font-size: .75em; opacity: .7; margin-right: 1em }
.error { color: #d33 }
.c0 { --hue: 190 } .c1 { --hue: 120 } .c2 { --hue: 45 } .c3 { --hue: 300 } .c4 { --hue: 235 } .c5 { --hue: 0 }
%s</style>
<main>
"""


def page_start(title: str, style: str = "") -> bytes:
    """`style` is more CSS."""
    return (_HEAD % (title, style)).encode()


@cache
def _opening(label: str) -> str:
    return f'<mark class="c{colour(label)}" data-label="{escape(label)}"'


def marked(entity: Entity) -> str:
    title = "" if entity.score is None else f' title="{entity.score}"'
    return f"{_opening(entity.label)}{title}>{escape(entity.text)}</mark>"


class _Writer(Writer):
    head, tail = page_start("Named entities"), PAGE_END

    def write(self, documents: Sequence[Document]) -> bytes:
        return printable("".join(map(self._paragraph, documents))).encode()

    def _paragraph(self, document: Document) -> str:
        if isinstance(document, Unreadable):
            return f'<p class="error" data-place="{escape(document.place)}">{escape(document.cause)}</p>\n'
        place = f' data-place="{escape(document.place)}"' if self.places else ""
        text = "".join(rewrite(document.text, document.entities, marked, escape))
        return f'<p lang="{document.lang}"{place}>{text}</p>\n'


HTML = Format(extract=extract, writer=_Writer)
