"""The costs of moving the verb: passives, relative clauses and particle shift."""

from idiomscope.language.morphology import english, german
from idiomscope.language.pos import UNKNOWN_POS
from idiomscope.matching import costs
from idiomscope.matching.candidates import PASSIVE, REORDERED, MatchCandidate
from idiomscope.matching.pattern_tokens import OBJECT_SLOT
from idiomscope.matching.sentence import TokenizedSentence
from idiomscope.matching.verb_bracket import add_clause_cost

# Distances are in tokens of the sentence.
MAX_VERB_BRACKET_DISTANCE = 16
_MAX_PRECEDING_AUXILIARY_DISTANCE = 3
_MAX_FOLLOWING_AUXILIARY_DISTANCE = 2  # In a verb bracket.


def add_word_order_cost(candidate: MatchCandidate, verb_index: int) -> None:
    """Add the cost of the differences from the cited word order, and record passives."""
    sentence = candidate.sentence
    grammar = sentence.grammar
    verb_position = candidate.positions[verb_index]
    ordered_indices = candidate.parse.ordered_indices
    is_shifted = list(ordered_indices) != sorted(ordered_indices)
    if is_shifted and grammar.has_movable_phrases:
        candidate.add_cost(costs.PHRASE_SHIFT_COST, REORDERED)
    elif is_shifted:
        _add_particle_shift_cost(candidate, ordered_indices[-1])
    moved_indices = _find_moved_tokens(candidate, verb_index)

    if grammar.has_verb_bracket:  # The verb moves at no cost, as in every main clause.
        add_clause_cost(candidate, verb_index)
        if is_passive(sentence, verb_position):
            candidate.variations.add(PASSIVE)
        elif moved_indices:
            candidate.variations.add(REORDERED)
    elif not moved_indices:
        if _can_passivize_in_cited_order(candidate) and is_passive(sentence, verb_position):
            candidate.variations.add(PASSIVE)
    elif grammar.verb_position and not grammar.has_free_word_order:
        _add_fronting_cost(candidate, moved_indices, verb_position)
    else:  # The language's word order is free or unknown.
        cost = costs.PARTICLE_SHIFT_COST if sentence.tags else costs.RELATIVE_CLAUSE_COST
        candidate.add_cost(cost, REORDERED)


def _add_particle_shift_cost(candidate: MatchCandidate, particle_index: int) -> None:
    """Add the cost of a particle after the object, unless it is a preposition there."""
    is_particle = candidate.pattern.tokens[particle_index].tag == "PART"
    if is_particle or candidate.sentence.is_stranded_particle(candidate.positions[particle_index]):
        candidate.add_cost(costs.PARTICLE_SHIFT_COST, REORDERED)
    else:
        candidate.add_cost(costs.PROHIBITIVE_COST)  # throw the towel IN the wash


def _find_moved_tokens(candidate: MatchCandidate, verb_index: int) -> list[int]:
    """Return the indices of the ordered tokens that are not on their usual side of the verb."""
    grammar = candidate.sentence.grammar
    positions = candidate.positions
    moved_indices = []
    for index in candidate.parse.ordered_indices:
        is_always_after = grammar.verb_position == "first" and not grammar.has_free_word_order
        should_precede_verb = index < verb_index and not is_always_after
        precedes_verb = positions[index] < positions[verb_index]
        if precedes_verb != should_precede_verb:
            moved_indices.append(index)
    return moved_indices


def _can_passivize_in_cited_order(candidate: MatchCandidate) -> bool:
    """Return whether the verb may have an object that is not cited: HE was taken to task."""
    ordered_indices = candidate.parse.ordered_indices
    if not (ordered_indices and candidate.sentence.grammar.has_unambiguous_passive):
        return False
    next_token = candidate.pattern.tokens[ordered_indices[0]]
    return next_token.slot == OBJECT_SLOT or not next_token.is_nominal


