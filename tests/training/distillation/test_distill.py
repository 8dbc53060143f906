import numpy as np
import pytest
import torch

import nertool
from nertool.errors import NertoolError
from nertool.features.splitter import Splitter
from nertool.tagging.scheme import Scheme
from nertool.text.normalise import normalise
from nertool.training.distillation.distill import distill
from nertool.training.distillation.labelling import Ensemble, ModelTeacher
from nertool.training.distillation.partial_gold import PartialGold
from nertool.training.distillation.raw_text import pick_sentences
from nertool.training.distillation.settings import DistillSettings, GoldSource, RawSource
from nertool.training.distillation.transformer_teacher import TransformerTeacher
from nertool.training.progress import Watcher
from nertool.workspace import Workspace

WORDS = Splitter("en", "word")
SCHEME = Scheme(["LOC", "MISC", "PER"])


class ListTeacher:
    """Knows some one-word names, and counts how often it is asked."""

    def __init__(self, identity, names):
        self.identity, self.names, self.asked = identity, names, 0
        self.labels = sorted(set(names.values()))

    def marginals(self, texts, units):
        self.asked += 1
        joined, tags = "\n".join(texts), Scheme(self.labels).tags
        found = [self.names.get(joined[i:j]) for i, j in zip(units.starts, units.ends, strict=True)]
        return np.eye(len(tags), dtype=np.float16)[[tags.index(f"S-{x}" if x else "O") for x in found]]


def likeliest(tagged, scheme=SCHEME):
    return [scheme.tags[tag] for tag in tagged.targets.argmax(axis=1)]


def test_an_ensemble_averages_in_the_students_tags_and_asks_each_teacher_once(tmp_path):
    first = ListTeacher("a", {"Ana": "PERSON", "Lima": "GPE", "May": "DATE"})
    second = ListTeacher("b", {"Ana": "PER", "Lima": "PER"})
    for _ in range(2):
        (tagged,) = Ensemble([first, second], WORDS, SCHEME, tmp_path).label(["Ana left Lima in May"])
    rows = [{SCHEME.tags[tag]: row[tag] for tag in row.nonzero()[0]} for row in tagged.targets]
    assert rows == [{"S-PER": 1}, {"O": 1}, {"S-LOC": 0.5, "S-PER": 0.5}, {"O": 1}, {"O": 1}]
    assert (first.asked, second.asked) == (1, 1)


def test_annotations_overrule_the_teacher_only_on_the_labels_that_the_corpus_has(tmp_path):
    path = tmp_path / "gold.txt"
    path.write_text("<Ana Ruiz:person> met a <Peruvian:place> , Bob and a Dane in <Jordan:brand>\n")
    names = {"Peruvian": "MISC", "Bob": "PER", "Dane": "MISC", "Jordan": "LOC"}
    gold = PartialGold(GoldSource(str(path), {"person": "PER", "place": "LOC|MISC"}), SCHEME.labels)
    (tagged,) = gold.label(Ensemble([ListTeacher("a", names)], WORDS, SCHEME, tmp_path))
    assert " ".join(likeliest(tagged)) == "B-PER E-PER O O S-MISC O O O O S-MISC O S-LOC"


def test_a_model_teaches_what_it_would_tag():
    texts = ["Ana Ruiz flew from Lima to Paris on Monday.", "word " * 400 + "in Germany"]
    teacher = ModelTeacher(nertool.load("builtin").models["en"])
    units = WORDS.units(texts, normalise(texts), None)
    marginals = teacher.marginals(texts, units).astype(float)
    assert np.allclose(marginals.sum(axis=1), 1, atol=0.01)
    scheme = Scheme(teacher.labels)
    single = [each for each in nertool.load("builtin")(texts[0]).entities if " " not in each.text]
    assert single
    for entity in single:
        row = marginals[units.starts.searchsorted(entity.start)]
        assert row[scheme.tags.index(f"S-{entity.label}")] == pytest.approx(entity.score, abs=0.005)


def test_a_transformers_word_pieces_are_lined_up_with_words(tmp_path):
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
        id2label=dict(enumerate(tags)),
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

    teacher, scheme = TransformerTeacher(str(tmp_path), "cpu"), Scheme(["LOC", "PER"])
    (tagged,) = Ensemble([teacher], WORDS, scheme, tmp_path).label(["Ana Ruiz met Lima", " Lima‐based Ana"])
    assert " ".join(likeliest(tagged, scheme)) == "B-PER E-PER O S-LOC B-LOC I-LOC E-LOC S-PER"


def test_sentences_rich_in_new_names_are_picked_first(tmp_path):
    path = tmp_path / "raw.txt"
    path.write_text(
        "It rained all day. We met Ana Ruiz in Lima. It rained all day.\n부산에서 비가 많이 왔다\nHi\n",
        "utf-8",
    )
    assert pick_sentences(path, "en") == ["We met Ana Ruiz in Lima.", "It rained all day."]
    assert pick_sentences(path, "en", words=8) == ["We met Ana Ruiz in Lima."]
    assert pick_sentences(path, "ko") == ["부산에서 비가 많이 왔다"]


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
        raw=[RawSource(str(tmp_path / "raw.txt"), share=8)],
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
    assert "raw.txt: 36 sentences, of which 1 are held out." in notes.said
    for text in (lines[1], lines[1].lower()):
        assert [(each.text.title(), each.label) for each in student(text).entities] == [
            ("Lima", "LOC"),
            ("Oslo", "LOC"),
        ]


def test_a_teacher_for_another_language_is_refused(starter_workdir, small_model):
    settings = DistillSettings(lang="ko", teacher=[str(small_model)], raw=[RawSource("raw.txt")])
    with pytest.raises(NertoolError, match="tags en by word"):
        distill(settings, Workspace(starter_workdir))
