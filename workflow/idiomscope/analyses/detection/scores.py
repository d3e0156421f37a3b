"""Each use's scores under one model: those that its kind declares, and the probe's probability."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from idiomscope.analyses.data import StudyData
from idiomscope.analyses.detection import LABEL_SCORE, PROBABILITY_SCORE, PROBE_SCORE
from idiomscope.analyses.use_scores import load_use_scores
from idiomscope.corpora.schemas import group_target_spans
from idiomscope.labels import DECISION_THRESHOLD, IDIOMATIC, LITERAL, UNLABELED
from idiomscope.language.span_markup import format_span_markup
from idiomscope.settings import Statistics
from idiomscope.statistics.linear_model import cross_val_predict
from idiomscope.statistics.results import InsufficientDataError, SingleClassError


@dataclass(frozen=True)
class ScoredUses:
    """The uses of a corpus, with the scores of one model.

    Attributes:
        model: The model's name.
        uses: The columns of `load_uses`, the scores, and any predictions. Indexed by `occurrence`.
            With predictions, `is_evaluated` selects the uses that count in their metrics.
        score_names: The scores to evaluate. A higher value is always taken to mean idiomatic, so an
            AUC below 0.5 is reported as it is. A `prediction_score` comes last.
        failure_reasons: Why a score cannot be evaluated, by its name.
        predictions: `uses` before any missing score was imputed, if the model or its probe predicts
            labels.
    """

    model: str
    uses: pd.DataFrame
    score_names: list[str]
    failure_reasons: dict[str, str]
    predictions: pd.DataFrame | None = None

    @property
    def prediction_score(self) -> str | None:
        """The name of the score, from 0 to 1, that determines the predicted labels, if any."""
        return None if self.predictions is None else self.score_names[-1]

    @property
    def has_probe(self) -> bool:
        """Whether its predictions are those of the probe, and so were cross-validated."""
        return self.prediction_score == PROBE_SCORE

    def is_cross_validated(self, score: str) -> bool:
        """Return whether `score` is the probe's probability, under either of its names."""
        return self.has_probe and score in (PROBE_SCORE, PROBABILITY_SCORE)

    @cached_property
    def labeled_uses(self) -> pd.DataFrame:
        """The uses that the corpus labels as idiomatic or literal."""
        return self.uses.dropna(subset="y_true")


def load_uses(data: StudyData) -> pd.DataFrame:
    """Return the corpus's uses, indexed by `occurrence`.

    `label` is null where the corpus gives none, since a label that `label_with` predicted is no
    ground truth. If all labels come from a review, only its random sample has them. `y_true` is 1
    for idiomatic, 0 for literal and otherwise NaN. `sentence` is the text with span markup.
    """
    uses = data.occurrences.set_index("occurrence")
    spans = group_target_spans(data.read_corpus_table("targets"))
    labels = uses["label"].mask(uses["label_predicted"] | (uses["label"] == UNLABELED))
    if data.corpus.metadata["labels"].keys() <= {UNLABELED}:
        # Reviewed rows after the first gap were picked by hand, perhaps for being doubtful.
        first_gap = uses.loc[~uses["reviewed"], "review_rank"].min()
        labels = labels.mask(uses["review_rank"] > first_gap)
    return uses[["sentence_id", "expression", "length"]].assign(
        label=labels,
        y_true=labels.map({IDIOMATIC: 1.0, LITERAL: 0.0}).astype(float),
        sentence=[
            format_span_markup(text, spans.get(occurrence, []))
            for occurrence, text in uses["text"].items()
        ],
    )


