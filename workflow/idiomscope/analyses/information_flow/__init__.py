"""Does information flow differently through idioms? Philipp et al. (2023), with controlled tests.

UID is uniform information density: minus the mean squared change in surprisal from word to word.
"""

from collections.abc import Mapping
from typing import Literal

from pydantic import PositiveInt

from idiomscope.analyses.study import ScoreRequirement, Study
from idiomscope.corpora.format import Corpus
from idiomscope.models.kind import Model
from idiomscope.models.scopes import Scope
from idiomscope.settings import Name, StringList, require_defined

REFERENCE_LABEL = "reference"  # the label of the reference corpus's sentences


class InformationFlow(Study):
    """Compares the surprisal and the uniform information density of sentences under each label."""

    analysis: Literal["information-flow"] = "information-flow"
    reference: Name | None = None
    """A corpus of ordinary text to compare with."""
    reference_sample: PositiveInt = 2000
    """The maximum number of reference sentences that a neural model scores."""
    constructions: StringList = []
    """The expressions that are also analysed without their sentences. If empty, all are."""

    @property
    def word_scope(self) -> str:
        """Always `all`, since the measures are of whole sentences."""
        return "all"

    def get_score_requirements(self, model: Model) -> dict[str, ScoreRequirement]:
        """Return the word scores and, in the role `reference`, the reference corpus's scores."""
        requirements = super().get_score_requirements(model)
        if self.reference:
            scope = Scope("reference", self.reference_sample if model.is_neural else None)
            requirements["reference"] = ScoreRequirement(self.reference, scope)
        return requirements

    def validate_against_config(
        self, corpora: Mapping[str, Corpus], models: Mapping[str, Model]
    ) -> None:
        """Raise `ConfigError` also if `reference` is not one of `corpora`."""
        if self.reference:
            require_defined("reference", self.reference, corpora)
        super().validate_against_config(corpora, models)
