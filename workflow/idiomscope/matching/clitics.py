"""The tokens of a citation form that may occur anywhere near its verb. A pattern has them first."""

from dataclasses import replace

from idiomscope.language.grammar import load_grammar
from idiomscope.language.lemmas import WordAnalysis, analyze_cited_word, analyze_word
from idiomscope.language.morphology.dictionary import remove_acute_accents
from idiomscope.matching.pattern_tokens import PatternToken, find_finite_verbs, is_infinitive

_REFLEXIVE_CLITIC_LENGTH = 2  # se, si


def count_leading_clitics(tokens: list[PatternToken], language: str) -> int:
    """Return the number of clitics that `tokens` starts with. The last token is never one."""
    clitics = load_grammar(language).clitics
    for count, token in enumerate(tokens[:-1]):
        if not (token.is_clitic or token.analysis.normalized in clitics):
            return count
    return max(len(tokens) - 1, 0)


def move_clitics_first(tokens: list[PatternToken], language: str) -> list[PatternToken]:
    """Return the tokens, with the clitics of a cited infinitive before it."""
    grammar = load_grammar(language)
    if not tokens or not grammar.infinitive_pattern:
        return tokens
    if grammar.has_verb_bracket:
        return _move_bracket_clitics(tokens, language)
    if grammar.verb_position != "first":
        return tokens
    clitic_count = count_leading_clitics(tokens, language)
    proclitics = tokens[:clitic_count]
    enclitics, other_tokens = _split_enclitic(tokens[clitic_count:], language)
    # A list of lemmas may have the pronoun twice: si accorgersi.
    if any(_may_be_reflexive(token, language) for token in proclitics):
        enclitics = [token for token in enclitics if not _may_be_reflexive(token, language)]
    return [*proclitics, *enclitics, *other_tokens]


def _may_be_reflexive(token: PatternToken, language: str) -> bool:
    return load_grammar(language).reflexive_placeholder in analyze_word(token.text, language).lemmas


def _move_bracket_clitics(tokens: list[PatternToken], language: str) -> list[PatternToken]:
    """Move the clitics first, and each preposition of a slot: ein Auge AUF jemanden werfen.

    The preposition also matches its pronominal adverbs: darauf.
    """
    grammar = load_grammar(language)
    clitics = []
    other_tokens: list[PatternToken] = []
    follows_preposition = False
    for token in tokens:
        word = token.analysis.normalized
        is_governed = bool(other_tokens) and other_tokens[-1].tag == "ADP"
        if token.precedes_object_slot and token.tag == "ADP":
            adverbs = {prefix + word for prefix in grammar.pronominal_adverb_prefixes}
            lemmas = token.analysis.lemmas | adverbs
            analysis = token.analysis._replace(lemmas=lemmas, match_keys=lemmas)
            clitics.append(replace(token, analysis=analysis, is_clitic=True, slot=None))
            follows_preposition = True
        elif word in grammar.clitics and not is_governed:
            clitics.append(token)
        else:
            other_tokens.append(replace(token, slot=None) if follows_preposition else token)
            follows_preposition = False
    ends_in_infinitive = bool(other_tokens) and is_infinitive(other_tokens[-1].text, language)
    if ends_in_infinitive or find_finite_verbs(other_tokens):
        return clitics + other_tokens
    return tokens


def _split_enclitic(
    tokens: list[PatternToken], language: str
) -> tuple[list[PatternToken], list[PatternToken]]:
    """Return the first token's enclitics, and the tokens without them.

    For example, `darse cuenta`, `dar-se cuenta` and `dar se cuenta` give `se` and `dar cuenta`.
    """
    grammar = load_grammar(language)
    first_token, *other_tokens = tokens
    clitic = first_token.analysis.clitic
    verb = first_token.text[: len(first_token.text) - len(clitic)]
    if clitic and not is_infinitive(verb.lower(), language):
        verb = remove_acute_accents(verb)
    if not is_infinitive(verb.lower(), language):
        return [], tokens
    if not clitic:
        second_token = other_tokens[0] if other_tokens else None
        if not second_token or second_token.analysis.normalized not in grammar.clitics:
            return [], tokens
        if not (second_token.is_attached or _may_be_reflexive(second_token, language)):
            return [], tokens
        clitic_token = replace(second_token, is_attached=False, article=None, slot=None)
        return [clitic_token], [first_token, *other_tokens[1:]]
    # The verb keeps its cited form, so that `darse` in a sentence is an exact match.
    verb_analysis = analyze_cited_word(verb, language)._replace(
        normalized=first_token.analysis.normalized
    )
    other_tokens.insert(0, replace(first_token, analysis=verb_analysis, text=verb))
    return _make_enclitic_tokens(clitic, first_token.word_index, language), other_tokens


def _make_enclitic_tokens(enclitics: str, word_index: int, language: str) -> list[PatternToken]:
    """Return tokens for a reflexive and a direct object: arreglárSELAS. A dative is only a slot."""
    grammar = load_grammar(language)
    analyses = []
    first_analysis = analyze_cited_word(enclitics[:_REFLEXIVE_CLITIC_LENGTH], language)
    if not first_analysis.lemmas.isdisjoint(grammar.clitics):
        analyses.append(first_analysis)
        enclitics = enclitics[_REFLEXIVE_CLITIC_LENGTH:]
    if enclitics in grammar.articles | grammar.clitics:
        forms = frozenset({enclitics, enclitics[0]})  # It may be elided: ce L'ho fatta.
        analyses.append(WordAnalysis(enclitics, forms, frozenset(), forms, is_in_dictionary=True))
    return [
        PatternToken(analysis, analysis.normalized, word_index, "PRON", is_clitic=True)
        for analysis in analyses
    ]
