"""What other annotation tools export."""

import json

import pytest
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from nertool.corpus.sources import read_all
from nertool.document import Document, Entity
from nertool.errors import NertoolError
from nertool.formats.options import ReadOptions, RecordOptions
from nertool.formats.reading import read_file
from nertool.formats.writing import make_writer, write_documents

TEXT = "Ida Moe left Oslo"
FOUND = [(TEXT, [("Ida Moe", "PER"), ("Oslo", "LOC")])]
PAIR = [TEXT, {"entities": [[0, 7, "PER"], [13, 17, "LOC"]]}]
INCLUSIVE = [(0, 6, "PER"), (13, 16, "LOC")]
LAYER = "de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity"
WEBANNO = f"#FORMAT=WebAnno TSV 3.3\n#T_SP={LAYER}|identifier|value\n\n\n"
EXPORTS = {
    "pairs": json.dumps([PAIR], indent=1),
    "a pair a line": json.dumps(PAIR),
    "ner-annotator": json.dumps({"classes": ["PER"], "annotations": [None, PAIR]}),
    "dataturks": json.dumps(
        {
            "content": TEXT,
            "annotation": [{"label": [k], "points": [{"start": s, "end": e}]} for s, e, k in INCLUSIVE],
        }
    ),
    "aihub": json.dumps(
        {
            "docu_info": {
                "sentences": [
                    {
                        "sentence": TEXT,
                        "annotations": [{"startPos": s, "endPos": e, "TagCode": k} for s, e, k in INCLUSIVE],
                    }
                ]
            }
        }
    ),
    "gliner": json.dumps([{"tokenized_text": TEXT.split(), "ner": [[0, 1, "PER"], [3, 3, "LOC"]]}]),
    "token spans": json.dumps({"tokens": TEXT.split(), "spans": [[0, 2, "PER"], [3, 4, "LOC"]]}),
    "pubtator": "7|t|Ida Moe\n7|a|left Oslo\n"
    "7\t0\t7\tIda Moe\tPER\t-\n7\t13\t17\tOslo\tLOC\n7\tCID\tD1\tD2\n",
    "webanno": f"{WEBANNO}#Text={TEXT}\n1-1\t0-3\tIda\t*[1]\tPER[1]\n1-2\t4-7\tMoe\t*[1]\tPER[1]\n"
    "1-3\t8-12\tleft\t_\t_\n1-4\t13-17\tOslo\t*\tLOC\n",
    "a sentence a row": f"{TEXT}\tPER_B PER_I - LOC_B\n",
    "a sentence a row, from a spreadsheet": f'1;"{TEXT}";"B-PER I-PER O B-LOC";\n;;;\n',
    "OTHER for O": "word,tag\nIda,PER\nMoe,PER\nleft,Other\nOslo,LOC\n",
    "NONE for O": "Ida\tB-PER\nMoe\tI-PER\nleft\tNONE\nOslo\tB-LOC\n",
}


@pytest.mark.parametrize("export", EXPORTS)
def test_exports_are_recognised_as_windows_saves_them_too(names, export):
    content = EXPORTS[export]
    assert names(content) == names("\ufeff" + content.replace("\n", "\r\n")) == FOUND


def test_the_whole_sample_decides_the_format(names, read):
    assert names("a <b:TAG> c\tO NUM-B O\nIda left\tPER-B O\n")[1] == ("Ida left", [("Ida", "PER")])
    assert names("tokens\ttags\n[Live] Ida [more]\tO B-PER O\n") == [("[Live] Ida [more]", [("Ida", "PER")])]
    with pytest.raises(NertoolError, match="no annotations"):
        read("Plain prose.\n" * 40 + "See <a:href> too.\n")


def test_a_label_may_have_a_space_in_label_studio_s_columns(names):
    content = "deputy -X- _ B-Job Title\nmayor -X- _ I-Job Title\nspoke -X- _ O\n"
    assert names(content) == [("deputy mayor spoke", [("deputy mayor", "Job Title")])]


def test_inline_tags_in_hangul(names, read):
    assert names("<다솜폰:제품>을 샀다\n") == [("다솜폰을 샀다", [("다솜폰", "제품")])]
    mixed = "<윤하람:PS>이 <춘천:장소>에서 <별빛:귀환>을 봤다\n"
    assert names(mixed) == [("윤하람이 춘천에서 <별빛:귀환>을 봤다", [("윤하람", "PS"), ("춘천", "장소")])]
    assert "as text" in read(mixed).problems[0].message


