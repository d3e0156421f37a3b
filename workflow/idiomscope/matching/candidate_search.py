"""Enumeration and scoring of the candidates for one pattern in one sentence."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from idiomscope.language.grammar import load_grammar
from idiomscope.language.lemmas import WordAnalysis, analyze_word
from idiomscope.matching.candidates import Match, MatchCandidate
from idiomscope.matching.context import add_boundary_cost, add_pos_mismatch_cost
from idiomscope.matching.gaps import add_phrase_cost
from idiomscope.matching.inflection import add_inflection_cost
from idiomscope.matching.pattern import Parse, Pattern
from idiomscope.matching.pattern_tokens import is_infinitive
from idiomscope.matching.sentence import TokenizedSentence
from idiomscope.matching.verb_bracket import NOUN_PHRASE_START_TAGS
from idiomscope.matching.word_order import MAX_VERB_BRACKET_DISTANCE, add_word_order_cost

# The limit on the candidates of one parse, partial ones included, grows with the sentence's length.
_BASE_CANDIDATE_LIMIT = 1_000
_CANDIDATE_LIMIT_PER_TOKEN = 2
# Distances are in tokens of the sentence.
_MAX_TOKEN_DISTANCE = 9
_MAX_CLITIC_DISTANCE = 5
_MIN_SEPARABLE_STEM_LENGTH = 3
_REFLEXIVE_CLITIC_LENGTHS = (2, 3)

# For each pattern token, the sorted positions of the sentence's tokens that share a lemma with it.
type _PositionOptions = Sequence[list[int]]


class CandidateLimitError(Exception):
    """The sentence has so many candidates that it has no clear match."""


def get_separable_verb_stems(pattern: Pattern, language: str) -> dict[str, WordAnalysis]:
    """Return the last token's stem by particle: for `abgeben`, that of `geben` under `ab`."""
    verb = pattern.tokens[-1].text.lower()
    return {
        particle: analyze_word(verb.removeprefix(particle), language)
        for particle in load_grammar(language).particles
        if verb.startswith(particle) and len(verb) - len(particle) >= _MIN_SEPARABLE_STEM_LENGTH
    }


def find_pattern_matches(
    pattern: Pattern, sentence: TokenizedSentence, threshold: float, loose_allowance: float = 0
) -> list[Match]:
    """Return all matches with a cost of at most `threshold`, and the loose ones. They may overlap.

    A loose match exceeds `threshold` by at most `loose_allowance`, all of it noun phrase cost.

    Raises:
        CandidateLimitError: There are too many candidates.
    """
    options = [sentence.find_positions(token.analysis) for token in pattern.tokens]
    parses = pattern.parses
    if sentence.tags:
        parses += pattern.tag_dependent_parses
    elif sentence.is_annotated and sentence.grammar.infinitive_pattern:
        # A list of a corpus's lemmas may have the verb on either side: spazio dare.
        parses += tuple(
            parse
            for parse in pattern.tag_dependent_parses
            if is_infinitive(pattern.tokens[parse.verb_index or 0].text, sentence.language)
        )
    candidate_limit = _BASE_CANDIDATE_LIMIT + _CANDIDATE_LIMIT_PER_TOKEN * len(sentence.tokens)
    matches = []
    for parse_index, parse in enumerate(parses):
        # A tag-dependent parse applies only where its verb is tagged as one.
        needs_tag = sentence.tags and parse_index >= len(pattern.parses)
        tagged_verb_index = parse.verb_index if needs_tag else None
        for count, candidate in enumerate(_iter_candidates(pattern, parse, sentence, options)):
            if count == candidate_limit:
                raise CandidateLimitError
            if candidate is None:
                continue
            if (
                tagged_verb_index is not None
                and sentence.tags[candidate.positions[tagged_verb_index]] != "VERB"
            ):
                continue
            if _accumulate_cost(candidate, threshold, loose_allowance):
                matches.append(candidate.build_match(is_loose=candidate.cost > threshold))
    return matches


