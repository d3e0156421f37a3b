"""The analysis `ratings`: how each of a model's scores correlates with human ratings."""

from typing import Literal

from idiomscope.analyses.layers import LayerwiseStudy


class Ratings(LayerwiseStudy):
    """Correlates each model's scores with the corpus's ratings."""

    requires_word_scores = False
    additional_scopes = ("expression", "layers", "labels")
    unsupported_settings = ("baseline", "order")
    views = ("scatter", "sentences")

    analysis: Literal["ratings"] = "ratings"
