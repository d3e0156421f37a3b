"""Turkish lemmas, from akana's morphological analyzer, which has Zemberek's lexicon."""

from functools import cache
from importlib import import_module
from typing import Any

from idiomscope.errors import UserError
from idiomscope.language.codes import lowercase_text
from idiomscope.language.morphology import CandidateLemmas, dictionary

_MIN_PREFIX_LENGTH = 4
_MAX_WORD_LENGTH = 40


def lemmatize_word(word: str, language: str) -> CandidateLemmas:
    """Return the lemmas of all analyses of a word: `yedi` is a numeral, or a form of `yemek`.

    The dictionary adds the forms that the analyzer lacks, such as the imperative `durun`.
    """
    candidates = dictionary.lemmatize_word(word, language)
    analyzer = _load_analyzer()
    lowercase = lowercase_text(word, language)[:_MAX_WORD_LENGTH]
    analyses = analyzer.analyze(lowercase)
    is_in_dictionary = candidates.is_in_dictionary or bool(analyses)
    # A prefix may have an analysis if the last suffix is misspelled or colloquial.
    prefix = lowercase
    while not analyses and len(prefix) > _MIN_PREFIX_LENGTH:
        prefix = prefix[:-1]
        analyses = analyzer.analyze(prefix)
    verbs = {analysis["lemma"] for analysis in analyses if analysis["primary_pos"] == "Verb"}
    lemmas = {analysis["lemma"] for analysis in analyses} - verbs
    return CandidateLemmas(
        lemmas or candidates.lemmas,
        {lowercase},
        is_in_dictionary,
        source_verbs=verbs | candidates.source_verbs,
    )


@cache
def _load_analyzer() -> Any:
    try:
        return import_module("akana").Morphology()
    except ModuleNotFoundError:
        raise UserError(
            "Turkish needs the package `akana`, which has no wheel for some platforms. Install"
            " Rust, and then run `pip install akana`."
        ) from None
