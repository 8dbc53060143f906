from nertool.corpus.report import Conflict, Leak, SplitCounts, examine
from nertool.document import Document, Entity


def split(file, *rows):
    return [
        Document(text, [Entity(text.split()[0], label, 0, len(text.split()[0]))], file=file, line=line)
        for line, (text, label) in enumerate(rows, 1)
    ]


def test_findings():
    train = split("a", *[("Jordan ran", "PER")] * 10, ("Jordan is dry", "LOC"), ("Acme grew", "ORG"))
    valid = split("b", ("Ines ran", "PS"))
    test = split("c", ("Quito is high", "LOC"), ("ACME  grew", "ORG"))
    found = examine({"train": train, "valid": valid, "test": test})
    assert found.splits["train"] == SplitCounts(12, 12, {"LOC": 1, "ORG": 1, "PER": 10}, duplicates=9)
    assert found.rare_labels == {"LOC": 1, "ORG": 1, "PS": 0}
    assert found.synonyms == [["PER", "PS"]]
    assert found.leaks == [Leak("test", "train", 1, "c:2")]
    assert found.conflicts == [Conflict("Jordan", {"PER": 10, "LOC": 1}, {"PER": "a:1", "LOC": "a:11"})]


def test_within_one_file_only_slips_of_typing_are_synonyms():
    train = split("a", ("Peru won", "GPE"), ("Andes rise", "LOC"))
    train += split("a", ("Ines ran", "PER"), ("Omar ran", "per."))
    assert examine({"train": train, "valid": [], "test": []}).synonyms == [["PER", "per."]]


def test_alternatives_count_under_each_label_and_cut_words_are_listed():
    train = split("a", ("Peru won", "LOC|ORG"), ("Peru is dry", "LOC"))
    train.append(Document("Peru won", [Entity("Per", "LOC", 0, 3)], file="a", line=3, unknown=[(5, 8)]))
    found = examine({"train": train, "valid": [], "test": []})
    assert (found.splits["train"].entities, found.splits["train"].labels) == (3, {"LOC": 3, "ORG": 1})
    assert [(cut.text, cut.place) for cut in found.cut_words] == [("[Per]u won", "a:3")]
    assert (found.conflicts, found.partly_unknown, found.differing_copies) == ([], 1, ["a:3"])
