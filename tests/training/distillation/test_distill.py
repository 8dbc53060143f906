import re

import pytest
import torch

import nertool
from nertool.document import Document
from nertool.errors import NertoolError
from nertool.features.tables import read_arrays
from nertool.nn.loss import auxiliary_loss
from nertool.progress import Watcher
from nertool.tagging.model import WEIGHTS
from nertool.training import loop
from nertool.training.distillation.distill import distill
from nertool.training.distillation.distill_settings import (
    DistillSettings,
    GoldSource,
    RawSource,
    TeacherSource,
)
from nertool.training.distillation.ensemble import Voice, mean_opinion
from nertool.training.distillation.raw_text import Exclusions, sample_texts, unsure_sentences
from nertool.training.distillation.teachers import ModelTeacher, open_teacher
from nertool.training.distillation.transformer_teacher import TransformerTeacher
from nertool.training.partial_gold import PartialGold
from nertool.workspace import Workspace

LABELS = ["LOC", "MISC", "PER"]


class ListTeacher:
    """Knows some one-word names, and notes what it is asked."""

    def __init__(self, identity, names):
        self.identity, self.names, self.asked = identity, names, []
        self.labels = sorted(set(names.values()))

    def opinions(self, paragraphs):
        self.asked += paragraphs
        words = [re.finditer(r"\w+", paragraph) for paragraph in paragraphs]
        return [[(*w.span(), self.names[w[0]], 1.0) for w in some if w[0] in self.names] for some in words]


def opinions(teachers, student_labels, tmp_path, texts, **conventions):
    source = TeacherSource(name="teacher", **conventions)
    return mean_opinion([Voice(each, source, student_labels, tmp_path / "cache") for each in teachers], texts)


def likely(entities):
    return [(each.text, each.label) for each in entities if (each.score or 1) > 0.5]


def test_teachers_share_the_say_on_the_labels_that_they_know_and_see_a_paragraph_once(tmp_path):
    first = ListTeacher("a", {"Ana": "PERSON", "Lima": "GPE", "May": "DATE"})
    second = ListTeacher("b", {"Ana": "PER", "Lima": "PER"})
    for text in ("Ana left Lima in May", "Hi\nAna left Lima in May"):
        (found,) = opinions([first, second], LABELS, tmp_path, [text])
        assert all(each.text == text[each.start : each.end] for each in found)
        assert [(*each[:2], each.score) for each in found] == [
            ("Ana", "PER", 1),
            ("Lima", "LOC", pytest.approx(2 / 3)),
            ("Lima", "PER", pytest.approx(1 / 3)),
        ]
    assert first.asked == second.asked == ["Ana left Lima in May", "Hi"]


def test_a_weight_is_a_teachers_say(tmp_path):
    teachers = {3: ListTeacher("a", {"Ana": "PER"}), 1: ListTeacher("b", {"Bob": "PER"})}
    voices = [
        Voice(teacher, TeacherSource(name="teacher", weight=weight), LABELS, tmp_path / "cache")
        for weight, teacher in teachers.items()
    ]
    assert [each.score for each in mean_opinion(voices, ["Ana and Bob"])[0]] == [0.75, 0.25]


def test_a_spacy_pipeline_teaches_by_the_students_conventions(tmp_path):
    import spacy

    names = {"the Andes": "FAC", "Ana's": "PERSON", "40 million": "MONEY", "three": "CARDINAL"}
    pipeline = spacy.blank("en")
    pipeline.add_pipe("entity_ruler").add_patterns([{"label": b, "pattern": a} for a, b in names.items()])
    pipeline.to_disk(tmp_path / "ruler")
    teacher = open_teacher(f"spacy:{tmp_path / 'ruler'}", "en", "cpu", Workspace(tmp_path))
    (found,) = opinions(
        [teacher],
        ["LOC", "MONEY", "PER"],
        tmp_path,
        ["Ana's three huts in the Andes cost $40 million"],
        labels={"FAC": "LOC"},
        trim={"PER|LOC": "the |'s"},
        extend={"MONEY": "[$]"},
    )
    assert likely(found) == [("Ana", "PER"), ("Andes", "LOC"), ("$40 million", "MONEY")]
    with pytest.raises(NertoolError, match="neither an installed"):
        open_teacher("spacy:nothing_here", "en", "cpu", Workspace(tmp_path))


