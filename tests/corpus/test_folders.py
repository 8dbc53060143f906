import pytest

from nertool.corpus.folders import data_files, split_named

NAMES = {
    "train": "eng.train ai.train.txt wnut17train.conll NERTrain.tsv training_set.csv train/a.txt "
    "trainset.txt train-00000-of-00002.parquet TRAIN.TXT.gz",
    "valid": "eng.testa ner.dev klue-ner-v1.1_dev.tsv val.json validation.jsonl devel.tsv",
    "test": "eng.testb emerging.test.annotated en_ewt-ud-test.iob2 test/train-crash.txt",
    None: "latest.txt contest.conll devices.jsonl constraints.txt interval.csv train_dev.txt a.conll",
}


@pytest.mark.parametrize(("name", "split"), [(n, split) for split in NAMES for n in NAMES[split].split()])
def test_usual_names(name, split):
    assert split_named(name) == split


def test_notes_hidden_files_and_backups_are_passed_over(tmp_path):
    data = ["a.txt", "licence-plates.txt", "more/b.txt"]
    for name in [*data, "LICENSE", "README.txt", ".DS_Store", "a.txt~", "a.txt.bak", ".git/config"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "more" / "up").symlink_to(tmp_path)
    assert list(data_files(tmp_path)) == [tmp_path / name for name in data]
