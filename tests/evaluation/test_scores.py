import random

import numpy as np
import pytest
from seqeval.metrics import classification_report
from seqeval.metrics.sequence_labeling import get_entities
from sklearn.metrics import f1_score

from nertool.document import Document, Entity
from nertool.evaluation.bootstrap import bootstrap
from nertool.evaluation.calibration import calibration
from nertool.evaluation.characters import character_f1
from nertool.scores import score

TAGS = ["O", "O", "O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-ORG", "I-ORG"]


def random_tags(seed, sentences):
    rng = random.Random(seed)
    gold = [rng.choices(TAGS, k=rng.randint(1, 12)) for _ in range(sentences)]
    return gold, [[tag if rng.random() < 0.8 else rng.choice(TAGS) for tag in tags] for tags in gold]


def documents(sequences):
    return [
        Document(
            "x" * len(tags),
            [Entity("x" * (b + 1 - a), label, a, b + 1) for label, a, b in get_entities(tags)],
        )
        for tags in sequences
    ]


@pytest.mark.parametrize("seed", range(30))
def test_scores_agree_with_seqeval(seed):
    gold, predicted = random_tags(seed, 1 + seed)
    scores = score(documents(gold), documents(predicted))
    ours = {**scores.labels, "micro avg": scores.micro, "macro avg": scores.macro}
    theirs = classification_report(gold, predicted, output_dict=True, zero_division=0)
    assert ours.keys() == theirs.keys() - {"weighted avg"}
    for name, row in ours.items():
        assert [row.precision / 100, row.recall / 100, row.f1 / 100, row.gold] == pytest.approx(
            [theirs[name][key] for key in ("precision", "recall", "f1-score", "support")]
        )


def test_only_the_given_labels_count(marked):
    scores = score(marked("[Ana PER] is Greek"), marked("[Ana PER] is [Greek MISC]"), {"PER"})
    assert (scores.micro.f1, list(scores.labels)) == (100, ["PER"])


def test_no_entities_at_all_score_zero(marked):
    nothing = marked("it rained")
    assert score(nothing, nothing).macro.f1 == 0
    assert bootstrap(nothing, nothing) is None


def test_character_f1_is_the_macro_f1_of_tags_without_spaces(marked):
    gold = marked("[김 민수 PS]가 [부산 LC]에 왔다")
    predicted = marked("김 [민수가 PS] [부산 LC]에 왔다")
    expected = f1_score(
        ["B-PS", "I-PS", "I-PS", "O", "B-LC", "I-LC", "O", "O", "O"],
        ["O", "B-PS", "I-PS", "I-PS", "B-LC", "I-LC", "O", "O", "O"],
        average="macro",
    )
    assert character_f1(gold, predicted) == pytest.approx(100 * expected)


def test_calibration_error_weighs_each_bin_by_its_entities(marked):
    gold = marked("[a PER] [b PER] c [d PER]")
    found = calibration(gold, marked("[a PER 1.0] [b PER 0.9] [c PER 0.95] [d PER 0.55]"))
    assert [(each.low, each.entities) for each in found.bins] == [(0.5, 1), (0.9, 3)]
    assert found.error == pytest.approx((3 * (0.95 - 2 / 3) + (1 - 0.55)) / 4)
    assert calibration(gold, gold) is None


def test_bootstrap_equals_scoring_each_resample_in_full():
    gold, predicted = map(documents, random_tags(0, 20))
    rng = np.random.default_rng(7)
    draws = [rng.integers(20, size=20) for _ in range(1000)]
    scores = [score([gold[i] for i in draw], [predicted[i] for i in draw]) for draw in draws]
    interval = bootstrap(gold, predicted, seed=7)
    assert interval.micro == pytest.approx(np.percentile([s.micro.f1 for s in scores], [2.5, 97.5]))
    assert interval.macro == pytest.approx(np.percentile([s.macro.f1 for s in scores], [2.5, 97.5]))
