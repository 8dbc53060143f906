import errno
import json
import subprocess
import sys
from pathlib import Path

import pytest

from nertool.corpus.stored import SPLITS, CorpusConfig, PreparedCorpus
from nertool.errors import NertoolError
from nertool.pipeline import prepare as module
from nertool.pipeline.prepare import PrepareSettings, prepare
from nertool.workspace import Workspace


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def english(count, mark=""):
    return [f"<Zorvath:PER> sent parcel {mark}{number} to <Quito:LOC> today" for number in range(count)]


def korean(count):
    return [f"<수아:PS>는 소포 {number}개를 <목포:LC>로 보냈다" for number in range(count)]


def write(name, lines):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return name


def run(*sources, **settings):
    return prepare(PrepareSettings(sources=sources, **settings), Workspace("work"))


def sizes(corpus):
    return [len(corpus.split(name)) for name in SPLITS]


def snapshot():
    return {path: path.read_bytes() for path in Path("work").rglob("*") if path.is_file()}


@pytest.fixture
def folder():
    for name, count in {"ner.train": 40, "ner.dev": 6, "ner.test": 7, "all.txt": 50, "other.dev": 9}.items():
        write(f"news/{name}", english(count, name))
    write("news/LICENSE", ["Anyone may use this."])
    return "news"


def test_a_folder_is_split_by_name_and_its_strays_are_named(folder):
    [(corpus, report)] = run(folder)
    assert (corpus.name, corpus.lang, corpus.unit, corpus.labels) == ("news", "en", "word", ["LOC", "PER"])
    assert sizes(corpus) == [40, 6, 7] and report.cut == []
    assert [Path(note.split()[2]).name for note in report.notes] == ["all.txt:", "other.dev:"]


@pytest.mark.parametrize(
    ("sources", "settings", "expected"),
    [
        (["news/ner.train"], {}, [32, 4, 4]),
        (["news/ner.test"], {}, [5, 1, 1]),
        (["news/ner.test", "news/ner.dev", "news/ner.train"], {}, [40, 6, 7]),
        (["news/ner.dev", "news/ner.test"], {}, [5, 1, 7]),
        (["news/ner.train", "news/all.txt", "news/../news/all.txt"], {}, [72, 9, 9]),
        (["news/ner.train", "news/ner.dev"], {"test": "news/ner.dev"}, [36, 4, 6]),
        (["news/all.txt"], {"test": "news"}, [45, 5, 7]),
        (["news"], {"test": "news/all.txt", "valid": 0.25}, [30, 10, 50]),
        (["news"], {"test": "0"}, [40, 6, 0]),
        (["news/all.txt"], {"valid": "20%"}, [35, 10, 5]),
    ],
)
def test_where_each_split_comes_from(folder, sources, settings, expected):
    assert sizes(run(*sources, **settings)[0].corpus) == expected


def test_folders_named_for_splits():
    for name, count in {"train/a.txt": 20, "test/a.txt": 7, "stray.txt": 5, "other/a.txt": 10}.items():
        write(f"data/{name}", english(count, name))
    assert sizes(run("data/test", "data/train")[0].corpus) == [18, 2, 7]
    (own, report), (other, _) = run()
    assert (sizes(own), sizes(other)) == ([18, 2, 7], [8, 1, 1]) and "stray.txt" in report.notes[0]


def test_a_test_file_with_its_labels_withheld_is_replaced():
    write("set/train.txt", english(20))
    write("set/test.txt", ["Nobody O", "knows O"])
    [(corpus, report)] = run("set")
    assert sizes(corpus) == [16, 2, 2] and "test.txt" in report.notes[0]


def test_many_files_are_articles_that_stay_whole():
    for number in range(20):
        write(f"articles/{number}.txt", english(3, f"{number}-"))
    [(corpus, _)] = run("articles")
    assert [len({document.file for document in corpus.split(name)}) for name in SPLITS] == [16, 2, 2]


