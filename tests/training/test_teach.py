import json

import pytest
import torch

import nertool
from nertool.errors import NertoolError
from nertool.progress import Watcher
from nertool.training.distillation.teachers import open_teacher
from nertool.training.partial_gold import GoldSource
from nertool.training.teaching import teach as teaching
from nertool.training.teaching.teach_settings import TeachSettings
from nertool.workspace import Workspace

PLACES = ["부산", "서울", "대구", "광주"]


@pytest.fixture
def settings(tmp_path):
    """A tiny encoder whose pieces are whole words, particle and all; and two corpora of one label each."""
    import transformers

    words = [place + particle for place in PLACES for particle in ("에서", "까지")] + ["왔다", "오늘"]
    vocabulary = {piece: n for n, piece in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", *words])}
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "num_attention_heads": 1}
    torch.manual_seed(0)
    transformers.BertModel(transformers.BertConfig(vocab_size=len(vocabulary), **sizes)).save_pretrained(
        tmp_path / "bert"
    )
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(tmp_path / "bert")
    lines = [f"<{a}:LOC>에서 <{b}:LOC>까지 왔다\n" for a in PLACES for b in PLACES]
    (tmp_path / "places.txt").write_text("".join(lines), encoding="utf-8")
    dates = "<오늘:DATE> 왔다\n" * 8
    (tmp_path / "dates.txt").write_text(dates, encoding="utf-8")
    nertool.prepare(tmp_path / "places.txt", valid=0.15, test=0.15, workdir=tmp_path)
    return TeachSettings(
        encoder=str(tmp_path / "bert"),
        more_labels=["DATE"],
        gold=[GoldSource(path=tmp_path / "dates.txt", share=1)],
        epochs=40,
        frozen=1,
        batch_size=48,
        threads=1,
    )


def test_a_teacher_ends_an_entity_inside_a_piece_and_learns_each_sources_labels(settings, tmp_path):
    folder = teaching.teach(settings, Workspace(tmp_path))
    teacher = open_teacher(folder.name, "ko", "cpu", Workspace(tmp_path))
    opinions = teacher.opinions(["대구에서 서울까지 왔다", "오늘 왔다"])
    assert [sorted(each[:3] for each in some if each[3] > 0.5) for some in opinions] == [
        [(0, 2, "LOC"), (5, 7, "LOC")],
        [(0, 2, "DATE")],
    ]


def test_a_teacher_may_keep_only_its_encoders_first_layers(settings, tmp_path):
    settings, workspace = settings.replace(epochs=1, frozen=0), Workspace(tmp_path)
    folder = teaching.teach(settings.replace(layers=1), workspace)
    assert json.loads((folder / "config.json").read_text())["num_hidden_layers"] == 1
    assert len(open_teacher(folder.name, "ko", "cpu", workspace).opinions(["오늘 왔다"])) == 1
    with pytest.raises(NertoolError, match=r"--layers is 3, and .* has only 2"):
        teaching.teach(settings.replace(layers=3), workspace)


def test_a_stopped_run_resumes_to_the_same_teacher(settings, tmp_path, monkeypatch):
    class Stopping(Watcher):
        def advance(self, title, share, detail=""):
            if share > 0.5:
                raise KeyboardInterrupt

    monkeypatch.setattr(teaching, "_CHECKPOINT_SECONDS", 0)
    settings, workspace = settings.replace(epochs=1), Workspace(tmp_path)
    whole = teaching.teach(settings, workspace)
    with pytest.raises(KeyboardInterrupt):
        teaching.teach(settings, workspace, Stopping())
    assert list(tmp_path.glob("checkpoints/*.pt"))
    resumed = teaching.teach(settings.replace(resume=True), workspace)
    assert (resumed / "head.safetensors").read_bytes() == (whole / "head.safetensors").read_bytes()
