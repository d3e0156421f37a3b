"""German lemmas: the dictionary's, and HanTa's for the verbs that the dictionary hides."""

from idiomscope.language.morphology import CandidateLemmas, dictionary
from idiomscope.language.tagger import load_tagger

_MAX_VERB_LENGTH = 30  # HanTa's time is quadratic in a word's length.
_VERB_TAG_PREFIXES = ("VV", "VA", "VM")
_PARTICIPLE_TAG = "VV(PP)"
_VERB_SUFFIXES = ("en", "t")


def lemmatize_word(word: str, language: str) -> CandidateLemmas:
    """Return the dictionary's lemmas, and the verb of a homograph: `stand`, `verloren`."""
    candidates = dictionary.lemmatize_word(word, language)
    tagger = load_tagger(language)
    lowercase = word.lower()
    # Analysis takes a millisecond outside the tagger's cache, so it is limited to participles.
    may_be_participle = (
        word.islower() and word.endswith(_VERB_SUFFIXES) and len(word) <= _MAX_VERB_LENGTH
    )
    is_hidden = may_be_participle and candidates.lemmas == {word}
    if not (is_hidden or lowercase in tagger.cache):
        return candidates
    verbs = {
        tagger.analyze(lowercase, pos=tag)[0]
        for tag, _ in tagger.tag_word(lowercase)
        if tag.startswith(_VERB_TAG_PREFIXES)
    }
    return candidates._replace(source_verbs=candidates.source_verbs | verbs)


def is_participle(word: str, language: str) -> bool:
    """Return whether a word may be the past participle of a main verb."""
    scored_tags = load_tagger(language).tag_word(word[-_MAX_VERB_LENGTH:].lower())
    return any(tag == _PARTICIPLE_TAG for tag, _ in scored_tags)
