"""The costs of words whose form differs from the cited one, given their role in the expression."""

from idiomscope.language.pos import UNKNOWN_POS
from idiomscope.matching import costs, english
from idiomscope.matching.candidates import INFLECTED, MatchCandidate
from idiomscope.matching.pattern_tokens import POSSESSOR_SLOT
from idiomscope.matching.sentence import HYPHENS


def add_inflection_cost(candidate: MatchCandidate) -> None:
    """Add the cost of each token that is not in its cited form."""
    analyses = candidate.sentence.analyses
    grammar = candidate.sentence.grammar
    for index, token in enumerate(candidate.pattern.tokens):
        if token.analysis.normalized == analyses[candidate.positions[index]].normalized:
            continue
        if index in candidate.parse.clitic_indices:
            if token.analysis.normalized == grammar.reflexive_placeholder:
                candidate.add_cost(costs.REFLEXIVE_PERSON_COST)
            continue
        if grammar.reflexive_placeholder in token.analysis.lemmas:
            continue
        if _is_contracted_preposition(candidate, index):
            continue
        if not _is_verb(candidate, index) and _is_number_variant(candidate, index):
            candidate.add_noun_phrase_cost(_get_number_cost(candidate, index), INFLECTED)
        else:
            candidate.add_cost(_compute_inflection_cost(candidate, index), INFLECTED)


def _is_contracted_preposition(candidate: MatchCandidate, index: int) -> bool:
    """Return whether a final preposition has a substitute that includes an article: à côté DES."""
    tokens = candidate.pattern.tokens
    sentence = candidate.sentence
    actual = sentence.analyses[candidate.positions[index]].normalized
    return (
        index == len(tokens) - 1
        and tokens[index].tag == "ADP"
        and sentence.grammar.replaced_word_by_substitute.get(actual)
        == tokens[index].analysis.normalized
    )


def _is_verb(candidate: MatchCandidate, index: int) -> bool:
    """Return whether a token is the verb, or a second verb conjoined to it: waxed and WANED."""
    verb_index = candidate.parse.verb_index
    if index == verb_index:
        return True
    tokens = candidate.pattern.tokens
    actual = candidate.sentence.analyses[candidate.positions[index]]
    return (
        verb_index == index - 2
        and tokens[index - 1].tag == "CONJ"
        and not tokens[index].analysis.verb_lemmas.isdisjoint(actual.verb_lemmas)
    )


def _compute_inflection_cost(candidate: MatchCandidate, index: int) -> float:
    tokens = candidate.pattern.tokens
    token = tokens[index]
    verb_index = candidate.parse.verb_index
    grammar = candidate.sentence.grammar
    cited = token.analysis
    actual = candidate.sentence.analyses[candidate.positions[index]]
    shares_lemma = not cited.lemmas.isdisjoint(actual.lemmas)
    shares_verb_lemma = not cited.verb_lemmas.isdisjoint(actual.verb_lemmas)

    if _is_verb(candidate, index):
        if candidate.particle_position is not None:
            return costs.VERB_INFLECTION_COST
        if not shares_verb_lemma:
            return costs.PROHIBITIVE_COST
        if shares_lemma or token.tag != UNKNOWN_POS:
            return costs.VERB_INFLECTION_COST
        is_impossible = any(
            cited.normalized.endswith(suffix)
            and actual.normalized == cited.normalized.removesuffix(suffix) + ending
            for suffix, ending in grammar.impossible_verb_endings.items()
        )
        return costs.PROHIBITIVE_COST if is_impossible else costs.STEM_MATCH_COST

    if token.tag == UNKNOWN_POS:
        return costs.PROHIBITIVE_COST
    if token.tag == "PRON":
        return costs.PERSON_INFLECTION_COST
    if shares_lemma:
        is_listed_variant = actual.normalized in grammar.lemmas_by_form
        if token.tag == "ADP" and is_listed_variant:
            return costs.PREPOSITION_VARIANT_COST
        if grammar.has_agreement and token.tag == "ADJ":
            return costs.AGREEMENT_COST
        return costs.OTHER_INFLECTION_COST
    if not shares_verb_lemma:
        return costs.PROHIBITIVE_COST

    # The word is inflected as a verb, although it is not the verb of this parse.
    if not grammar.has_zero_derivation:
        is_verb = token.tag in ("VERB", "AUX")
        return costs.PERSON_INFLECTION_COST if is_verb else costs.PROHIBITIVE_COST
    if token.is_nominal and not token.is_attached:
        is_compound = verb_index is None and tokens[0].tag != "ADP"
        return costs.DERIVATION_COST if is_compound else costs.PROHIBITIVE_COST
    # the plot THICKENED; but `nothing doing` has only one form.
    is_finite_verb = token.tag in ("VERB", "AUX") and not english.is_gerund(cited.normalized)
    # they SAT pretty, they UPPED the ante
    is_initial_verb = index == 0 and token.tag in ("VERB", "ADP", "PART")
    if is_finite_verb or is_initial_verb:
        return costs.PERSON_INFLECTION_COST
    return costs.OTHER_INFLECTION_COST


