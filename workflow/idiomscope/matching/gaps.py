"""The costs of the words and punctuation between a candidate's tokens.

In each function, `previous_index` is the pattern token that precedes `index` in the sentence.
"""

from idiomscope.language.pos import UNKNOWN_POS
from idiomscope.matching import costs
from idiomscope.matching.candidates import CHANGED_ARTICLE, INFLECTED, MatchCandidate
from idiomscope.matching.noun_phrases import NO_POSITION, add_bare_noun_cost, add_determiner_cost
from idiomscope.matching.pattern_tokens import OBJECT_SLOT, POSSESSOR_SLOT
from idiomscope.matching.verb_bracket import add_bracket_gap_cost
from idiomscope.matching.word_order import is_passive

_NOUN_PHRASE_END_TAGS = frozenset({"NOUN", "PROPN", "PRON", "DET", "NUM", UNKNOWN_POS})
_NOUN_PHRASE_START_TAGS = _NOUN_PHRASE_END_TAGS | {"POSS", "ADJ"}


def add_phrase_cost(candidate: MatchCandidate, index: int, previous_index: int | None) -> None:
    """Add the cost of everything between a token and the previous one.

    For the first token, `previous_index` is None, and only a cited determiner is examined.
    """
    token = candidate.pattern.tokens[index]
    if token.is_attached:
        _add_attachment_cost(candidate, index)
        if previous_index == index - 1:
            return
    is_cited_with_determiner = token.article or token.slot == POSSESSOR_SLOT
    if previous_index is None:
        if is_cited_with_determiner:
            add_determiner_cost(candidate, index, NO_POSITION)
        return

    sentence = candidate.sentence
    position = candidate.positions[index]
    previous_position = candidate.positions[previous_index]
    if is_cited_with_determiner:
        phrase_start = add_determiner_cost(candidate, index, previous_position)
    elif position - previous_position > 1 and _is_modifiable(candidate, index):
        phrase_start = add_bare_noun_cost(candidate, index, previous_position)
    else:
        phrase_start = position

    gap_start = previous_position + 1
    punctuation_count = sum(map(sentence.has_punctuation_before, range(gap_start, position + 1)))
    if token.follows_punctuation:  # The citation form has one of them.
        punctuation_count -= 1
    if punctuation_count > 0:
        candidate.add_cost(costs.PUNCTUATION_COST * punctuation_count)

    gap = list(range(gap_start, phrase_start))
    if candidate.particle_position in gap:
        gap.remove(candidate.particle_position)
    # With no gap, a spaced hyphen is taken to join the two tokens.
    if gap and " - " in sentence.separators[gap_start : phrase_start + 1]:
        candidate.add_cost(costs.SPACED_HYPHEN_COST)
    if gap or token.slot == OBJECT_SLOT:
        is_possessor = bool(gap) and sentence.is_after_possessor(phrase_start)
        _add_gap_cost(candidate, index, previous_index, gap, is_possessor=is_possessor)
        _add_duplicate_cost(candidate, index, previous_index, gap[:-1] if is_possessor else gap)


def _add_attachment_cost(candidate: MatchCandidate, index: int) -> None:
    """Add the cost of separating two parts of a word, or two characters of an unspaced script."""
    sentence = candidate.sentence
    first_token, second_token = candidate.pattern.tokens[index - 1 : index + 1]
    first_position, second_position = candidate.positions[index - 1 : index + 1]
    if second_position <= first_position or any(
        map(sentence.has_punctuation_before, range(first_position + 1, second_position + 1))
    ):
        candidate.add_cost(costs.PROHIBITIVE_COST)
        return
    gap = range(first_position + 1, second_position)
    if not gap:
        return
    are_separate_words = first_token.word_index != second_token.word_index
    if are_separate_words and first_token.tag == "ADP":  # Japanese を ends a phrase.
        candidate.add_insertion_cost(gap, costs.OTHER_POSITION_COSTS)
    elif are_separate_words and all(
        sentence.get_pos_distribution(position).best_tag == "AUX" for position in gap
    ):  # Chinese 了 is an infix.
        candidate.add_cost(costs.VERB_INFLECTION_COST, INFLECTED)
    else:
        candidate.add_cost(costs.PROHIBITIVE_COST, INFLECTED)


def _is_modifiable(candidate: MatchCandidate, index: int) -> bool:
    """Return whether a token may be a noun, so that the words before it may be its modifiers."""
    token = candidate.pattern.tokens[index]
    parse = candidate.parse
    if token.slot or index == parse.verb_index or index in parse.clitic_indices:
        return False
    if token.is_nominal:
        return True
    return token.tag == UNKNOWN_POS and not candidate.sentence.grammar.has_verb_bracket


