"""English rules that tell a verb from the noun of the same form, for `has_zero_derivation`."""

from idiomscope.language.pos import FUNCTION_POS_TAGS, NOMINAL_POS_TAGS, get_pos_distribution
from idiomscope.matching import costs
from idiomscope.matching.pattern_tokens import MIN_VERB_PROBABILITY, POSSESSOR_SLOT, PatternToken
from idiomscope.matching.sentence import TokenizedSentence

# From these probabilities, a cited word is parsed only as a verb, or preferably as a verb.
_LIKELY_VERB_PROBABILITY = 0.8
_PREFERRED_VERB_PROBABILITY = 0.4
_RARE_VERB_PROBABILITY = 0.15
_CERTAIN_VERB_PROBABILITY = 0.97
_OBJECT_START_TAGS = ("DET", "POSS", "ADJ", "NOUN")
# These may precede a verb as well as a noun.
_AMBIGUOUS_DETERMINERS = ("'s", "that", "this", "all")


def rank_verb_index(tokens: list[PatternToken], index: int, language: str) -> list[int | None]:
    """Rank `index` against None, for a word whose base form need not be a verb."""
    token = tokens[index]
    if token.slot == POSSESSOR_SLOT or token.tag in FUNCTION_POS_TAGS - {"AUX"}:
        return [None]
    if index + 1 < len(tokens):
        next_token = tokens[index + 1]
        has_object = next_token.article or next_token.slot or next_token.text == "it"
        has_final_particle = next_token.tag == "PART" and index + 2 == len(tokens)
        if has_object or has_final_particle:
            return [index]
    verb_probability = get_pos_distribution(token.analysis.normalized, language).verb_probability
    if verb_probability >= _LIKELY_VERB_PROBABILITY:
        return [index]
    if verb_probability >= _PREFERRED_VERB_PROBABILITY:
        return [index, None]
    if verb_probability >= MIN_VERB_PROBABILITY or _has_verb_complement(tokens, index):
        return [None, index]
    return [None]


def _has_verb_complement(tokens: list[PatternToken], index: int) -> bool:
    """Return whether the next token could follow a verb: bank ON, huff AND puff."""
    if index + 1 == len(tokens):
        return False
    next_token = tokens[index + 1]
    return next_token.tag in ("ADP", "PART", "CONJ") and next_token.analysis.normalized != "of"


def is_gerund(normalized: str) -> bool:
    """Return whether a word has the suffix of a gerund."""
    return normalized.endswith("ing")


def estimate_non_verb_evidence(sentence: TokenizedSentence, position: int) -> float:
    """Return the evidence from the preceding word that the one at `position` is not a verb."""
    grammar = sentence.grammar
    analysis = sentence.analyses[position]
    distribution = sentence.get_pos_distribution(position)
    previous_distribution = sentence.get_pos_distribution(position - 1)
    previous_tag = previous_distribution.best_tag
    previous_word = sentence.analyses[position - 1].normalized
    if previous_word in grammar.articles or previous_distribution.possible_tags == {"POSS"}:
        return costs.STRONG_EVIDENCE
    verb_probability = distribution.verb_probability
    if verb_probability > _CERTAIN_VERB_PROBABILITY:
        return costs.NO_EVIDENCE
    if previous_word == grammar.infinitive_marker or previous_tag in ("PRON", "AUX", "ADV"):
        return costs.NO_EVIDENCE
    may_be_gerund = is_gerund(analysis.normalized)
    if may_be_gerund and previous_word == "'s":
        return costs.NO_EVIDENCE
    if previous_tag == "ADP" and not may_be_gerund:
        return costs.STRONG_EVIDENCE
    may_be_noun = not NOMINAL_POS_TAGS.isdisjoint(distribution.possible_tags)
    if may_be_noun and previous_tag in ("ADJ", "NUM", "DET", "POSS"):
        is_ambiguous = may_be_gerund or previous_word in _AMBIGUOUS_DETERMINERS
        return costs.WEAK_EVIDENCE if is_ambiguous else costs.STRONG_EVIDENCE
    has_verb_suffix = may_be_gerund or analysis.normalized.endswith("ed")
    is_rare_verb = verb_probability < _RARE_VERB_PROBABILITY
    if is_rare_verb and not (has_verb_suffix or _precedes_particle_and_object(sentence, position)):
        return costs.WEAK_EVIDENCE
    return costs.NO_EVIDENCE


def _precedes_particle_and_object(sentence: TokenizedSentence, position: int) -> bool:
    """Return whether a particle and a noun phrase follow a word: BEEFS up its security."""
    if sentence.is_clause_end(position) or sentence.is_clause_end(position + 1):
        return False
    return (
        sentence.get_pos_distribution(position + 1).best_tag == "PART"
        and sentence.get_pos_distribution(position + 2).best_tag in _OBJECT_START_TAGS
    )