def _is_number_variant(candidate: MatchCandidate, index: int) -> bool:
    """Return whether a token that is not in its cited form is a cited noun in another number."""
    token = candidate.pattern.tokens[index]
    cited = token.analysis
    actual = candidate.sentence.analyses[candidate.positions[index]]
    # The dictionary may take a plural for another word (`acts`, `portes`), or lack the word.
    has_plural_suffix = any(
        actual.normalized == cited.normalized + suffix
        for suffix in candidate.sentence.grammar.plural_suffixes
    )
    if token.tag == UNKNOWN_POS:
        both_in_dictionary = cited.is_in_dictionary and actual.is_in_dictionary
        matches_by_stem = not (
            both_in_dictionary or cited.verb_lemmas.isdisjoint(actual.verb_lemmas)
        )
        return has_plural_suffix or matches_by_stem or not cited.lemmas.isdisjoint(actual.lemmas)
    if token.tag == "NOUN":
        return has_plural_suffix or not cited.lemmas.isdisjoint(actual.lemmas)
    return has_plural_suffix and _is_hyphenated(candidate, index)  # two pick-me-UPS


def _is_hyphenated(candidate: MatchCandidate, index: int) -> bool:
    return candidate.sentence.separators[candidate.positions[index]] in HYPHENS


def _get_number_cost(candidate: MatchCandidate, index: int) -> float:
    """Return the cost of a change in a noun's number.

    After a preposition, the number is usually fixed, unless it agrees with a possessor or is that
    of a whole compound: heart-to-HEARTS.
    """
    tokens = candidate.pattern.tokens
    token = tokens[index]
    grammar = candidate.sentence.grammar
    cited = token.analysis
    actual = candidate.sentence.analyses[candidate.positions[index]]
    is_other_case = any(
        actual.normalized == cited.normalized + suffix for suffix in grammar.case_suffixes
    )
    if is_other_case:
        return costs.NUMBER_INFLECTION_COST
    follows_preposition = any(previous.tag == "ADP" for previous in tokens[:index])
    is_possessed = token.slot == POSSESSOR_SLOT
    if follows_preposition and not (is_possessed or _is_hyphenated(candidate, index)):
        return costs.OTHER_INFLECTION_COST
    is_cited_as_plural = actual.normalized in cited.lemmas
    if token.tag == "NOUN" and is_cited_as_plural:
        return costs.OTHER_INFLECTION_COST
    if grammar.has_agreement and token.article:  # The article's number has changed as well.
        return costs.NUMBER_INFLECTION_COST + costs.INITIAL_ARTICLE_COST
    return costs.NUMBER_INFLECTION_COST
