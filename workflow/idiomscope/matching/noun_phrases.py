"""The costs of the determiners and modifiers before a pattern's nouns.

In each function, `previous_position` is that of the preceding matched token, or `NO_POSITION`. The
noun phrase cannot extend to it.
"""

from idiomscope.language.grammar import Grammar
from idiomscope.matching import costs
from idiomscope.matching.candidates import CHANGED_ARTICLE, MatchCandidate
from idiomscope.matching.pattern_tokens import POSSESSOR_SLOT
from idiomscope.matching.sentence import TokenizedSentence

NO_POSITION = -1

_DETERMINER_TAGS = frozenset({"DET", "POSS"})
# A word of these classes is a noun only with its cited article: la UNE, the CAN, le PAS.
_NON_NOUN_TAGS = frozenset({"DET", "AUX", "ADV"})
_MAX_MODIFIERS = 4


def add_bare_noun_cost(candidate: MatchCandidate, index: int, previous_position: int) -> int:
    """Add the cost of the words before a noun that is cited with no determiner.

    Returns:
        The position at which the noun phrase starts, excluding a possessor.
    """
    sentence = candidate.sentence
    noun_position = candidate.positions[index]
    start = _find_modifier_start(sentence, noun_position, previous_position)
    candidate.add_modifier_cost(range(start, noun_position))
    if start - 1 == previous_position:
        return start
    if _DETERMINER_TAGS.isdisjoint(sentence.get_pos_distribution(start - 1).possible_tags):
        return start
    following_tags = [token.tag for token in candidate.pattern.tokens[index + 1 :]]
    if following_tags == ["ADP"]:
        candidate.add_noun_phrase_cost(costs.ENCLOSED_ARTICLE_COST, CHANGED_ARTICLE)
    else:
        candidate.add_article_insertion_cost(start - 1)
    return start if sentence.is_after_possessor(start) else start - 1


def add_determiner_cost(candidate: MatchCandidate, index: int, previous_position: int) -> int:
    """Add the cost of the words before a noun that is cited with an article or a possessor slot.

    Returns:
        The position at which the noun phrase starts, excluding a possessor with `'s`.
    """
    sentence = candidate.sentence
    grammar = sentence.grammar
    token = candidate.pattern.tokens[index]
    noun_position = candidate.positions[index]
    cited_article = token.article.text if token.article else None
    starts_match = previous_position == NO_POSITION

    # The modifiers begin at `start`, and the determiner, if any, is the word before them.
    start = _find_modifier_start(sentence, noun_position, previous_position)
    if start - 2 > previous_position and _is_postdeterminer(sentence, start - 1):
        start -= 1
    determiner = None
    has_genitive = False
    is_possessed = False
    has_determiner = False
    if start - 1 > previous_position:
        determiner = sentence.analyses[start - 1].normalized
        tags = sentence.get_pos_distribution(start - 1).possible_tags
        has_genitive = sentence.is_after_possessor(start)
        is_possessed = has_genitive or "POSS" in tags or determiner in grammar.possessives
        has_determiner = is_possessed or "DET" in tags or determiner in grammar.articles
        if determiner in grammar.negative_articles and not has_determiner:  # pas DE lapin
            has_determiner = sentence.analyses[start - 2].normalized in grammar.light_words

    if cited_article and token.tag in _NON_NOUN_TAGS and index == len(candidate.positions) - 1:
        mismatch_cost = costs.PROHIBITIVE_COST
        if start < noun_position and not starts_match:  # Such a word takes no modifiers either.
            candidate.add_cost(costs.PROHIBITIVE_COST)
    elif not cited_article and determiner in grammar.indefinite_articles:
        mismatch_cost = costs.PHRASE_MISMATCH_COST  # have A number, for: have someone's number
    elif _has_fixed_case(candidate, index) and _share_paradigm(cited_article, determiner, grammar):
        mismatch_cost = costs.CHANGED_CASE_COST
    elif cited_article and starts_match and index == 0:
        mismatch_cost = costs.INITIAL_ARTICLE_COST
    else:
        mismatch_cost = costs.CHANGED_ARTICLE_COST

    # At the start of a match, a determiner before punctuation or several modifiers is outside it.
    if has_determiner and starts_match:
        has_determiner = start >= noun_position - 1 and not sentence.has_punctuation_before(start)
    if not has_determiner:
        is_inflected = sentence.analyses[noun_position].normalized != token.analysis.normalized
        is_indefinite_plural = cited_article in grammar.indefinite_articles and is_inflected
        if not is_indefinite_plural:
            _add_article_cost(candidate, index, mismatch_cost)
        if not starts_match:
            candidate.add_modifier_cost(range(start, noun_position))
        return start

    modifier_positions = range(start, noun_position)
    is_intensified = sentence.analyses[start].normalized in grammar.possessor_intensifiers
    if token.slot == POSSESSOR_SLOT and is_intensified:
        modifier_positions = modifier_positions[1:]
    candidate.add_modifier_cost(modifier_positions)
    if cited_article and determiner in grammar.articles:
        candidate.article_positions[index] = start - 1
    is_as_cited = determiner == cited_article if cited_article else is_possessed
    if not (is_as_cited or _has_fixed_case(candidate, index)):
        is_as_cited = _share_paradigm(cited_article, determiner, grammar)
    if not is_as_cited:
        _add_article_cost(candidate, index, mismatch_cost)
    return start if has_genitive else start - 1


