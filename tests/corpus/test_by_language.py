from nertool.corpus.by_language import assign_languages
from nertool.document import Document

ENGLISH, KOREAN = "Mara went home to Quito early.", "수아는 일찍 목포로 돌아갔다."


def languages(*files, **options):
    documents = [Document(text, file=str(file)) for file, texts in enumerate(files) for text in texts]
    assign_languages(documents, **options)
    return [document.lang for document in documents]


def test_both_languages_in_one_file():
    assert languages([ENGLISH, KOREAN] * 10) == ["en", "ko"] * 10


def test_odd_lines_join_their_file():
    odd = ["3 : 2", "The Long Way Home", "東京", "OST"]
    assert set(languages([KOREAN] * 20 + odd)) == {"ko"}
    assert set(languages([KOREAN] * 5 + ["3 : 2"] * 30)) == {"ko"}
    assert set(languages([ENGLISH] * 20 + [KOREAN, "Привет"])) == {"en"}
    assert set(languages(["hello Mara"] * 20 + [KOREAN])) == {"en"}


def test_a_small_file_in_the_other_language_keeps_it_with_its_odd_lines():
    assert languages([ENGLISH] * 500, [KOREAN] * 6 + ["3 : 2", "OST"]) == ["en"] * 500 + ["ko"] * 8


def test_another_script_needs_a_fallback():
    assert set(languages(["Мара уехала домой."] * 9)) == {"und"}
    assert set(languages(["Мара уехала домой."] * 9, fallback="en")) == {"en"}
