"""The scores of each use of an expression: means over its target words, and per-use scores."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd

from idiomscope.analyses.phrases import CORPUS_SCORE_NAMES, TOTAL_SURPRISAL_SCORE

if TYPE_CHECKING:
    from idiomscope.analyses.data import StudyData


def average_word_scores(
    words: pd.DataFrame, score_names: Sequence[str], by: str = "occurrence"
) -> pd.DataFrame:
    """Return the mean of each score over the `words` of each use, indexed by the column `by`.

    A mean is NaN unless every word of the use has that score, since a mean over some of the words
    is not comparable with the others.
    """
    return words.groupby(by)[list(score_names)].mean(skipna=False).astype(float)


def compute_total_surprisal(words: pd.DataFrame) -> pd.Series:
    """Return the sum of surprisal over the target `words` of each use, indexed by `occurrence`.

    It is NaN unless the targets are the whole expression, which has `length` words, and all of them
    are scored. A sum over fewer words would be too low.
    """
    by_use = words.groupby("occurrence")
    totals = by_use["surprisal"].sum(skipna=False).astype(float)
    return totals.where(by_use.size() >= by_use["length"].first())


def load_phrase_scores(data: StudyData, model: str) -> pd.DataFrame:
    """Return the scores of each use's whole phrase, indexed by `occurrence`.

    These are `total_surprisal` and, with a `frequency_corpus`, `phrase_frequency` and `pmi`. They
    are not features of a probe. A score that no use has is omitted, and so is the total if it would
    only repeat the surprisal of single words.
    """
    uses = data.occurrences.set_index("occurrence")
    scores = pd.DataFrame(index=uses.index)
    totals = compute_total_surprisal(data.get_target_words(model)).dropna()
    if (uses.loc[totals.index, "length"] > 1).any():
        scores[TOTAL_SURPRISAL_SCORE] = totals
    if data.counts:
        scores = scores.join(data.get_phrase_counts(uses)[list(CORPUS_SCORE_NAMES)])
    return scores.dropna(axis=1, how="all")


def load_use_scores(data: StudyData, model: str) -> pd.DataFrame:
    """Return one model's scores for every use in the corpus, indexed by `occurrence`.

    The columns are all those of the model's tables for the study's `additional_scopes`, such as
    predictions and hidden states, followed by the target words' mean of each other score in
    `Model.list_use_score_names`. A value that the model did not compute is null.
    """
    scores = pd.DataFrame(index=pd.Index(data.occurrences["occurrence"]))
    for scope_name in data.study.additional_scopes:
        table = data.read_score_table(model, scope_name)
        if table is not None:
            scores = scores.join(table.set_index("occurrence"))
    score_names = data.models[model].list_use_score_names()
    averaged_names = [name for name in score_names if name not in scores and name in data.words]
    if averaged_names:
        scores = scores.join(average_word_scores(data.get_target_words(model), averaged_names))
    return scores
