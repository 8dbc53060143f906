"""`nertool embed`"""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from nertool.cli.common import Encoding, flags, say


def command(
    context: typer.Context,
    files: Annotated[list[Path], Argument(help="Raw text, compressed or not.", exists=True, dir_okay=False)],
    out: Annotated[Path, Option(help="A new .vec or .txt file, or a .safetensors table.")] = Path(
        "vectors.vec"
    ),
    unit: Annotated[
        Literal["word", "morpheme", "bigram"], Option(help="Words, Korean morphemes, or pairs of syllables.")
    ] = "word",
    dimensions: Annotated[int, Option(min=1, help="Numbers in a vector.")] = 64,
    window: Annotated[int, Option(min=1, help="Units of context on each side.")] = 3,
    epochs: Annotated[int, Option(min=1, help="Passes over the text.")] = 5,
    min_count: Annotated[int, Option(min=1, help="Rarer units get no vector.")] = 5,
    max_words: Annotated[int, Option(min=1, help="The most units to keep.")] = 200_000,
    seed: Annotated[int, Option(min=0, help="With --threads 1, it fixes the result.")] = 1,
    threads: Annotated[int | None, Option(min=1, help="[default: all cores]")] = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Train word2vec vectors on raw text, for `prepare --embeddings`."""
    from nertool.training.embed import EmbedSettings, embed

    say(f"Wrote {embed(EmbedSettings(**flags(context))):,} vectors to {out}.")
