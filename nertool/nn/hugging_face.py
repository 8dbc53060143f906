"""Loading what the `transformers` library has, by name or from a folder."""

from typing import Any

from nertool.errors import NertoolError, require

PREFIX = "hf:"


def load_pretrained(kind: str, name: str, **changes: int) -> Any:
    """`kind` is one of its Auto classes, and `changes` are to the model's configuration."""
    require("teacher", "transformers")
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return getattr(transformers, kind).from_pretrained(name.removeprefix(PREFIX), **changes)
    except (OSError, ValueError) as error:
        raise NertoolError(f"Can't load {name!r}: {str(error).splitlines()[0]}") from error


def piece_limit(tokenizer: Any, config: Any) -> int:
    """How many word pieces a model reads at once."""
    return min(tokenizer.model_max_length, getattr(config, "max_position_embeddings", 512))
