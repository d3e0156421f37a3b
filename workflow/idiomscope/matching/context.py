"""The costs of evidence from the context that a candidate's words belong to other phrases."""

from idiomscope.language.lemmas import is_usually_capitalized
from idiomscope.language.pos import UNKNOWN_POS
from idiomscope.matching import costs, english
from idiomscope.matching.candidates import CHANGED_ARTICLE, MatchCandidate
from idiomscope.matching.pattern_tokens import PatternToken
from idiomscope.matching.sentence import HYPHENS, TokenizedSentence

# A verbatim match of this many tokens may be any part of speech: a make or break year.
_MIN_FIXED_PHRASE_LENGTH = 3
_NON_VERB_EVIDENCE_BY_TAG = {
    "VERB": costs.NO_EVIDENCE,
    "AUX": costs.WEAK_EVIDENCE,
    "ADJ": costs.STRONG_EVIDENCE,
}


def add_boundary_cost(candidate: MatchCandidate, first_index: int, last_index: int) -> None:
    """Add the cost of a match that starts or ends inside a longer word or noun phrase.

    `first_index` and `last_index` are the pattern tokens that are first and last in the sentence.
    """
    sentence = candidate.sentence
    first_position = candidate.article_positions.get(first_index, candidate.positions[first_index])
    last_position = candidate.positions[last_index]
    if first_position > 0 and sentence.separators[first_position] in HYPHENS:
        candidate.add_cost(costs.PARTIAL_WORD_COST)
    if _is_reduplicated(candidate, last_index):
        candidate.add_cost(costs.PHRASE_MISMATCH_COST)
    next_position = last_position + 1
    if next_position == len(sentence.tokens):
        return
    verb_index = candidate.parse.verb_index
    if sentence.is_contracted_negation(next_position):  # in the van CAN't
        candidate.add_cost(costs.PROHIBITIVE_COST)
    elif last_index != verb_index and sentence.separators[next_position] in HYPHENS:
        candidate.add_cost(costs.PARTIAL_WORD_COST)

    # A compound may modify a noun and keep its meaning, and so may any hyphenated phrase.
    tokens = candidate.pattern.tokens
    is_compound = (
        verb_index is None and not tokens[0].article and tokens[0].tag not in ("ADP", "PART")
    )
    is_hyphenated = sentence.separators[last_position].strip() in HYPHENS
    if is_compound or is_hyphenated:
        return
    if tokens[last_index].is_nominal and _is_prenominal_modifier(sentence, last_position):
        if CHANGED_ARTICLE in candidate.variations:
            candidate.add_cost(costs.PHRASE_MISMATCH_COST)
        else:
            candidate.add_cost(costs.PRENOMINAL_MODIFIER_COST)


def _is_reduplicated(candidate: MatchCandidate, index: int) -> bool:
    """Return whether a noun is the second of a pair that is not cited: go head to HEAD."""
    sentence = candidate.sentence
    position = candidate.positions[index]
    return (
        position >= 2
        and position - 2 not in candidate.positions
        and candidate.pattern.tokens[index].is_nominal
        and sentence.analyses[position - 2].normalized == sentence.analyses[position].normalized
        and sentence.get_pos_distribution(position - 1).best_tag == "ADP"
    )


def _is_prenominal_modifier(sentence: TokenizedSentence, position: int) -> bool:
    """Return whether a noun or adjective starts a longer noun phrase: in the BLACK community."""
    if not sentence.grammar.has_prenominal_modifiers:
        return False
    if sentence.tokens[position + 1] == f"'{sentence.grammar.genitive_suffix}":
        return True
    if sentence.separators[position + 1] != " ":
        return False
    next_tag = sentence.get_pos_distribution(position + 1).best_tag
    if next_tag == "ADJ":
        return sentence.get_pos_distribution(position).best_tag == "ADJ"
    if next_tag == "PROPN":
        return sentence.is_proper_name(position)
    return next_tag == "NOUN"


