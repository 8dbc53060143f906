import bz2
import gzip
import lzma

import pytest

from nertool.errors import NertoolError
from nertool.text.source import Encoding, read_lines


@pytest.mark.parametrize(
    ("saved_as", "read_as"),
    [
        ("utf-8", "utf-8"),
        ("utf-8-sig", "utf-8"),
        ("utf-16", "utf-16"),
        ("utf-16-be", "utf-16-be"),
        ("cp949", "cp949"),
    ],
)
def test_only_lf_and_crlf_end_a_line(tmp_path, saved_as, read_as):
    (tmp_path / "a").write_bytes(
        "갊 上\r\n\na\rb\x0cc\nlast".encode(saved_as)
    )  # 갊 and 上 hold LF's byte in UTF-16
    assert list(read_lines(tmp_path / "a", Encoding(read_as))) == ["갊 上", "", "a\rb\x0cc", "last"]


@pytest.mark.parametrize("good_lines", [0, 3, 5000])
def test_bad_bytes_are_named_by_line(tmp_path, good_lines):
    (tmp_path / "a").write_bytes("부산\n".encode() * good_lines + "부산\n".encode("cp949"))
    with pytest.raises(NertoolError, match=f"a:{good_lines + 1}: .*--encoding"):
        list(read_lines(tmp_path / "a", Encoding()))


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_unknown_encodings(tmp_path, encoding):
    (tmp_path / "a").write_text("text")
    with pytest.raises(NertoolError, match="Unknown --encoding"):
        list(read_lines(tmp_path / "a", Encoding(encoding)))


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".bz2", bz2), (".xz", lzma)])
def test_archives(tmp_path, suffix, module):
    path, whole = tmp_path / f"a{suffix}", module.compress(b"one\ntwo\n")
    path.write_bytes(whole)
    assert list(read_lines(path)) == ["one", "two"]
    for damaged in (whole[:-6], whole[:12] + b"\xff" * 8 + whole[20:], b"plain text, only renamed"):
        path.write_bytes(damaged)
        with pytest.raises(NertoolError, match="cut short, damaged"):
            list(read_lines(path))
