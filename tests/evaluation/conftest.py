import re

import pytest

from nertool.document import Document, Entity


@pytest.fixture
def marked():
    """Documents from lines such as `[Ana PER] left` or, with a score, `[Ana PER 0.9] left`."""

    def parse(line):
        text, entities = "", []
        for plain, name, label, score in re.findall(r"([^[]*)(?:\[(.+?) ([A-Z]+)(?: ([\d.]+))?\])?", line):
            text += plain + name
            if name:
                entities.append(
                    Entity(name, label, len(text) - len(name), len(text), float(score) if score else None)
                )
        return Document(text, entities)

    return lambda *lines: list(map(parse, lines))
