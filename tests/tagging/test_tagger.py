"""These use the bundled models, on names that no tagger should miss."""

import pickle
import random
import re
import tracemalloc
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice, pairwise

import pytest

import nertool
from nertool.crf.batches import LONGEST_WINDOW
from nertool.tagging import tagger as module
from nertool.text.tokens import Token
from nertool.training.inheritance import general_texts

ENGLISH, KOREAN = "Ana Ruiz flew to Lima.", "박지수가 부산에서 일한다"
LINES = [
    ENGLISH,
    KOREAN,
    "",
    "Paris",
    "Shares in Toyota rose in Tokyo on Monday. The German minister met Tom Baker at the United Nations.",
    "삼성전자는 지난 3일 서울에서 새 노트북을 공개했다. 김민수 대표가 참석했다.",
    "Президент прибыл в Москву",
    "Tim Cook이 어제 인천에 왔다",
    "the road to Lagos and then " * 40,
    " \t ",
    "ㅋㅋ",
    "Thanks,\nTom Baker\n<b>Toyota</b>&nbsp;Motor\t+44 20 7946 0958 Tokyo–",
]
MIXED = f"{ENGLISH}\n\nNous avons passé une semaine à Lyon.\n\n{KOREAN}"


@pytest.fixture(scope="module")
def tagger():
    return nertool.load("builtin")


def spans(document):
    assert all(document.text[each.start : each.end] == each.text for each in document.entities)
    return [(each.text, each.start, each.end) for each in document.entities]


def names(document):
    return [text for text, _, _ in spans(document)]


def readings(document):
    return [(each.label, each.score) for each in document.entities]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (ENGLISH, [("Ana Ruiz", 0, 8), ("Lima", 17, 21)]),
        ("  김민수가 왔다", [("김민수", 2, 5)]),
        (KOREAN, [("박지수", 0, 3), ("부산", 5, 7)]),
        ("부산😀에서 만난 김민수", [("부산", 0, 2), ("김민수", 9, 12)]),
        ("We read Sean O’Neill’s report.", [("Sean O’Neill", 8, 20)]),
    ],
)
def test_names_are_found_at_their_offsets_without_particles_or_possessives(tagger, text, wanted):
    assert spans(tagger(text)) == wanted


def test_both_languages_use_the_same_labels(tagger):
    for document in tagger.tag([ENGLISH, KOREAN]):
        assert [each.label for each in document.entities] == ["PER", "LOC"]


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_names_are_found_without_the_help_of_capitals(tagger, case):
    found = tagger(case("Ana Ruiz flew to Lima")).entities
    assert [(each.text, each.label) for each in found] == [(case("Ana Ruiz"), "PER"), (case("Lima"), "LOC")]


@pytest.mark.parametrize("text", [KOREAN, "José Martínez flew to Bogotá."])
def test_nfd_gives_the_same_entities_with_offsets_into_the_nfd_text(tagger, text):
    composed, decomposed = tagger.tag([text, unicodedata.normalize("NFD", text)])
    assert names(decomposed) == [unicodedata.normalize("NFD", name) for name in names(composed)] != []
    assert readings(decomposed) == readings(composed)


@pytest.mark.parametrize("text", [ENGLISH, KOREAN])
def test_invisible_characters_and_odd_spaces_only_move_the_offsets(tagger, text):
    rng, clean = random.Random(0), tagger(text)
    for _ in range(20):
        pieces = [rng.choice("\0\x1b\r\xa0\u2009\u3000") if char == " " else char for char in text]
        extras = rng.choices(["", "", "\u200b", "\xad", "\ufeff\u200d"], k=len(text))
        places = [index + len("".join(extras[: index + 1])) for index in range(len(text))]
        odd = tagger("".join(map(str.__add__, extras, pieces)))
        assert [span[1:] for span in spans(odd)] == [
            (places[i], places[j - 1] + 1) for _, i, j in spans(clean)
        ]
        assert readings(odd) == readings(clean)


def test_typographic_punctuation_is_tagged_as_ascii_is(tagger):
    fancy = "“It’s Sean O’Neill’s job,” said Ana Ruiz — of the Lima–Quito line."
    one, other = tagger.tag([fancy, fancy.translate(str.maketrans("“”’—–", '""\'--'))])
    assert [each[1:] for each in one.entities] == [each[1:] for each in other.entities] != []


def test_each_line_goes_to_the_model_of_its_language(tagger):
    documents = tagger.tag(LINES)
    assert " ".join(each.lang for each in documents) == "en ko en en en ko und ko en en ko en"
    own = {lang: nertool.load("builtin", lang=lang) for lang in ("en", "ko")}
    for document in documents:
        assert document.entities == (
            own[document.lang](document.text).entities if document.lang in own else []
        )


