"""The kind `given`, which runs no model: its predictions or scores come with the corpus."""

import re
from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import ModelWrapValidatorHandler, model_validator

from idiomscope.corpora.format import PREDICTION_COLUMN, CellText, Corpus
from idiomscope.labels import LITERAL
from idiomscope.models.kind import Model
from idiomscope.settings import ConfigError
from idiomscope.storage.metadata.models import ScorerMetadata

_LABEL_STEM_PATTERN = re.compile(r"literal|idiom|figur")


class PredictionMetadata(ScorerMetadata):
    """What the scorer of `GivenPredictions` reports. A scorer's values are counts or strings."""

    value_type: str  # labels, probabilities or percentages
    label_codes: str  # JSON: the label of each answer that is not the name of that label
    undecided: int  # the number of uses whose answer is neither a label nor a probability
    undecided_answers: str  # JSON: the commonest such answers and their counts; "" is an empty cell


class Given(Model):
    """Predictions made elsewhere, in a column of the corpus; or the scores of a liu-lareau file."""

    scopes = ("targets",)
    is_bidirectional = True

    kind: Literal["given"] = "given"
    column: str | None = None
    """The column of labels or probabilities, in the corpus or a joined table. The default is
    prediction or, for a liu-lareau corpus, its published scores."""
    positive_label: Literal["idiomatic", "literal"] | None = None
    """The label that 1, true, yes or a high probability stands for."""
    labels: dict[CellText, Literal["idiomatic", "literal", "chance"]] = {}
    """The label that each other answer stands for. The default is the corpus's `labels`."""
    percent: bool = False
    """Whether numbers without a percent sign are percentages. Needed only if that is ambiguous."""

    @model_validator(mode="wrap")
    @classmethod
    def _select_class(cls, raw_settings: Any, validate: ModelWrapValidatorHandler[Self]) -> Given:
        if cls is Given and isinstance(raw_settings, Mapping) and raw_settings.get("column"):
            return GivenPredictions.model_validate(raw_settings)
        return validate(raw_settings)

    def resolve_defaults(self, corpora: Mapping[str, Corpus]) -> Model:
        if self.column or any(corpus.has_scores for corpus in corpora.values()):
            return self
        return GivenPredictions.model_validate(self.dump() | {"column": PREDICTION_COLUMN})

    def get_incompatibility(self, corpus: Corpus) -> str | None:
        if not corpus.has_scores:
            return (
                "it already stands for the scores of a liu-lareau corpus (define a second model of"
                " `kind: given` for these predictions)"
            )
        if corpus.expressions:
            return "its given scores cover only the target words of a liu-lareau corpus"
        return None


class GivenPredictions(Given):
    """A given model with a `column`, which labels uses and scores no word."""

    scopes = ("labels",)
    score_names = ("p_idiomatic",)
    is_bidirectional = False

    column: str

    @property
    def has_explicit_polarity(self) -> bool:
        """Whether its own settings say which label a code or a high probability stands for."""
        return bool(self.positive_label or self.labels)

    def validate_config(self, corpora: Mapping[str, Corpus]) -> None:
        if self.has_explicit_polarity:
            return
        # `columns` replaces the header, so the scorer cannot see that it was `p_literal`.
        headers = [
            str(options.columns.get(self.column, ""))
            for corpus in corpora.values()
            for options in corpus.get_table_options().values()
        ]
        for header in (self.column, *headers):
            if set(_LABEL_STEM_PATTERN.findall(header.casefold())) == {LITERAL}:
                raise ConfigError(
                    "positive_label",
                    f"is missing, and the header `{header}` suggests that a high value means"
                    " literal; set it to literal or idiomatic",
                )

    def get_incompatibility(self, corpus: Corpus) -> str | None:
        if corpus.is_annotated:
            return None
        return (
            "plain text has no column of predictions (add one to the concordance, and read that as"
            " a `table`)"
        )
