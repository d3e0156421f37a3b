"""The tables `layers` and `best_layer`, and the test of the layer that is selected in the folds."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from idiomscope.analyses.data import StudyData
from idiomscope.analyses.layers import (
    LAYERS_FAMILY,
    SELECTED_LAYER_COMPARISON,
    STATES_SCOPE,
)
from idiomscope.analyses.layers.curve import fit_curves
from idiomscope.analyses.layers.task import ProbeTask
from idiomscope.report.hypothesis_tests import HypothesisTest
from idiomscope.statistics.results import InsufficientDataError
from idiomscope.storage.frames import Tables


def analyze_layers(
    data: StudyData, tasks: Sequence[ProbeTask]
) -> tuple[Tables, list[HypothesisTest]]:
    """Return the tables and tests of each task, for each model that has the scope `states`."""
    layer_frames = []
    best_layer_rows = []
    tests = []
    for model in data.study.models:
        if STATES_SCOPE not in data.scores[model]:
            continue
        for task in tasks:
            test = HypothesisTest(
                model=model,
                family=LAYERS_FAMILY,
                comparison=SELECTED_LAYER_COMPARISON,
                group=task.rating,
                measure=task.measure,
                test=task.test_method,
            )
            try:
                curve, control = fit_curves(data.scores[model][STATES_SCOPE].scores, task)
                result = curve.task.run_test(curve.get_selected_predictions())
            except InsufficientDataError as error:
                tests.append(replace(test, reason=str(error)))
                continue
            tests.append(replace(test, result=result))
            keys = {"model": model} | ({"rating": task.rating} if task.rating else {})
            layer_frames += [
                curve.build_layer_table(keys).assign(may_be_best=curve.find_best_candidates()),
                control.build_layer_table(keys),
            ]
            best_layer_rows += [keys | each.build_best_layer_row() for each in (curve, control)]
    if not layer_frames:
        return {}, tests
    layers = pd.concat(layer_frames, ignore_index=True).astype({"may_be_best": "boolean"})
    return {"layers": layers, "best_layer": pd.DataFrame(best_layer_rows)}, tests
