import pytest
import torch

from nertool.nn.dropout import Dropout


@pytest.mark.parametrize("rate", [0.01, 0.2, 0.5, 0.9])
def test_it_drops_at_its_rate_in_every_place_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    values = torch.ones(40_001, 8, requires_grad=True)  # eight numbers share one draw
    dropped = Dropout(rate)(values)
    assert (dropped == 0).float().mean(0).tolist() == pytest.approx([rate] * 8, abs=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.02)
    assert torch.equal(torch.autograd.grad(dropped.sum(), values)[0], dropped)


def test_it_is_off_in_evaluation_and_at_rate_zero():
    values = torch.randn(5, 3)
    assert torch.equal(Dropout(0.5).eval()(values), values)
    assert torch.equal(Dropout(0)(values), values)
