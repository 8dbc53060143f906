import pytest

from nertool.errors import NertoolError
from nertool.text.tokens import Token

WORDS = ["Ana", "Ruiz", "saw", "Lima"]
TAGS = ["B-PER", "I-PER", "O", "B-LOC"]
ANA = ("Ana Ruiz saw Lima", [("Ana Ruiz", "PER"), ("Lima", "LOC")])


def rows(template, tags=TAGS):
    return "".join(
        template.format(n=n, w=w, t=t) + "\n" for n, (w, t) in enumerate(zip(WORDS, tags, strict=True), 1)
    )


@pytest.mark.parametrize(
    "tags",
    [
        "I-PER I-PER O I-LOC",
        "B-PER E-PER O S-LOC",
        "B-PER L-PER O U-LOC",
        "PER PER O LOC",
        "B_PER I O B_LOC",
        "PER-B PER-I O LOC-B",
        "PER_B PER_I - LOC_B",
    ],
)
def test_schemes(names, tags):
    assert names(rows("{w} {t}", tags.split())) == [ANA]


@pytest.mark.parametrize(
    "template",
    [
        "{w}\t{t}",
        "  {w}    {t} ",
        "{w}\t{t}\t",
        "{w}\t\t{t}",
        "{n}\t{w}\t{t}\t-\tkim",
        "{w} NNP I-NP {t}",
        "{w} {t} NNP",
        "{t}\t{w}",
        "story7 {n} {w} {t}",
        "{w},{t}",
        '"{w}";"{t}"',
        "{w}|{t}",
        "{n}\t{w}\t_\tPROPN\t_\t_\t0\troot\t_\tSpaceAfter=Yes|NER={t}",
    ],
)
@pytest.mark.parametrize("between", ["\n", "\n\n\n"])
def test_layouts(names, template, between):
    assert names(rows(template) + between + rows(template) + between) == [ANA, ANA]


def test_a_separator_line_may_hold_a_tab(names):
    assert names(rows("{w}\t{t}") + "\t\n" + rows("{w}\t{t}")) == [ANA, ANA]


@pytest.mark.parametrize("gap", [" ", "\t"])
def test_hash_tokens_are_kept_and_comments_skipped(names, gap):
    content = f"# sent_id = 1\n# note\n#Lima{gap}B-LOC\n#{gap}O\n# a remark\n#newdoc{gap}O\nnow{gap}O\n"
    assert names(content) == [("#Lima # #newdoc now", [("#Lima", "LOC")])]


def test_the_text_comment_gives_the_real_text(read):
    (document,) = read("# text = Lima, now\nLima B-LOC\n, O\nnow O\n").documents
    assert document.text == "Lima, now"
    assert document.tokens == [Token("Lima", 0, 4), Token(",", 4, 5), Token("now", 6, 9)]


def test_groups_lines_and_parts_of_speech(read):
    sentence, marker = rows("{w} NNP I-NP {t}") + "\n", "-DOCSTART- -X- -X- O\n\n"
    first, second, third = read(marker + sentence * 2 + marker + sentence).documents
    assert first.group == second.group != third.group
    assert first.file in first.group
    assert (first.line, second.line, third.line) == (3, 8, 15)
    assert {token.pos for token in first.tokens} == {"NNP"}


def test_a_lone_marker_does_not_tie_the_whole_file_together(read):
    documents = read("-DOCSTART- O\n\n" + (rows("{w} {t}") + "\n") * 2).documents
    assert [document.group for document in documents] == [None, None]


@pytest.mark.parametrize("gap", [" ", "\t", ",", ";"])
def test_a_title_above_headings(read, names, gap):
    content = f"Trip notes, week 2\n\nWord{gap}Tag\n" + rows("{w}" + gap + "{t}")
    assert names(content) == [ANA]
    assert [problem.line for problem in read(content).problems] == [1]


def test_a_sentence_column_parts_sentences(names):
    body = rows(",{w},NN,{t}")
    assert names(f"Sentence #,Word,POS,Tag\nSentence: 1{body}Sentence: 2{body}") == [ANA, ANA]


def test_a_blank_row_parts_nothing_where_a_column_numbers_the_sentences(names):
    body = rows("7,{w},{t}").replace("\n", "\n,,\n", 1)
    assert names(f"sentence_id,word,tag\n{body}\n{rows('8,{w},{t}')}") == [ANA, ANA]


@pytest.mark.parametrize("tags", ["PER PER OTHER. LOC", "PER. PER OTHER LOC"])
def test_a_label_with_a_stray_full_stop_is_not_a_new_label(read, tags):
    clean = rows("{w} {t}", ["PER", "OTHER", "OTHER", "OTHER"])
    with pytest.raises(NertoolError, match=r"\.. is not a tag"):
        read(f"{clean}\n" * 3 + f"{rows('{w} {t}', tags.split())}")


def test_a_heading_does_not_turn_parts_of_speech_into_entities(names):
    assert names("word,tag,label\n" + rows("{w},NNP,{t}")) == [ANA]


def test_two_tag_columns_need_the_flag(names):
    content = "Lima B-LOC B-PER\nnow O O\n"
    with pytest.raises(NertoolError, match=r"columns 2 and 3.*--tag-column"):
        names(content)
    assert names(content, tag_column=-2) == names(content, tag_column=2) == [("Lima now", [("Lima", "LOC")])]
    assert names(content, tag_column=-1) == [("Lima now", [("Lima", "PER")])]
    with pytest.raises(NertoolError, match="no column 4"):
        names(content, tag_column=4)


def test_the_token_column_can_be_named(names):
    assert names(rows("x{n} {w} {t}"), token_column=2) == [ANA]


@pytest.mark.parametrize(
    ("row", "text"), [("\tO", ANA[0]), ("too\tOaa", ANA[0] + " too"), ("too\t0", ANA[0] + " too")]
)
def test_safe_repairs_are_reported(read, row, text):
    reading = read(rows("{w}\t{t}") + row)
    assert [document.text for document in reading.documents] == [text]
    assert [problem.line for problem in reading.problems] == [5]


@pytest.mark.parametrize(
    "row", ["Peru", "#Peru", "Peru\tLOC", "Peru\tORG", "Peru\tB-", "Peru\t", "a\tb\tO", "a b\tB-PER O"]
)
def test_other_broken_rows_are_refused_by_line(read, row):
    with pytest.raises(NertoolError, match="corpus:5: "):
        read(rows("{w}\t{t}") + row + "\n")


@pytest.mark.parametrize("heading", ["## klue-ner-v1_x\t<부산:LC> #팀\n", ""])
def test_klue_keeps_its_spaces(read, heading):
    (document,) = read(heading + "부\tB-LC\n산\tI-LC\n \tI-LC\n#\tO\n팀\tO\n\n").documents
    assert (document.text, document.tokens) == ("부산 #팀", None)
    assert [entity[:4] for entity in document.entities] == [("부산", "LC", 0, 2)]
