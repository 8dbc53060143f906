import pytest

from nertool.corpus.relabel import relabel
from nertool.document import Document, Entity
from nertool.errors import NertoolError

FINE = "PS_NAME LCP_COUNTRY OGG_SPORTS DT_DAY TMIG_GENRE WORK_OF_ART"


def relabelled(labels, **rules):
    document = Document("x" * 9, [Entity("x", label, i, i + 1) for i, label in enumerate(labels.split())])
    relabel([document], **rules)
    return " ".join(entity.label for entity in document.entities)


@pytest.mark.parametrize(
    ("labels", "rules", "expected"),
    [
        ("A B", {"rename": ["A=B", "B=A"]}, "B A"),
        ("PS_NAME PS_PET OG", {"rename": ["PS_PET=AM", "PS_*=PS"]}, "PS AM OG"),
        ("A B C", {"rename": ["A=B"], "drop": ["B"]}, "C"),
        ("CAFÉ CAFE\u0301", {}, "CAFÉ CAFÉ"),
        ("[x] y", {"drop": ["[x]"]}, "y"),
        (FINE, {"coarse": True}, "PS LC OG DT TM WORK_OF_ART"),
        (FINE, {"coarse": True, "rename": ["PS=PER"], "drop": ["TM", "W*", "DT_DAY"]}, "PER LC OG"),
    ],
)
def test_rules(labels, rules, expected):
    assert relabelled(labels, **rules) == expected


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"drop": ["misc"]}, "No label matches 'misc'. The labels are: MISC, PER"),
        ({"rename": ["PRE=PS"]}, "No label matches"),
        ({"rename": ["PER"]}, "OLD=NEW"),
        ({"rename": ["MISC=O"]}, "--drop MISC"),
    ],
)
def test_mistakes(rules, message):
    with pytest.raises(NertoolError, match=message):
        relabelled("PER MISC", **rules)
