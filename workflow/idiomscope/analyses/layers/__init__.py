"""The setting `layers: all`: a linear probe at every layer, for any analysis that has a target.

An analysis subclasses `LayerwiseStudy` and `task.ProbeTask`, and calls this package's `tables`,
`figures` and `text` modules from its parts of the same names.
"""

from collections.abc import Mapping
from typing import Literal, override

from idiomscope.analyses.study import ScoreRequirement, Study
from idiomscope.corpora.format import Corpus
from idiomscope.models.kind import Model
from idiomscope.models.scopes import Scope
from idiomscope.settings import ConfigError

STATES_SCOPE = "states"  # also its role in `StudyData.scores`
CONTROL_SUFFIX = "_shuffled"  # of the control's `measure`
LAYERS_FAMILY = "layers"
SELECTED_LAYER_COMPARISON = "selected layer against chance"


class LayerwiseStudy(Study):
    """A study that can repeat its probe at every layer of each model."""

    layers: Literal["all"] | None = None
    """With all, the probe or the fitted rating is also evaluated at every layer of each model."""

    @override
    def get_score_requirements(self, model: Model) -> dict[str, ScoreRequirement]:
        requirements = super().get_score_requirements(model)
        if self.layers and STATES_SCOPE in model.scopes:
            requirements[STATES_SCOPE] = ScoreRequirement(self.corpus, Scope(STATES_SCOPE))
        return requirements

    @override
    def validate_against_config(
        self, corpora: Mapping[str, Corpus], models: Mapping[str, Model]
    ) -> None:
        super().validate_against_config(corpora, models)
        if self.layers and not any(STATES_SCOPE in models[name].scopes for name in self.models):
            raise ConfigError(
                "layers", "needs hidden states; add a masked or causal model to `models`"
            )
