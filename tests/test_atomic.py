import os

import pytest

from nertool.atomic import atomic_file, scratch_folder
from nertool.output import open_output


def test_a_file_changes_only_on_success_and_keeps_its_mode(tmp_path):
    path = tmp_path / ("n" * 250)
    path.write_text("old")
    path.chmod(0o600)
    with pytest.raises(KeyboardInterrupt), atomic_file(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    with atomic_file(path) as stream:
        stream.write(b"new")
        assert path.read_text() == "old"
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
    assert list(tmp_path.iterdir()) == [path]


def test_a_link_and_a_pipe_are_written_through(tmp_path):
    (tmp_path / "link").symlink_to("file")
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        for name in ("link", "pipe"):
            with open_output(tmp_path / name) as stream:
                stream.write(b"new")
        assert pipe.read() == (tmp_path / "file").read_bytes() == b"new"


def test_an_error_names_the_file_that_was_asked_for(tmp_path):
    path = tmp_path / "missing" / "out.jsonl"
    with pytest.raises(FileNotFoundError) as caught, atomic_file(path):
        pass
    assert caught.value.filename == str(path)


def test_an_unfinished_folder_is_removed(tmp_path):
    with pytest.raises(KeyboardInterrupt), scratch_folder(tmp_path / "model") as scratch:
        (scratch / "half").touch()
        raise KeyboardInterrupt
    assert not any(tmp_path.iterdir())
