"""Search of running text for many expressions at once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from idiomscope.language.grammar import load_grammar
from idiomscope.matching import costs
from idiomscope.matching.candidate_search import (
    CandidateLimitError,
    find_pattern_matches,
    get_separable_verb_stems,
)
from idiomscope.matching.candidates import Match
from idiomscope.matching.pattern import Pattern, compile_spellings
from idiomscope.matching.sentence import TokenizedSentence, WordAnnotations

# The maximum distance between successive tokens of a rigid pattern, by what may separate them.
_ADJACENT_DISTANCE = 1
_ONE_WORD_GAP_DISTANCE = 2
_MAX_LOOSE_NOUN_DISTANCE = 4  # A determiner and two modifiers.
_MAX_SLOT_DISTANCE = 6  # A slot's filler, or a verb's object.
_MIN_CORE_LENGTH = 2

# For each token of a pattern, its word ID and its maximum distance from the previous token.
type _OrderConstraints = tuple[tuple[int, int], ...]


class _IndexEntry(NamedTuple):
    """A pattern, with necessary conditions for a match that are fast to test."""

    pattern: Pattern
    required_word_ids: frozenset[int]
    order_constraints: _OrderConstraints  # Empty unless the pattern is rigid.


class SearchResult(NamedTuple):
    """The outcome of searching one sentence.

    Attributes:
        matches: The matches in text order, without those contained in a longer one.
        skipped_expressions: The expressions whose words recur too often to list the candidates.
    """

    matches: list[Match]
    skipped_expressions: list[str]


class ExpressionMatcher:
    """An inverted index of expressions, keyed by the two rarest words of each.

    Each distinct set of match keys among the patterns' tokens has an integer word ID. A pattern is
    scored only on the sentences that contain all its required words.

    Args:
        expressions: The citation forms.
        language: Their language code.
        include_loose: Whether to add loose matches, if the language supports them. In these, a noun
            has a determiner, modifiers or a number that the search threshold excludes. Most are
            literal, so they are useful only if they are then labeled.
        keep_nested: Whether to keep a match whose words are all part of a longer one.
    """

    def __init__(
        self,
        expressions: Iterable[str],
        language: str,
        *,
        include_loose: bool = False,
        keep_nested: bool = False,
    ) -> None:
        self.language = language
        self.keep_nested = keep_nested
        self.include_loose = include_loose and supports_loose_matches(language)
        self._word_id_by_keys: dict[frozenset[str], int] = {}
        # The entries by the ID of their rarest word, and then by that of their second rarest.
        self._entries: dict[int, dict[int, list[_IndexEntry]]] = defaultdict(dict)
        for expression in expressions:
            for pattern in compile_spellings(expression, language):
                self._add_pattern(pattern)
        word_ids_by_key: dict[str, list[int]] = defaultdict(list)
        for match_keys, word_id in self._word_id_by_keys.items():
            for key in match_keys:
                word_ids_by_key[key].append(word_id)

        @lru_cache(maxsize=2**18)
        def get_word_ids(match_keys: frozenset[str]) -> tuple[int, ...]:
            return tuple(
                {word_id for key in match_keys for word_id in word_ids_by_key.get(key, ())}
            )

        self._get_word_ids = get_word_ids

    def _add_pattern(self, pattern: Pattern) -> None:
        if not pattern.tokens:
            return
        token_keys = [token.analysis.match_keys for token in pattern.tokens]
        for stem in get_separable_verb_stems(pattern, self.language).values():
            token_keys[-1] |= stem.match_keys
        word_ids = [
            self._word_id_by_keys.setdefault(match_keys, len(self._word_id_by_keys))
            for match_keys in token_keys
        ]
        # A clitic is not required, because it may be a suffix of its verb.
        clitic_indices = {
            index
            for parse in pattern.parses + pattern.tag_dependent_parses
            for index in parse.clitic_indices
        }
        specificity_by_word_id = {
            word_ids[index]: specificity
            for index, specificity in enumerate(pattern.token_specificity)
            if index not in clitic_indices
        }
        order_constraints: _OrderConstraints = ()
        has_fixed_word_order = load_grammar(self.language).has_fixed_word_order
        if has_fixed_word_order and not clitic_indices and costs.is_rigid(pattern):
            max_distances = _iter_max_distances(pattern, include_loose=self.include_loose)
            order_constraints = tuple(zip(word_ids, max_distances, strict=True))
        entry = _IndexEntry(pattern, frozenset(specificity_by_word_id), order_constraints)
        rarest_ids = sorted(
            specificity_by_word_id, key=specificity_by_word_id.__getitem__, reverse=True
        )[:2]
        # A pattern with one required word has that word as both keys.
        self._entries[rarest_ids[0]].setdefault(rarest_ids[-1], []).append(entry)

    def find_matches(self, text: str, annotations: WordAnnotations | None = None) -> list[Match]:
        """Return the `matches` of `search_sentence`."""
        return self.search_sentence(text, annotations).matches

    def search_sentence(
        self, text: str, annotations: WordAnnotations | None = None
    ) -> SearchResult:
        """Return a sentence's matches, and the expressions for which it cannot be searched."""
        sentence = TokenizedSentence(text, self.language, annotations)
        matches = []
        skipped_expressions = []
        for pattern in self._iter_possible_patterns(sentence):
            try:
                matches += self._find_disjoint_matches(pattern, sentence)
            except CandidateLimitError:
                skipped_expressions.append(pattern.expression)
        if len(matches) > 1:
            if not self.keep_nested:
                matches = _remove_nested_matches(matches, sentence)
            matches.sort(key=lambda match: (match.spans, match.expression))
        return SearchResult(matches, sorted(skipped_expressions))

    def _iter_possible_patterns(self, sentence: TokenizedSentence) -> Iterator[Pattern]:
        """Yield the patterns whose necessary conditions the sentence meets."""
        position_masks: dict[int, int] = {}  # By word ID: bit n is set if the word is at n.
        for position, analysis in enumerate(sentence.analyses):
            for word_id in self._get_word_ids(analysis.match_keys):
                position_masks[word_id] = position_masks.get(word_id, 0) | 1 << position
        present_ids = position_masks.keys()
        for rarest_id in present_ids & self._entries.keys():
            entries_by_second_id = self._entries[rarest_id]
            for second_id in present_ids & entries_by_second_id.keys():
                for pattern, required_ids, constraints in entries_by_second_id[second_id]:
                    if not present_ids >= required_ids:
                        continue
                    # Tags may raise the threshold, so that the pattern is no longer rigid.
                    if (
                        sentence.tags
                        or not constraints
                        or _is_in_order(constraints, position_masks)
                    ):
                        yield pattern

    def _find_disjoint_matches(self, pattern: Pattern, sentence: TokenizedSentence) -> list[Match]:
        """Return a pattern's matches that share no token, selected greedily by lowest cost."""
        threshold = costs.get_search_threshold(pattern, has_pos_tags=bool(sentence.tags))
        may_be_loose = self.include_loose and len(pattern.tokens) > 1
        allowance = costs.LOOSE_NOUN_PHRASE_ALLOWANCE if may_be_loose else 0
        matches = find_pattern_matches(pattern, sentence, threshold, allowance)
        if len(matches) < 2:
            return matches
        disjoint_matches = []
        used_positions: set[int] = set()
        for match in sorted(matches, key=lambda match: (match.cost, match.spans)):
            if used_positions.isdisjoint(match.token_positions):
                disjoint_matches.append(match)
                used_positions.update(match.token_positions)
        return disjoint_matches


