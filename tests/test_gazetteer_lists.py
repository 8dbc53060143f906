import unicodedata

import pytest

from nertool.resources import data_folder

FOLDER = data_folder("gazetteers")
WELL_KNOWN = {
    "en/person": {"Albert Einstein", "Nelson Mandela", "McDonald", "Giuseppe"},
    "en/location": {"New York", "Buenos Aires", "São Paulo", "Sao Paulo", "Pacific Ocean"},
    "en/organisation": {"United Nations", "Morgan Stanley", "Manchester United"},
    "en/miscellaneous": {"World Cup", "South African", "French Revolution"},
    "ko/person": {"이순신", "김민수", "스티브 잡스"},
    "ko/location": {"서울", "강남구", "한라산", "남아프리카 공화국"},
    "ko/organisation": {"삼성전자", "육군사관학교", "레알 마드리드"},
    "ko/miscellaneous": {"펜티엄"},
}


def read_names(path):
    return path.read_bytes().decode("utf-8").removesuffix("\n").split("\n")


@pytest.mark.parametrize("name", WELL_KNOWN)
def test_a_list_is_sorted_unique_and_normalised(name):
    names = read_names(FOLDER / f"{name}.txt")
    assert names == sorted(set(names))
    assert [n for n in names if not n or n != unicodedata.normalize("NFC", " ".join(n.split()))] == []


@pytest.mark.parametrize("name", WELL_KNOWN)
def test_a_list_holds_well_known_names(name):
    assert WELL_KNOWN[name] - set(read_names(FOLDER / f"{name}.txt")) == set()


def test_the_lists_were_rebuilt_after_the_seeds_changed():
    seeds = sorted((FOLDER / "seeds").glob("*/*.txt"))
    assert seeds
    for path in seeds:
        assert set(read_names(path)) - set(read_names(FOLDER / path.parent.name / path.name)) == set()
