"""The setting `series`: its values, its scale and its validation."""

import datetime

import numpy as np
import pytest
import yaml

from idiomscope.analyses.study import Study
from idiomscope.configuration.config import load_config
from idiomscope.errors import UserError

CAUSAL = {"kind": "causal", "checkpoint": "none"}
MASKED = {"kind": "masked", "checkpoint": "none"}


def make_study(values):
    models = [f"m{index}" for index in range(len(values))]
    settings = {"name": "s", "analysis": "predictability", "corpus": "c", "models": models}
    return Study.model_validate(settings | {"series": {"size": values}})


def load_series_config(series, models=(CAUSAL, CAUSAL), **settings):
    models_by_name = dict(zip("abc", models, strict=False))
    study = {"name": "s", "analysis": "predictability", "corpus": "c", "models": [*models_by_name]}
    return load_config(
        {
            "corpora": {"c": {"format": "table", "path": "t.csv", "language": "en"}},
            "models": models_by_name,
            "studies": [study | {"series": series} | settings],
        }
    )


def test_numeric_series_sorts_models_and_survives_serialization():
    study = make_study(yaml.safe_load("[1.4e9, 70e6, 160_000_000]"))

    assert study.models == ["m1", "m2", "m0"]
    assert study.series == {"size": [70_000_000, 160_000_000, 1_400_000_000]}
    assert study.series_axis.labels == ["70M", "160M", "1.4B"]
    assert Study.model_validate(study.dump()) == study


@pytest.mark.parametrize(
    ("values", "scale", "positions"),
    [
        ([10, 100, 10_000], "log", [1, 2, 4]),
        ([10, 1000], "log", [1, 3]),
        ([0, 10, 100, 100_000], "log", [-1, 1, 2, 5]),
        ([0, 1000], "linear", [0, 1000]),
        ([0, 1000, 2000], "linear", [0, 1000, 2000]),
        ([1000, 2000, 3000, 4000], "linear", [1000, 2000, 3000, 4000]),
        ([2018, 2019, 2024], "linear", [2018, 2019, 2024]),
        ([-1, 0.5, 100], "linear", [-1, 0.5, 100]),
        (["small", "base", "large"], "ordinal", [0, 1, 2]),
        ([1000, 20, "final"], "ordinal", [0, 1, 2]),
        ([False, True], "ordinal", [0, 1]),
        ([datetime.date(2023, 1, 1), datetime.date(2024, 6, 1)], "ordinal", [0, 1]),
    ],
)
def test_axis_selects_scale_and_weights_give_fitted_change(values, scale, positions):
    axis = make_study(values).series_axis
    estimates = np.random.default_rng(0).normal(size=len(values))
    line = np.polynomial.Polynomial.fit(positions, estimates, 1)

    assert axis.scale == scale
    assert axis.positions == pytest.approx(positions)
    assert list(axis.models) == sorted(axis.models)
    assert estimates @ axis.change_weights == pytest.approx(
        line(positions[-1]) - line(positions[0])
    )


def test_axis_labels_stay_distinct():
    assert make_study([1_000_000, 1_000_001]).series_axis.labels == ["1000000", "1000001"]


@pytest.mark.parametrize(
    ("series", "settings", "message"),
    [
        ({}, {}, "has 0 axes"),
        ({"size": [1, 2], "step": [1, 2]}, {}, "has 2 axes"),
        ({"value": [1, 2]}, {}, "cannot name its axis `value`"),
        ({"size": [1, 2, 3]}, {}, "length of 3, but the study has 2 `models`"),
        ({"size": ["1e3", 1000]}, {}, "`a` and `b` the same value, 1000"),
        ({"size": [1, None]}, {}, "must be a number or a name"),
        ({"size": [1, float("nan")]}, {}, "must be finite"),
        ({"size": [1]}, {"models": [CAUSAL]}, "at least two `models`"),
        ({"size": [1, 2]}, {"analysis": "usage", "models": [CAUSAL]}, "does nothing in usage"),
        ({"size": [1, 2]}, {"models": [CAUSAL, MASKED]}, "`a` and `b`, whose surprisal is not on"),
    ],
)
def test_invalid_series_is_rejected(series, settings, message):
    with pytest.raises(UserError, match=message):
        load_series_config(series, **settings)


def test_revisions_of_one_local_directory_are_rejected(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    models = [CAUSAL | {"checkpoint": str(tmp_path), "revision": step} for step in ("s0", "s1")]

    with pytest.raises(UserError, match="`revision` applies only to the hub"):
        load_series_config({"step": [0, 1]}, models)
