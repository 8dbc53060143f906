"""Names from the typed lists in a data folder: DBpedia, Wikipedia, products, companies and people."""

import csv
import lzma
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

# Our own kinds, each with the lists' types.
DBPEDIA = {
    "person": "person musical_artist office_holder scientist writer military_person philosopher "
    "soccer_manager president artist politician prime_minister actor comedian governor economist "
    "soccer_player",
    "place": "settlement city administrative_region town river country village island road mountain_range "
    "stadium airport venue building lake body_o_fwater museum",
    "company": "company record_label publisher bank airline",
    "body": "university school college political_party organisation government_agency legislature "
    "television_station broadcast_network magazine newspaper trade_union",
    "team": "soccer_club hockey_team american_footbal_lteam basketball_team baseball_team soccer_league",
    "band": "band",
    "work": "film television_show album book",
    "event": "military_conflict horse_race",
}
KOREAN_WIKIPEDIA = {
    "person": "PS",
    "place": "LC LC_facility",
    "company": "OG_company",
    "body": "OG_body OG_party",
    "school": "OG_school",
    "team": "OG_team",
    "band": "OG_band",
    "product": "brand",
}
_DISAMBIGUATION = re.compile(r" ?\(.*")


def _rows(path: Path) -> Iterator[list[str]]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8-sig") as file:
        yield from (line.rstrip("\n").split("\t") for line in file)


def _by_kind(path: Path, kinds: dict[str, str]) -> dict[str, list[str]]:
    kind_of = {each: kind for kind, types in kinds.items() for each in types.split()}
    found = defaultdict(list)
    for name, listed_type, *_ in _rows(path):
        if listed_type in kind_of:
            found[kind_of[listed_type]].append(_DISAMBIGUATION.sub("", name))
    return found


def english(data: Path) -> dict[str, list[str]]:
    folder = data / "en/lists"
    found = _by_kind(folder / "dbpedia.tsv.xz", DBPEDIA)
    found["place"] = [name.partition(",")[0] for name in found["place"]]
    products = {name for name, *_ in _rows(folder / "products.tsv.xz")}
    found["product"] = sorted(
        name for name in products if not {name[:-1], name[:-2]} & products or name[-1] != "s"
    )
    for kind in ("forename", "surname"):
        with (folder / f"{kind}s.csv").open(encoding="utf-8-sig", newline="") as file:
            found[kind] = [row["Romanized Name"] for row in csv.DictReader(file) if row["Romanized Name"]]
    return found


def korean(data: Path) -> dict[str, list[str]]:
    folder = data / "ko/lists"
    found = _by_kind(folder / "wikipedia.tsv.xz", KOREAN_WIKIPEDIA)
    _, *companies = _rows(folder / "listed_companies.tsv")
    found["listed"] = [name for name, *_ in companies if not re.search("스팩|기업인수목적", name)]
    return found