def _is_acceptable(candidate: MatchCandidate, threshold: float, loose_allowance: float) -> bool:
    return candidate.cost <= threshold + min(candidate.noun_phrase_cost, loose_allowance)


def _accumulate_cost(candidate: MatchCandidate, threshold: float, loose_allowance: float) -> bool:
    """Add the candidate's penalties, and return whether it is a match. Stop early if it is not."""
    add_inflection_cost(candidate)
    positions = candidate.positions
    indices_in_text_order = sorted(range(len(positions)), key=positions.__getitem__)
    previous_index = None
    for index in indices_in_text_order:
        if not _is_acceptable(candidate, threshold, loose_allowance):
            return False
        add_phrase_cost(candidate, index, previous_index)
        previous_index = index
    if not _is_acceptable(candidate, threshold, loose_allowance):
        return False
    if candidate.parse.verb_index is not None:
        add_word_order_cost(candidate, candidate.parse.verb_index)
    add_boundary_cost(candidate, indices_in_text_order[0], indices_in_text_order[-1])
    add_pos_mismatch_cost(candidate)
    return _is_acceptable(candidate, threshold, loose_allowance)


def _iter_candidates(
    pattern: Pattern, parse: Parse, sentence: TokenizedSentence, options: _PositionOptions
) -> Iterator[MatchCandidate | None]:
    """Yield each candidate, and None for each partial one, so that the caller can limit the work.

    The tokens with a fixed order are assigned first, then the verb, then its clitics.
    """
    grammar = sentence.grammar
    verb_index = parse.verb_index
    verb_options = [] if verb_index is None else options[verb_index]
    particle_by_verb_position = {}
    if grammar.particles and verb_index == len(pattern.tokens) - 1:
        particle_by_verb_position = _find_separated_particles(pattern, sentence)
        verb_options = sorted({*verb_options, *particle_by_verb_position})
    max_distance = (
        _MAX_TOKEN_DISTANCE if grammar.has_fixed_word_order else MAX_VERB_BRACKET_DISTANCE
    )

    ordered_options = [options[index] for index in parse.ordered_indices]
    for ordered_positions in _iter_ordered_positions(ordered_options):
        if len(ordered_positions) < len(ordered_options):
            yield None
            continue
        if verb_index is None:
            yield MatchCandidate(pattern, parse, sentence, ordered_positions, None)
            continue
        verb_positions = verb_options
        if ordered_positions:
            first = ordered_positions[0] - max_distance
            last = ordered_positions[-1] + max_distance
            verb_positions = _slice_positions(verb_options, first, last)
        for verb_position in verb_positions:
            if verb_position in ordered_positions:
                continue
            particle_position = particle_by_verb_position.get(verb_position)
            if (
                particle_position is not None
                and ordered_positions
                and particle_position <= ordered_positions[-1]
            ):
                continue  # A separated particle follows all other tokens.
            position_by_index = dict(zip(parse.ordered_indices, ordered_positions, strict=True))
            position_by_index[verb_index] = verb_position
            if not parse.clitic_indices or _assign_clitic_positions(
                pattern, parse, sentence, options, verb_position, position_by_index
            ):
                positions = [position_by_index[index] for index in range(len(position_by_index))]
                yield MatchCandidate(pattern, parse, sentence, positions, particle_position)


def _iter_ordered_positions(
    options: _PositionOptions, prefix: tuple[int, ...] = ()
) -> Iterator[tuple[int, ...]]:
    """Yield each increasing sequence of nearby positions from `options`, and each prefix of one."""
    yield prefix
    if len(prefix) == len(options):
        return
    positions = options[len(prefix)]
    if prefix:
        positions = _slice_positions(positions, prefix[-1] + 1, prefix[-1] + _MAX_TOKEN_DISTANCE)
    for position in positions:
        yield from _iter_ordered_positions(options, (*prefix, position))


