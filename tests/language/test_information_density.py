import numpy as np
import pytest

from idiomscope.language.information_density import summarize_sequences


def test_summarize_sequences_skips_unscored_words():
    sequence_indices = np.array([0, 0, 0, 0, 1, 1, 3])
    surprisal = np.array([1, np.nan, 4, 2, np.nan, 5, 7])
    summary = summarize_sequences(sequence_indices, 4, surprisal, {})
    # UID needs two scored words, which only the first sequence has.
    expected_uid = [-(9 + 4) / 2, np.nan, np.nan, np.nan]
    assert list(summary["uid"]) == pytest.approx(expected_uid, nan_ok=True)
    assert list(summary["words"]) == [4, 2, 0, 1]
    assert list(summary["scored"]) == [3, 1, 0, 1]
    assert list(summary["total"]) == [7, 5, 0, 7]
    assert list(summary["squares"]) == [21, 25, 0, 49]