def supports_loose_matches(language: str) -> bool:
    """Return whether the matcher can tell a noun's modifiers from other words in the language."""
    return load_grammar(language).has_prenominal_modifiers


def _iter_max_distances(pattern: Pattern, *, include_loose: bool) -> Iterator[int]:
    """Yield the maximum distance of each token of a rigid pattern from the previous token."""
    tokens = pattern.tokens
    verb_indices = {parse.verb_index for parse in pattern.parses}
    for index, token in enumerate(tokens):
        may_follow_object = index - 1 in verb_indices and token.tag in ("PART", "ADP", "ADV")
        is_enclosed_noun = token.is_nominal and index < len(tokens) - 1
        follows_subject = token.tag in ("VERB", "AUX") and tokens[index - 1].is_nominal
        if token.slot or may_follow_object:
            yield _MAX_SLOT_DISTANCE
        elif include_loose and token.is_nominal:
            yield _MAX_LOOSE_NOUN_DISTANCE
        elif token.article or is_enclosed_noun or follows_subject:
            yield _ONE_WORD_GAP_DISTANCE
        else:
            yield _ADJACENT_DISTANCE


def _is_in_order(constraints: _OrderConstraints, position_masks: Mapping[int, int]) -> bool:
    """Return whether the words occur in order, each within its maximum distance of the previous."""
    first_word_id, _ = constraints[0]
    valid_mask = position_masks[first_word_id]
    for word_id, max_distance in constraints[1:]:
        reachable_mask = valid_mask << 1
        for _ in range(1, max_distance):
            reachable_mask |= reachable_mask << 1
        valid_mask = reachable_mask & position_masks[word_id]
        if not valid_mask:
            return False
    return True


def _remove_nested_matches(matches: list[Match], sentence: TokenizedSentence) -> list[Match]:
    """Return the matches whose core tokens are not a subset of a preferred match's tokens."""
    outer_matches = []
    outer_matches_by_position: dict[int, list[Match]] = defaultdict(list)
    cores = [(_get_core_positions(match, sentence), match) for match in matches]
    for core, match in sorted(cores, key=lambda pair: _get_preference_key(*pair)):
        overlapping_matches = outer_matches_by_position[min(core)]
        if any(core <= other.token_positions for other in overlapping_matches):
            continue
        outer_matches.append(match)
        for position in match.token_positions:
            outer_matches_by_position[position].append(match)
    return outer_matches


def _get_core_positions(match: Match, sentence: TokenizedSentence) -> frozenset[int]:
    """Return a match's positions, without a final preposition that only links a complement.

    Thus `se dio cuenta de` is a use of `darse cuenta`, and not also of `dar cuenta de`. In a
    language with phrasal verbs, that word may be essential.
    """
    last_position = max(match.token_positions)
    is_link = (
        not sentence.grammar.phrasal_particles
        and len(match.token_positions) > _MIN_CORE_LENGTH
        and sentence.get_pos_distribution(last_position).best_tag == "ADP"
    )
    return match.token_positions - {last_position} if is_link else match.token_positions


def _get_preference_key(
    core: frozenset[int], match: Match
) -> tuple[bool, int, int, float, int, str]:
    """Return a sort key that prefers more tokens, then a lower cost, then fewer spans.

    Loose matches are last, so that the others are the same with and without them.
    """
    return (
        match.is_loose,
        -len(core),
        -len(match.token_positions),
        match.cost,
        len(match.spans),
        match.expression,
    )
