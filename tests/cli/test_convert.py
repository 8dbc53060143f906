import json
import subprocess
import sys

import pytest


def convert(tmp_path, content, *flags):
    (tmp_path / "corpus").write_text(content, encoding="utf-8")
    command = [sys.executable, "-m", "nertool", "convert", tmp_path / "corpus", *flags]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True)


def test_data_goes_to_stdout_and_repairs_to_stderr(tmp_path):
    result = convert(tmp_path, "Lima\tB-LOC\n\tO\nnow\tO\n", "--format", "jsonl")
    entity = {"text": "Lima", "label": "LOC", "start": 0, "end": 4}
    assert json.loads(result.stdout) == {"text": "Lima now", "lang": "en", "entities": [entity]}
    assert "corpus:2: " in result.stderr


def test_reading_options_reach_the_reader(tmp_path):
    content = '{"body": "Lima Zoo", "label": [[0, 4, "LOC"], [0, 8, "ORG"]]}\n{"body": "Later"}\n'
    flags = ["--format", "inline", "--text-field", "body", "--overlaps", "longest", "--drop-unannotated"]
    result = convert(tmp_path, content, *flags)
    assert result.stdout == "<Lima Zoo:ORG>\n"
    assert "no annotations: 1 (dropped)" in result.stderr


def test_a_broken_record_is_skipped_on_request_and_the_output_is_named_by_its_extension(tmp_path):
    content = '{"text": "Lima", "label": [[0, 4, "LOC"]]}\n{"text": "Zoo", "label": [[5, 9, "ORG"]]}\n'
    with pytest.raises(subprocess.CalledProcessError) as failure:
        convert(tmp_path, content)
    assert "--on-error skip" in failure.value.stderr
    result = convert(tmp_path, content, "--on-error", "skip", "--output", tmp_path / "out.conll")
    assert "corpus:2: skipped" in result.stderr
    assert (tmp_path / "out.conll").read_text() == "Lima\tB-LOC\n\n"


def test_a_format_that_loses_unknown_stretches_says_so(tmp_path):
    content = '{"text": "Lima Zoo", "entities": [[0, 4, "LOC"]], "unknown": [[5, 8]]}\n'
    assert "writes those as no entity" in convert(tmp_path, content, "--format", "conll").stderr
