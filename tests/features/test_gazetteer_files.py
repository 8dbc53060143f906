import gzip

import pytest

from nertool.errors import NertoolError
from nertool.features.gazetteer_files import read_gazetteers
from nertool.text.source import Encoding


def found(path, **options):
    return {kind: names for kind, names in read_gazetteers(path, **options).items() if names}


def test_plain_lists_named_by_type(tmp_path):
    (tmp_path / "per.txt").write_bytes("\ufeffInes  Vidal\r\n\r\n# a note\r\nInes Vidal\r\n수아".encode())
    (tmp_path / "Organizations.txt.gz").write_bytes(gzip.compress(b"Acme\rPer Se\n"))
    (tmp_path / "README.md").write_text("About these lists")
    assert found(tmp_path) == {"person": ["Ines Vidal", "수아"], "organisation": ["Acme", "Per Se"]}


def test_senna_lists_are_latin_1_and_lose_their_prefixes(tmp_path):
    (tmp_path / "ner.loc.lst").write_bytes("são\nsão luís\nquito\n".encode("latin-1"))
    (tmp_path / "ner.loc.dat").write_bytes(b"\0\1\1")
    (tmp_path / "suffix.lst").write_text("ed\n")
    assert found(tmp_path) == {"location": ["são luís", "quito"]}
    (tmp_path / "ner.loc.dat").write_bytes(b"\0\1")
    with pytest.raises(NertoolError, match="3 lines"):
        read_gazetteers(tmp_path)


def test_conll_list(tmp_path):
    (tmp_path / "eng.list").write_bytes("LOC 목포 항\nMISC\tOlympic\n".encode("cp949"))
    assert found(tmp_path / "eng.list", encoding=Encoding("cp949")) == {
        "location": ["목포 항"],
        "miscellaneous": ["Olympic"],
    }


def test_mistakes(tmp_path):
    with pytest.raises(NertoolError, match="no names"):
        read_gazetteers(tmp_path)
    (tmp_path / "names.txt").write_text("PER Ines\nQuito\n")
    with pytest.raises(NertoolError, match=r"names\.txt:2: 'Quito' has no type"):
        read_gazetteers(tmp_path)


def test_a_list_of_another_type_is_named_by_its_file(tmp_path):
    (tmp_path / "Drugs.txt").write_text("aspirin\nper os tablets\nvitamin  K\n")
    assert found(tmp_path) == {"drugs": ["aspirin", "per os tablets", "vitamin K"]}
    (tmp_path / "Drugs.txt").write_text("aspirin\tDRUG\n")
    with pytest.raises(NertoolError, match="only a name on each line"):
        read_gazetteers(tmp_path)
