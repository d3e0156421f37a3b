"""The analysis `usage`: each expression's frequency, idiomatic proportion and variations."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field

from idiomscope.analyses.study import Study
from idiomscope.corpora.format import Corpus
from idiomscope.models.kind import Model
from idiomscope.settings import ConfigError, NameList
from idiomscope.storage.metadata.corpus import CorpusMetadata

OTHER_LEVELS = "the other levels"  # the value of `against` for all other levels together


def is_search_result(metadata: CorpusMetadata) -> bool:
    """Return whether a corpus's uses were found by a search, in this run or an earlier one."""
    return "searched_words" in metadata or metadata.get("is_concordance", False)


class Usage(Study):
    """Counts how often each expression is used, how often idiomatically, and in which forms."""

    requires_word_scores = False
    additional_scopes = ("labels",)
    unsupported_settings = ("baseline", "scope")
    views = ("concordance",)
    max_level_count = 1000
    describes_prediction_errors = True

    analysis: Literal["usage"] = "usage"
    models: Annotated[NameList, Field(max_length=1)] = []
    """A model that predicts the label of each use that has none."""
    by: str | None = None
    """The documents' property by which rates are compared: source, directory, or a column of the
    text's table or of a joined table of documents."""

    def get_labeling_model(self, corpus: Corpus) -> str | None:
        return self.models[0] if self.models else corpus.label_with

    def validate_against_config(
        self, corpora: Mapping[str, Corpus], models: Mapping[str, Model]
    ) -> None:
        for name in self.models:
            if "labels" not in models[name].scopes:
                raise ConfigError(
                    "models", f"has `{name}`, which predicts no labels; use a classifier"
                )
        super().validate_against_config(corpora, models)
