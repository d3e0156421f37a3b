"""The costs of a candidate in a German or Dutch clause, where the verb may be far from the rest.

An expression's words are usually together at the end of their clause. The verb directly follows
them, or else it is finite and comes second in the clause.
"""

from idiomscope.matching import costs
from idiomscope.matching.candidates import INTERRUPTED, MatchCandidate
from idiomscope.matching.sentence import TokenizedSentence

# A gap of up to this many words at a slot is its filler, not an interruption.
_MAX_FILLER_LENGTH = 2
_MODIFIER_TAGS = frozenset({"DET", "POSS", "ADJ", "NUM"})
NOUN_PHRASE_START_TAGS = _MODIFIER_TAGS | {"NOUN", "PROPN", "PRON"}


def add_bracket_gap_cost(
    candidate: MatchCandidate, index: int, previous_index: int, gap: list[int]
) -> None:
    """Add the cost of a gap beside the verb or a clitic."""
    sentence = candidate.sentence
    tokens = candidate.pattern.tokens
    parse = candidate.parse
    slot = tokens[index].slot
    if not slot and previous_index == parse.verb_index and parse.ordered_indices:
        slot = tokens[parse.ordered_indices[0]].slot
    max_filler_length = _MAX_FILLER_LENGTH if slot else 0
    if len(gap) > max_filler_length:
        candidate.variations.add(INTERRUPTED)
    for position in gap:
        candidate.add_cost(costs.VERB_BRACKET_COST)
        is_conjunction = _get_best_tag(sentence, position) == "CONJ"
        if is_conjunction and not _joins_noun_phrases(sentence, position):
            candidate.add_cost(costs.DEFAULT_INSERTION_COST)
        elif _is_main_verb(sentence, position):
            candidate.add_cost(costs.POS_MISMATCH_COST)


def add_clause_cost(candidate: MatchCandidate, verb_index: int) -> None:
    """Add the cost of evidence that the verb and the other words have different roles."""
    sentence = candidate.sentence
    ordered_indices = candidate.parse.ordered_indices
    if not ordered_indices:
        return
    verb_position = candidate.positions[verb_index]
    first_position = candidate.positions[ordered_indices[0]]
    last_position = candidate.positions[ordered_indices[-1]]
    phrase_start = _find_phrase_start(sentence, first_position)
    if candidate.pattern.tokens[ordered_indices[0]].is_nominal:
        _add_first_noun_cost(candidate, ordered_indices[0], phrase_start)

    clause = sentence.get_clause(last_position)
    if candidate.particle_position is not None and candidate.particle_position not in clause:
        candidate.add_cost(costs.PUNCTUATION_COST)
    if verb_position < first_position and candidate.pattern.tokens[verb_index].tag == "AUX":
        next_position = last_position + 1
        while next_position in clause and _get_best_tag(sentence, next_position) != "CONJ":
            if _is_main_verb(sentence, next_position):  # ist im Eimer GEWASCHEN worden
                candidate.add_cost(costs.PHRASE_MISMATCH_COST)
                break
            next_position += 1
    elif verb_position > last_position and verb_index == len(candidate.positions) - 1:
        # Only one phrase precedes a verb in second position: der Fisch im Eimer IST tot.
        is_second = verb_position + 1 in clause and (
            _get_best_tag(sentence, verb_position + 1) in NOUN_PHRASE_START_TAGS | {"ADV"}
        )
        follows_noun = phrase_start - 1 in clause and (
            _get_best_tag(sentence, phrase_start - 1) in ("NOUN", "PROPN")
        )
        if is_second and follows_noun:
            candidate.add_cost(costs.POS_MISMATCH_COST)


def _add_first_noun_cost(candidate: MatchCandidate, index: int, phrase_start: int) -> None:
    """Add the cost of an uncited preposition or article before the first noun: AUF DEM Kopf."""
    sentence = candidate.sentence
    token = candidate.pattern.tokens[index]
    position = candidate.positions[index]
    if phrase_start - 1 in sentence.get_clause(position):
        is_governed = sentence.get_pos_distribution(phrase_start - 1).possible_tags == {"ADP"}
        if is_governed and phrase_start - 1 not in candidate.positions:
            candidate.add_cost(costs.PHRASE_MISMATCH_COST)
    # Elsewhere in a match, `add_phrase_cost` examines the determiner.
    if position == min(candidate.positions) and not (token.article or token.slot):
        has_article = sentence.analyses[phrase_start].normalized in sentence.grammar.articles
        if has_article and phrase_start < position:
            candidate.add_article_insertion_cost(phrase_start)


def _find_phrase_start(sentence: TokenizedSentence, position: int) -> int:
    """Return the position of the first of a noun's determiner and adjectives."""
    clause = sentence.get_clause(position)
    if _get_best_tag(sentence, position) == "ADP":
        return position
    while position - 1 in clause and _get_best_tag(sentence, position - 1) in _MODIFIER_TAGS:
        position -= 1
        if _get_best_tag(sentence, position) in ("DET", "POSS"):
            break
    return position


def _joins_noun_phrases(sentence: TokenizedSentence, position: int) -> bool:
    """Return whether a conjunction in a gap is between a noun and a phrase without a verb."""
    follows_noun = _get_best_tag(sentence, position - 1) in ("NOUN", "PROPN")
    next_tag = _get_best_tag(sentence, position + 1)
    return follows_noun and next_tag in NOUN_PHRASE_START_TAGS - {"PRON"}


def _is_main_verb(sentence: TokenizedSentence, position: int) -> bool:
    return sentence.get_pos_distribution(position).possible_tags == {"VERB"}


def _get_best_tag(sentence: TokenizedSentence, position: int) -> str:
    return sentence.get_pos_distribution(position).best_tag
