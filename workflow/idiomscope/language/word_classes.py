"""Content words and function words, in the context of their phrase."""

from functools import lru_cache

from idiomscope.language.grammar import load_grammar
from idiomscope.language.pos import get_pos_distribution, is_function_word
from idiomscope.language.tagger import get_pos_by_tag, load_tagger

# The languages whose function words can be recognized without a corpus's tags.
FUNCTION_WORD_LANGUAGES = ("en", "fr", "es", "it", "pt")

_OPEN_CLASS_TAGS = frozenset({"NOUN", "VERB", "ADJ"})
_MAX_TAGGED_WORD_LENGTH = 30  # HanTa's time is quadratic in a word's length


@lru_cache(maxsize=2**14)
def flag_function_words(words: tuple[str, ...], language: str) -> tuple[bool, ...]:
    """Return whether each of the lowercase `words` of a phrase is a function word there.

    A closed-class form is a content word where the phrase gives it an open class, as `can` in
    `carry the can`. `language` is one of `FUNCTION_WORD_LANGUAGES`.
    """
    flags = [is_function_word(word, language) for word in words]
    if len(words) < 2:
        return tuple(flags)
    if load_grammar(language).tagset:
        suffixes = [word[-_MAX_TAGGED_WORD_LENGTH:] for word in words]
        for index, tag in enumerate(load_tagger(language).tag_sent(suffixes, taglevel=0)):
            if get_pos_by_tag(language).get(tag) in _OPEN_CLASS_TAGS:
                flags[index] = False
    elif get_pos_distribution(words[-2], language).best_tag in ("DET", "POSS"):
        flags[-1] = False  # a determiner needs a noun: `peser le pour et le contre`
    return tuple(flags)