def add_pos_mismatch_cost(candidate: MatchCandidate) -> None:
    """Add the cost of cited words that are proper names or other parts of speech here."""
    sentence = candidate.sentence
    tokens = candidate.pattern.tokens
    if _has_uncited_proper_name(candidate):
        candidate.add_cost(costs.PROPER_NAME_COST)
    if sentence.tags and any(
        token.article and sentence.tags[position] in ("VERB", "AUX")
        for token, position in zip(tokens, candidate.positions, strict=True)
    ):
        candidate.add_cost(costs.POS_MISMATCH_COST)
    verb_index = candidate.parse.verb_index
    is_fixed_phrase = not candidate.variations and len(tokens) >= _MIN_FIXED_PHRASE_LENGTH
    if verb_index is not None and not is_fixed_phrase:
        verb_position = candidate.positions[verb_index]
        evidence = _estimate_non_verb_evidence(sentence, tokens[verb_index], verb_position)
        candidate.add_cost(costs.POS_MISMATCH_COST * evidence)


def _has_uncited_proper_name(candidate: MatchCandidate) -> bool:
    """Return whether a word that is cited in lower case is capitalized as a name."""
    sentence = candidate.sentence
    if sentence.grammar.has_capitalized_nouns:
        return any(
            _has_other_capitalization(sentence, token, position)
            for token, position in zip(candidate.pattern.tokens, candidate.positions, strict=True)
        )
    verb_index = candidate.parse.verb_index
    if verb_index is not None and sentence.is_proper_name(candidate.positions[verb_index]):
        return False  # A capitalized verb indicates a title.
    return any(
        sentence.is_proper_name(position) and not _may_be_capitalized(candidate, index)
        for index, position in enumerate(candidate.positions)
    )


def _has_other_capitalization(
    sentence: TokenizedSentence, token: PatternToken, position: int
) -> bool:
    """Return whether a cited noun is a verb here, or a cited verb a noun: `leben`, `Leben`."""
    word = sentence.tokens[position]
    if token.text.islower():
        return token.tag == "VERB" and sentence.is_proper_name(position)
    if not word.islower() or sentence.text[1:].islower():
        return False
    return token.tag == "NOUN" and sentence.get_pos_distribution(position).best_tag == "VERB"


def _may_be_capitalized(candidate: MatchCandidate, index: int) -> bool:
    """Return whether a cited word is a name, derives from one, or labels a number: CATCH-22."""
    token, *later_tokens = candidate.pattern.tokens[index:]
    if not token.text.islower() or token.tag == "PROPN":
        return True
    if later_tokens and (later_tokens[0].text.isdigit() or len(later_tokens[0].text) == 1):
        return True
    return is_usually_capitalized(token.text, candidate.sentence.language)


def _estimate_non_verb_evidence(
    sentence: TokenizedSentence, cited_verb: PatternToken, position: int
) -> float:
    """Return the evidence that the word at `position` is a noun or an adjective, and not a verb.

    It comes from the corpus's tag if there is one, and otherwise from the preceding word.
    """
    if tag := sentence.get_tag(position):
        return _NON_VERB_EVIDENCE_BY_TAG.get(tag, costs.CONCLUSIVE_EVIDENCE)
    grammar = sentence.grammar
    distribution = sentence.get_pos_distribution(position)
    if grammar.has_capitalized_nouns:
        is_possessive = distribution.possible_tags == {"POSS"}  # SEINE is no form of `sein`.
        is_other_word = is_possessive or sentence.is_proper_name(position)
        return costs.CONCLUSIVE_EVIDENCE if is_other_word else costs.NO_EVIDENCE
    if position == 0 or sentence.has_punctuation_before(position):
        return costs.NO_EVIDENCE
    if grammar.has_zero_derivation and distribution.best_tag != UNKNOWN_POS:
        return english.estimate_non_verb_evidence(sentence, position)
    # `le` and `la` may be a verb's object, so they count only if the verb matches by stem.
    analysis = sentence.analyses[position]
    matches_by_stem = cited_verb.analysis.lemmas.isdisjoint(analysis.lemmas)
    if not matches_by_stem or grammar.verb_position != "first":
        return costs.NO_EVIDENCE
    previous_tag = sentence.get_pos_distribution(position - 1).best_tag
    is_after_clitic = sentence.analyses[position - 1].normalized in grammar.clitics
    is_after_preposition = previous_tag == "ADP" and not is_after_clitic
    if previous_tag in ("DET", "POSS") or (is_after_preposition and not analysis.clitic):
        return costs.STRONG_EVIDENCE
    return costs.NO_EVIDENCE