def score_uses(data: StudyData, model: str, uses: pd.DataFrame) -> ScoredUses:
    """Return `uses` with the scores of `model`, and the probe's if the model has hidden states."""
    score_names = data.models[model].list_use_score_names()
    score_names.sort(key=lambda name: name == PROBABILITY_SCORE)  # stable: only moves it last
    uses = uses.assign(model=model).join(load_use_scores(data, model))
    probe_failure = None
    if "state" in uses:
        try:
            uses = uses.join(_cross_validate_probe(uses, score_names, data.statistics))
        except InsufficientDataError as error:
            uses[PROBE_SCORE] = np.nan
            probe_failure = str(error)
        score_names.append(PROBE_SCORE)
    predictions = uses if "predicted" in uses else None
    if (label_table := data.read_score_table(model, "labels")) is not None:
        if uses[PROBABILITY_SCORE].isna().all() and uses["predicted"].notna().any():
            score_names[-1] = LABEL_SCORE
        uses = _impute_prediction_score(uses, label_table["occurrence"], score_names[-1])
    elif predictions is not None:
        uses = uses.assign(is_evaluated=uses["predicted"].notna())
    labeled_uses = uses.dropna(subset="y_true")
    if data.get_target_words(model).groupby("occurrence").size().max() == 1:
        # A score of the relation between target words, such as `cohesion`, does not apply.
        inapplicable_names = uses.columns[uses.isna().all()].difference(["surprisal", PROBE_SCORE])
        score_names = [name for name in score_names if name not in inapplicable_names]
    failure_reasons = {
        name: "no labelled use has this score"
        for name in score_names
        if labeled_uses[name].isna().all()
    }
    if probe_failure is not None:
        failure_reasons[PROBE_SCORE] = probe_failure
    return ScoredUses(model, uses, score_names, failure_reasons, predictions)


def _impute_prediction_score(uses: pd.DataFrame, input_ids: pd.Series, score: str) -> pd.DataFrame:
    """Return `uses` with `is_evaluated`, and with a value of `score` for each evaluated use.

    Every use that the model was given (`input_ids`) is evaluated, so that declining the hard ones
    gains nothing. The exception is a prediction that was withheld for a use in the training data.
    """
    is_undecided = uses["predicted"].isna()
    is_withheld = is_undecided & uses["use_seen"].astype("boolean").fillna(value=False).astype(bool)
    is_evaluated = uses.index.isin(input_ids) & ~is_withheld
    label_scores = (uses["predicted"] == IDIOMATIC).astype(float)
    values = uses[PROBABILITY_SCORE].fillna(label_scores.mask(is_undecided, DECISION_THRESHOLD))
    return uses.assign(is_evaluated=is_evaluated, **{score: values.where(is_evaluated)})


def _cross_validate_probe(
    uses: pd.DataFrame, score_names: list[str], statistics: Statistics
) -> pd.DataFrame:
    """Predict the label of each use that has a hidden state, with its expression held out.

    The probe is a logistic regression on the scores and the hidden state. Unlabeled uses get a
    prediction too.
    """
    uses = uses.dropna(subset="state")
    if uses.empty:
        raise InsufficientDataError("no use has all its words scored")
    scores = uses[score_names].to_numpy(np.float32, na_value=np.nan)
    hidden_states = np.stack(uses["state"].to_list())
    try:
        p_idiomatic = cross_val_predict(
            np.hstack([scores, hidden_states]),
            uses["y_true"].to_numpy(),
            uses["expression"].to_numpy(),
            "logistic",
            statistics.folds,
            statistics.seed,
            group_name="expression",
        )
    except SingleClassError:
        raise InsufficientDataError(
            "too few expressions have the rarer label to train the probe"
        ) from None
    is_labeled = uses["y_true"].notna()
    columns = {
        PROBE_SCORE: p_idiomatic,
        "p_idiomatic": p_idiomatic,
        "p_literal": 1 - p_idiomatic,
        "predicted": np.where(p_idiomatic >= DECISION_THRESHOLD, IDIOMATIC, LITERAL),
        "expression_seen": uses["expression"].isin(uses.loc[is_labeled, "expression"]),
        "use_seen": is_labeled,
    }
    return pd.DataFrame(columns, uses.index)
