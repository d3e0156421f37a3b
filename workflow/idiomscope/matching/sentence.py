"""A sentence prepared for matching: its tokens, their lemmas, and the separators between them."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from functools import cached_property
from itertools import accumulate

import regex

from idiomscope.language.grammar import load_grammar
from idiomscope.language.lemmas import WordAnalysis, analyze_word, normalize_word
from idiomscope.language.morphology.dictionary import remove_lemma_annotation
from idiomscope.language.offsets import Span
from idiomscope.language.pos import (
    UNIVERSAL_POS_TAGS,
    PosDistribution,
    get_pos_distribution,
    get_tagged_pos_distribution,
)
from idiomscope.language.words import ALPHANUMERIC_PATTERN

CLAUSE_PUNCTUATION_PATTERN = regex.compile(r"[,;:.!?()\[\]|•—–…，。、；：！？،؛؟।]|--")
HYPHENS = frozenset("-\u2010\u2011")

_TOKEN_PATTERN = regex.compile(f"({ALPHANUMERIC_PATTERN.pattern})", regex.V1)
_ASCII_TOKEN_PATTERN = re.compile("([A-Za-z0-9]+)")  # Equivalent on ASCII, and five times as fast.
# An en dash without spaces is often typeset for a hyphen.
_WORD_JOINING_SEPARATORS = (" ", "–")
_CONTRACTED_NEGATION = "t"
_FULL_NEGATION = "not"
# After any other separator, a capital may be due to the start of a sentence or a quotation.
_MID_SENTENCE_SEPARATORS = HYPHENS | {" ", ", "}
# A headline has several long words, and most of them are capitalized.
_MIN_LONG_WORD_LENGTH = 4
_MIN_HEADLINE_LONG_WORDS = 3
_HEADLINE_CAPITALIZED_FRACTION = 0.75

# A corpus's lemma and universal tag for each word, by the word's start offset.
type WordAnnotations = Mapping[int, tuple[str | None, str | None]]


class TokenizedSentence:
    """A sentence split into runs of letters and digits.

    Attributes:
        text: The sentence.
        language: Its language code.
        grammar: The grammar of that language.
        tokens: The runs. A contraction is in lower case and has its apostrophe: `'s`. A negation is
            in its full form, so `can't` and `cannot` are each the tokens `can` and `not`.
        separators: The text before each token, and finally the text after the last token.
        analyses: The normalized form and the lemmas of each token.
        tags: The corpus's universal tag for each token, or an empty list if no token has one.
        is_annotated: Whether the corpus gives lemmas or tags.
    """

    def __init__(
        self, text: str, language: str, annotations: WordAnnotations | None = None
    ) -> None:
        self.text = text
        self.language = language
        self.grammar = load_grammar(language)
        if not text.isascii():
            text = text.replace("’", "'").replace("ʼ", "'")
        token_pattern = _ASCII_TOKEN_PATTERN if text.isascii() else _TOKEN_PATTERN
        self._segments = token_pattern.split(text)  # Alternately separators and tokens.
        self.tokens = self._segments[1::2]
        self.separators = self._segments[::2]
        self._run_indices: list[int] | None = None  # By position, if a run has several tokens.
        if "'" in text:
            self._mark_contractions()
        lowercase_text = text.lower()
        if any(word in lowercase_text for word in self.grammar.fused_words):
            self._split_fused_words()
        self.analyses = [analyze_word(token, language) for token in self.tokens]
        self.tags: list[str | None] = []
        self.is_annotated = bool(annotations)
        if annotations:
            self._apply_annotations(annotations)

    def _mark_contractions(self) -> None:
        for position in range(1, len(self.tokens)):
            if self.separators[position] in ("'", " '"):
                lowercase = self.tokens[position].lower()
                if lowercase not in self.grammar.contractions:
                    continue
                self.tokens[position] = "'" + lowercase
                if lowercase == _CONTRACTED_NEGATION:
                    stem = self.tokens[position - 1]
                    self.tokens[position - 1] = self.grammar.negated_stems.get(stem.lower(), stem)
                    self.tokens[position] = _FULL_NEGATION

    def _split_fused_words(self) -> None:
        """Replace each fused word by its parts, which all have the span of the whole word."""
        tokens = []
        separators = []
        self._run_indices = []
        for run_index, run in enumerate(self.tokens):
            for part_index, part in enumerate(self.grammar.fused_words.get(run.lower(), [run])):
                tokens.append(part)
                separators.append("" if part_index else self.separators[run_index])
                self._run_indices.append(run_index)
        self.tokens = tokens
        self.separators = [*separators, self.separators[-1]]

    def _apply_annotations(self, annotations: WordAnnotations) -> None:
        """Set `tags`, and add the corpus's lemmas to `analyses`."""
        tags = []
        previous_start = None
        for position, analysis in enumerate(self.analyses):
            start, _ = self.get_span(position)
            # The annotation of a fused word describes its first part.
            is_later_part = start == previous_start
            previous_start = start
            lemma, tag = (None, None) if is_later_part else annotations.get(start, (None, None))
            if tag not in UNIVERSAL_POS_TAGS:
                tag = None
            tags.append(tag)
            # The lemma of a hyphenated word is not that of its first token.
            if lemma and self.separators[position + 1] not in HYPHENS:
                # The lemmatizer's lemmas remain, because the pattern's tokens have no others.
                lemma = remove_lemma_annotation(lemma, self.language)
                lemmas = analysis.lemmas | {normalize_word(lemma, self.language)}
                may_be_verb = tag in ("VERB", "AUX", None)
                verb_lemmas = analysis.verb_lemmas | lemmas if may_be_verb else frozenset[str]()
                self.analyses[position] = analysis._replace(
                    lemmas=lemmas, verb_lemmas=verb_lemmas, match_keys=lemmas | verb_lemmas
                )
        if any(tags):
            self.tags = tags

    @cached_property
    def _segment_ends(self) -> list[int]:
        return list(accumulate(map(len, self._segments)))

    def get_span(self, position: int) -> Span:
        """Return a token's character span in `text`."""
        run_index = self._run_indices[position] if self._run_indices else position
        return self._segment_ends[2 * run_index], self._segment_ends[2 * run_index + 1]

    def get_word_span(self, position: int) -> Span:
        """Return a token's span, which for a contracted negation includes its verb: `doesn't`."""
        start, end = self.get_span(position)
        if position > 0 and self.is_contracted_negation(position):
            start, _ = self.get_span(position - 1)
        return start, end

    def get_tag(self, position: int) -> str | None:
        """Return the corpus's tag for a token, if it has one."""
        return self.tags[position] if self.tags else None

    def get_pos_distribution(self, position: int) -> PosDistribution:
        """Return a token's parts of speech, from the corpus's tag if it has one."""
        word = self.tokens[position]
        tag = self.tags[position] if self.tags else None
        if tag:
            return get_tagged_pos_distribution(word, self.language, tag)
        is_noun = self.grammar.has_capitalized_nouns and word.istitle() and position > 0
        if not (is_noun or self.is_proper_name(position)):
            word = word.lower()
        return get_pos_distribution(word, self.language)

    def has_punctuation_before(self, position: int) -> bool:
        """Return whether clause punctuation separates a token from the previous one."""
        separator = self.separators[position]
        if separator in _WORD_JOINING_SEPARATORS:
            return False
        return CLAUSE_PUNCTUATION_PATTERN.search(separator) is not None

    def is_contracted_negation(self, position: int) -> bool:
        """Return whether a token is the `not` of `can't` or `cannot`."""
        return self.tokens[position] == _FULL_NEGATION and self.separators[position] in ("'", "")

    def is_clause_end(self, position: int) -> bool:
        """Return whether a token is the last one, or is followed by clause punctuation."""
        return position + 1 == len(self.tokens) or self.has_punctuation_before(position + 1)

    def get_clause(self, position: int) -> range:
        """Return the positions between the clause punctuation on either side of a token."""
        boundaries = self._clause_boundaries
        index = bisect_right(boundaries, position)
        return range(boundaries[index - 1], boundaries[index])

    @cached_property
    def _clause_boundaries(self) -> list[int]:
        token_count = len(self.tokens)
        return [0, *filter(self.has_punctuation_before, range(1, token_count)), token_count]

    def is_stranded_particle(self, position: int) -> bool:
        """Return whether a token is one of `phrasal_particles`, and no object of it follows."""
        if self.analyses[position].normalized not in self.grammar.phrasal_particles:
            return False
        if self.is_clause_end(position):
            return True
        return self.get_pos_distribution(position + 1).best_tag in ("ADP", "CONJ")

    def is_after_possessor(self, position: int) -> bool:
        """Return whether a token follows `'s`, or the bare apostrophe of a plural."""
        suffix = self.grammar.genitive_suffix
        if position == 0 or not suffix:
            return False
        previous = self.tokens[position - 1]
        is_plural = self.separators[position] == "' " and previous.endswith(suffix)
        return is_plural or previous == f"'{suffix}"

    def is_proper_name(self, position: int) -> bool:
        """Return whether a token is capitalized in mid-sentence, outside a headline."""
        word = self.tokens[position]
        return (
            word.istitle()
            and position > 0
            and len(word) > 1
            and self.separators[position] in _MID_SENTENCE_SEPARATORS
            and not self._is_headline
        )

    @cached_property
    def _is_headline(self) -> bool:
        long_words = [word for word in self.tokens if len(word) >= _MIN_LONG_WORD_LENGTH]
        if len(long_words) < _MIN_HEADLINE_LONG_WORDS:
            return False
        capitalized_words = [word for word in long_words if word[0].isupper()]
        return len(capitalized_words) > _HEADLINE_CAPITALIZED_FRACTION * len(long_words)

    def find_positions(self, analysis: WordAnalysis) -> list[int]:
        """Return the positions of the tokens that share a match key with `analysis`."""
        match_keys = analysis.match_keys
        return [
            position
            for position, token_analysis in enumerate(self.analyses)
            if not match_keys.isdisjoint(token_analysis.match_keys)
        ]
