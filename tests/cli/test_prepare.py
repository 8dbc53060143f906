import json

import pytest
from typer.testing import CliRunner

from nertool.cli.main import make_app


@pytest.fixture
def prepare(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NERTOOL_WORKDIR", raising=False)
    lines = [f"<[/b]\x1b[31m:{'ORG' if n < 3 else 'PER'}> sent parcel {n} today" for n in range(30)]
    (tmp_path / "post.txt").write_text("\n".join(lines))
    return lambda *words: CliRunner().invoke(
        make_app(["prepare"]), ["prepare", *words], catch_exceptions=False
    )


def test_bare_prepare_says_that_it_took_the_starter(prepare):
    result = prepare()
    assert "starter-en" in result.stdout and "starter-ko" in result.stdout
    assert "nertool prepare conll2003" in result.stderr


def test_the_report_shows_text_as_text(prepare):
    report = prepare("post.txt").stdout
    assert ["sentences", "24", "3", "3"] in [line.split() for line in report.splitlines()]
    assert "Too rare to learn" in report and "PER 27, ORG 3" in report
    assert "[/b]" in report and "\x1b" not in report


def test_json_and_flags(prepare, tmp_path):
    result = prepare("post.txt", "--json", "--test", "0.2", "--rename", "ORG=A,PER=A", "--workdir", "my work")
    [report] = json.loads(result.stdout)
    assert report["splits"]["test"] == {"sentences": 6, "entities": 6, "labels": {"A": 6}, "duplicates": 0}
    assert (tmp_path / report["folder"]).parent == tmp_path / "my work" / "corpora"
    assert "--data post --workdir 'my work'" in result.stderr