def test_labels_that_teacher_and_student_both_keep_apart_stay_apart(tmp_path):
    teacher = ListTeacher("a", {"Lima": "GPE", "Andes": "LOC"})
    (found,) = opinions([teacher], ["GPE", "LOC"], tmp_path, ["Lima and the Andes"])
    assert likely(found) == [("Lima", "GPE"), ("Andes", "LOC")]


def test_annotations_overrule_the_teacher_only_on_the_labels_that_the_corpus_has(tmp_path):
    path = tmp_path / "gold.txt"
    path.write_text("<Ana Ruiz:person> met a <Peruvian:place> , Bob and a Dane in <Jordan:brand>\n")
    names = {"Peruvian": "MISC", "Bob": "PER", "Dane": "MISC", "Jordan": "LOC"}
    gold = PartialGold.read(GoldSource(path=path, labels={"person": "PER", "place": "LOC|MISC"}), LABELS)
    (opinion,) = opinions([ListTeacher("a", names)], LABELS, tmp_path, [gold.documents[0].text])
    assert likely(gold.completed(gold.documents[0], opinion).entities) == [
        ("Ana Ruiz", "PER"),
        ("Peruvian", "MISC"),
        ("Dane", "MISC"),
        ("Jordan", "LOC"),
    ]


def test_a_model_teaches_what_it_would_tag():
    texts = ["Ana Ruiz flew from Lima to Paris on Monday.", "word " * 400 + "in Germany"]
    tagger = nertool.load("builtin")
    for opinion, document in zip(
        ModelTeacher(tagger.models["en"]).opinions(texts), tagger.tag(texts), strict=True
    ):
        assert document.entities
        assert {each[:3] for each in opinion} >= {(e.start, e.end, e.label) for e in document.entities}


@pytest.mark.parametrize("spelling", ["{0}-{1}", "{1}-{0}"])
def test_a_transformers_word_pieces_are_lined_up_with_words(tmp_path, spelling):
    import transformers

    tag_of = {
        "Ana": "B-PER",
        "Ru": "I-PER",
        "##iz": "B-LOC",
        "Lima": "I-LOC",
        "-": "O",
        "based": "O",
        "met": "O",
    }
    tags, pieces = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"], ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *tag_of]
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=5,
        num_hidden_layers=0,
        num_attention_heads=1,
        id2label={n: spelling.format(*tag.split("-")) if n else tag for n, tag in enumerate(tags)},
    )
    model = transformers.BertForTokenClassification(config)
    with torch.no_grad():  # with no layers, each piece's embedding is its tag
        model.bert.embeddings.word_embeddings.weight[:] = torch.eye(5)[
            [tags.index(tag_of.get(x, "O")) for x in pieces]
        ]
        model.classifier.weight[:] = 5 * torch.eye(5)
    model.save_pretrained(tmp_path)
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(tmp_path)

    teacher = TransformerTeacher(str(tmp_path), "en", "cpu")
    short, compound, long = opinions(
        [teacher], ["LOC", "PER"], tmp_path, ["Ana Ruiz met Lima", " Lima‐based Ana", "met " * 700 + "Lima"]
    )
    assert likely(short) == [("Ana Ruiz", "PER"), ("Lima", "LOC")]
    assert likely(compound) == [("Lima‐based", "LOC"), ("Ana", "PER")]
    assert likely(long) == [("Lima", "LOC")]


def test_a_larger_sample_of_raw_text_only_adds_to_a_smaller(tmp_path):
    (tmp_path / "raw.txt").write_text("".join(f"Line {n % 50} here\n" for n in range(60)))
    few, more, everything = (
        sample_texts(RawSource(path=tmp_path / "raw.txt", words=n)) for n in (30, 90, None)
    )
    assert few == more[: len(few)] and len(few) <= 10 < len(more)
    assert sorted(everything) == sorted(f"Line {n} here" for n in range(50))


def test_paragraphs_with_a_held_out_sentence_or_in_another_language_are_left_out():
    exclusions = Exclusions([Document("It rained. we met ANA in Lima .")], "en")
    texts = ["Hello there\nYes. We met Ana in Lima. No.\n부산에서 비가 왔다\nIt rained. Then it stopped."]
    assert exclusions.cleaned(texts) == ["Hello there\nIt rained. Then it stopped."]


class Notes(Watcher):
    def __init__(self):
        self.said = []

    def note(self, message):
        self.said.append(message)


