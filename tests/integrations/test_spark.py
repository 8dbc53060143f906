import json
import shutil
import subprocess
import sys

import pytest
from pyspark.sql import SparkSession

from nertool.errors import NertoolError
from nertool.integrations.spark import with_entities

pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="Spark needs Java")

TEXTS = [
    None,
    "Maria Lopez flew to London.",
    "박지수가 부산에서 일한다",
    "",
    None,
    "부산😀에서 만난 김민수",
] * 3


@pytest.fixture(scope="module")
def frame(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
        session = (
            SparkSession.builder.master("local-cluster[2,1,1024]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", "false")
            .config("spark.sql.execution.arrow.maxRecordsPerBatch", "2")
            .config("spark.sql.warehouse.dir", str(tmp_path_factory.mktemp("warehouse")))
            .getOrCreate()
        )
        yield session.createDataFrame(list(enumerate(TEXTS)), "id long, body string").repartition(4)
        session.stop()


def from_the_command(model):
    lines = "".join(f"{text or ''}\n" for text in TEXTS).encode()
    output = subprocess.check_output([sys.executable, "-m", "nertool", "tag", "--model", model], input=lines)
    return [
        {"id": index, "body": text, "entities": None if text is None else json.loads(line)["entities"]}
        for index, (text, line) in enumerate(zip(TEXTS, output.splitlines(), strict=True))
    ]


def rows(frame):
    return sorted((row.asDict(recursive=True) for row in frame.collect()), key=lambda row: row["id"])


def test_the_bundled_models_give_what_the_command_does(frame):
    wanted = from_the_command("builtin")
    assert wanted[1]["entities"]
    assert rows(with_entities(frame, "body", model="builtin")) == wanted


def test_a_model_is_shipped_to_the_executors(frame, small_model, tmp_path):
    model = shutil.copytree(small_model, tmp_path / "model")
    tagged = with_entities(frame, "body", model=model)
    shutil.rmtree(model)
    assert rows(tagged) == from_the_command(str(small_model))


def test_columns_are_checked(frame):
    with pytest.raises(NertoolError, match="No string column 'id'"):
        with_entities(frame, "id")
    with pytest.raises(NertoolError, match="taken"):
        with_entities(frame, "body", into="ID")


def test_other_columns_may_have_dots_in_their_names(frame):
    tagged = with_entities(frame.toDF("user.id", "post.body"), "post.body", model="builtin")
    assert tagged.columns == ["user.id", "post.body", "entities"]
    rows = sorted(tagged.collect())
    assert [entity.text for entity in rows[1].entities] == ["Maria Lopez", "London"]