def test_a_saved_dataset():
    import datasets

    def rows(count):
        tokens = [["Zorvath", "sent", f"{count}-{number}"] for number in range(count)]
        return datasets.Dataset.from_dict({"tokens": tokens, "ner_tags": [["B-PER", "O", "O"]] * count})

    datasets.DatasetDict(train=rows(20), validation=rows(3)).save_to_disk("saved")
    assert sizes(run("saved")[0].corpus) == [18, 3, 2]


def test_each_language_gets_a_corpus():
    write("mixed.txt", english(20) + korean(30))
    made = [(corpus.name, corpus.unit, corpus.labels, sum(sizes(corpus))) for corpus, _ in run("mixed.txt")]
    assert made == [("mixed-en", "word", ["LOC", "PER"], 20), ("mixed-ko", "syllable", ["LC", "PS"], 30)]
    [(corpus, report)] = run("mixed.txt", lang="ko", name="mine")
    assert (corpus.name, sum(sizes(corpus))) == ("mine", 30) and "20 sentences in en" in report.notes[0]


def test_odd_lines_stay_in_their_corpus():
    [(corpus, _)] = run(write("reviews.txt", [*korean(28), "3 : 2", "the long way home"]))
    assert (corpus.lang, sum(sizes(corpus))) == ("ko", 30)


def test_without_sources_the_data_folder_comes_before_the_starter():
    write("data/news.txt", ["Plain text that nobody has annotated."])
    starters = [(corpus.name, corpus.config.starter) for corpus, _ in run()]
    assert starters == [("starter-en", True), ("starter-ko", True)]
    write("data/parcels.txt", english(20))
    write("data/ko/post/train/a.txt", korean(20))
    made = [(corpus.name, corpus.lang, corpus.config.starter) for corpus, _ in run()]
    assert made == [("data", "en", False), ("post", "ko", False)]
    assert [corpus.name for corpus, _ in run(lang="ko")] == ["post-2"]


def test_a_broken_corpus_in_the_data_folder_is_not_passed_over():
    Path(write("data/a.txt", [])).write_text("\n".join(korean(20)), encoding="cp949")
    with pytest.raises(NertoolError, match="--encoding"):
        run()
    assert not run(encoding="cp949")[0].corpus.config.starter


def test_labels_are_changed_in_every_split(folder):
    [(corpus, report)] = run(folder, rename="P*=NAME", drop=["LOC"])
    assert {entity.label for name in SPLITS for d in corpus.split(name) for entity in d.entities} == {"NAME"}
    assert report.relabelled == {"LOC": None, "PER": "NAME"}


def test_a_corpus_keeps_its_own_morphemes_and_needs_no_analyser(monkeypatch):
    monkeypatch.delattr("nertool.text.morphemes.analyse")
    rows = "; 목포에 {0}\n$<목포:LC>에 {0}\n1\t목포\tNNP\tB_LC\n1\t에\tJKB\tO\n2\t{0}\tSN\tO\n"
    [(corpus, _)] = run(write("rows.txt", map(rows.format, range(10))), unit="morpheme")
    assert [token.pos for token in corpus.split("test")[0].tokens] == ["NNP", "JKB", "SN"]


def test_own_vectors_and_gazetteers_are_stored_and_measured():
    write("a.txt", [f"<Zorvath:PER> likes <{letter}ton:LOC> best" for letter in "ABCDEFGHIJ"])
    write("names/person.txt", ["Zorvath"])
    write("vectors.txt", ["likes 0.5 0.1", "unseen 0.2 0.3"])
    [(corpus, report)] = run("a.txt", embeddings="vectors.txt", gazetteers="names")
    assert report.coverage == {"vectors": 25.0, "gazetteers": 50.0}
    [(again, _)] = run("a.txt", embeddings=str(corpus.vectors), gazetteers="names")
    assert again.config.digest == corpus.config.digest and again.gazetteer.is_file()