def test_each_paragraph_goes_to_the_model_of_its_language(tagger):
    assert names(tagger(MIXED)) == ["Ana Ruiz", "Lima", "박지수", "부산"]


@pytest.mark.parametrize("gap", ["\t", "\n\n", "\r\n \r\n", "\n", "<br>", "</td><td>"])
@pytest.mark.parametrize("parts", [("Barack", "Obama"), ("New", "York"), ("삼성", "전자")])
def test_no_entity_crosses_a_tab_a_blank_line_or_the_end_of_a_list_item(tagger, parts, gap):
    assert not any(gap in name for name in names(tagger(gap.join(parts))))


def test_a_name_that_is_wrapped_in_prose_stays_whole(tagger):
    text = (
        "The talks went on late into the night, and ended only when Barack\nObama said that he had to leave."
    )
    assert "Barack\nObama" in names(tagger(text))


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("She moved to one city—London—and stayed.", ["London"]),
        ("They flew from London² to Tokyo†.", ["London", "Tokyo"]),
        ("She works for Microsoft® in Tokyo.", ["Microsoft", "Tokyo"]),
        (
            "<p>We met <em>Sean O&#39;Neill</em>&nbsp;in Bogot&aacute;.</p>",
            ["Sean O&#39;Neill", "Bogot&aacute;"],
        ),
        ("<b>박지수</b>가 &quot;부산&quot;에서 일한다", ["박지수", "부산"]),
    ],
)
def test_dashes_marks_and_markup_stay_outside_names(tagger, text, wanted):
    assert names(tagger(text)) == wanted


def test_a_line_gives_the_same_result_whatever_its_neighbours(tagger, monkeypatch):
    alone = {line: tagger(line) for line in [*LINES, MIXED]}
    lines = random.Random(0).choices(list(alone), k=120)
    wanted = [alone[line] for line in lines]
    assert tagger.tag(lines) == list(tagger.stream(iter(lines))) == wanted
    monkeypatch.setattr(module, "BATCH_CHARACTERS", 1500)
    assert tagger.tag(lines) == wanted


@pytest.mark.parametrize("sentence", [ENGLISH, KOREAN + "."])
def test_an_article_on_one_line_is_tagged_sentence_by_sentence(tagger, sentence):
    one, step = tagger(sentence), len(sentence) + 1
    article = tagger(" ".join([sentence] * 50))
    assert spans(article) == [(t, i + n * step, j + n * step) for n in range(50) for t, i, j in spans(one)]
    assert [each.label for each in article.entities] == [each.label for each in one.entities] * 50


@pytest.mark.parametrize(
    ("filler", "phrase", "name"),
    [("so ", "President Barack Obama said ", "Barack Obama"), ("또 ", "어제 만난 김민수 대표가 ", "김민수")],
)
def test_no_name_is_lost_where_two_windows_meet(tagger, filler, phrase, name):
    places = range(LONGEST_WINDOW - 30, LONGEST_WINDOW + 10)
    texts = [filler * before + phrase + filler * (2 * LONGEST_WINDOW - 20 - before) for before in places]
    assert [names(each).count(name) for each in tagger.tag(texts)] == [1] * len(texts)


@pytest.mark.parametrize("sentence", [ENGLISH, KOREAN + "."])
def test_no_name_is_lost_where_the_pieces_of_a_long_text_meet(tagger, sentence, monkeypatch):
    text = " ".join([sentence] * 130)
    whole = tagger(text)
    monkeypatch.setattr(module, "BATCH_CHARACTERS", 101)  # a prime, so borders fall at every place in it
    monkeypatch.setattr(module, "_PIECE_CONTEXT", 40)
    assert [each[:4] for each in tagger(text).entities] == [each[:4] for each in whole.entities]


def test_a_long_text_is_in_the_language_of_its_letters(tagger, monkeypatch):
    monkeypatch.setattr(module, "BATCH_CHARACTERS", 2000)
    document = tagger("1 " * 4000 + KOREAN)
    assert (document.lang, names(document)[-1]) == ("ko", "부산")


@pytest.mark.parametrize(
    ("filler", "ending", "name"),
    [("go ", "to meet Barack Obama", "Barack Obama"), ("ㅋ", " 김민수가 왔다", "김민수")],
)
def test_a_name_after_100_000_units_without_punctuation(tagger, filler, ending, name):
    assert names(tagger(filler * 100_000 + ending))[-1] == name


