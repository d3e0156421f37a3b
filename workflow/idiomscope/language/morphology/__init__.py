"""Lemmatizers that return every candidate lemma of a word, without context.

Each module has a function `lemmatize_word(word, language)`. The key `lemmatizer` of grammar.yaml
selects one, and the default is `dictionary`.
"""

from collections.abc import Set
from typing import NamedTuple


class CandidateLemmas(NamedTuple):
    """A lemmatizer's output, which need not be normalized.

    Attributes:
        lemmas: The lemmas that need no assumption about the word's part of speech.
        verb_lemmas: The lemmas and stems that apply if the word is a verb.
        is_in_dictionary: Whether the lemmatizer's dictionary has the form.
        clitic: The pronouns that are attached as a suffix, if any.
        source_verbs: Further verbs of which the word may be a form. They are ignored in a citation
            form, so two verbs do not match each other merely by sharing one.
    """

    lemmas: Set[str]
    verb_lemmas: Set[str]
    is_in_dictionary: bool
    clitic: str = ""
    source_verbs: Set[str] = frozenset()
