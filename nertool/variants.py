"""The paper's fifteen models. Each is a cell, a direction and an output layer."""

from typing import NamedTuple


class Variant(NamedTuple):
    cell: str | None
    """`rnn`, `lstm`, `gru` or `scrn`; `window` for a feed-forward layer; None for the linear model."""
    bidirectional: bool
    crf: bool


VARIANTS = {
    "senna": Variant("window", False, True),
    "crf": Variant(None, False, True),
    "ffnn": Variant("window", False, False),
    "rnn": Variant("rnn", False, False),
    "lstm": Variant("lstm", False, False),
    "bi-lstm": Variant("lstm", True, False),
    "gru": Variant("gru", False, False),
    "bi-gru": Variant("gru", True, False),
    "scrn": Variant("scrn", False, False),
    "r-crf": Variant("rnn", False, True),
    "lstm-crf": Variant("lstm", False, True),
    "bi-lstm-crf": Variant("lstm", True, True),
    "gru-crf": Variant("gru", False, True),
    "bi-gru-crf": Variant("gru", True, True),
    "scrn-crf": Variant("scrn", False, True),
}
