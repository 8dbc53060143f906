import json
import random
import shutil
import subprocess
import sys
import unicodedata
from itertools import pairwise

import pytest

from nertool.errors import NertoolError
from nertool.text.morphemes import analyse
from nertool.text.tokens import Token

needs_java = pytest.mark.skipif(not shutil.which("java"), reason="needs Java")

# Each script has a process of its own, since a process that has started Java can no longer fork safely.


def run(script, *arguments):
    command = [sys.executable, "-c", f"from nertool.text.morphemes import analyse\n{script}", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)


def test_an_unknown_analyser():
    with pytest.raises(NertoolError, match="komoran"):
        analyse(["부산"], "mystery")


def test_without_java_it_says_how_to_get_it():
    result = run(
        "import jpype\n"
        "def missing(): raise jpype.JVMNotFoundException('no JVM')\n"
        "jpype.getDefaultJVMPath = missing\n"
        "analyse(['부산'])"
    )
    assert "NertoolError" in result.stderr and "Install a JDK" in result.stderr


def test_without_konlpy_it_names_the_extra():
    assert "`train` extra" in run("import sys; sys.modules['konlpy'] = None; analyse(['부산'])").stderr


SENTENCE = "  부산😀에서 친구를 만났다"
rng = random.Random(0)
PIECES = ["부산", "했다", "아름다운", "ㅋ", "Lima", "李", "3.5", *"😀\0\t\n\u200b\u0301\u1161é‘’Ж…  "]
TEXTS = [
    SENTENCE,
    unicodedata.normalize("NFD", SENTENCE),
    *["", " \t", "ㅋ" * 5000, "그가 왔다 " * 500],
    *("".join(rng.choices(PIECES, k=8)) for _ in range(100)),
]


@pytest.fixture(scope="module")
def analysed(tmp_path_factory):
    """The morphemes of TEXTS, found by several threads at once."""
    path = tmp_path_factory.mktemp("morphemes") / "texts.json"
    path.write_text(json.dumps(TEXTS))
    result = run(
        "import concurrent.futures, json, msgspec, sys\n"
        "with concurrent.futures.ThreadPoolExecutor(3) as pool:\n"
        "    found = pool.map(lambda text: analyse([text])[0], json.load(open(sys.argv[1])))\n"
        "print(json.dumps(msgspec.to_builtins(list(found))))",
        str(path),
    )
    assert result.returncode == 0, result.stderr
    return [[Token(*token) for token in tokens] for tokens in json.loads(result.stdout)]


@needs_java
@pytest.mark.parametrize("index", [0, 1])
def test_offsets_are_exact_where_forms_are_rewritten(analysed, index):
    found = [
        (token.form, unicodedata.normalize("NFC", TEXTS[index][token.start : token.end]))
        for token in analysed[index]
    ]
    assert found[:2] == [("부산", "부산"), ("😀", "😀")]
    assert found[-3:] == [("만나", "만났"), ("았", ""), ("다", "다")]
    assert analysed[index][0].pos == "NNP"


@needs_java
def test_no_visible_character_is_left_out(analysed):
    for text, tokens in zip(TEXTS, analysed, strict=True):
        offsets = [0, *(offset for token in tokens for offset in (token.start, token.end)), len(text)]
        assert all(first <= second for first, second in pairwise(offsets))
        outside = "".join(text[start:end] for start, end in zip(offsets[::2], offsets[1::2], strict=True))
        assert set(outside) <= set(" \0\t\n\u200b")