def _slice_positions(positions: list[int], first: int, last: int) -> list[int]:
    """Return the sorted `positions` from `first` to `last`, inclusive."""
    return positions[bisect_left(positions, first) : bisect_right(positions, last)]


def _find_separated_particles(pattern: Pattern, sentence: TokenizedSentence) -> dict[int, int]:
    """Return the position of a separable verb's particle, by the position of its finite stem."""
    particle_by_verb_position = {}
    for particle, stem in get_separable_verb_stems(pattern, sentence.language).items():
        for verb_position in sentence.find_positions(stem):
            last = min(verb_position + MAX_VERB_BRACKET_DISTANCE, len(sentence.tokens) - 1)
            for position in range(verb_position + 1, last + 1):
                # Before a noun phrase in the same clause, the word is a preposition.
                if sentence.analyses[position].normalized == particle and (
                    sentence.is_clause_end(position)
                    or sentence.get_pos_distribution(position + 1).best_tag
                    not in NOUN_PHRASE_START_TAGS
                ):
                    particle_by_verb_position[verb_position] = position
                    break
    return particle_by_verb_position


def _assign_clitic_positions(
    pattern: Pattern,
    parse: Parse,
    sentence: TokenizedSentence,
    options: _PositionOptions,
    verb_position: int,
    position_by_index: dict[int, int],
) -> bool:
    """Add each clitic's position nearest the verb to `position_by_index`, and return success.

    A clitic that is a suffix of the verb, as in `darnos`, gets the verb's position.
    """
    has_verb_bracket = sentence.grammar.has_verb_bracket
    max_distance = MAX_VERB_BRACKET_DISTANCE if has_verb_bracket else _MAX_CLITIC_DISTANCE
    for index in parse.clitic_indices:
        cited_lemmas = pattern.tokens[index].analysis.lemmas
        if _has_enclitic(sentence, verb_position, cited_lemmas):
            position_by_index[index] = verb_position
            continue
        nearby_positions = _slice_positions(
            options[index], verb_position - max_distance, verb_position + max_distance
        )
        valid_positions = [
            position
            for position in nearby_positions
            if position not in position_by_index.values()
            and not cited_lemmas.isdisjoint(sentence.analyses[position].lemmas)
            and (position < verb_position or _can_follow_verb(sentence, position))
        ]
        if not valid_positions:
            return False
        position_by_index[index] = min(
            valid_positions, key=lambda position: abs(position - verb_position)
        )
    # Clitics before the verb keep their cited order: `en se sortant` is not `s'en sortir`.
    clitic_positions = [position_by_index[index] for index in parse.clitic_indices]
    preverbal_positions = [position for position in clitic_positions if position < verb_position]
    return preverbal_positions == sorted(preverbal_positions)


def _has_enclitic(sentence: TokenizedSentence, verb_position: int, lemmas: frozenset[str]) -> bool:
    """Return whether a clitic attached to the verb has one of `lemmas`."""
    enclitics = sentence.analyses[verb_position].clitic
    if not enclitics:
        return False
    # Of several enclitics, the reflexive is the first and the direct object is the last: dárSElo.
    return enclitics.endswith(tuple(lemma for lemma in lemmas if len(lemma) > 1)) or any(
        lemmas & analyze_word(enclitics[:length], sentence.language).lemmas
        for length in _REFLEXIVE_CLITIC_LENGTHS
    )


def _can_follow_verb(sentence: TokenizedSentence, clitic_position: int) -> bool:
    """Return whether a clitic may follow its verb.

    Any clitic may with a verb bracket or free word order. Elsewhere a negation may, and a pronoun
    only if it is attached, as in `rends-toi`.
    """
    return (
        sentence.grammar.has_verb_bracket
        or sentence.grammar.has_free_word_order
        or sentence.get_pos_distribution(clitic_position).best_tag == "ADV"
        or sentence.separators[clitic_position] != " "
    )
