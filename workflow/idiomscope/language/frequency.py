"""Word frequencies, from wordfreq."""

import logging
from collections.abc import Sequence
from functools import cache

import numpy as np
import wordfreq
from numpy.typing import NDArray

from idiomscope.language.codes import match_language_code
from idiomscope.language.words import remove_optional_marks

# wordfreq's Chinese tokenizer prints debug messages while it loads its dictionary.
logging.getLogger("jieba").addFilter(lambda log_record: log_record.levelno > logging.DEBUG)


@cache  # `available_languages` lists a directory on every call.
def _get_wordfreq_code(language: str) -> str | None:
    return match_language_code(language, wordfreq.available_languages())


def get_zipf_frequencies(words: Sequence[str], language: str) -> NDArray[np.float64]:
    """Return log10 of each word's occurrences per billion; NaN if wordfreq lacks the language."""
    code = _get_wordfreq_code(language)
    if code is None:
        return np.full(len(words), np.nan)
    frequencies = [wordfreq.zipf_frequency(remove_optional_marks(word), code) for word in words]
    return np.array(frequencies, dtype=np.float64)
