import random

import pytest

import nertool


def test_labels_that_a_side_keeps_apart_stay_apart(write):
    text = "Omar left Quito for the Andes"
    gold = write(
        "gold.jsonl", [{"text": text, "label": [[0, 4, "PERSON"], [10, 15, "GPE"], [24, 29, "LOC"]]}]
    )
    pred = write("pred.jsonl", [{"text": text, "label": [[0, 4, "PER"], [10, 15, "LOC"], [24, 29, "GPE"]]}])
    assert nertool.evaluate(gold, pred=pred).scores.micro.f1 == pytest.approx(100 / 3)


def test_a_label_that_one_language_s_model_lacks_is_said(sh, write, trips):
    nertool.prepare(write("x.txt", trips("PILOT")))
    nertool.train("crf", epochs=20)
    assert "The English model, x-crf, has no PER" in sh("echo Hi | nertool tag --labels PER").stderr
    assert "names no label" in sh("echo Hi | nertool tag --labels ''", 1).stderr


def test_no_interval_is_given_for_one_document(write):
    gold = write("gold.txt", "<Maria Lopez:PER> flew to <Quito:ORG>. " * 30 + "\n")
    assert nertool.evaluate(gold).as_dict()["interval"] is None


def found(text, names, write):
    tagger = nertool.load("builtin", names=write("names.tsv", "".join(f"{name}\tMINE\n" for name in names)))
    return [(entity.text, entity.label) for entity in tagger(text).entities]


@pytest.mark.parametrize("ending", ["에겐", "에선", "로선", "부턴", "였습니다", "야말로"])
def test_a_listed_name_takes_any_ending(write, ending):
    assert ("모더나", "MINE") in found(f"그것은 모더나{ending} 끝", ["모더나"], write)


def test_a_listed_name_is_not_cut_out_of_a_longer_noun_or_a_sure_name(write):
    assert ("도시", "MINE") not in found("도시인은 바쁘다", ["도시"], write)
    assert found("Maria Lopez said that Lopez is open.", ["Lopez"], write) == [
        ("Maria Lopez", "PER"),
        ("Lopez", "MINE"),
    ]


def test_surnames_and_given_names_are_not_taken_for_names_and_labels(sh, write):
    write("people.txt", "Vidal, Ines\nHaddad, Omar\nChen, Mei\n")
    assert "surname and a given name" in sh("echo Hi | nertool tag --names people.txt", 1).stderr


def test_a_long_names_file_takes_little_more_memory_than_its_text(write, peak_megabytes):
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefghij", k=7)).title() for _ in range(1000)]
    write("many.tsv", "".join(f"{words[n % 1000]} {words[n // 1000]}\tX\n" for n in range(200_000)))
    write("few.tsv", "Lima\tX\n"), write("a.txt", "Hi\n")
    few, many = (peak_megabytes("tag", "a.txt", "--names", name) for name in ("few.tsv", "many.tsv"))
    assert many - few < 100
