import random
import unicodedata

import pytest

from nertool.text.batch import Batch
from nertool.text.language import LANGUAGES, detect_languages

LINES = {
    "ko": [
        "박지수가 부산에서 일한다",
        "ㅋㅋㅋ",
        unicodedata.normalize("NFD", "서울은 맑음"),
        "The New York Times Company CEO 사임",
        '"The New York Times Company CEO 사임"',
        "Bank of America Merrill Lynch 감원",
        "[속보] The Lord of the Rings: The Return of the King 재개봉",
        "iPhone 15 Pro Max 출시",
        "python 설치",
        "https://example.com/news/today?page=2 참고",
        "문의: help@example.com",
        "Christopher Nolan이 Universal Pictures와 Oppenheimer를 만들었다",
        "Google, Microsoft, Amazon, Meta, Apple 등 참여",
        'Tim Cook Apple CEO "신제품 곧 출시"',
        '그는 "we will keep building things that people really want to use"라고 말했다',
        "세계보건기구(World Health Organization) 발표",
        "(Samsung Electronics가 올랐다)",
        "韓美 頂上會談 開催에 合意",
        "大韓民國 憲法裁判所 決定文 공개",
    ],
    "en": [
        "Ana Ruiz flew to Lima.",
        "",
        "  ",
        "12:30 😀 !!!",
        "Zoë Müller met José Ñúñez in São Paulo.",
        "Seoul (서울)",
        "Kim Min-su (김민수) Wins The Open",
        "The Chuseok (추석, 한가위) holiday begins on Friday.",
        "The word 사랑 means love.",
        "He lives in 부산",
        "Welcome to 서울!",
        "I love 김치",
        "김민수 is in Seoul",
        "She moved to 경기도 with her family last year.",
        'The waiter smiled and said "감사합니다" twice.',
        '"We will win this," said 김민수',
        '"I love 김치 very much."',
        "(He lives in 부산 now.)",
        "ANA RUIZ FLEW TO 서울 LAST WEEK",
        "President Xi Jinping (習近平) spoke first.",
        "The constant π is irrational.",
        "Ursula von der Leyen met Oscar de la Renta",
        "Los Angeles hosts Las Vegas on Sunday",
        "Crème brûlée, café au lait and a soufflé to follow",
        "She sang Non, je ne regrette rien at the end of the show.",
        "im tired lets go home",
    ],
    "und": [
        "Президент прибыл в Москву",
        "東京で会議が開かれた",
        "北京今天举行了会议",
        "Apple发布了新款手机",
        "Appleは新しいiPhoneを発表した",
        "ソウル（서울）は韓国の首都です",
        "وصل الرئيس إلى القاهرة",
        "Η Αθήνα είναι μεγάλη",
        "กรุงเทพเป็นเมืองหลวง",
        "Nous avons passé une semaine à Lyon.",
        "Le conseil municipal a voté contre le projet.",
        "Wir fahren am Freitag mit dem Zug nach Bremen.",
        "Die Firma sucht eine neue Leiterin für das Werk.",
        "Los precios subieron por la falta de lluvia.",
        "Mi hermana trabaja en un hospital de Quito.",
    ],
}
CASES = [(line, lang) for lang, lines in LINES.items() for line in lines]


@pytest.mark.parametrize(("line", "lang"), CASES)
def test_a_line_alone(line, lang):
    assert detect_languages([line]) == [lang]


def test_neighbours_change_nothing():
    rng = random.Random(0)
    pieces = ["of", "Bank", "word", "서울", "가", "(", ")", '"', ".", "'", " ", " ", " "]
    lines = [line for line, _ in CASES] + ["".join(rng.choices(pieces, k=6)) for _ in range(600)]
    rng.shuffle(lines)
    assert detect_languages(lines) == [detect_languages([line])[0] for line in lines]
    assert detect_languages([]) == []


ENGLISH, KOREAN = "The shop opens at nine.", "가게는 아홉 시에 문을 엽니다."
FRENCH = "Le magasin est ouvert dans une heure."


@pytest.mark.parametrize(
    ("pieces", "langs", "whole"),
    [
        ([f"{ENGLISH}\n\n", KOREAN], "en ko", "ko"),
        ([f" {KOREAN}\n", f"{ENGLISH}\n\n{ENGLISH}\t{ENGLISH}\n"], "ko en", "en"),
        ([f"{ENGLISH}\n\n{ENGLISH}\n\n", FRENCH], "en und", "en"),
        ([f"2024\n\n{KOREAN}\n\n3,500"], "ko", "ko"),
        ([f"Bonjour Claire\n\n{FRENCH}"], "und", "und"),
    ],
)
def test_a_text_is_cut_where_its_paragraphs_change_language(pieces, langs, whole):
    batch, wholes = Batch.of_texts(["", "".join(pieces)]).by_language()
    assert list(batch.texts) == pieces
    assert [LANGUAGES[index] for index in batch.langs] == langs.split()
    assert [LANGUAGES[index] for index in wholes] == ["en", whole]