def _add_fronting_cost(
    candidate: MatchCandidate, moved_indices: list[int], verb_position: int
) -> None:
    """Add the cost of tokens that precede a verb which the language cites first."""
    sentence = candidate.sentence
    moved = [candidate.pattern.tokens[index] for index in moved_indices]
    grammar = sentence.grammar
    if grammar.has_movable_phrases and moved[0].tag == "ADP" and moved[-1].is_nominal:
        candidate.add_cost(costs.REORDERING_COST, REORDERED)
    elif moved[0].tag in ("ADP", "PART", "CONJ", "PRON") or moved[-1].tag in ("ADP", "CONJ"):
        candidate.add_cost(costs.PROHIBITIVE_COST)  # Only a complete object can be fronted.
    elif not any(token.is_nominal or token.tag == UNKNOWN_POS for token in moved):
        candidate.add_cost(costs.REORDERING_COST, REORDERED)
    elif is_passive(sentence, verb_position):
        candidate.add_cost(costs.PASSIVE_COST, PASSIVE)
    elif sentence.get_pos_distribution(verb_position).best_tag == "AUX":
        # a number of shops HAVE closed
        cost = costs.PROHIBITIVE_COST if grammar.has_fixed_word_order else costs.REORDERING_COST
        candidate.add_cost(cost, REORDERED)
    elif _is_relative_clause(sentence, candidate.positions[moved_indices[-1]], verb_position):
        candidate.add_cost(costs.RELATIVE_CLAUSE_COST, REORDERED)
    else:
        candidate.add_cost(costs.REORDERING_COST, REORDERED)


def _is_relative_clause(
    sentence: TokenizedSentence, noun_position: int, verb_position: int
) -> bool:
    """Return whether the verb heads a relative clause on the noun.

    It does if a subject intervenes (the strings he pulled), or if it is a nearby participle with no
    object (the decision taken by them, but not: my uncle said so).
    """
    gap = range(noun_position + 1, verb_position)
    for position in gap:
        if not sentence.get_pos_distribution(position).possible_tags.isdisjoint(("PRON", "PROPN")):
            return True
    if len(gap) > 1:
        return False
    if not sentence.is_clause_end(verb_position):
        next_tag = sentence.get_pos_distribution(verb_position + 1).best_tag
        if next_tag not in ("ADP", UNKNOWN_POS):
            return False
    return _is_participle(sentence, verb_position)


def is_passive(sentence: TokenizedSentence, verb_position: int) -> bool:
    """Return whether the verb is a participle with a passive auxiliary nearby."""
    auxiliaries = sentence.grammar.passive_auxiliaries
    if sentence.grammar.has_verb_bracket:
        clause = sentence.get_clause(verb_position)
        first = max(verb_position - MAX_VERB_BRACKET_DISTANCE, clause.start)
        last = min(verb_position + _MAX_FOLLOWING_AUXILIARY_DISTANCE, clause.stop - 1)
        has_auxiliary = any(
            not auxiliaries.isdisjoint(analysis.lemmas)
            for analysis in sentence.analyses[first : last + 1]
        )
        return has_auxiliary and _is_participle(sentence, verb_position)
    first = max(verb_position - _MAX_PRECEDING_AUXILIARY_DISTANCE, 0)
    for position in reversed(range(first, verb_position)):
        analysis = sentence.analyses[position]
        # `'s` is ambiguous: it may also be `has` or a possessive.
        if not auxiliaries.isdisjoint(analysis.match_keys) and analysis.normalized != "'s":
            return _is_participle(sentence, verb_position)
        if sentence.get_pos_distribution(position).possible_tags.isdisjoint(("ADV", UNKNOWN_POS)):
            break  # Only adverbs may separate the auxiliary from its participle.
    return False


def _is_participle(sentence: TokenizedSentence, position: int) -> bool:
    """Return whether a verb may be a past participle; always true if the language has no test."""
    analysis = sentence.analyses[position]
    grammar = sentence.grammar
    if grammar.participle_pattern:
        return bool(grammar.participle_pattern.fullmatch(analysis.normalized))
    if grammar.lemmatizer == "german":
        return german.is_participle(sentence.tokens[position], sentence.language)
    if grammar.lemmatizer == "english":
        return analysis.normalized in english.get_passive_forms(analysis.verb_lemmas)
    return True
