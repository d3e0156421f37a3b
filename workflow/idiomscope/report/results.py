"""The results of a study, as the `text` hooks of an analysis or a kind of model receive them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from idiomscope.report.formatting import format_number, format_p_value, is_number, quote_label
from idiomscope.report.hypothesis_tests import HypothesisTest
from idiomscope.report.prose import format_citation
from idiomscope.settings import Statistics
from idiomscope.storage.frames import Tables
from idiomscope.storage.metadata.corpus import CorpusMetadata
from idiomscope.storage.metadata.models import ScoreMetadata
from idiomscope.storage.metadata.study import StudyMetadata


@dataclass(frozen=True)
class Results:
    """Everything that a report is written from.

    The study, the corpora and the models are typed `Any`, because each is an instance of its
    plug-in's settings class, which this package does not import.

    Attributes:
        study: The study's settings, a `Study`.
        statistics: The `statistics` section of the configuration.
        tables: The study's stored tables, except `words`. Empty tables are absent.
        metadata: The metadata of the `analyse` stage.
        tests: The study's hypothesis tests, in the order of tests.csv.
        corpora: The `Corpus` settings of each corpus that the study depends on.
        models: The `Model` settings of each model that the study depends on.
        corpus_metadata: The metadata of each corpus.
        model_facts: Each model's metadata from the `fetch` and `train` stages. Its kind defines
            the keys.
        score_metadata: The metadata of the `score` stage, by model and then by scope name.
        training_summaries: The summary table of each trained model.
        label_paths: The stored `labels` table of each model that predicts labels, with the columns
            that only its kind knows.
        citation_keys: The keys in references.bib that cite each corpus.
    """

    study: Any
    statistics: Statistics
    tables: Tables
    metadata: StudyMetadata
    tests: list[HypothesisTest] = field(default_factory=list)
    corpora: dict[str, Any] = field(default_factory=dict)
    models: dict[str, Any] = field(default_factory=dict)
    corpus_metadata: dict[str, CorpusMetadata] = field(default_factory=dict)
    model_facts: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    score_metadata: Mapping[str, Mapping[str, ScoreMetadata]] = field(default_factory=dict)
    training_summaries: Tables = field(default_factory=dict)
    label_paths: Mapping[str, Path] = field(default_factory=dict)
    citation_keys: dict[str, list[str]] = field(default_factory=dict)

    def find_tests(self, **field_values: object) -> list[HypothesisTest]:
        """Return the tests whose fields equal `field_values`."""
        return [
            test
            for test in self.tests
            if all(getattr(test, name) == value for name, value in field_values.items())
        ]

    def rows(self, table: str, **column_values: object) -> pd.DataFrame:
        """Return the rows of `table` whose cells equal `column_values`; None matches a null.

        An absent table gives an empty frame.
        """
        rows = self.tables.get(table, pd.DataFrame(columns=list(column_values)))
        for column, value in column_values.items():
            rows = rows[rows[column].isna() if value is None else rows[column].isin([value])]
        return rows

    @property
    def labeler_name(self) -> str | None:
        """The name of the classifier that labeled the corpus's unlabeled uses, if any."""
        name: str | None = self.corpora[self.study.corpus].label_with
        return name

    def format_corpus_name(self, name: str) -> str:
        """Return a corpus's name with its citation: `“magpie” (Haagsma et al. 2020)`."""
        return quote_label(name) + format_citation(*self.citation_keys.get(name, ()))

    def is_significant(self, p_adjusted: Any) -> bool:
        """Return whether a p value is below 1 - `confidence`. A missing one is not."""
        return is_number(p_adjusted) and bool(p_adjusted < 1 - self.statistics.confidence)

    def format_ci(self, low: Any, high: Any, decimals: int = 2) -> str:
        """Return text such as `95% CI 0.80 to 1.40`, or an empty string if `low` is missing."""
        if not is_number(low):
            return ""
        bounds = f"{format_number(low, decimals)} to {format_number(high, decimals)}"
        return f"{100 * self.statistics.confidence:g}% CI {bounds}"

    def format_ci_and_p(self, test: Any, factor: float = 1, decimals: int = 2) -> str:
        """Return text such as `95% CI 0.80 to 1.40, corrected p < 0.001`.

        Args:
            test: A `HypothesisTest` that has a result, or a table row with the attributes `p`,
                `p_adjusted`, `ci_low` and `ci_high`.
            factor: Multiplies both bounds, to change their unit or sign.
            decimals: The number of decimal places of the bounds.
        """
        result: Any = test.result if isinstance(test, HypothesisTest) else test
        p_text = format_p_value(test.p_adjusted)
        if self.statistics.correction != "none":
            p_text = f"corrected {p_text}"
        # With the corrected p alone, an interval that excludes 0 would seem to disagree.
        if self.is_significant(result.p) and not self.is_significant(test.p_adjusted):
            p_text = f"{format_p_value(result.p)}, but {p_text}"
        if not is_number(result.ci_low):
            return p_text
        low, high = sorted((factor * result.ci_low, factor * result.ci_high))
        return f"{self.format_ci(low, high, decimals)}, {p_text}"
