"""Each function below is the paper's equations for one sentence, with column vectors as it writes them."""

import pytest
import torch
from torch import sigmoid, tanh

from nertool.nn.cells import CELLS
from nertool.tagging.config import Architecture

HIDDEN, CONTEXT, ALPHA = 4, 3, 0.8


def rnn(cell, xs, f):
    U, V, b_h = cell.input.weight, cell.recurrent.T, cell.input.bias
    h = torch.zeros(HIDDEN)
    for x in xs:
        h = f(U @ x + V @ h + b_h)  # (1)
        yield h


def lstm(cell, xs, _):
    W_ix, W_fx, W_cx, W_ox = cell.input.weight.chunk(4)
    W_ih, W_fh, W_ch, W_oh = cell.recurrent.T.chunk(4)
    b_i, b_f, b_c, b_o = cell.input.bias.chunk(4)
    W_ic, W_fc, W_oc = map(torch.diag, cell.peepholes or torch.zeros(3, HIDDEN))
    h = c = torch.zeros(HIDDEN)
    for x in xs:
        i = sigmoid(W_ix @ x + W_ih @ h + W_ic @ c + b_i)  # (3)
        f = sigmoid(W_fx @ x + W_fh @ h + W_fc @ c + b_f)  # (4)
        c = f * c + i * tanh(W_cx @ x + W_ch @ h + b_c)  # (5)
        o = sigmoid(W_ox @ x + W_oh @ h + W_oc @ c + b_o)  # (6)
        h = o * tanh(c)  # (7)
        yield h


def gru(cell, xs, phi):
    W_rx, W_zx, W_hx = cell.input.weight.chunk(3)
    W_rh, W_zh, W_hh = cell.reset.T, cell.update.T, cell.candidate.T
    b_r, b_z, b_h = cell.input.bias.chunk(3)
    h = torch.zeros(HIDDEN)
    for x in xs:
        r = sigmoid(W_rx @ x + W_rh @ h + b_r)  # (12)
        z = sigmoid(W_zx @ x + W_zh @ h + b_z)  # (13)
        candidate = phi(W_hx @ x + W_hh @ (r * h) + b_h)  # (14)
        h = z * h + (1 - z) * candidate  # (15)
        yield h


def scrn(cell, xs, phi):
    A, B = cell.input.weight.split([HIDDEN, CONTEXT])
    P, R = cell.from_context.T, cell.recurrent.T
    b_h, b_z = cell.input.bias[:HIDDEN], (1 - ALPHA) * cell.input.bias[HIDDEN:]
    h, z = torch.zeros(HIDDEN), torch.zeros(CONTEXT)
    for x in xs:
        z = (1 - ALPHA) * B @ x + ALPHA * z + b_z  # (20)
        h = phi(P @ z + A @ x + R @ h + b_h)  # (21)
        yield torch.cat([h, z])  # both feed (22) and (23)


@pytest.mark.parametrize("activation", ["tanh", "sigmoid"])
@pytest.mark.parametrize(
    ("equations", "peepholes"), [(rnn, False), (lstm, True), (lstm, False), (gru, False), (scrn, False)]
)
def test_a_cell_and_its_gradients_follow_the_equations(equations, peepholes, activation):
    torch.manual_seed(0)
    name = equations.__name__
    sizes = {"hidden": HIDDEN, "window": 1, "context": CONTEXT, "alpha": ALPHA}
    cell = CELLS[name](5, Architecture(variant=name, activation=activation, peepholes=peepholes, **sizes))
    for parameter in cell.parameters():
        torch.nn.init.normal_(parameter, std=0.7)
    inputs = torch.randn(6, 2, 5, requires_grad=True)
    sentences = [list(equations(cell, xs, getattr(torch, activation))) for xs in inputs.unbind(1)]
    got, wanted = cell(inputs), torch.stack(list(map(torch.stack, sentences)), dim=1)
    torch.testing.assert_close(got, wanted)
    outer = torch.randn_like(got)
    gradients = [torch.autograd.grad(each, [inputs, *cell.parameters()], outer) for each in (got, wanted)]
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)
