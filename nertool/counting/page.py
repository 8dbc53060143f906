"""The counts as one self-contained page: a bar for each name, which opens to show where it occurs."""

from html import escape

from nertool.counting.count import Ranking
from nertool.counting.totals import NameCount, Place
from nertool.document import Entity
from nertool.formats.common.colours import colour
from nertool.formats.html_page import PAGE_END, marked, page_start
from nertool.text.printable import printable

_STYLE = """\
summary, header { display: grid; grid-template-columns: 2fr 6rem 2fr 6rem; gap: 1rem }
summary { cursor: pointer; overflow-wrap: anywhere }
summary:hover, details[open] summary { font-weight: 700 }
header { font-size: .8em; opacity: .7 }
details p { margin-left: 1.5rem; white-space: normal }
.bar { background: linear-gradient(hsl(var(--hue) 80% 55% / .4) 0 0) 0 / var(--share) 75% no-repeat }
"""
_HEADINGS = "<header><b>Name (click for places)</b><b>Label</b><b>Mentions</b><b>Documents</b></header>\n"


def _place(place: Place, label: str) -> str:
    mention = marked(Entity(place.text, label, 0, 0))
    where = escape(f"{place.file}:{place.line}")
    return f'<p data-place="{where}">{escape(place.before)}{mention}{escape(place.after)}</p>\n'


def _section(row: NameCount, places: list[Place], most: int) -> str:
    bar = f'<span class="bar c{colour(row.label)}" style="--share: {row.mentions / most:.1%}">'
    parts = [
        f"<details><summary><span>{escape(row.name)}</span><span>{escape(row.label)}</span>",
        f"{bar}{row.mentions:,}</span><span>{row.documents:,}</span></summary>\n",
        f"<p>Also written: {escape('; '.join(row.variants))}</p>\n" if row.variants else "",
        *(_place(place, row.label) for place in places),
        f"<p>And {row.mentions - len(places):,} more.</p>\n" if row.mentions > len(places) else "",
    ]
    return "".join(parts) + "</details>\n"


def page(ranking: Ranking) -> bytes:
    sections = "".join(_section(row, places, ranking[0][0].mentions) for row, places in ranking)
    return (
        page_start("Who and what is mentioned", _STYLE) + printable(_HEADINGS + sections).encode() + PAGE_END
    )
