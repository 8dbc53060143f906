"""Count the entities in text files on Spark with one core: `spark_tag WARM_UP FILE...`.

Prints each job's CPU seconds as a JSON list; the first includes start-up. Spark's JVM outlives its driver, so
they are added up over the live process tree, from inside.
"""

import json
import os
import sys

import psutil
from pyspark.sql import SparkSession, functions

from nertool.integrations.spark import with_entities


def _cpu_seconds() -> float:
    driver = psutil.Process()
    return sum(sum(process.cpu_times()[:4]) for process in (driver, *driver.children(recursive=True)))


def main(*files: str) -> None:
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").getOrCreate()
    seconds: list[float] = []
    for file in files:
        tagged = with_entities(spark.read.text(file), "value", model="builtin")
        tagged.select(functions.sum(functions.size("entities"))).collect()
        seconds.append(_cpu_seconds() - sum(seconds))
    spark.stop()
    print(json.dumps(seconds))


if __name__ == "__main__":
    main(*sys.argv[1:])
