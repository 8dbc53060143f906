import json

import pytest

from nertool.formats.options import ReadOptions
from nertool.formats.reading import read_file


@pytest.fixture
def read(tmp_path):
    """Read text, or records as JSON Lines, from a file whose name says nothing."""

    def read(content, **options):
        if not isinstance(content, str):
            content = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in content)
        path = tmp_path / "corpus"
        path.write_bytes(content.encode())
        return read_file(path, ReadOptions(**options))

    return read


@pytest.fixture
def names(read):
    """Each document's text, with its entities' texts and labels."""

    def names(content, **options):
        documents = read(content, **options).documents
        return [
            (each.text, [(each.text[e.start : e.end], e.label) for e in each.entities]) for each in documents
        ]

    return names
