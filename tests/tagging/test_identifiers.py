import random
import re
import subprocess
import sys

import pytest

from nertool.tagging.identifiers import find_identifiers
from nertool.tagging.spans import Spans
from nertool.text.normalise import normalise

# Each identifier stands between ⟦ and ⟧.
MARKED = {
    "EMAIL": [
        "Write to ⟦edith.marsh+news@mail.example.co.uk⟧.",
        "Edith <⟦e_o'neill@example.org⟧>, '⟦ED@EXAMPLE.COM⟧', mailto:⟦zoë@example.net⟧",
        "문의는 ⟦help@example.kr⟧로, 접수는⟦in@example.com⟧입니다",
        "Ask ⟦ed@example.com⟧.Then wait.",
    ],
    "URL": [
        "See ⟦https://example.com/a/b.html?x=1&y=2#top⟧, or ⟦HTTP://EXAMPLE.ORG:8080⟧.",
        "(at ⟦https://example.org/wiki/Pier_(Ghent)⟧)and [⟦ftp://example.org/a⟧](⟦https://example.org/b⟧)",
        "⟦www.example.com⟧,⟦WWW.EXAMPLE.NET⟧ and ⟦example.co.uk⟧ or ⟦t.co/Ab1⟧ or ⟦youtu.be/Ab1⟧!",
        "⟦https://example.com/?a=1&amp;b=2⟧<br>⟦https://ed@example.com/⟧",
        "누리집(⟦www.example.go.kr⟧)에서, ⟦https://example.com/news⟧를 보세요",
        "⟦https://example.org/wiki/서울⟧ 또는 ⟦http://예시.kr⟧에서",
    ],
    "PHONE": [
        "⟦010-2345-6789⟧로, ⟦010 2345 6789⟧나 ⟦010.2345.6789⟧, ⟦01023456789⟧입니다",
        "⟦02-345-6789⟧/⟦031-234-5678⟧, ⟦(02) 2345-6789⟧, ⟦051)234-5678⟧, ⟦070-2345-6789⟧, ⟦0505-234-5678⟧",
        "고객센터(⟦1588-2345⟧), ⟦010-****-6789⟧ 명의, 전화 ⟦2345-6789⟧",
        "⟦+82-10-2345-6789⟧ ⟦+82 (0)2 345 6789⟧",
        "⟦０１０－２３４５－６７８９⟧, ⟦010–2345–6789⟧, ⟦010&nbsp;2345&nbsp;6789⟧",
        "⟦(202) 555-0143⟧, ⟦202.555.0143⟧, ⟦1-800-555-0143 ext. 12⟧, ⟦+1 202 555 0143⟧, ⟦202 555 0143⟧",
        "7,⟦202-555-0143⟧,2024",
        "⟦+44 20 7946 0958⟧ 24 hours a day, ⟦+4930901820⟧ or ⟦0033 1 99 00 12 34⟧",
        "Try ⟦020 7946 0958⟧ or ⟦01 99 00 12 34⟧.",
        "Call me on ⟦555 0143⟧. Fax:\n⟦2345 6789⟧",
        "⟦555-0143⟧ (mobile)",
    ],
    "ID": [
        "⟦4111 1111 1111 1111⟧, ⟦4111111111111111⟧ 12/29, ⟦3782 822463 10005⟧",
        "카드 ⟦9410-1234-5678-9012⟧로, ⟦9410-1234-****-9012⟧",
        "Pay ⟦GB82 WEST 1234 5698 7654 32⟧ or ⟦DE89370400440532013000⟧ or ⟦BE68 5390 0754 7034⟧ now",
        "⟦078-05-1120⟧; SSN: ⟦078 05 1120⟧",
        "⟦900101-1234567⟧이고 ⟦2103044123456⟧, ⟦900101-2******⟧, 사업자 ⟦123-45-67890⟧",
    ],
}
LOOK_ALIKES = [
    "2024-03-15, 15.03.2024, 03-15-2024 10:30, 2024.03.15 09:00:00, 20240315, 01.02.2024 12",
    "Call on 2024-03-15 or call 15.03.2024, open 08.30-17.30",
    "1990-1995, 1588-1603, 1600–1046 BC, 2019 2020 2021 2022, 1800-2400",
    "$1,234,567.89, 12 345 678, €4111111111111111, +1 200 000, 1000 2000 3000 4000",
    "1234567890원, 1500-1800명, 1588-2345원, 2024년 3월 15일 10시 30분, 계좌 012-34-567890",
    "version 10.2.3456.789, v1.202.555.0143, 192.168.100.200, +37.5665123, 3.14159265358979",
    "ISBN 978-0-306-40615-7, 9780306406157, 0-306-40615-2, ZIP 02134-1234, 20240315103006",
    "order A-202-555-0143, 4111111111111112, Nature (2019) 1234-1245, mobile users rose to 12345678",
    "@edith, a@b, 3@4.50, logo@2x.png",
    "Amazon.com, ASP.NET, notes.txt, logger.info(x), http://, awww.so cute",
]
CASES = [(label, line) for label, lines in MARKED.items() for line in lines]


def found(texts):
    joined, matches = "\n".join(texts), find_identifiers(normalise(texts))
    return (
        [(joined[i:j], label) for i, j, label, _ in zip(*Spans.of(matches), strict=True)] if matches else []
    )


@pytest.mark.parametrize(("label", "line"), CASES)
def test_each_is_found_whole(label, line):
    assert found([re.sub("[⟦⟧]", "", line)]) == [(each, label) for each in re.findall("⟦(.*?)⟧", line, re.S)]


@pytest.mark.parametrize("line", LOOK_ALIKES)
def test_dates_amounts_and_versions_are_left_alone(line):
    assert found([line]) == []


@pytest.mark.parametrize("gap", ["\t", "\n\n"])
def test_none_crosses_a_tab_or_a_blank_line(gap):
    assert found([f"010 2345{gap}6789"]) == []


def test_neighbouring_texts_change_nothing():
    rng = random.Random(0)
    pieces = [*"  -.(+@1", "010", "2345", "555 0143", "tel ", " fax", "www.", "a.com", "010-****-****", "가"]
    texts = ["".join(rng.choices(pieces, k=rng.randrange(7))) for _ in range(2000)]
    assert found(texts) == [each for text in texts for each in found([text])] != []


@pytest.mark.parametrize("piece", ["a@", "1-", "1 ", "1", "(1)", "<", "<a b=", "&", "www.", "a.com/(", "\n"])
def test_a_long_run_of_one_piece_gives_only_bounded_matches(piece):
    assert all(len(text) < 5000 for text, _ in found([piece * 20_000]))


def test_the_libraries_are_not_imported_for_text_with_no_candidate():
    program = (
        "import sys, nertool\n"
        "nertool.load('builtin', lang='en')('On 2024-03-15 Ana paid $1,234,567 to ed@example.com')\n"
        "assert not {'phonenumbers', 'stdnum'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)
