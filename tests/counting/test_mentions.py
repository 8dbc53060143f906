"""Which mentions are one name, from entities that are marked by hand."""

import re

import pytest

from nertool.counting.mentions import Mentions
from nertool.counting.totals import Totals
from nertool.document import Entity

MARK = re.compile(r"<([^<>]+):([A-Z]+)>")


def counted(*documents):
    totals = Totals()
    for marked in documents:
        entities = []
        for mark in MARK.finditer(marked):
            start = len(MARK.sub(r"\1", marked[: mark.start()]))
            entities.append(Entity(mark[1], mark[2], start, start + len(mark[1])))
        mentions = Mentions()
        mentions.add(MARK.sub(r"\1", marked), entities)
        totals.add(mentions, {}, {})
    return [row for row, _ in totals.ranked({})]


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        ("<Ruiz:PER> and <Ana Ruiz:PER>, or <Ana:PER>, or <ANA RUIZ:PER> <Ana Ruiz:PER>", {"Ana Ruiz": 5}),
        ("<Ana M. Ruiz:PER>, <Ana Ruiz:PER>, Ms <Ruiz:PER>", {"Ana M. Ruiz": 3}),
        ("<Jan van der Berg:PER>, <van der Berg:PER>", {"Jan van der Berg": 2}),
        ("<Acme, Inc.:ORG>, <Acme:ORG>, <Acme Labs:ORG>", {"Acme, Inc.": 2, "Acme Labs": 1}),
        ("<㈜한빛:ORG>과 <한빛:ORG>", {"㈜한빛": 2}),
        (
            "<U.S. Food and Drug Administration:ORG> (FDA). <FDA:MISC>",
            {"U.S. Food and Drug Administration": 2},
        ),
        ("<WHO:ORG> (<World Health Organization:ORG>)", {"World Health Organization": 2}),
        ("<한국은행:ORG>(<BOK:ORG>), <한국은행:ORG>(이하 '한은'), <한은:ORG>", {"한국은행": 4}),
        (
            "<이서준:PER> 한빛 회장, <이도윤:PER> 대표. <이:PER> 회장, <이:PER> 전 회장",
            {"이서준": 3, "이도윤": 1},
        ),
        ("<윤서준:PER> 대통령, <尹:PER> 대통령, <윤:PER>씨", {"윤서준": 3}),
        ("Mr <Luis Ruiz:PER>, Mrs <Ana Ruiz:PER>, Mrs <Ruiz:PER>", {"Ana Ruiz": 2, "Luis Ruiz": 1}),
    ],
)
def test_variants_are_merged(document, expected):
    assert {row.name: row.mentions for row in counted(document)} == expected


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        ("<Ana Ruiz:PER>, <Luis Ruiz:PER>, <Ruiz:PER>", {"Ana Ruiz", "Luis Ruiz", "Ruiz"}),
        ("<Luis Ruiz:PER>, <Luis Ruiz Jr.:PER>, <Ruiz:PER>", {"Luis Ruiz", "Luis Ruiz Jr.", "Ruiz"}),
        ("<Luis W. Ruiz:PER>, <Luis H. W. Ruiz:PER>", {"Luis W. Ruiz", "Luis H. W. Ruiz"}),
        ("<Luis Ruiz:PER>, Mr <Ruiz:PER> and Mrs <Ruiz:PER>", {"Luis Ruiz", "Mr Ruiz", "Mrs Ruiz"}),
        ("Mr <Luis Ruiz:PER> and Mrs <Ruiz:PER>", {"Luis Ruiz", "Ruiz"}),
        ("<이서준:PER> 회장과 <이:PER> 부회장", {"이서준", "이 부회장"}),
        ("<이서준:PER> 의원, <이도윤:PER> 의원, <이:PER> 의원", {"이서준", "이도윤", "이 의원"}),
        ("<김서준:PER> 씨와 <김:PER>모 씨", {"김서준", "김 모"}),
        ("<Acme Inc:ORG>, <Acme GmbH:ORG>, <Acme:ORG>", {"Acme Inc", "Acme GmbH", "Acme"}),
        ("<Lima:LOC> (<Peru:LOC>), <Ana Lima:PER>", {"Lima", "Peru", "Ana Lima"}),
        (
            "<Georgia:LOC> (<US:LOC>), <Australia:LOC> (<Austria:LOC>)",
            {"Georgia", "US", "Australia", "Austria"},
        ),
    ],
)
def test_what_may_be_two_stays_apart(document, expected):
    assert {row.name for row in counted(document)} == expected


def test_a_surname_follows_its_own_document():
    rows = counted("<Ana Ruiz:PER> <Ruiz:PER>", "<Luis Ruiz:PER> <Ruiz:PER>", "<Ana Ruiz:PER>", "<Ruiz:PER>")
    assert rows == [
        ("Ana Ruiz", "PER", 3, 2, ["Ruiz"]),
        ("Luis Ruiz", "PER", 2, 1, ["Ruiz"]),
        ("Ruiz", "PER", 1, 1, []),
    ]


def test_a_company_is_one_across_documents():
    assert counted("<Acme Ltd:ORG>", "<Acme:ORG>") == [("Acme Ltd", "ORG", 2, 2, ["Acme"])]
