"""The input of an analysis: the corpus's uses and words, joined to each model's scores."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from idiomscope.analyses.design_columns import read_design_column
from idiomscope.analyses.final_labels import PREDICTION_COLUMNS, load_labeled_matches
from idiomscope.analyses.labels import UNTESTED_LABELS, resolve_labels
from idiomscope.analyses.phrases import CORPUS_SCORE_NAMES
from idiomscope.analyses.study import Study
from idiomscope.analyses.words import load_scored_words
from idiomscope.labels import FREE_WORDS
from idiomscope.models.kind import Model
from idiomscope.settings import Statistics
from idiomscope.storage.frames import read_frame
from idiomscope.storage.paths import CorpusFiles, CountFiles, ScoreFiles


@dataclass(frozen=True)
class StudyData:
    """Everything that an analysis's `analyse` hook reads.

    Attributes:
        study: The study's settings.
        statistics: The `statistics` section of the configuration.
        corpus: The files and metadata of the study's corpus.
        models: The settings of the study's models, by name.
        scores: The score files, by model and then by role (see `Study.get_score_requirements`).
        occurrences: A row for each match: the columns of `LabeledMatches.occurrences`, with the
            final `label`, and `tested` (true for a tested label).
        unmatched_corrections: The reviewed rows of the corpus's `corrections` that match nothing.
        added_columns: The columns that the user added to that file, indexed by `occurrence`.
        words: A row for each word of each use and each model in `word_models`, with the scores.
            The rows of one model are contiguous, and every model has the same words in the same
            order.
        tested_labels: The labels that enter contrasts, totals and tests, in order.
        has_label_order: Whether the study or the corpus declares that order.
        baseline: The label that the others are compared with, if any.
        predictions: The files of the classifier that labeled the uses, if there is one.
        counts: The files of the `count` stage, if the study has a `frequency_corpus`.
    """

    study: Study
    statistics: Statistics
    corpus: CorpusFiles
    models: dict[str, Model]
    scores: dict[str, dict[str, ScoreFiles]]
    occurrences: pd.DataFrame
    unmatched_corrections: pd.DataFrame
    added_columns: pd.DataFrame
    words: pd.DataFrame
    tested_labels: list[str]
    has_label_order: bool
    baseline: str | None
    predictions: ScoreFiles | None = None
    counts: CountFiles | None = None

    @cached_property
    def labels(self) -> list[str]:
        """The tested labels, followed by those that are only described."""
        other_labels = set(self.occurrences["label"].unique()) - set(self.tested_labels)
        return [*self.tested_labels, *(label for label in UNTESTED_LABELS if label in other_labels)]

    @property
    def word_models(self) -> list[str]:
        """The names of the models that score words."""
        return [model for model in self.study.models if "words" in self.scores[model]]

    @cached_property
    def described_words(self) -> pd.DataFrame:
        """The target words, and the free words if they are the baseline."""
        return _filter_rows(self.words, self.words["is_target"] | self.words["occurrence"].isna())

    @cached_property
    def compared(self) -> pd.DataFrame:
        """The rows of `described_words` that have a tested label."""
        words = self.described_words
        return _filter_rows(words, words["label"].isin(self.tested_labels))

    def get_compared_words(self, model: str) -> pd.DataFrame:
        """Return one model's rows of `compared`, which align with those of every other model."""
        row_count = len(self.compared) // len(self.word_models)
        start = row_count * self.word_models.index(model)
        return self.compared.iloc[start : start + row_count]

    def get_target_words(self, model: str) -> pd.DataFrame:
        """Return one model's rows for the target words of all uses, whatever their labels."""
        return self.words[self.words["is_target"] & (self.words["model"] == model)]

    @cached_property
    def user_columns(self) -> pd.DataFrame:
        """The corpus's additional columns, indexed by `occurrence`."""
        return self.read_corpus_table("columns").set_index("occurrence")

    @cached_property
    def covariates(self) -> list[str]:
        """The headers of the study's `covariates` as the corpus spells them, without repeats."""
        headers = (
            read_design_column(self.study, self.corpus, "covariates", name).header
            for name in self.study.covariates
        )
        return list(dict.fromkeys(headers))

    def get_column_values(self, rows: pd.DataFrame, name: str) -> pd.Series:
        """Return the value of the design column `name` for the use of each of `rows`.

        A free word belongs to no use. It takes the value of the tested uses in its sentence if
        they have exactly one, and is null otherwise.
        """
        column = read_design_column(self.study, self.corpus, "covariates", name)
        values_by_use = column.values.to_pandas()
        # Booleans have the dtype `object` if some are null.
        if values_by_use.dtype in (object, bool):
            values_by_use = values_by_use.astype(float)
        values: pd.Series = rows["occurrence"].map(values_by_use)
        if self.study.uses_free_words:
            uses = self.occurrences[self.occurrences["tested"]]
            by_sentence = uses["occurrence"].map(values_by_use).groupby(uses["sentence"])
            sentence_values = by_sentence.first()[by_sentence.nunique() == 1]
            values = values.mask(rows["label"] == FREE_WORDS, rows["sentence"].map(sentence_values))
        return values

    @cached_property
    def _level_names_by_value(self) -> dict[object, str]:
        if not self.study.by:
            return {}
        values = read_design_column(self.study, self.corpus, "by", self.study.by).values
        tested_values = values.filter(self.occurrences["tested"].to_numpy()).drop_null()
        return {value: format_level(value) for value in sorted(tested_values.unique().to_pylist())}

    @property
    def level_names(self) -> list[str]:
        """The values of the study's `by` among the tested uses, sorted and then formatted."""
        return list(self._level_names_by_value.values())

    def get_row_levels(self, rows: pd.DataFrame) -> pd.Series | None:
        """Return the level name of each of `rows`, or None if the study has no `by`."""
        if not self.study.by:
            return None
        # `get_column_values` returns booleans as floats.
        level_names = {
            float(value) if isinstance(value, bool) else value: name
            for value, name in self._level_names_by_value.items()
        }
        return self.get_column_values(rows, self.study.by).map(level_names).astype("str")

    @cached_property
    def phrase_counts(self) -> pd.DataFrame:
        """The table of `counts`, indexed by `expression`. See `phrases.counting.COUNTS_SCHEMA`."""
        assert self.counts
        return read_frame(self.counts.counts).set_index("expression")

    def get_phrase_counts(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Return `count`, `phrase_frequency` and `pmi` for the `expression` of each of `rows`.

        They are NaN for a free word, a single word, and an expression that cannot be searched for.
        """
        values = self.phrase_counts[["count", *CORPUS_SCORE_NAMES]].astype(float)
        return values.reindex(rows["expression"]).set_axis(rows.index)

    def read_corpus_table(self, name: str, columns: list[str] | None = None) -> pd.DataFrame:
        """Return `columns` of the corpus's table `name`, which is a field of `CorpusFiles`."""
        return read_frame(getattr(self.corpus, name), columns)

    def read_score_table(self, model: str, role: str) -> pd.DataFrame | None:
        """Return the scores that `model` has in `role`, or None if it has none."""
        files = self.scores[model].get(role)
        return read_frame(files.scores) if files else None

    def sort_by_model_and_label(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return `table` stably sorted in the study's order of models and then of labels."""
        orders = {"model": self.study.models, "label": self.labels}

        def get_ranks(column: pd.Series) -> pd.Series:
            return column.map({value: rank for rank, value in enumerate(orders[str(column.name)])})

        sort_columns = [column for column in orders if column in table]
        return table.sort_values(sort_columns, key=get_ranks, kind="stable", ignore_index=True)


def _filter_rows(rows: pd.DataFrame, mask: pd.Series) -> pd.DataFrame:
    """Return `rows[mask]`, without copying a large table if the mask selects all of it."""
    return rows if mask.all() else rows[mask]


def format_level(value: object) -> str:
    """Return the name of a level of `by`: "2020" for 2020.0."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def load_study_data(
    study: Study,
    statistics: Statistics,
    corpus: CorpusFiles,
    models: dict[str, Model],
    scores: dict[str, dict[str, ScoreFiles]],
    predictions: ScoreFiles | None,
    counts: CountFiles | None = None,
) -> StudyData:
    """Read and join a study's inputs. The parameters are those of `run.analyze_study`."""
    matches = load_labeled_matches(
        corpus,
        read_frame(predictions.scores, PREDICTION_COLUMNS) if predictions else None,
        keep_disputed_labels=study.keeps_disputed_labels,
    )
    labels = resolve_labels(study, matches.metadata, has_predictions=predictions is not None)
    uses = matches.occurrences
    uses["tested"] = uses["label"].isin(labels.tested_labels)
    word_score_paths = {
        model: scores[model]["words"].scores for model in study.models if "words" in scores[model]
    }
    return StudyData(
        study=study,
        statistics=statistics,
        corpus=corpus,
        models=models,
        scores=scores,
        occurrences=uses,
        unmatched_corrections=matches.unmatched_corrections,
        added_columns=matches.added_columns,
        words=load_scored_words(study, corpus, uses, models, word_score_paths),
        tested_labels=labels.tested_labels,
        has_label_order=labels.has_label_order,
        baseline=labels.baseline,
        predictions=predictions,
        counts=counts,
    )
