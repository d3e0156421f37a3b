"""The score `fitted`: a rating as predicted from a model's scores and hidden states."""

import numpy as np
import pandas as pd

from idiomscope.settings import Statistics
from idiomscope.statistics.arrays import FloatArray
from idiomscope.statistics.linear_model import cross_val_predict

# The total variance of the scores, relative to that of the hidden states. Without this weighting, a
# dozen scores would be negligible among 1,500 features.
_SCORE_VARIANCE_RATIO = 0.25
# With 200 expressions, rho varies by up to 0.1 between random splits into folds.
CROSS_VALIDATION_REPEATS = 3


def compute_word_features(target_words: pd.DataFrame) -> pd.DataFrame:
    """Return the features of each use that the means over its words do not capture.

    These are the surprisal, probability and log rank of its first and last word, and its minimum
    and maximum surprisal.
    """
    words = target_words.sort_values("start")
    words = words.assign(rank=np.log(words["rank"].astype(float)))
    by_use = words.groupby("occurrence")[["surprisal", "probability", "rank"]]
    features = [by_use.first(), by_use.last(), by_use.min()["surprisal"], by_use.max()["surprisal"]]
    return pd.concat(features, axis=1, keys=range(len(features)))


def compute_ranks_and_weights(
    ratings: pd.Series, expressions: pd.Series
) -> tuple[FloatArray, FloatArray]:
    """Return each rating's rank or NaN, and weights that sum to 1 over an expression's ratings."""
    rated_counts = ratings.groupby(expressions).transform("count").clip(lower=1)
    return ratings.rank().to_numpy(), 1 / rated_counts.to_numpy()


def predict_ratings(
    score_features: pd.DataFrame,
    hidden_states: pd.Series | None,
    ratings: pd.Series,
    expressions: pd.Series,
    statistics: Statistics,
) -> pd.Series:
    """Predict the rating of each scored use, rated or not, with its expression held out.

    Ridge regression predicts the rating's rank, and the rating at that rank is returned. A skewed
    scale therefore does no harm, and no prediction falls outside it. Every expression has the same
    weight, however many uses it has. All arguments but the last are indexed by `occurrence`.

    Args:
        score_features: The model's scores and word features. A row of nulls is an unscored use.
        hidden_states: A vector for each use, or None if the model has no hidden states.
        ratings: Each use's rating, or NaN.
        expressions: Each use's expression, which decides its fold.
        statistics: The number of folds and the seed.

    Raises:
        InsufficientDataError: Too few expressions are rated.
    """
    score_features = score_features.dropna(how="all")
    score_count = score_features.shape[1]
    feature_weights = np.ones(score_count)
    state_features = np.empty((len(score_features), 0), np.float32)
    if hidden_states is not None and hidden_states.notna().any():
        score_features = score_features[score_features.index.isin(hidden_states.dropna().index)]
        state_features = np.stack(hidden_states[score_features.index].to_list())
        state_size = state_features.shape[1]
        feature_weights *= (_SCORE_VARIANCE_RATIO * state_size / score_count) ** 0.5
        feature_weights = np.r_[feature_weights, np.ones(state_size)]
    features = np.hstack([score_features.to_numpy(np.float32, na_value=np.nan), state_features])

    occurrences = score_features.index
    groups = expressions[occurrences]
    ratings = ratings.reindex(occurrences)
    ranks, sample_weights = compute_ranks_and_weights(ratings, groups)
    predicted_ranks = [
        cross_val_predict(
            features,
            ranks,
            groups.to_numpy(),
            "squared",
            statistics.folds,
            seed,
            feature_weights,
            sample_weights,
            group_name="expression",
        )
        for seed in range(statistics.seed, statistics.seed + CROSS_VALIDATION_REPEATS)
    ]
    is_rated = ratings.notna().to_numpy()
    predictions = np.interp(
        np.mean(predicted_ranks, axis=0), np.unique(ranks[is_rated]), np.unique(ratings[is_rated])
    )
    return pd.Series(predictions, occurrences)