def _add_article_cost(candidate: MatchCandidate, index: int, cost: float) -> None:
    """Add the cost of a changed determiner. It is a noun phrase cost if the phrase is intact.

    It is not if the word may be an infinitive here: to TURN, for `to a turn`.
    """
    sentence = candidate.sentence
    position = candidate.positions[index]
    may_be_infinitive = (
        sentence.analyses[position - 1].normalized == sentence.grammar.infinitive_marker
        and "VERB" in sentence.get_pos_distribution(position).possible_tags
    )
    if may_be_infinitive or cost >= costs.PHRASE_MISMATCH_COST:
        candidate.add_cost(cost, CHANGED_ARTICLE)
    else:
        candidate.add_noun_phrase_cost(cost, CHANGED_ARTICLE)


def _has_fixed_case(candidate: MatchCandidate, index: int) -> bool:
    """Return whether a preposition determines the case of a token's article: auf DER Hand."""
    follows_preposition = index > 0 and candidate.pattern.tokens[index - 1].tag == "ADP"
    return follows_preposition and candidate.sentence.grammar.has_case_marking


def _share_paradigm(
    first_article: str | None, second_article: str | None, grammar: Grammar
) -> bool:
    return any({first_article, second_article} <= forms for forms in grammar.article_paradigms)


def _is_postdeterminer(sentence: TokenizedSentence, position: int) -> bool:
    """Return whether a determiner modifies the noun after another one: the SAME, his MANY.

    An article never does, even in `all the`.
    """
    return (
        sentence.analyses[position].normalized not in sentence.grammar.articles
        and sentence.get_pos_distribution(position).best_tag == "DET"
        and sentence.get_pos_distribution(position - 1).best_tag in _DETERMINER_TAGS
    )


def _find_modifier_start(
    sentence: TokenizedSentence, noun_position: int, previous_position: int
) -> int:
    """Return the position of the noun's first possible modifier, or its own if it has none."""
    start = noun_position
    while (
        start - 1 > previous_position
        and noun_position - start < _MAX_MODIFIERS
        and not sentence.is_after_possessor(start)
    ):
        distribution = sentence.get_pos_distribution(start - 1)
        if distribution.best_tag in _DETERMINER_TAGS:
            break
        if distribution.possible_tags.isdisjoint(costs.BEFORE_NOUN_COSTS):
            break
        if distribution.best_tag == "CONJ":
            joins_modifiers = (
                start < noun_position
                and start - 2 > previous_position
                and sentence.get_pos_distribution(start - 2).best_tag == "ADJ"
            )
            if not joins_modifiers:
                break
        start -= 1
    return start
