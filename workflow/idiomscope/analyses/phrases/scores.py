"""The values of a `frequency_corpus` as scores and controls, and the tables that describe them."""

from collections.abc import Iterable

import pandas as pd

from idiomscope.analyses.data import StudyData
from idiomscope.analyses.effects import BoolArray, ControlVariable
from idiomscope.analyses.phrases import CORPUS_SCORE_NAMES, PHRASE_FREQUENCY, SINGLE_WORD_REASON
from idiomscope.storage.frames import Tables

# A control drops the rows that lack it, so it must cover most of each group that is compared.
_MIN_COVERAGE = 0.5


def build_phrase_controls(
    data: StudyData, observations: pd.DataFrame, group_masks: Iterable[BoolArray]
) -> dict[str, ControlVariable]:
    """Return phrase frequency and PMI as controls, by name, if the study has a `frequency_corpus`.

    There are none if most rows of a group have no value. That is so of free words, reference text
    and single words, which are not phrases.

    Args:
        data: The study's data.
        observations: The rows of a regression, with the column `expression`.
        group_masks: The rows of each group that the regression compares.
    """
    if data.counts is None:
        return {}
    values = data.get_phrase_counts(observations)
    has_value = values[PHRASE_FREQUENCY].notna().to_numpy()
    if any(mask.any() and has_value[mask].mean() <= _MIN_COVERAGE for mask in group_masks):
        return {}
    return {
        _get_control_name(data, score): ControlVariable.from_series(
            values[score], is_covariate=True
        )
        for score in CORPUS_SCORE_NAMES
    }


def _get_control_name(data: StudyData, score: str) -> str:
    """Return the name of a corpus score as a control, which differs from every covariate's."""
    name = CORPUS_SCORE_NAMES[score]
    return f"{name} (counted)" if name in data.covariates else name


def build_count_tables(data: StudyData) -> Tables:
    """Return each expression's counts and their summary, if the study has a `frequency_corpus`."""
    if data.counts is None:
        return {}
    is_single_word = data.phrase_counts["note"] == SINGLE_WORD_REASON
    phrases = data.phrase_counts[~is_single_word].astype({"count": "Int64"})
    zero_count = (phrases["count"] == 0).sum()
    counted_count = phrases["count"].count()
    summary = {
        "corpus": data.study.frequency_corpus,
        "sentences": data.counts.metadata["sentences"],
        "words": data.counts.metadata["words"],
        "counted": counted_count,
        "unattested": zero_count,
        "unattested_percent": 100 * zero_count / counted_count if counted_count else float("nan"),
        "unsearchable": len(phrases) - counted_count,
        "single_words": is_single_word.sum(),
    }
    phrases = phrases.sort_values("count", ascending=False, kind="stable").reset_index()
    return {"frequency_corpus": pd.DataFrame([summary]), "phrase_counts": phrases}
