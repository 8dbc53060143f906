import json
import subprocess
import sys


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
