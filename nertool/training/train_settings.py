"""What a user can ask of training."""

from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from nertool.errors import SettingError
from nertool.settings import Count, Flag, Language, Natural, Settings, Share, Weight
from nertool.variants import VARIANTS

Dropout = Annotated[float, Meta(ge=0, lt=0.998)]
Device = Annotated[str, Flag("auto, cpu or cuda.")]
CorpusName = Annotated[str | None, Flag("A prepared corpus. [default: the last for the language]")]
Defaults = TypeVar("Defaults", bound=Struct)


class TrainSettings(Settings, frozen=True, kw_only=True):
    """None leaves the choice to the recipe."""

    model: Annotated[str | None, Flag("The variant. [default: bi-lstm-crf]", choices=VARIANTS)] = None
    lang: Annotated[Language | None, Flag("The language.")] = None
    data: CorpusName = None
    recipe: Annotated[Literal["default", "paper"] | None, Flag("The best known, or the paper's.")] = None
    base: Annotated[str | None, Flag("Fine-tune this model, such as `builtin`.", name="from")] = None
    keep_labels: Annotated[bool, Flag("With --from: add the corpus's labels to the base's.")] = False
    hidden: Annotated[Count | None, Flag("Hidden units in each direction.")] = None
    context: Annotated[Count | None, Flag("SCRN's context units.")] = None
    alpha: Annotated[
        Annotated[float, Meta(gt=0, lt=1)] | None, Flag("How slowly SCRN's context changes.")
    ] = None
    window: Annotated[Count | None, Flag("How many units each step reads; odd.")] = None
    activation: Annotated[Literal["tanh", "sigmoid"] | None, Flag("For all cells but the LSTM.")] = None
    projection: Annotated[Natural | None, Flag("Width of the layers around the cell; 0 for none.")] = None
    stride: Annotated[Count | None, Flag("Words or syllables that the cell takes in one step.")] = None
    dropout: Annotated[Dropout | None, Flag("Dropout on the input.")] = None
    hidden_dropout: Annotated[Dropout | None, Flag("Dropout on the hidden layer.")] = None
    learning_rate: Annotated[Annotated[float, Meta(gt=0)] | None, Flag("The highest learning rate.")] = None
    weight_decay: Annotated[Weight | None, Flag("Weight decay.")] = None
    batch_size: Annotated[Count | None, Flag("Words, syllables or morphemes in a batch.")] = None
    epochs: Annotated[Count | None, Flag("Passes over the corpus; the best is kept.")] = None
    swaps: Annotated[Share | None, Flag("Share of sentences copied with other names each epoch.")] = None
    seed: Annotated[Natural, Flag("The same seed gives the same model on one machine.")] = 1
    device: Device = "auto"
    threads: Annotated[Count | None, Flag("CPU threads. [default: all, or 1 for small batches]")] = None
    out: Annotated[str | None, Flag("A new folder for the model. [default: in the workspace]")] = None
    resume: Annotated[bool, Flag("Go on with a stopped run that had these options.")] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.keep_labels and not self.base:
            raise SettingError("--keep-labels needs --from, to name the model whose labels are kept.")
        if self.window and self.window % 2 == 0:
            raise SettingError(f"--window must be odd, and not {self.window}.")

    def over(self, defaults: Defaults) -> Defaults:
        """A copy of a recipe's record, with the values that the user set."""
        chosen = {name: getattr(self, name, None) for name in defaults.__struct_fields__}
        return replace(defaults, **{name: value for name, value in chosen.items() if value is not None})
