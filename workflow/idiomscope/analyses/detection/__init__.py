"""The analysis `detection`: how well each score distinguishes idiomatic from literal uses."""

from typing import Literal

from idiomscope.analyses.layers import LayerwiseStudy
from idiomscope.labels import IDIOMATIC, LITERAL

DETECTION_LABELS = (IDIOMATIC, LITERAL)  # the positive and the negative class
CHANCE_AUC = 0.5
PROBE_SCORE = "probe"
PROBABILITY_SCORE = "p_idiomatic"  # of a model that predicts labels
LABEL_SCORE = "predicted_label"  # 1 for idiomatic and else 0, if such a model gives no probability
UNDECIDED = "undecided"  # the confusion matrix's column for uses without a prediction
# The columns of the table `classification` that are proportions, and their names in sentences.
ACCURACY_MEASURES = {
    "accuracy": "accuracy on all uses",
    "accuracy_idiomatic": "accuracy on idiomatic uses",
    "accuracy_literal": "accuracy on literal uses",
    "consistency": "consistency",
}
# The family and the comparison of the tests of those proportions.
CLASSIFICATION_FAMILY = "classification"
MODELS_ACCURACY = "models' accuracy"


class Detection(LayerwiseStudy):
    """Evaluates how well each model's scores distinguish idiomatic from literal uses."""

    requires_word_scores = False
    additional_scopes = ("expression", "labels")

    analysis: Literal["detection"] = "detection"
