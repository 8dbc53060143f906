"""What a model folder's `model.json` says."""

from pathlib import Path
from typing import Any, ClassVar, Literal

import msgspec
from msgspec import Struct

from nertool.digests import digest
from nertool.features.splitter import Splitter
from nertool.scores import Scores
from nertool.workspace import Config


class Architecture(Struct, frozen=True, kw_only=True):
    """The sizes and parts of a network."""

    variant: str
    hidden: int
    """Units in each direction."""
    window: int
    """How many units each step reads."""
    context: int = 0
    alpha: float = 0.95
    """SCRN's context units, and how slowly they change."""
    activation: str = "tanh"
    peepholes: bool = False
    projection: int = 0
    """The width of three layers that the paper lacks: on each unit, on its window and after the cell."""
    stride: int = 1
    """How many units the cell takes in one step."""
    span_head: int = 0
    """The width of the layer that types each span that the tags find. With 0, the tags are typed."""


class Schedule(Struct, frozen=True, kw_only=True):
    """How the weights are fitted."""

    learning_rate: float
    weight_decay: float
    batch_size: int
    """In units."""
    epochs: int
    dropout: float
    hidden_dropout: float
    swaps: float
    """The share of sentences that are also shown with other names in them."""
    seed: int = 1
    anchor: float = 0
    """The weight of the distance from its states to its base's."""


class Epoch(Struct, frozen=True):
    epoch: int
    loss: float
    seconds: float
    sentences: int
    units: int
    valid_f1: float


class Reference(Struct, frozen=True):
    """A corpus or a table of default vectors. The digest identifies it, whatever it is called now."""

    name: str
    digest: str


class Base(Struct, frozen=True):
    """The model that this one was fine-tuned from."""

    name: str
    created: float
    corpora: list[Reference] = []
    """All that it learnt from, its own bases' included."""


class Distillation(Struct, frozen=True):
    teachers: list[str]
    sources: list[str]
    digest: str
    """Of the teachers' targets."""


class StoredFile(Struct, frozen=True):
    size: int
    sha256: str | None = None
    """Format 1 has none."""


class ModelConfig(Config, frozen=True, kw_only=True):
    KIND: ClassVar[str] = "model"
    PLURAL: ClassVar[str] = "models"
    FORMAT: ClassVar[int] = 3

    variant: str
    recipe: str
    whole_tokens: bool
    """Whether a corpus's tokens are its words. Otherwise they are cut further, as raw text would be."""
    spells_names: bool = False
    """Whether the morphemes that an analyser only guesses at are cut into syllables."""
    prefixes: Literal["BIES", "BI"]
    """Of its tags."""
    corpus: Reference
    default: bool = False
    """Whether a bare `nertool tag` may use it without being told to."""
    temperature: float = 1.0
    """Divides the tag scores, so that probabilities are calibrated."""
    min_scores: dict[str, float] = {}
    """By label. It leaves out its guesses that score less, unless it is asked for them."""
    context: list[list[float]] = []
    """[relation, label]: the weight of a name's other mentions in its document."""
    silent_labels: list[str] = []
    """Those of its base that its network still tells apart, and that it does not give."""
    identifiers: list[str] = []
    """Those of EMAIL, URL, PHONE and ID that it gives by pattern, beside its `labels`."""
    columns: list[tuple[str, str]] = []
    """Each feature, with the table that it is looked up in."""
    tables: list[str] = []
    shared_tables: dict[str, Reference] = {}
    """Tables that are not in the folder, since they are nertool's own. Only bundled models have any."""
    trained_tables: list[str] = []
    files: dict[str, StoredFile] = {}
    architecture: Architecture | None = None
    schedule: Schedule | None = None
    """The linear `crf` has neither."""
    parameters: int = 0
    sentences_per_second: float = 0.0
    """Of its training."""
    history: list[Epoch] = []
    base: Base | None = None
    distilled: Distillation | None = None
    scores: dict[str, Scores] = {}
    """By split. There is only `valid`."""
    checksum: str = ""
    """Of all the other fields but `created`. It also identifies the model."""

    @classmethod
    def migrate(cls, fields: dict[str, Any]) -> dict[str, Any]:
        if fields["format"] == 1:
            fields["recipe"] = "paper" if fields["prefixes"] == "BI" else "default"
            fields["whole_tokens"] |= fields["unit"] == "morpheme"
            fields["files"] = {name: {"size": size} for name, size in fields["files"].items()}
            fields["checksum"] = _checksum(fields)
        if fields["checksum"] != _checksum(fields):
            raise ValueError("the checksum does not match")
        return fields

    def write(self, folder: Path) -> None:
        Config.write(msgspec.structs.replace(self, checksum=_checksum(msgspec.to_builtins(self))), folder)

    @property
    def splitter(self) -> Splitter:
        return Splitter(self.lang, self.unit, self.whole_tokens, self.spells_names)

    @property
    def network_labels(self) -> list[str]:
        return [*self.labels, *self.silent_labels]

    @property
    def corpora(self) -> list[Reference]:
        """All that it learnt from."""
        return [self.corpus, *(self.base.corpora if self.base else ())]


def _checksum(fields: dict[str, Any]) -> str:
    return digest({name: value for name, value in fields.items() if name not in ("created", "checksum")})
