"""The curves of an information-flow study with `series`."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from idiomscope.analyses.data import StudyData
from idiomscope.analyses.effects import convert_to_floats
from idiomscope.analyses.information_flow.tables import iter_sequence_tables, run_group_tests
from idiomscope.analyses.series.curves import Curve
from idiomscope.analyses.series.word_curves import (
    estimate_effect_curves,
    estimate_label_means,
    estimate_rating_correlations,
    make_measure,
    mark_main_effect,
)
from idiomscope.report.hypothesis_tests import HypothesisTest
from idiomscope.storage.frames import Tables

_SCORE_COLUMNS = ("surprisal", "uid")


def estimate_curves(data: StudyData, tables: Tables) -> Iterator[Curve]:
    """Yield the effects and the means of surprisal and UID, of sentences and of constructions."""
    frames_by_unit = defaultdict(list)
    for _, unit, sequences, reference in iter_sequence_tables(_mask_unshared_words(data)):
        tested_sequences = sequences[sequences["label"].isin(data.tested_labels)]
        parts = [tested_sequences.assign(is_reference=False)]
        if reference is not None:
            parts.append(reference.assign(is_reference=True))
        frames_by_unit[unit].append(pd.concat(parts, ignore_index=True))
    for unit, frames in frames_by_unit.items():
        yield from _estimate_unit_curves(data, unit, _select_shared_sequences(frames))
    yield from estimate_rating_correlations(data)


def _mask_unshared_words(data: StudyData) -> StudyData:
    """Return `data` without the surprisal of each word that some model did not score."""
    model_count = len(data.study.models)
    is_unscored = np.isnan(convert_to_floats(data.words["surprisal"])).reshape(model_count, -1)
    surprisal = data.words["surprisal"].mask(np.tile(is_unscored.any(axis=0), model_count))
    return replace(data, words=data.words.assign(surprisal=surprisal))


def _select_shared_sequences(frames: list[pd.DataFrame]) -> list[pd.DataFrame]:
    """Return `frames` with only those reference sentences that all models scored alike.

    A reference corpus stores no word scores, so the number of scored words has to stand for them.
    """
    keys = [pd.MultiIndex.from_frame(frame[["sentence", "scored"]]) for frame in frames]
    return [
        frame[np.all([key.isin(other_key) for other_key in keys], axis=0)].reset_index(drop=True)
        for frame, key in zip(frames, keys, strict=True)
    ]


def _estimate_unit_curves(
    data: StudyData, unit: str, frames: list[pd.DataFrame]
) -> Iterator[Curve]:
    is_reference = frames[0]["is_reference"]

    def run_tests(rows: pd.DataFrame) -> Iterator[HypothesisTest]:
        reference = rows[is_reference] if is_reference.any() else None
        return run_group_tests(data, data.study.models[0], unit, rows[~is_reference], reference)

    effects = list(estimate_effect_curves(data, frames, _SCORE_COLUMNS, run_tests))
    for column in _SCORE_COLUMNS:
        if frames[0][column].isna().all():
            continue
        measure = make_measure(column)
        measure = replace(measure, quantity=f"{unit} {measure.quantity}")
        column_effects = [
            curve for curve in effects if curve.measure.quantity.startswith(measure.quantity)
        ]
        pooled_mean, *label_means = estimate_label_means(
            data, measure, frames, column, ~is_reference
        )
        if unit == "sentence":
            column_effects = mark_main_effect(column_effects)
            pooled_mean = replace(pooled_mean, is_main=not column_effects)
        yield from (*column_effects, pooled_mean, *label_means)
