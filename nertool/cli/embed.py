"""`nertool embed`."""

from nertool.cli.common import say
from nertool.pipeline.embed import EmbedSettings, embed


def command(settings: EmbedSettings) -> None:
    """Train word2vec vectors on raw text, for `prepare --embeddings`."""
    say(f"Wrote {embed(settings):,} vectors to {settings.out}.")
