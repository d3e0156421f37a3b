"""The inputs of a ratings study: the uses, their controls, and each model's scores."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from idiomscope.analyses import effects
from idiomscope.analyses.data import StudyData
from idiomscope.analyses.phrases import CORPUS_SCORE_NAMES
from idiomscope.analyses.phrases.scores import build_phrase_controls
from idiomscope.analyses.ratings.fitted import compute_word_features
from idiomscope.analyses.use_scores import load_phrase_scores, load_use_scores
from idiomscope.labels import CHANCE
from idiomscope.language.frequency import get_zipf_frequencies

USE_COLUMNS = ["sentence_id", "expression", "label"]


@dataclass(frozen=True)
class Design:
    """The columns of a `RatingSample` that are the same for every rating and score.

    Attributes:
        columns: `expression`, `level` and the controls' columns, indexed by `occurrence`.
        control_columns: The columns that encode each control, by the control's name.
        phrase_control_names: The names of the controls that come from the `frequency_corpus`.
    """

    columns: pd.DataFrame
    control_columns: dict[str, list[str]]
    phrase_control_names: tuple[str, ...] = ()

    def select_controls(self, rating: str, score: str) -> dict[str, list[str]]:
        """Return the items of `control_columns` that apply to one correlation.

        A rating that is also a control, such as `frequency`, is not controlled for itself. Phrase
        frequency and PMI are not controlled for each other either: given the words' frequency and
        their number, each nearly determines the other.
        """
        excluded_names = self.phrase_control_names if score in CORPUS_SCORE_NAMES else ()
        return {
            name: columns
            for name, columns in self.control_columns.items()
            if name.casefold() != rating.casefold() and name not in excluded_names
        }


@dataclass(frozen=True)
class ModelScores:
    """One model's values for each use, indexed by `occurrence`.

    Attributes:
        scores: A column for each score that the model declares and that any use has, and then
            the scores of the whole phrase.
        score_features: The declared scores and the word features, which predict `fitted`.
        hidden_states: The vectors that also predict `fitted`, or None if the model has none.
    """

    scores: pd.DataFrame
    score_features: pd.DataFrame
    hidden_states: pd.Series | None


def load_uses(data: StudyData) -> pd.DataFrame:
    """Return all uses but the chance matches, indexed by `occurrence`.

    The columns are `USE_COLUMNS`, `length` and `frequency`, the target words' mean Zipf frequency.
    If a use names no expression, its target words serve as one.
    """
    uses = data.occurrences[data.occurrences["label"] != CHANCE].set_index("occurrence")
    targets = data.read_corpus_table("targets").join(uses["text"], on="occurrence", how="inner")
    forms = [text[start:end] for text, start, end in targets[["text", "start", "end"]].to_numpy()]
    frequencies = np.array(get_zipf_frequencies(forms, data.corpus.metadata["language"]), float)
    by_use = targets.assign(form=forms, frequency=frequencies).groupby("occurrence")
    return uses[[*USE_COLUMNS, "length"]].assign(
        expression=uses["expression"].fillna(by_use["form"].agg(" ".join)),
        frequency=by_use["frequency"].mean(skipna=False),
    )


def build_design(data: StudyData, uses: pd.DataFrame) -> Design:
    """Return each use's expression, level and controls, such as frequency and length."""
    rows = uses.reset_index()
    columns = {"expression": rows["expression"], "level": data.get_row_levels(rows)}
    control_columns = {}
    controls = effects.build_controls(data, rows, ("frequency", "length"))
    phrase_controls = build_phrase_controls(data, rows, [np.full(len(rows), fill_value=True)])
    controls |= phrase_controls
    for index, (name, control) in enumerate(controls.items()):
        row_indices = np.flatnonzero(~np.isnan(control.values))
        matrix = pd.DataFrame(control.build_design_matrix(row_indices), row_indices)
        # The columns are numbered, since a covariate may have any name, even `x` or `level`.
        matrix = matrix.add_prefix(f"{index}.")
        columns.update(matrix.items())
        control_columns[name] = list(matrix.columns)
    table = pd.DataFrame(columns, rows.index).set_index(uses.index)
    return Design(table, control_columns, tuple(phrase_controls))


def load_model_scores(data: StudyData, model: str, uses: pd.DataFrame) -> ModelScores:
    """Return the scores, features and hidden states that `model` gives `uses`."""
    use_scores = load_use_scores(data, model).reindex(uses.index)
    scores = use_scores.reindex(columns=data.models[model].list_use_score_names())
    scores = scores.astype(float).dropna(axis=1, how="all")
    target_words = data.get_target_words(model)
    is_in_scored_use = target_words["occurrence"].isin(scores.dropna(how="all").index)
    word_features = compute_word_features(target_words[is_in_scored_use])
    score_features = pd.concat([scores, word_features], axis=1).dropna(axis=1, how="all")
    scores = scores.join(load_phrase_scores(data, model))
    return ModelScores(scores, score_features, use_scores.get("layer_mean"))
