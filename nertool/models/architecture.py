"""The sizes and parts of a network, as a model folder records them."""

from dataclasses import dataclass
from typing import Any

RELU_LIMIT = 4.0  # a bounded activation needs no calibration to be quantised


@dataclass(frozen=True)
class Architecture:
    variant: str
    hidden: int
    window: int
    context: int = 0
    alpha: float = 0.95
    activation: str = "tanh"
    peepholes: bool = False
    projection: int = 0
    """The width of three layers that the paper lacks: on each unit, on its window and after the cell."""

    def activate(self, value: Any) -> Any:
        return value.tanh() if self.activation == "tanh" else value.sigmoid()