def _add_gap_cost(
    candidate: MatchCandidate,
    index: int,
    previous_index: int,
    gap: list[int],
    *,
    is_possessor: bool,
) -> None:
    """Add the cost of `gap`: the positions between two tokens, outside the second one's phrase.

    `is_possessor` says whether the gap is the phrase's possessor: pull MY BROTHER'S leg.
    """
    sentence = candidate.sentence
    positions = candidate.positions
    token = candidate.pattern.tokens[index]
    previous_token = candidate.pattern.tokens[previous_index]
    verb_index = candidate.parse.verb_index
    clitic_indices = candidate.parse.clitic_indices
    borders_clitic = index in clitic_indices or previous_index in clitic_indices
    borders_verb = verb_index in (index, previous_index)
    is_preverbal = verb_index is not None and positions[index] <= positions[verb_index]
    is_object_slot = token.slot == OBJECT_SLOT and positions[index - 1] == positions[previous_index]

    if sentence.grammar.has_verb_bracket and (borders_clitic or borders_verb):
        add_bracket_gap_cost(candidate, index, previous_index, gap)
    elif borders_clitic and is_preverbal:
        candidate.add_insertion_cost(gap, costs.BETWEEN_CLITICS_COSTS, is_variation=False)
    elif index == verb_index:
        is_verb_group = all(
            sentence.get_pos_distribution(position).best_tag in ("AUX", "ADV", "PRON")
            for position in gap
        )
        candidate.add_insertion_cost(gap, costs.BEFORE_VERB_COSTS, is_variation=not is_verb_group)
    elif is_possessor or is_object_slot:
        _add_slot_filler_cost(candidate, index, previous_index, gap)
    elif previous_index == verb_index and gap:
        _add_postverbal_cost(candidate, index, gap)
    elif token.tag in ("VERB", "AUX") and not token.is_nominal and previous_token.is_nominal:
        candidate.add_insertion_cost(gap, costs.AFTER_SUBJECT_COSTS)
    else:
        candidate.add_insertion_cost(gap, costs.OTHER_POSITION_COSTS)


def _add_slot_filler_cost(
    candidate: MatchCandidate, index: int, previous_index: int, gap: list[int]
) -> None:
    """Add the cost of the words that fill a slot, or of its being empty."""
    sentence = candidate.sentence
    if gap:
        candidate.add_insertion_cost(gap, costs.IN_SLOT_COSTS, is_variation=False)
        ends_in_article = sentence.analyses[gap[-1]].normalized in sentence.grammar.articles
        if ends_in_article and not candidate.pattern.tokens[index].may_have_article:
            candidate.add_cost(costs.ADDED_ARTICLE_COST, CHANGED_ARTICLE)
        return
    follows_verb = previous_index == candidate.parse.verb_index
    # In a passive, the slot's filler is the subject.
    if not (follows_verb and is_passive(sentence, candidate.positions[previous_index])):
        candidate.add_cost(costs.EMPTY_SLOT_COST)


def _add_postverbal_cost(candidate: MatchCandidate, index: int, gap: list[int]) -> None:
    """Add the cost of a gap that directly follows the verb."""
    sentence = candidate.sentence
    ends_in_preposition = sentence.get_pos_distribution(gap[-1]).best_tag == "ADP"
    if ends_in_preposition and candidate.pattern.tokens[index].is_nominal:
        # In `all of the beans`, the noun remains the verb's object.
        is_partitive = len(gap) > 1 and sentence.get_pos_distribution(gap[-2]).best_tag == "DET"
        if not is_partitive:
            candidate.add_cost(costs.PHRASE_MISMATCH_COST)
    is_object = _is_uncited_object(candidate, index, gap)
    candidate.add_insertion_cost(gap, costs.OBJECT_COSTS if is_object else costs.AFTER_VERB_COSTS)


def _is_uncited_object(candidate: MatchCandidate, index: int, gap: list[int]) -> bool:
    """Return whether the gap after a verb is an object that the citation form omits: pick IT up."""
    sentence = candidate.sentence
    tokens = candidate.pattern.tokens
    token = tokens[index]
    position = candidate.positions[index]
    if token.is_nominal or token.tag not in ("PART", "ADP", "ADV"):
        return False
    if tokens[index - 1].tag == "AUX" or sentence.get_tag(position) == "SCONJ":
        return False
    if _NOUN_PHRASE_END_TAGS.isdisjoint(sentence.get_pos_distribution(gap[-1]).possible_tags):
        return False
    if index < len(tokens) - 1:
        return True
    if "PART" not in sentence.get_pos_distribution(position).possible_tags and token.tag != "ADV":
        return sentence.is_stranded_particle(position)
    if sentence.is_clause_end(position):
        return True
    # Before a noun phrase, the particle is more likely a preposition: put it ON the table.
    if sentence.analyses[position + 1].normalized in sentence.grammar.genitive_prepositions:
        return False
    if sentence.get_pos_distribution(position + 1).best_tag in _NOUN_PHRASE_START_TAGS:
        return token.tag == "PART" and len(gap) == 1
    return True


def _add_duplicate_cost(
    candidate: MatchCandidate, index: int, previous_index: int, gap: list[int]
) -> None:
    """Add a cost if the gap contains a form of either token, which would be a closer match."""
    tokens = candidate.pattern.tokens
    analyses = candidate.sentence.analyses
    match_keys = tokens[index].analysis.match_keys | tokens[previous_index].analysis.match_keys
    # A stem is too weak evidence, because nouns share it: voltare più VOLTE.
    uses_verb_keys = candidate.sentence.grammar.has_zero_derivation
    gap_keys = (
        analyses[position].match_keys if uses_verb_keys else analyses[position].lemmas
        for position in gap
    )
    if not all(map(match_keys.isdisjoint, gap_keys)):
        candidate.add_cost(costs.SKIPPED_DUPLICATE_COST)
