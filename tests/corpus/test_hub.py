import datasets
import huggingface_hub
import pytest

from nertool.corpus.hub import is_dataset, read_dataset
from nertool.errors import NertoolError
from nertool.formats.options import ReadOptions
from nertool.formats.reading import read_file


def classes(*names):
    return datasets.List(datasets.ClassLabel(names=list(names)))


WORDS = datasets.List(datasets.Value("string"))
CONLL = datasets.Dataset.from_dict(
    {"tokens": [["Ana", "saw", "Lima"]], "pos_tags": [[1, 0, 1]], "ner_tags": [[2, 0, 1]]},
    datasets.Features(tokens=WORDS, pos_tags=classes("VBD", "NNP"), ner_tags=classes("O", "B-LOC", "B-PER")),
)
KLUE = datasets.Dataset.from_dict(
    {
        "sentence": ["<부산:LC> 팀", "좋다"],
        "tokens": [list("부산 팀"), list("좋다")],
        "ner_tags": [[0, 1, 2, 2], [2, 2]],
    },
    datasets.Features(sentence=datasets.Value("string"), tokens=WORDS, ner_tags=classes("B-LC", "I-LC", "O")),
)


def check_conll(reading):
    (document,) = reading.documents
    assert [entity[:2] for entity in document.entities] == [("Ana", "PER"), ("Lima", "LOC")]
    assert [token.pos for token in document.tokens] == ["NNP", "VBD", "NNP"]


@pytest.fixture
def hub(monkeypatch):
    """Stands in for the hub, and records what is asked of it."""
    asked = []

    def load_dataset(repository, config, revision):
        asked.append((repository, config, revision))
        return datasets.DatasetDict(train=KLUE if config == "ner" else CONLL, validation=CONLL)

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(huggingface_hub, "dataset_info", lambda repository, timeout: None)
    monkeypatch.setattr(datasets, "load_dataset", load_dataset)
    return asked


@pytest.mark.parametrize(
    ("source", "request_"),
    [
        ("conll2003", ("eriktks/conll2003", None, "refs/convert/parquet")),
        ("hf:someone/trips:en", ("someone/trips", "en", None)),
    ],
)
def test_hub_sources(hub, source, request_):
    readings = read_dataset(source, ReadOptions())
    assert (hub, list(readings)) == ([request_], ["train", "validation"])
    check_conll(readings["train"])


def test_klue_is_read_by_character(hub):
    first, second = read_dataset("klue", ReadOptions())["train"].documents
    assert (first.text, first.entities, first.tokens) == ("부산 팀", [("부산", "LC", 0, 2, None)], None)
    assert second.text == "좋다"


def test_an_unreachable_hub_is_asked_once_and_the_message_says_what_to_do(hub, monkeypatch):
    def time_out(repository, timeout):
        assert timeout <= 10
        raise TimeoutError

    monkeypatch.setattr(huggingface_hub, "dataset_info", time_out)
    with pytest.raises(NertoolError, match="save_to_disk"):
        read_dataset("klue", ReadOptions())
    assert not hub


def test_a_name_needs_its_owner(hub):
    with pytest.raises(NertoolError, match="hf:OWNER/NAME"):
        read_dataset("hf:trips", ReadOptions())


def test_saved_folders_and_parquet(tmp_path):
    datasets.DatasetDict(test=CONLL).save_to_disk(tmp_path / "both")
    assert is_dataset(str(tmp_path / "both")) and is_dataset(str(tmp_path / "both/test"))
    check_conll(read_dataset(str(tmp_path / "both"), ReadOptions())["test"])
    check_conll(read_dataset(str(tmp_path / "both/test"), ReadOptions())["train"])
    CONLL.to_parquet(tmp_path / "corpus.parquet")
    check_conll(read_file(tmp_path / "corpus.parquet"))
    next((tmp_path / "both/test").glob("*.arrow")).unlink()
    with pytest.raises(NertoolError, match="not a whole saved dataset"):
        read_dataset(str(tmp_path / "both"), ReadOptions())


def test_a_local_folder_wins_over_a_name_on_the_hub(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert is_dataset("klue") and not is_dataset("notes")
    (tmp_path / "klue").mkdir()
    assert not is_dataset("klue")
