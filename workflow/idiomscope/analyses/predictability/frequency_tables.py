"""Does an expression's frequency predict its words' surprisal? The tests and their tables."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from idiomscope.analyses.data import StudyData
from idiomscope.analyses.effects import (
    CLUSTERED_REGRESSION,
    WORD_CONTROLS,
    ControlVariable,
    Regression,
    build_controls,
    convert_to_floats,
    get_cluster_ids,
)
from idiomscope.analyses.phrases import CORPUS_SCORE_NAMES
from idiomscope.analyses.predictability import (
    ALL_EXPRESSIONS_SUBSET,
    ATTESTED_SUBSET,
    FREQUENCY_COMPARISON,
    FrequencyFamily,
)
from idiomscope.report.hypothesis_tests import Family, HypothesisTest
from idiomscope.statistics.cluster_robust import estimate_clustered_effect
from idiomscope.statistics.results import InsufficientDataError
from idiomscope.storage.frames import Tables

_EFFECT_FAMILIES = {
    FrequencyFamily.UNCONTROLLED: Family.UNCONTROLLED,
    FrequencyFamily.CONTROLLED: Family.CONTROLLED,
}


def analyze_frequency(data: StudyData) -> tuple[Tables, list[HypothesisTest]]:
    """Return the tables and tests of all models, if the study has a `frequency_corpus`."""
    if data.counts is None:
        return {}, []
    tests: list[HypothesisTest] = []
    frames = []
    for model in data.word_models:
        words = data.get_compared_words(model).query("length > 1")
        words = words.join(data.get_phrase_counts(words)).dropna(subset=["count", "surprisal"])
        tests += _estimate_slopes(data, model, words)
        frames.append(words)
    all_words = pd.concat(frames).astype({"count": int})
    keys = ["model", "expression", "count", *CORPUS_SCORE_NAMES]
    by_expression = all_words.groupby(keys)["surprisal"].agg(words="size", surprisal="mean")
    tables = {
        "phrase_surprisal": by_expression.reset_index(),
        "by_count": pd.DataFrame(_iter_count_bins(all_words, data.statistics.confidence)),
    }
    return {name: data.sort_by_model_and_label(table) for name, table in tables.items()}, tests


def _estimate_slopes(data: StudyData, model: str, words: pd.DataFrame) -> Iterator[HypothesisTest]:
    """Yield the slope of surprisal on each corpus score, without and with controls.

    Neither score is a control for the other: given the words' frequencies and their number, each
    nearly determines the other. The slopes among attested expressions rely on no zero count.
    """
    controls = build_controls(data, words, (*WORD_CONTROLS, "length"))
    if words["label"].nunique() > 1:
        controls["label"] = ControlVariable.from_series(words["label"])
    row_indices_by_subset = {ALL_EXPRESSIONS_SUBSET: np.arange(len(words))}
    if (words["count"] == 0).any():
        row_indices_by_subset[ATTESTED_SUBSET] = np.flatnonzero(words["count"] > 0)
    for score in CORPUS_SCORE_NAMES:
        for subset, row_indices in row_indices_by_subset.items():
            regression = Regression(
                outcome=convert_to_floats(words["surprisal"]),
                predictor=convert_to_floats(words[score]),
                cluster_ids=get_cluster_ids(words),
                controls=controls,
                row_indices=row_indices,
                min_group_size=data.statistics.min_group,
            )
            for family, effect_family in _EFFECT_FAMILIES.items():
                test = HypothesisTest(
                    model=model,
                    family=family,
                    comparison=FREQUENCY_COMPARISON,
                    group=score,
                    subset=subset,
                    measure="surprisal",
                    test=CLUSTERED_REGRESSION,
                )
                yield test.run(
                    regression.estimate_effect, effect_family, data.statistics.confidence
                )


def _iter_count_bins(words: pd.DataFrame, confidence: float) -> Iterator[dict[str, object]]:
    """Yield each model's mean surprisal for the counts 0, 1, 2 to 3, 4 to 7, and so on."""
    bin_indices = words["count"].map(int.bit_length)
    for _, rows in words.groupby([words["model"], bin_indices]):
        try:
            mean = estimate_clustered_effect(
                convert_to_floats(rows["surprisal"]), None, get_cluster_ids(rows), {}, confidence
            )
            ci_low, ci_high = mean.ci_low, mean.ci_high
        except InsufficientDataError:
            ci_low, ci_high = np.nan, np.nan
        yield {
            "model": rows["model"].iloc[0],
            "min_count": rows["count"].min(),
            "max_count": rows["count"].max(),
            "expressions": rows["expression"].nunique(),
            "words": len(rows),
            "surprisal": rows["surprisal"].mean(),
            "ci_low": ci_low,
            "ci_high": ci_high,
            "rank1_percent": 100 * rows["rank1"].astype(float).mean(),
        }
