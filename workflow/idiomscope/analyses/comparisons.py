"""Tests of surprisal that several analyses share: between pairs of models, and against ratings."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from idiomscope.analyses.contrasts import get_study_contrasts
from idiomscope.analyses.data import StudyData
from idiomscope.analyses.effects import (
    CLUSTERED_REGRESSION,
    Regression,
    convert_to_floats,
    get_cluster_ids,
)
from idiomscope.analyses.use_scores import average_word_scores
from idiomscope.report.hypothesis_tests import Comparison, Family, HypothesisTest
from idiomscope.settings import Statistics
from idiomscope.statistics.cluster_robust import estimate_clustered_effect
from idiomscope.statistics.correlation import Correlation, compute_spearman_correlation
from idiomscope.statistics.results import HypothesisTestResult, InsufficientDataError


def compare_model_pairs(
    data: StudyData, labels: Collection[str] | None = None
) -> Iterator[HypothesisTest]:
    """Yield two tests for each pair of models that share a scale, on the words that both scored.

    The first is of the mean difference in surprisal. The second is of the difference between the
    models' effects in the main contrast of `labels`, if there is a contrast.
    """
    confidence = data.statistics.confidence
    main_contrast = next(iter(get_study_contrasts(data, labels)), None)
    for first_model, second_model in combinations(data.word_models, 2):
        if data.models[first_model].surprisal_scale != data.models[second_model].surprisal_scale:
            continue
        words = data.get_compared_words(first_model)
        first_surprisal = convert_to_floats(words["surprisal"])
        second_surprisal = convert_to_floats(data.get_compared_words(second_model)["surprisal"])
        differences = first_surprisal - second_surprisal
        is_scored = ~np.isnan(differences)
        cluster_ids = get_cluster_ids(words)
        test = HypothesisTest(
            model=first_model,
            minus=second_model,
            family=Family.MODELS,
            comparison=Comparison.SAME_WORDS,
            group=first_model,
            against=second_model,
            measure="surprisal",
            test=CLUSTERED_REGRESSION,
        )
        # With no predictor and no controls, the estimated effect is the mean.
        yield test.run(
            estimate_clustered_effect,
            differences[is_scored],
            None,
            cluster_ids[is_scored],
            {},
            confidence,
        )
        if main_contrast is None:
            continue
        group_mask = words["label"].isin(main_contrast.labels).to_numpy()
        regression = Regression(
            outcome=differences,
            predictor=group_mask,
            cluster_ids=cluster_ids,
            controls={},
            row_indices=np.flatnonzero(group_mask | (words["label"] == main_contrast.against)),
            min_group_size=data.statistics.min_group,
        )
        interaction_test = replace(
            test,
            comparison=Comparison.MODELS_EFFECTS,
            group=main_contrast.group_name,
            against=main_contrast.against,
        )
        yield interaction_test.run(regression.estimate_effect, Family.UNCONTROLLED, confidence)


def correlate_with_ratings(data: StudyData) -> Iterator[HypothesisTest]:
    """Yield each rating's correlation with mean target surprisal, over uses and expressions."""
    ratings = data.read_corpus_table("ratings", ["occurrence", "rating", "value"])
    if ratings.empty:
        return
    ratings = ratings.merge(data.occurrences[["occurrence", "sentence", "expression"]])
    for model in data.word_models:
        use_means = average_word_scores(data.get_compared_words(model), ["surprisal"])
        scored_ratings = ratings.assign(surprisal=ratings["occurrence"].map(use_means["surprisal"]))
        scored_ratings = scored_ratings.dropna(subset="surprisal")
        for rating in ratings["rating"].unique():
            test = HypothesisTest(
                model=model,
                family=Family.RATINGS,
                comparison=Comparison.RATING,
                group=rating,
                measure="surprisal",
                test="Spearman, clustered",
            )
            uses = scored_ratings[scored_ratings["rating"] == rating]
            yield replace(test, subset="uses").run(
                _run_spearman_test, uses, get_cluster_ids(uses), data.statistics
            )
            # Rounding keeps the order of summation from breaking ties between ranks.
            expressions = uses.groupby("expression")[["value", "surprisal"]].mean().round(10)
            yield replace(test, subset="expressions").run(
                _run_spearman_test, expressions, expressions.index, data.statistics
            )


def _run_spearman_test(
    rows: pd.DataFrame, cluster_ids: ArrayLike, statistics: Statistics
) -> HypothesisTestResult:
    return correlate_surprisal(rows, cluster_ids, statistics).run_test(statistics.confidence)


def correlate_surprisal(
    rows: pd.DataFrame, cluster_ids: ArrayLike, statistics: Statistics
) -> Correlation:
    """Return Spearman's correlation of the columns `surprisal` and `value`."""
    if len(rows) < statistics.min_group:
        raise InsufficientDataError(f"fewer than {statistics.min_group} are rated and scored")
    return compute_spearman_correlation(
        convert_to_floats(rows["surprisal"]),
        convert_to_floats(rows["value"]),
        np.asarray(cluster_ids),
        {},
        cluster_name="expression",
        variables_name="the rating or the score",
    )
