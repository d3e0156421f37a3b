"""Are the words of idioms easier to predict? Liu and Lareau (2024), with controlled tests."""

from enum import StrEnum
from typing import Literal

from idiomscope.analyses.study import Study

# The `comparison` and the `subset` of the slopes on phrase frequency and PMI, in tests.csv.
FREQUENCY_COMPARISON = "phrase frequency"
ALL_EXPRESSIONS_SUBSET = "expressions"
ATTESTED_SUBSET = "attested expressions"  # those with a count above zero


class FrequencyFamily(StrEnum):
    """The families of those slopes, which leave the corrected p values of the contrasts alone."""

    UNCONTROLLED = "frequency"
    CONTROLLED = "frequency, controlled"


class Predictability(Study):
    """Compares how well the models predict the words of expressions under each label."""

    supports_free_words = True

    analysis: Literal["predictability"] = "predictability"
