import inspect
from pathlib import Path

import numpy as np
import pytest

import nertool
from nertool.errors import SettingError
from nertool.evaluation.request import EvaluateSettings
from nertool.pipeline.prepare import PrepareSettings
from nertool.settings import fields_of
from nertool.tagging.tagger import TaggerSettings
from nertool.training.distillation.distill_settings import DistillSettings, RawSource
from nertool.training.train_settings import TrainSettings


def test_loose_values_become_typed_settings():
    values = {
        "raw": [{"path": Path("a"), "share": 2}],
        "exclude": "x",
        "batch-size": np.int64(3),
        "from": "m",
    }
    wanted = DistillSettings(raw=[RawSource(path="a", share=2.0)], exclude=["x"], batch_size=3, base="m")
    assert DistillSettings.from_keys(values, "here") == wanted


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"batch_sise": 1}, "Did you mean 'batch_size'"),
        ({"raw": [{"path": "a", "shar": 1}]}, "unknown field `shar`"),
        ({"raw": [{"share": 1}]}, "required field `path`"),
        ({"batch_size": "ten"}, "--batch-size can't be 'ten'"),
        ({"dropout": 1}, "--dropout can't be 1"),
        ({"activation": "relu"}, "Choose from tanh, sigmoid"),
        ({"exclude": [1]}, "--exclude can't be"),
    ],
)
def test_mistakes_are_named(values, message):
    with pytest.raises(SettingError, match=message):
        DistillSettings.from_keys(values, "here")


@pytest.mark.parametrize(
    ("function", "record"),
    [
        ("load", TaggerSettings),
        ("prepare", PrepareSettings),
        ("train", TrainSettings),
        ("evaluate", EvaluateSettings),
    ],
)
def test_each_function_has_its_command_s_flags_and_defaults(function, record):
    parameters = dict(inspect.signature(getattr(nertool, function)).parameters)
    del parameters["workdir"]
    assert parameters.keys() == {field.name for field in fields_of(record)}
    defaults = {name: each.default for name, each in parameters.items() if each.default is not each.empty}
    assert record(**defaults) == record()