def test_webanno_parts_of_tokens_escapes_and_stacked_spans(read):
    rows = [
        "#Text=😀 춘천에서 a\\_b Co",
        "1-1\t0-2\t😀\t*\t*",
        "1-2\t3-7\t춘천에서\t_\t_",
        "1-2.1\t3-5\t춘천\t*\tLC\\_CITY",
        "1-3\t8-11\ta\\_b\t*[1]|*[2]\tOG[1]|PS[2]",
        "1-4\t12-14\tCo\t*[1]\tOG[1]",
    ]
    (document,) = read(WEBANNO + "\n".join(rows)).documents
    assert [entity[:2] for entity in document.entities] == [("춘천", "LC_CITY"), ("a_b Co", "OG")]
    assert document.unknown == [(0, 1)]


def test_brat(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"Ida\r\nMoe left North and South Goa")
    rows = [
        "T1\tPER 0 3;4 7\tIda Moe",
        "T2\tMove 8 12\tleft",
        "T3\tLOC 13 18;29 32\tNorth Goa",
        "T4\tLOC 23 32\tSouth Goa",
        "E1\tMove:T2 Agent:T1",
        "#1\tAnnotatorNotes T1\tchecked",
    ]
    (tmp_path / "a.ann").write_text("\n".join(rows))
    for name, content in (("b.txt", "Not begun"), ("b.ann", ""), ("annotation.conf", "[entities]")):
        (tmp_path / name).write_text(content)
    gathered = read_all(tmp_path, ReadOptions())
    first, second = gathered.documents
    assert [entity.text for entity in first.entities] == ["Ida\r\nMoe", "South Goa"]
    assert (first.unknown, second.text, gathered.notes) == ([(14, 19)], "Not begun", [])
    (tmp_path / "a.txt").unlink()
    with pytest.raises(NertoolError, match=r"NAME\.txt"):
        read_file(tmp_path / "a.ann")


def test_what_spacy_writes_is_read(tmp_path):
    tagged, grouped = (Doc(Vocab(), TEXT.split(), [True, True, True, False]) for _ in range(2))
    tagged.set_ents([Span(tagged, 0, 2, "PER")], missing=[tagged[3:]])
    grouped.spans["sc"] = [Span(grouped, 3, 4, "LOC")]
    DocBin(docs=[tagged, grouped]).to_disk(path := tmp_path / "train.spacy")
    assert [(each.text, each.entities, each.unknown) for each in read_file(path).documents] == [
        (TEXT, [Entity("Ida Moe", "PER", 0, 7)], [(13, 17)]),
        (TEXT, [Entity("Oslo", "LOC", 13, 17)], None),
    ]
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(NertoolError, match="not a whole"):
        read_file(path)


def test_spacy_reads_what_is_written():
    korean = Document(" 춘천에서\n왔다", [Entity("춘천", "LOC", 1, 3)])
    partial = Document(TEXT, [Entity("Oslo", "LOC|ORG", 13, 17)], unknown=[(0, 7)])
    writer = make_writer(RecordOptions(format="spacy"), [korean])
    blocks = DocBin().from_bytes(b"".join(writer.finish([writer.write([korean])] * 2)))
    assert [(doc.text, doc.ents[0].text) for doc in blocks.get_docs(Vocab())] == [(korean.text, "춘천")] * 2
    (doc,) = DocBin().from_bytes(write_documents([partial], "spacy")).get_docs(Vocab())
    assert [token.ent_iob_ for token in doc] == ["", "", "O", ""]


GOOD = json.dumps({"text": TEXT, **PAIR[1]})


@pytest.mark.parametrize(
    ("good", "broken"),
    [
        (f"{GOOD}\n", '{"text": "a", "entities": [[0, 9, "X"]]}\n'),
        (f"{GOOD}\n", '{"text": "a", "entities": [\n'),
        (f"{GOOD}\n", '{"entities": [[0]]}\n'),
        ("Ida B-PER\nMoe I-PER\nleft O\nOslo B-LOC\n\n", "a O\nb\nc O\n\n"),
        ("Ida B-PER\nMoe I-PER\nleft O\nOslo B-LOC\n\n", "a O\nb B-\n\n"),
        (EXPORTS["a sentence a row"], "a b c\tO O\n"),
        ("<Ida Moe:PER> left <Oslo:LOC>\n", "<<a:X> b:Y>\n"),
        (EXPORTS["pubtator"], "8|t|a\n8\t0\t1\tb\tX\n"),
    ],
)
def test_a_broken_record_can_be_skipped_and_is_named(read, names, good, broken):
    content = good + broken + good
    with pytest.raises(NertoolError):
        read(content)
    assert names(content, on_error="skip") == FOUND * 2
    (problem,) = read(content, on_error="skip").problems
    assert good.count("\n") < problem.line <= (good + broken).count("\n")


def test_skipping_every_record_is_an_error(read):
    with pytest.raises(NertoolError, match=r"no record can be read.*--text-field"):
        read([{"body": TEXT, **PAIR[1]}], on_error="skip")
