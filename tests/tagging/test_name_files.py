import pytest

from nertool.errors import NertoolError
from nertool.tagging.name_files import read_names


def read(tmp_path, content, encoding="utf-8"):
    (tmp_path / "names.csv").write_bytes(content.encode(encoding))
    return [row[1:] for row in read_names(tmp_path / "names.csv")]


@pytest.mark.parametrize(
    "content",
    [
        "Norvik, Inc.\tORG\n부산\tLOC\n",
        "Norvik, Inc.,ORG\n부산,LOC",
        '\ufeffName,Label\r\n"Norvik, Inc.",ORG\r\n부산,LOC\r\n,\r\n',
        '"Norvik, Inc.", "ORG"\r"부산" , LOC\r',
        'sep=;\n"";""\nNorvik, Inc.;ORG;;\n부산;LOC;;\n',
        "# customers\n\n Norvik, Inc. \t\t ORG \n\u1107\u116e\u1109\u1161\u11ab, LOC\n",
        "label\tname\nORG\tNorvik, Inc.\nLOC\t부산\n",
        '번호,이름,유형,비고\n1,"Norvik, Inc.",ORG,new\n2,부산,LOC,\n',
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    assert read(tmp_path, content) == [("Norvik, Inc.", "ORG"), ("부산", "LOC")]


def test_quotes_and_commas_inside_a_name_are_kept(tmp_path):
    content = '"Big" Jo Lane,PER\n"The ""Big"" One",WORK\n10,000 Lakes,WORK\n#MeToo,EVENT\n"A\tB",ORG'
    names = [name for name, _ in read(tmp_path, content)]
    assert names == ['"Big" Jo Lane', 'The "Big" One', "10,000 Lakes", "#MeToo", "A\tB"]


@pytest.mark.parametrize(
    "line", ["Ana Ruiz PER", "Ana,", ",PER", "PER,Ana Ruiz", "Ana,STAFF,new", "1\tAna\tPER", "A\tB,ORG"]
)
def test_a_line_that_is_not_a_name_and_a_label_is_named(tmp_path, line):
    with pytest.raises(NertoolError, match=r"names.csv:2: .* is not a name and then a label"):
        read(tmp_path, f"Lima,LOC\n{line}\n")


def test_an_empty_file_and_another_encoding_are_refused(tmp_path):
    with pytest.raises(NertoolError, match="holds no names"):
        read(tmp_path, "name,label\n")
    with pytest.raises(NertoolError, match=r"names.csv:1: .*Save it as UTF-8"):
        read(tmp_path, "부산,LOC\n", "cp949")