def test_name_lists_have_an_encoding_of_their_own():
    Path("a.txt").write_text("\n".join(korean(10)), encoding="utf-16")
    Path("person.txt").write_text("수아", encoding="cp949")
    settings = {"encoding": "utf-16", "gazetteers": "person.txt"}
    with pytest.raises(NertoolError, match=r"person\.txt:1: .*--lexicon-encoding"):
        run("a.txt", **settings)
    assert run("a.txt", lexicon_encoding="cp949", **settings)[0].report.coverage["gazetteers"] == 50


def test_preparing_again_changes_no_earlier_corpus():
    write("a.txt", english(30))
    [(first, _)] = run("a.txt")
    before = snapshot()
    [(same, _)], [(other, _)] = run("a.txt"), run("a.txt", seed=1, name="a")
    assert (first.name, same.name) == ("a", "a-2") and other.name not in ("a", "a-2")
    assert first.config.digest == same.config.digest != other.config.digest
    assert before.items() <= snapshot().items()


def test_a_full_disk_adds_nothing(monkeypatch):
    run(write("mixed.txt", english(20) + korean(20)))
    before, write_corpus = snapshot(), module.write_corpus

    def fill_up(folder, splits, lang, unit, **notes):
        write_corpus(folder, splits, lang, unit, **notes)
        if lang == "ko":
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(module, "write_corpus", fill_up)
    with pytest.raises(OSError, match="No space"):
        run("mixed.txt")
    assert snapshot() == before


def test_a_kill_leaves_only_whole_corpora_and_torch_is_never_loaded():
    run(write("a.txt", english(20)))
    script = (
        "import os, sys, nertool.pipeline.prepare as p\n"
        "p.publish = lambda *_: os._exit(8 if 'torch' in sys.modules else 9)\n"
        "p.prepare(p.PrepareSettings(sources='a.txt'), p.Workspace('work'))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    [(left, _)] = Workspace("work").contents(CorpusConfig)
    assert sizes(PreparedCorpus.open(left)) == [16, 2, 2]


def test_the_report_is_kept_with_the_corpus():
    [(corpus, _)] = run(
        write("a.conll", [f"Zorvath B-PER\nparcel{number} 0\nleft O\n" for number in range(12)])
    )
    stored = json.loads((corpus.folder / "report.json").read_text())
    assert [problem["line"] for problem in stored["problems"]] == list(range(2, 48, 4))


@pytest.mark.parametrize(
    ("sources", "settings", "message"),
    [
        (["nowhere.txt"], {}, "no such file"),
        (["empty.txt"], {}, "no entities"),
        (["en.txt"], {"test": "en.txt"}, "Nothing is left"),
        (["en.txt"], {"test": "empty.txt"}, "no entities to score"),
        (["en.txt"], {"test": "ko.txt"}, "another language"),
        (["en.txt"], {"test": "ko.txt", "valid": "ko.txt"}, "both"),
        (["en.txt"], {"test": "20"}, "share below 1"),
        (["en.txt"], {"test": 0.5, "valid": 0.5}, "nothing to train on"),
        (["en.txt"], {"valid": 0}, "needs a validation split"),
        (["en.txt"], {"lang": "ko"}, "other language"),
        (["en.txt"], {"unit": "morpheme"}, "is for Korean"),
        (["en.txt"], {"drop": "*"}, "No en entities"),
        (["en.txt"], {"name": "../up"}, "no slash"),
        (["en.txt", "ko.txt"], {"embeddings": "vectors.txt"}, "one language"),
    ],
)
def test_mistakes_write_nothing(sources, settings, message):
    write("en.txt", english(20)), write("ko.txt", korean(20)), write("empty.txt", [])
    with pytest.raises(NertoolError, match=message):
        run(*sources, **settings)
    assert not Path("work").exists()
