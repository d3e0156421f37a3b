"""The variance correction for every estimate from predictions that were cross-validated."""

import numpy as np
import pandas as pd

from idiomscope.statistics.arrays import FloatArray

# Of two clusters in different folds, each trains the model that is tested on the other. Every such
# pair thus enters an estimate twice, which doubles its variance if the features are uninformative.
# For informative features, the factor is conservative.
_VARIANCE_FACTOR = 2


def inflate_cv_variance[T: (pd.Series, FloatArray)](values: T) -> T:
    """Return `values` with the same mean and twice the variance, for a test of that mean."""
    if len(values) == 0:
        return values
    mean = float(np.mean(values))
    inflated: T = mean + (values - mean) * _VARIANCE_FACTOR**0.5
    return inflated
