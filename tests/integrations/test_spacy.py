import shutil
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc

import nertool.integrations.spacy  # noqa: F401
from nertool import load

TEXTS = [
    "Maria Lopez flew to London on Monday.",
    "박지수가 부산에서 일한다. 김민수는 서울·부산을 오간다.",
    "",
    "  The London-based firm hired\nMaria  Lopez 😀 today.",
]


def pipeline(**config):
    nlp = spacy.blank("xx")
    nlp.add_pipe("nertool", config={"model": "builtin"} | config)
    return nlp


def entities(docs):
    return [[(e.text, e.label_, e.start_char, e.end_char, e._.score) for e in doc.ents] for doc in docs]


def expected(tagger):
    return [document.entities for document in tagger.tag(TEXTS)]


def test_it_agrees_with_the_tagger_however_it_is_called():
    nlp, wanted = pipeline(), expected(load("builtin"))
    assert entities(map(nlp, TEXTS)) == wanted
    assert entities(nlp.pipe(TEXTS, batch_size=3)) == wanted
    assert entities(nlp.pipe(TEXTS, batch_size=1, n_process=2)) == wanted


def test_particles_become_tokens_and_sentences_survive():
    nlp = pipeline()
    nlp.add_pipe("sentencizer", first=True)
    doc = nlp("박지수가 부산에서 일한다. 박지수가 부산에서 일한다.")
    assert [[token.text for token in sentence] for sentence in doc.sents] == 2 * [
        ["박지수", "가", "부산", "에서", "일한다", "."]
    ]


def test_pieces_take_nothing_from_the_next_token():
    nlp = pipeline()
    words = ["박지수가", "부산에서", "일한다"]
    parsed = Doc(nlp.vocab, words, heads=[2, 2, 2], deps=["nsubj", "obl", "ROOT"], tags=["A", "B", "C"])
    assert [(token.text, token.head.text, token.dep_, token.tag_) for token in nlp(parsed)] == [
        ("박지수", "일한다", "nsubj", "A"),
        ("가", "박지수", "dep", "A"),
        ("부산", "일한다", "obl", "B"),
        ("에서", "부산", "dep", "B"),
        ("일한다", "일한다", "ROOT", "C"),
    ]
    marked = nlp(Doc(nlp.vocab, words, sent_starts=[True, False, True], ents=["O", "O", "B-VERB"]))
    assert [sentence.text for sentence in marked.sents] == ["박지수가 부산에서", "일한다"]
    assert [each.text for each in marked.ents] == ["박지수", "부산", "일한다"]


def test_earlier_entities_are_kept():
    nlp = pipeline()
    nlp.add_pipe("entity_ruler", first=True).add_patterns([{"label": "FAMILY", "pattern": "Lopez"}])
    assert [(each.text, each.label_) for each in nlp(TEXTS[0]).ents] == [
        ("Lopez", "FAMILY"),
        ("London", "LOC"),
        ("Monday", "DATE"),
    ]


@pytest.mark.parametrize("own", [False, True])
def test_a_saved_pipeline_stands_alone(tmp_path, small_model, own):
    originals, saved = tmp_path / "originals", tmp_path / "saved"
    model = str(shutil.copytree(small_model, originals / "model")) if own else "builtin"
    originals.mkdir(exist_ok=True)
    names = originals / "names.tsv"
    names.write_text("Monday\tDAY\n")
    wanted = expected(load(model, names=names, min_score=0.2))
    pipeline(model=model, names=str(names), min_score=0.2).to_disk(saved)
    shutil.rmtree(originals)
    spacy.load(saved).to_disk(saved)
    assert entities(spacy.load(saved).pipe(TEXTS)) == wanted


def test_the_entry_point_registers_it():
    script = "import spacy; print(spacy.blank('xx').has_factory('nertool'))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "True"


def test_spans_of_an_earlier_ruler_keep_their_text_when_tokens_are_split():
    nlp = spacy.blank("xx")
    nlp.add_pipe("span_ruler").add_patterns([{"label": "VERB", "pattern": "일한다", "id": "work"}])
    nlp.add_pipe("nertool", config={"model": "builtin"})
    doc = nlp("박지수가 부산에서 일한다")
    assert [span.text for span in doc.ents] == ["박지수", "부산"]
    assert [(span.text, span.label_, span.id_) for span in doc.spans["ruler"]] == [("일한다", "VERB", "work")]


def test_bytes_carry_the_names(tmp_path):
    (tmp_path / "names.csv").write_text("Zorblax,PRODUCT\n")
    nlp, other = spacy.blank("xx"), spacy.blank("xx")
    nlp.add_pipe("nertool", config={"model": "builtin", "names": str(tmp_path / "names.csv")})
    other.add_pipe("nertool")
    data = nlp.to_bytes()
    (tmp_path / "names.csv").unlink()
    assert [(span.text, span.label_) for span in other.from_bytes(data)("I like Zorblax.").ents] == [
        ("Zorblax", "PRODUCT")
    ]
