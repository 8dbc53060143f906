import pytest

from nertool.errors import NertoolError
from nertool.text.tokens import Token

TEXT = "민수가 속한 부산 팀"
MORPHEMES = [
    (1, "민수", "NNP", "B_PS"),
    (1, "가", "JKS", "O"),
    (2, "속하", "VV", "O"),
    (2, "ㄴ", "ETM", "O"),
    (3, "부산", "NNP", "B_OG"),
    (4, "팀", "NNG", "I"),
]
ROWS = "".join("\t".join(map(str, row)) + "\n" for row in MORPHEMES)
TOKENS = [
    ("민수", 0, 2, "NNP"),
    ("가", 2, 3, "JKS"),
    ("속하", 4, 6, "VV"),
    ("ㄴ", 6, 6, "ETM"),
    ("부산", 7, 9, "NNP"),
    ("팀", 10, 11, "NNG"),
]
ENTITIES = [("민수", "PS", 0, 2, None), ("부산 팀", "OG", 7, 11, None)]
MARKED = "<민수:PS>가 속한 <부산 팀:OG>"
KMOU = f"""## 1
## {TEXT}
## {MARKED}
민수\t민수\tNNP\tB-PS
가\t가\tJKS\tO
_\t_\t_\tO
속한\t속하+ㄴ\tVV+ETM\tO
_\t_\t_\tO
부산\t부산\tNNP\tB-OG
_\t_\t_\tI-OG
팀\t팀\tNNG\tI-OG
"""


def wisenlu(origin):
    morphemes = [
        {"id": index, "lemma": form, "type": pos, "position": origin + len(TEXT[:start].encode())}
        for index, (form, start, _, pos) in enumerate(TOKENS)
    ]
    names = [
        {"text": "민수", "type": "PS", "begin": 0, "end": 0},
        {"text": "부산 팀", "type": "OG", "begin": 4, "end": 5},
    ]
    return [{"sentence": [{"text": TEXT, "morp": morphemes, "word": [], "NE": names}]}]


@pytest.mark.parametrize("content", [f"; {TEXT}\n${MARKED}\n{ROWS}", KMOU, wisenlu(0), wisenlu(120)])
def test_morphemes_have_their_lemmas_and_exact_spans(read, content):
    reading = read(content)
    (document,) = reading.documents
    assert (document.text, document.tokens, document.entities) == (
        TEXT,
        [Token(*each) for each in TOKENS],
        ENTITIES,
    )
    assert not reading.problems


def test_the_annotated_line_wins_and_cuts_the_morpheme(read):
    reading = read("; 한일 회담\n$<한:LC><일:LC> 회담\n1\t한일\tNNP\tB_LC\n2\t회담\tNNG\tO\n")
    (document,) = reading.documents
    assert [entity.text for entity in document.entities] == ["한", "일"]
    assert [token.form for token in document.tokens] == ["한", "일", "회담"]
    assert [problem.line for problem in reading.problems] == [3]


def test_a_broken_morpheme_row_is_refused(read):
    with pytest.raises(NertoolError, match="corpus:9: "):
        read(f"; {TEXT}\n${MARKED}\n{ROWS}5\t끝\n")


@pytest.mark.parametrize("input", [None, "etri"])
def test_three_columns(read, input):
    (document,) = read("".join("\t".join(row[1:]) + "\n" for row in MORPHEMES), input=input).documents
    assert [(token.form, token.pos) for token in document.tokens] == [row[1:3] for row in MORPHEMES]
    assert [entity[:2] for entity in document.entities] == [("민수", "PS"), ("부산 팀", "OG")]


@pytest.mark.parametrize(
    ("line", "text", "name"),
    [
        ("<10:00:TI>에", "10:00에", ("10:00", "TI")),
        ("<<바다:PS>>를", "<바다>를", ("바다", "PS")),
        ("<부산 :LC>에", "부산 에", ("부산", "LC")),
        ("1 < 2, <부산:LC> >_<", "1 < 2, 부산 >_<", ("부산", "LC")),
        ("<민수:PS_NAME>", "민수", ("민수", "PS_NAME")),
    ],
)
def test_inline(names, line, text, name):
    assert names(f"아무도 없다\n\n{line}\n") == [("아무도 없다", []), (text, [name])]


def test_nested_inline_markup_is_refused(read):
    with pytest.raises(NertoolError, match=r"corpus:1: .*inside another"):
        read("<<부산:LC> 팀:OG>\n")


def test_nikl(read):
    sentence = {
        "id": "s",
        "form": TEXT,
        "NE": [{"form": t, "label": k, "begin": b, "end": e} for t, k, b, e, _ in ENTITIES],
    }
    documents = read(
        [{"id": "n", "document": [{"sentence": [sentence] * 2}, {"sentence": [sentence]}]}]
    ).documents
    assert [document.entities for document in documents] == [ENTITIES] * 3
    assert documents[0].group == documents[1].group != documents[2].group
