"""English lemmas and verb forms, from LemmInflect."""

import re
from functools import lru_cache

from idiomscope.language.morphology import CandidateLemmas
from idiomscope.language.morphology.dictionary import look_up_lemma
from idiomscope.language.morphology.lemminflect_import import import_lemminflect

_REGULAR_PLURAL_PATTERN = re.compile(r"[a-z]{4,}[^s]s")  # Shorter words are often abbreviations.
_VERBS_WITHOUT_PASSIVE = frozenset({"go", "come", "be"})


def lemmatize_word(word: str, language: str) -> CandidateLemmas:
    """Return a normalized word's lemmas by part of speech: `working` is not the noun `work`."""
    lemmas_by_pos = import_lemminflect().getAllLemmas(word)
    if not lemmas_by_pos:
        fallback_lemmas = {(look_up_lemma(word, language) or word).casefold()}
        if _REGULAR_PLURAL_PATTERN.fullmatch(word):
            fallback_lemmas.add(word.removesuffix("s"))
        return CandidateLemmas(fallback_lemmas, fallback_lemmas, is_in_dictionary=False)
    verb_lemmas = {*lemmas_by_pos.pop("VERB", ()), *lemmas_by_pos.pop("AUX", ())}
    other_lemmas = {lemma for lemmas in lemmas_by_pos.values() for lemma in lemmas}
    return CandidateLemmas(other_lemmas, verb_lemmas, is_in_dictionary=True)


@lru_cache(maxsize=2**12)
def get_passive_forms(verb_lemmas: frozenset[str]) -> set[str]:
    """Return the past participles and past tenses of those verbs that have a passive."""
    forms: set[str] = set()
    for lemma in verb_lemmas - _VERBS_WITHOUT_PASSIVE:
        forms_by_tag = import_lemminflect().getAllInflections(lemma, "VERB")
        forms.update(forms_by_tag.get("VBN", ()), forms_by_tag.get("VBD", ()))
    return forms
