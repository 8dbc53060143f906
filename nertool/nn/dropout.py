"""Dropout that draws one random byte a number. On a CPU, torch's own costs as much as a small LSTM."""

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    def __init__(self, rate: float) -> None:
        super().__init__()
        self.threshold = round(rate * 256)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.threshold:
            return values
        draws = torch.empty(values.numel() // 8 + 1, dtype=torch.int64, device=values.device)
        noise = draws.random_(-(2**63), None).view(torch.uint8)[: values.numel()].view(values.shape)
        # 1 where noise >= threshold, without the slow conversion from booleans.
        kept = noise.clamp_(self.threshold - 1, self.threshold).sub_(self.threshold - 1).to(values.dtype)
        return values * kept.mul_(256 / (256 - self.threshold))
