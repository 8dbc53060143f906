import os
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
from scipy.stats import ttest_rel

from nertool.errors import NertoolError, require
from nertool.training.comparison.compare import CompareSettings, Comparison, RunResult
from nertool.training.comparison.runs import perform_all


def result(variant, seed, hidden, valid, test):
    return RunResult(variant, seed, hidden, None, 12_000, 100.0 * seed, valid, test, test, None, [])


def test_runs_cover_variants_seeds_and_sizes_but_the_linear_crf_runs_once():
    settings = CompareSettings(
        variants=["crf", "gru", "scrn"], seeds=2, hidden={"gru": [8, 4], "crf": 9}, context=3
    )
    assert [(run.model, run.seed, run.hidden, run.context) for run in settings.runs()] == [
        ("crf", 1, None, None),
        ("gru", 1, 4, None),
        ("gru", 1, 8, None),
        ("scrn", 1, None, 3),
        ("gru", 2, 4, None),
        ("gru", 2, 8, None),
        ("scrn", 2, None, 3),
    ]


def test_a_networks_schedule_is_not_forced_on_the_linear_crf():
    runs = CompareSettings(variants=["crf", "gru"], seeds=1, epochs=5, options={"weight_decay": 1e-6}).runs()
    assert [(run.epochs, run.weight_decay) for run in runs] == [(None, None), (5, 1e-6)]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"variants": ["gur"]}, "no variant 'gur'"),
        ({"hidden": {"lstn": 5}}, "no variant 'lstn'"),
        ({"variants": ["gru", "gru"]}, "named once"),
        ({"seeds": 0}, ">= 1"),
        ({"context": [1, 2]}, "--context can't be"),
        ({"variants": ["gru", "rnn"], "disagree": ["gru", "lstm"]}, "two of the variants"),
        ({"options": {"seed": 4}}, "no training option 'seed'"),
    ],
)
def test_mistaken_settings_are_refused(settings, message):
    with pytest.raises(NertoolError, match=message):
        CompareSettings(**settings)


def test_sizes_are_chosen_on_validation_and_tested_by_seed():
    runs = [result("crf", 1, None, 70, 75)]
    for seed, (small, large, plain) in enumerate([(88, 95, 80), (89, 96, 83), (90, 97, 82)], 1):
        runs += [
            result("gru", seed, 4, 92, small),
            result("gru", seed, 8, 91, large),
            result("rnn", seed, 4, 85, plain),
        ]
    comparison = Comparison(Path(), "news", "paper", runs, {"gru": 89.5})
    table, p = comparison.table(), ttest_rel([88, 89, 90], [80, 83, 82]).pvalue
    rows = {row[0]: dict(zip(table.header, row, strict=True)) for row in table.rows}
    assert rows["gru"] == {
        "variant": "gru",
        "hidden": "4",
        "parameters": "12k",
        "sentences/s": "200",
        "valid F1": "92.00",
        "test F1": "89.00 ± 1.00",
        "reference": "89.50",
        "difference": "-0.50",
        "p vs best": "-",
    }
    assert (rows["crf"]["test F1"], rows["rnn"]["p vs best"]) == ("75.00", f"{p:.3f}")
    assert {"variants": ["gru", "rnn"], "p": pytest.approx(p)} in comparison.as_dict()["t_tests"]
    assert "| gru | 4 | 12k | 200 | 92.00 | 89.00 ± 1.00 |" in comparison.markdown()


def test_a_dead_worker_is_an_error():
    with pytest.raises(NertoolError, match="worker process died"):
        list(perform_all([SimpleNamespace(perform=partial(os._exit, 9))], 1))


def test_a_failed_run_is_reported_after_the_others():
    bad = SimpleNamespace(name="bad", perform=partial(require, "train", "no_such_module"))
    good = SimpleNamespace(name="good", perform=os.getpid)
    performed = perform_all([bad, good], 1)
    assert next(performed) is good
    with pytest.raises(NertoolError, match=r"1 of 2 runs failed.* bad: This needs no_such_module"):
        next(performed)