def test_memory_does_not_grow_with_a_stream_of_unique_ids(tagger):
    documents = tagger.stream(f"id{number:x}" + "z" * 200 for number in count())
    tracemalloc.start()
    held = []
    for _ in range(4):
        assert sum(1 for _ in islice(documents, 2400)) == 2400
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[-1] - held[1] < 300_000


def test_empty_input(tagger):
    assert tagger.tag([]) == list(tagger.stream([])) == []
    blank = ["", " ", "\t\n", "\u200b", "\u0301"]
    assert [(each.text, each.entities) for each in tagger.tag(blank)] == [(text, []) for text in blank]


@pytest.mark.parametrize("lang", ["auto", "en", "ko"])
def test_odd_text_gives_ordered_entities_with_exact_offsets(lang):
    rng = random.Random(0)
    pieces = [*"  \n\0.'\"(\ud800\u0301\u200d\u1161😀美Ж1", "Lima", "Ana Ruiz", "부산", "김민수", "[/b]"]
    texts = ["".join(rng.choices(pieces, k=rng.randrange(9))) for _ in range(400)]
    documents = nertool.load("builtin", lang=lang).tag(texts)
    assert [each.text for each in documents] == texts
    assert sum(len(spans(each)) for each in documents) > 20
    for document in documents:
        assert all(
            each.text == each.text.strip() != "" and 0 <= each.score <= 1 for each in document.entities
        )
        assert all(left.end <= right.start for left, right in pairwise(document.entities))


def test_given_tokens_are_never_cut(tagger):
    text = "Ana Ruiz flew to Lima/Callao from London, she said"
    tokens = [Token(word[0], *word.span()) for word in re.finditer(r"\S+", text)]
    given, raw = nertool.Document(text, tokens=tokens), nertool.Document(text)
    tagger.annotate([given, raw])
    assert ("London" in names(raw), "Ana Ruiz" in names(given)) == (True, True)
    assert all(f" {name} " in f" {text} " for name in names(given))


def test_one_string_is_not_taken_for_many(tagger):
    with pytest.raises(TypeError, match="tagger"):
        tagger.tag(ENGLISH)


def test_threads_share_a_tagger_from_its_first_use(tagger):
    fresh = nertool.load("builtin")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fresh, LINES * 4)) == tagger.tag(LINES * 4)


def test_a_used_tagger_pickles_small_with_its_options(tmp_path):
    (tmp_path / "names.tsv").write_text("Lima\tCITY\n")
    tagger = nertool.load("builtin", labels=["CITY"], names=tmp_path / "names.tsv")
    wanted, pickled = tagger.tag(LINES), pickle.dumps(tagger)
    assert len(pickled) < 10_000
    assert pickle.loads(pickled).tag(LINES) == wanted
    assert names(wanted[0]) == ["Lima"]


def test_labels_filter_in_any_usual_spelling():
    documents = nertool.load("builtin", labels=["person"]).tag([ENGLISH, KOREAN])
    assert list(map(names, documents)) == [["Ana Ruiz"], ["박지수"]]


def test_a_wide_label_keeps_its_children(tmp_path):
    (tmp_path / "names.tsv").write_text("Zorbex\tPRODUCT\nten zorkmids\tMONEY\n")
    for label, wanted in [("MISC", "Zorbex"), ("QUANTITY", "ten zorkmids")]:
        tagger = nertool.load("builtin", labels=[label], names=tmp_path / "names.tsv")
        assert names(tagger("Ana Ruiz paid ten zorkmids for Zorbex.")) == [wanted]


def test_a_trained_model_gives_its_doubtful_guesses_only_when_asked(small_model):
    texts = general_texts("en")[:300]
    usual, every = (
        {(at, each) for at, document in enumerate(tagger.tag(texts)) for each in document.entities}
        for tagger in (nertool.load(small_model), nertool.load(small_model, min_score=0))
    )
    assert usual < every
    assert all(each.score <= 0.5 for _, each in every - usual)


def test_min_score_keeps_the_entities_that_show_at_least_that_score():
    entities = [
        each for document in nertool.load("builtin", min_score=0).tag(LINES) for each in document.entities
    ]
    least = sorted({each.score for each in entities})[2]
    kept = [each for one in nertool.load("builtin", min_score=least).tag(LINES) for each in one.entities]
    assert kept == [each for each in entities if each.score >= least]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": ["DRUG"]}, "DRUG.*PER"),
        ({"min_score": 50}, "--min-score can't be 50"),
        ({"lang": "fr"}, "auto, en, ko"),
    ],
)
def test_wrong_options_are_refused(options, message):
    with pytest.raises(nertool.NertoolError, match=message):
        nertool.load("builtin", **options)