def test_a_student_learns_from_raw_text_but_not_from_held_out_sentences(starter_workdir, tmp_path):
    cities = ["Lima", "Oslo", "Cairo", "Paris", "Madrid", "Tokyo"]
    lines = [f"The zorbs of {a} never visit {b}." for a in cities for b in cities]
    (tmp_path / "raw.txt").write_text("\n".join(lines))
    (tmp_path / "test.txt").write_text("the zorbs of <LIMA:LOC> never visit <Oslo:LOC> .\n")
    settings = DistillSettings(
        lang="en",
        teacher=["builtin"],
        raw=[RawSource(path=tmp_path / "raw.txt", share=8)],
        exclude=[str(tmp_path / "test.txt")],
        corpus_share=0,
        swaps=0,
        lower_share=1,
        hidden=8,
        projection=16,
        batch_size=128,
        epochs=4,
        learning_rate=0.02,
        out=tmp_path / "student",
    )
    student = nertool.load(distill(settings, Workspace(starter_workdir), notes := Notes()))
    assert "raw.txt: 245 words." in notes.said
    for text in (lines[1], lines[1].lower()):
        assert [(each.text.title(), each.label) for each in student(text).entities] == [
            ("Lima", "LOC"),
            ("Oslo", "LOC"),
        ]


def test_a_student_may_start_from_a_model_and_the_corpus_may_have_its_own_teachers(
    starter_workdir, tmp_path, monkeypatch
):
    teachers = {name: ListTeacher(name, {"Monday": "DATE"}) for name in ("quick", "slow")}
    monkeypatch.setattr("nertool.training.distillation.distill.open_teacher", lambda name, *_: teachers[name])
    (tmp_path / "gold.txt").write_text("<Ana:PER> left on Monday.\n")
    settings = DistillSettings(
        lang="en",
        base="builtin",
        teacher=list(teachers),
        more_labels=["DATE"],
        gold=[GoldSource(path=tmp_path / "gold.txt")],
        corpus_teachers=["quick"],
        corpus_share=0.02,
        epochs=1,
        swaps=0,
        learning_rate=1e-5,
        out=tmp_path / "student",
    )
    student = nertool.load(distill(settings, Workspace(starter_workdir)))
    assert teachers["slow"].asked == ["Ana left on Monday."]
    assert len(teachers["quick"].asked) > 10
    assert [each[:2] for each in student("Ana Ruiz flew to Lima.").entities] == [
        ("Ana Ruiz", "PER"),
        ("Lima", "LOC"),
    ]


def test_a_teacher_for_another_language_is_refused(starter_workdir, small_model):
    settings = DistillSettings(lang="ko", teacher=[str(small_model)], raw=[RawSource(path="raw.txt")])
    with pytest.raises(NertoolError, match="tags en, and"):
        distill(settings, Workspace(starter_workdir))


def test_a_scout_passes_on_only_the_sentences_that_it_is_unsure_of(tmp_path):
    odd = "Then Vorth Zibbel Quang of Plinth-Okra met Xu Bravo Ten at Lumo Gant Nuvo."
    (tmp_path / "raw.txt").write_text(f"It rained in Paris. {odd} We went home.\nNothing happened.\n")
    scout = nertool.load("builtin").models["en"].recogniser
    assert unsure_sentences(RawSource(path=tmp_path / "raw.txt"), scout) == [odd]


def test_auxiliary_labels_are_learnt_and_not_stored(starter_workdir, tmp_path, monkeypatch):
    kinds = {"Lima": "town", "Oslo": "town", "Everest": "peak", "Etna": "peak"}
    (tmp_path / "fine.txt").write_text(
        "".join(f"We saw <{name}:{kind}> there.\n" for name, kind in kinds.items())
    )
    fine = GoldSource(path=tmp_path / "fine.txt", labels={"*": "LOC"}, auxiliary=True, share=40)
    sizes = {"hidden": 8, "projection": 16, "batch_size": 40, "epochs": 8, "learning_rate": 0.02}
    settings = DistillSettings(
        lang="en",
        teacher=["builtin"],
        gold=[fine],
        corpus_share=0,
        swaps=0,
        out=tmp_path / "student",
        **sizes,
    )
    losses = []
    monkeypatch.setattr(
        loop, "auxiliary_loss", lambda *given: losses.append(auxiliary_loss(*given)) or losses[-1]
    )
    folder = distill(settings, Workspace(starter_workdir))
    assert losses[-1] < losses[0] / 10
    assert not [name for name in read_arrays(folder / WEIGHTS)[0] if "auxiliary" in name]
    assert [each[:2] for each in nertool.load(folder)("We saw Etna there.").entities] == [("Etna", "LOC")]
