"""What a teacher learns from, and how."""

from typing import Annotated

from msgspec import Meta

from nertool.settings import Count, Flag, Language, Natural, Settings, Weight
from nertool.training.partial_gold import GoldSource
from nertool.training.train_settings import CorpusName, Device


class TeachSettings(Settings, frozen=True, kw_only=True):
    encoder: Annotated[str, Flag("hf:NAME, or a folder with a Hugging Face encoder and a fast tokenizer.")]
    lang: Annotated[Language | None, Flag("The language.")] = None
    data: CorpusName = None
    more_labels: list[str] = []
    """Labels that the corpus does not annotate, and `gold` does."""
    gold: list[GoldSource] = []
    valid: list[GoldSource] = []
    """More validation sets, scored on the labels that each has."""
    corpus_share: Weight = 1.0
    """How often each sentence of the corpus is shown in an epoch."""
    epochs: Annotated[Count, Flag("Passes over the corpus.")] = 3
    layers: Annotated[Count | None, Flag("Use only the encoder's first layers. [default: all]")] = None
    frozen: Annotated[Natural, Flag("How many of the encoder's first layers are left as they are.")] = 3
    learning_rate: Annotated[Annotated[float, Meta(gt=0)], Flag("The encoder's, at its highest.")] = 6e-5
    batch_size: Annotated[Count, Flag("Words or syllables in a batch.")] = 768
    seed: Annotated[Natural, Flag("The same seed gives the same teacher on one machine.")] = 1
    device: Device = "auto"
    threads: Annotated[Count | None, Flag("CPU threads. [default: all]")] = None
    out: Annotated[str | None, Flag("A new folder for the teacher. [default: in the workspace]")] = None
    resume: Annotated[bool, Flag("Go on with a stopped run that had these options.")] = False
