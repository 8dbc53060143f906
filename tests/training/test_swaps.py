import numpy as np

from nertool.document import Document, Entity
from nertool.training.swaps import NameSwapper


def test_names_are_swapped_within_their_label_and_keep_their_particles_right():
    names = [
        ("박지수", "PER"),
        ("유나", "PER"),
        ("김민준", "PER"),
        ("부산", "LOC"),
        ("강원도청", "LOC"),
        ("제주", "LOC"),
    ]
    original = Document("박지수가 부산을 봤다", [Entity("박지수", "PER", 0, 3), Entity("부산", "LOC", 5, 7)])
    others = Document(" ".join(name for name, _ in names))
    others.entities = [Entity(n, label, at := others.text.index(n), at + len(n)) for n, label in names]
    drawn = NameSwapper([others, *[original, Document("비가 온다")] * 200], 0.5).copies(
        np.random.default_rng(0)
    )
    copies = [each for each in drawn if each.text.endswith("봤다")]
    assert 80 < len(copies) < 120
    wanted = {f"{who}가 {where}을 봤다" for who in ("박지수", "유나") for where in ("부산", "강원도청")}
    assert {each.text for each in copies} == wanted
    for each in copies:
        assert [(each.text[e.start : e.end], e.label) for e in each.entities] == [
            e[:2] for e in each.entities
        ]
        assert {e[:2] for e in each.entities} <= set(names)
