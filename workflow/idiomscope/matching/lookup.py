"""Lookup of an expression in a sentence that is said to contain it."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise

from idiomscope.matching import costs
from idiomscope.matching.candidate_search import CandidateLimitError, find_pattern_matches
from idiomscope.matching.candidates import INTERRUPTED, Match
from idiomscope.matching.pattern import Pattern, compile_spellings
from idiomscope.matching.sentence import TokenizedSentence


class MatchFailure(StrEnum):
    """The reason why a lookup has no match. The values are stored in results."""

    NOT_FOUND = "the expression was not found"
    AMBIGUOUS = "the expression matches in more than one way"


def match_expression(
    expressions: Sequence[str], text: str, language: str, *, assume_present: bool = False
) -> list[Match] | MatchFailure:
    """Return the lowest-cost match of any of `expressions` in `text`, or the reason for none.

    An expression that occurs several times without interruption has one match for each occurrence.
    `assume_present` raises the threshold to its maximum, for a corpus in which an annotator has
    verified that each sentence contains one of the expressions.
    """
    sentence = TokenizedSentence(text, language)
    patterns = [
        pattern for expression in expressions for pattern in compile_spellings(expression, language)
    ]
    matches = []
    try:
        for pattern in patterns:
            threshold = costs.get_lookup_threshold(pattern, assume_present=assume_present)
            matches += find_pattern_matches(pattern, sentence, threshold)
        if not (matches or sentence.grammar.has_fixed_word_order):
            for pattern in filter(_has_verb, patterns):
                matches += find_pattern_matches(pattern, sentence, costs.FALLBACK_LOOKUP_THRESHOLD)
    except CandidateLimitError:
        return MatchFailure.AMBIGUOUS
    if not matches:
        return MatchFailure.NOT_FOUND
    best_matches = _select_best_matches(matches)
    if all(_is_repetition(first, second) for first, second in pairwise(best_matches)):
        return best_matches
    return MatchFailure.AMBIGUOUS


def _has_verb(pattern: Pattern) -> bool:
    return bool(pattern.parses) and pattern.parses[0].verb_index is not None


def _select_best_matches(matches: Sequence[Match]) -> list[Match]:
    """Return the matches within the ambiguity margin of the lowest cost, in text order."""
    by_descending_cost = sorted(matches, key=lambda match: match.cost, reverse=True)
    max_cost = by_descending_cost[-1].cost + costs.AMBIGUITY_MARGIN
    # Of matches with equal spans, the last one remains, which has the lowest cost.
    match_by_spans = {match.spans: match for match in by_descending_cost if match.cost <= max_cost}
    return [match_by_spans[spans] for spans in sorted(match_by_spans)]


def _is_repetition(first: Match, second: Match) -> bool:
    """Return whether two matches are successive, uninterrupted occurrences of one expression."""
    return (
        first.expression == second.expression
        and first.spans[-1] < second.spans[0]
        and INTERRUPTED not in first.match_type
        and INTERRUPTED not in second.match_type
    )
