"""The stored names of a ratings study's results, and the selection of its main rows."""

from enum import StrEnum

import pandas as pd

from idiomscope.analyses.phrases import CORPUS_SCORE_NAMES

FITTED_SCORE = "fitted"
TEST_METHOD = "Spearman, clustered"
# The values of `subset`: an observation is one use, or the mean of an expression's uses.
USES_SUBSET = "uses"
EXPRESSIONS_SUBSET = "expressions"
# The columns of the table `ratings` for an estimate, its confidence interval and its p value.
UNCONTROLLED_COLUMNS = ("rho", "ci_low", "ci_high", "p")
PARTIAL_COLUMNS = ("partial_rho", "partial_low", "partial_high", "partial_p")


class RatingFamily(StrEnum):
    """A set of correlation tests whose p values are adjusted together."""

    UNCONTROLLED = "ratings"
    PARTIAL = "ratings, controlled"
    UNCONTROLLED_BY_LEVEL = "ratings by level"
    PARTIAL_BY_LEVEL = "ratings by level, controlled"


PARTIAL_FAMILIES = (RatingFamily.PARTIAL, RatingFamily.PARTIAL_BY_LEVEL)


class RatingComparison(StrEnum):
    """What a test of a ratings study estimates."""

    OVERALL = "rating and score"
    MODELS = "models' correlations"
    IN_LEVEL = "rating within a level"
    BETWEEN_LEVELS = "rating between levels"
    ALL_LEVELS = "rating across all levels"


def varies_within_expressions(ratings: pd.Series, expressions: pd.Series) -> bool:
    """Return whether the ratings were given for uses, and not for whole expressions."""
    return bool((ratings.groupby(expressions).nunique() > 1).any())


def select_overall_correlations(ratings: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of `ratings` that have a rho over all levels, in the unit that was rated."""
    return ratings[ratings["as_rated"] & ratings["level"].isna() & ratings["rho"].notna()]


def select_strongest_and_fitted(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the row of the single score with the largest |rho|, and then that of `fitted`.

    `rows` are the overall correlations of one model with one rating. A score from the
    `frequency_corpus` says nothing about the model, and is selected only if there is no other.
    """
    is_fitted = rows["score"] == FITTED_SCORE
    is_model_score = ~rows["score"].isin(list(CORPUS_SCORE_NAMES))
    single_scores = rows[~is_fitted & is_model_score] if is_model_score.any() else rows
    # For one-word uses, probability and surprisal tie. Surprisal gives the clearer plot.
    tie_breaker = 1e-9 * (single_scores["score"] == "surprisal")
    strength = single_scores["rho"].abs() + tie_breaker
    return pd.concat([single_scores.loc[strength.nlargest(1).index], rows[is_fitted]])
