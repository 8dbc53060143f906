import random

import pytest

import nertool

PEOPLE = {"en": ["Ana Ruiz", "Tom", "Mei Chen", "Omar"], "ko": ["박지수", "김민수", "이서아", "최유나"]}
PLACES = {"en": ["Lima", "New York", "Oslo", "Cairo"], "ko": ["부산", "서울", "대전", "제주도"]}
FRAMES = {
    "en": ["{0} flew to {1} on day {2}.", "In {1}, we met {0} for {2} hours.", "It rained for {2} days."],
    "ko": ["{0}가 {1}에서 {2}번 일한다.", "{1}에 간 {0}를 {2}번 만났다.", "비가 {2}번 왔다."],
}


@pytest.fixture(scope="session")
def toy_source(tmp_path_factory):
    """Writes a corpus that any model can learn, with a few vectors and names. Gives their folder."""

    def write(lang, person="PER", place="LOC", more=()):
        folder, rng = tmp_path_factory.mktemp("toy"), random.Random(0)
        lines = [
            FRAMES[lang][n % 3].format(
                f"<{rng.choice(PEOPLE[lang])}:{person}>", f"<{rng.choice(PLACES[lang])}:{place}>", n
            )
            for n in range(60)
        ]
        words = " ".join(PEOPLE[lang] + PLACES[lang]).split()
        vectors = [" ".join([word, *(f"{rng.gauss():.2f}" for _ in range(4))]) for word in words]
        (folder / "lists").mkdir()
        files = {"toy.txt": [*lines, *more], "vectors.txt": vectors}
        files |= {"lists/person.txt": PEOPLE[lang], "lists/location.txt": PLACES[lang]}
        for name, content in files.items():
            (folder / name).write_text("\n".join(content) + "\n", encoding="utf-8")
        return folder

    return write


@pytest.fixture(scope="session")
def prepare_toy(toy_source):
    def prepare(workdir, lang="en", **options):
        folder = toy_source(lang)
        tables = {"embeddings": folder / "vectors.txt", "gazetteers": folder / "lists"}
        nertool.prepare(folder / "toy.txt", name=f"toy-{lang}", workdir=workdir, **tables, **options)
        return workdir

    return prepare


@pytest.fixture(scope="session")
def tiny():
    """Settings for a network that trains in a moment."""
    return {"hidden": 8, "projection": 8, "epochs": 3, "batch_size": 128, "threads": 1, "device": "cpu"}


@pytest.fixture(scope="session")
def eager(tiny):
    """Settings under which any network learns the toy corpus, for each recipe."""
    shared = tiny | {
        "hidden": 16,
        "epochs": 6,
        "batch_size": 32,
        "dropout": 0,
        "hidden_dropout": 0,
        "swaps": 0,
    }
    shared["activation"] = "tanh"
    return {
        "default": shared | {"projection": 32, "learning_rate": 0.04},
        "paper": shared | {"projection": 0, "learning_rate": 0.03, "recipe": "paper"},
    }
