"""Tag a column of a Spark DataFrame."""

import shutil
import tempfile
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyspark import SparkContext, SparkFiles
from pyspark.sql import DataFrame
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import StringType, StructField, StructType

from nertool.api import load
from nertool.errors import NertoolError
from nertool.integrations.portable import save_tagger, saved_options
from nertool.tagging.tagger import Tagger

_ENTITIES = pa.list_(
    pa.struct(
        {
            "text": pa.string(),
            "label": pa.string(),
            "start": pa.int32(),
            "end": pa.int32(),
            "score": pa.float64(),
        }
    )
)


def _ship(context: SparkContext, options: dict[str, Any]) -> str:
    """Send a tagger's files to the executors, present and future; return the name they have there."""
    # Spark removes its own folder when the application ends.
    folder = Path(tempfile.mkdtemp(prefix="nertool-", dir=SparkFiles.getRootDirectory()))
    contents = folder / "tagger"
    contents.mkdir()
    save_tagger(options, contents)
    archive = shutil.make_archive(str(folder / folder.name), "zip", contents)
    shutil.rmtree(contents)
    context.addArchive(archive)
    return Path(archive).name


@lru_cache(maxsize=2)
def _shipped_tagger(name: str) -> Tagger:
    """Python workers outlive tasks, so each loads the model once."""
    return load(**saved_options(Path(SparkFiles.get(name))))


def _tag(shipped: str, column: int, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        texts = batch.column(column).to_pylist()
        tagged = _shipped_tagger(shipped).stream([text for text in texts if text is not None])
        entities = [None if text is None else next(tagged).entities for text in texts]
        yield batch.append_column("entities", pa.array(entities, _ENTITIES))


def with_entities(
    frame: DataFrame, column: str = "text", into: str = "entities", **options: Any
) -> DataFrame:
    """`frame` with the entities of `column` in a new column `into`; null where the text is null.

    `options` are those of `nertool.load`, and are read on the driver. Executors need nertool installed.
    """
    if column not in frame.columns or not isinstance(frame.schema[column].dataType, StringType):
        raise NertoolError(f"No string column {column!r} among {frame.dtypes}. Name one with `column`.")
    if into.lower() in (name.lower() for name in frame.columns):
        raise NertoolError(f"The column {into!r} is taken. Name a new one with `into`.")
    shipped = _ship(frame.sparkSession.sparkContext, options)
    numbered = frame.toDF(*(f"c{n}" for n in range(len(frame.columns))))  # Spark reads a dot as a path
    schema = StructType([*numbered.schema, StructField("entities", from_arrow_type(_ENTITIES))])
    tagged = numbered.mapInArrow(partial(_tag, shipped, frame.columns.index(column)), schema)
    return tagged.toDF(*frame.columns, into)
