"""A language's closed word classes and word-order rules, loaded from resources/grammar.yaml."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal, TypedDict

import regex

from idiomscope.errors import UserError
from idiomscope.home import GRAMMAR_FILE, load_resource
from idiomscope.language.codes import match_language_code

type VerbPosition = Literal["first", "last"]
type Lemmatizer = Literal["dictionary", "english", "german", "hebrew", "turkish"]
type Tagset = Literal["claws", "stts"]


class GrammarEntry(TypedDict, total=False):
    """One language's entry in grammar.yaml, which documents each key."""

    lemmatizer: Lemmatizer
    tagset: Tagset
    verb_position: VerbPosition
    has_agreement: bool
    has_capitalized_nouns: bool
    has_case_marking: bool
    has_fixed_bare_nouns: bool
    has_fixed_word_order: bool
    has_free_word_order: bool
    has_movable_phrases: bool
    has_prenominal_modifiers: bool
    has_spaced_tokens: bool
    has_traditional_characters: bool
    has_unambiguous_passive: bool
    has_verb_bracket: bool
    has_zero_derivation: bool
    infinitive_pattern: str
    infinitive_marker: str
    marker_initial_expressions: list[str]
    object_slots: str
    possessor_slots: str
    possessives: str
    abbreviations: dict[str, str]
    articles: str
    clitics: str
    enclitic_pattern: str
    particles: str
    phrasal_particles: str
    passive_auxiliaries: str
    participle_pattern: str
    auxiliaries: str
    contractions: str
    negated_stems: dict[str, str]
    fused_words: dict[str, list[str]]
    spelling_variants: dict[str, str]
    letter_variants: dict[str, str]
    verb_endings: str
    forms_by_lemma: dict[str, str]
    substitutes: dict[str, str]
    words_by_pos: dict[str, str]
    indefinite_articles: str
    possessor_intensifiers: str
    genitive_prepositions: str
    plural_suffixes: str
    spelling_variant_suffixes: str
    light_words: str
    case_suffixes: str
    negative_articles: str
    impossible_verb_endings: dict[str, str]
    slot_suffixes: str
    slot_phrase_pattern: str
    article_paradigms: list[str]
    genitive_suffix: str
    reflexive_placeholder: str
    contracted_prepositions: dict[str, str]
    pronominal_adverb_prefixes: str
    lemma_annotation_pattern: str
    verb_rules: dict[str, str]


@dataclass(frozen=True)
class Grammar:
    """A parsed `GrammarEntry`. An absent key gives None, False or an empty collection.

    Attributes that are not keys of grammar.yaml:
        has_caseless_lemmatizer: Whether `lemmatizer` takes and returns normalized words.
        is_verb_final: Whether `verb_position` is `last`.
        slots: All words that are always placeholders: object slots, abbreviations, and the
            possessor slots that are not also possessives.
        fused_words: Those of grammar.yaml, and `contracted_prepositions`.
        lemmas_by_form: The inverse of `forms_by_lemma`, in which a lemma is also its own form.
        replaced_word_by_substitute: The inverse of `substitutes`.
        pos_by_word: The inverse of `words_by_pos`.
    """

    lemmatizer: Lemmatizer
    has_caseless_lemmatizer: bool
    tagset: Tagset | None
    verb_position: VerbPosition | None
    is_verb_final: bool
    has_agreement: bool
    has_capitalized_nouns: bool
    has_case_marking: bool
    has_fixed_bare_nouns: bool
    has_fixed_word_order: bool
    has_free_word_order: bool
    has_movable_phrases: bool
    has_prenominal_modifiers: bool
    has_spaced_tokens: bool
    has_unambiguous_passive: bool
    has_verb_bracket: bool
    has_zero_derivation: bool
    infinitive_pattern: regex.Pattern[str] | None
    infinitive_marker: str | None
    marker_initial_expressions: frozenset[str]
    slots: frozenset[str]
    possessor_slots: frozenset[str]
    possessives: frozenset[str]
    abbreviations: dict[str, str]
    articles: frozenset[str]
    clitics: frozenset[str]
    enclitic_pattern: regex.Pattern[str] | None
    particles: frozenset[str]
    phrasal_particles: frozenset[str]
    passive_auxiliaries: frozenset[str]
    participle_pattern: regex.Pattern[str] | None
    auxiliaries: frozenset[str]
    contractions: frozenset[str]
    negated_stems: dict[str, str]
    fused_words: dict[str, list[str]]
    spelling_variants: dict[str, str]
    letter_variants: dict[int, str]
    verb_endings: frozenset[str]
    lemmas_by_form: dict[str, list[str]]
    replaced_word_by_substitute: dict[str, str]
    pos_by_word: dict[str, str]
    indefinite_articles: frozenset[str]
    possessor_intensifiers: frozenset[str]
    genitive_prepositions: frozenset[str]
    plural_suffixes: frozenset[str]
    spelling_variant_suffixes: frozenset[str]
    article_paradigms: tuple[frozenset[str], ...]
    light_words: frozenset[str]
    case_suffixes: frozenset[str]
    negative_articles: frozenset[str]
    impossible_verb_endings: dict[str, str]
    slot_phrase_pattern: regex.Pattern[str] | None
    genitive_suffix: str | None
    reflexive_placeholder: str | None
    pronominal_adverb_prefixes: frozenset[str]
    lemma_annotation_pattern: regex.Pattern[str] | None
    verb_rules: tuple[tuple[regex.Pattern[str], str], ...]


@cache
def load_grammar(language: str) -> Grammar:
    """Return the grammar of a language, which is empty if grammar.yaml has no entry for it."""
    entries: dict[str, GrammarEntry] = load_resource(GRAMMAR_FILE)
    code = match_language_code(language, entries)
    return parse_grammar(entries[code] if code else {}, code or language)


def parse_grammar(entry: GrammarEntry, language: str) -> Grammar:
    """Return the grammar that `entry` describes, or raise UserError if it has an unknown key."""
    if unknown_keys := entry.keys() - GrammarEntry.__optional_keys__:
        raise UserError(
            f"{GRAMMAR_FILE}: the entry `{language}` has the unknown key `{min(unknown_keys)}`. "
            f"The valid keys are {', '.join(sorted(GrammarEntry.__optional_keys__))}."
        )
    abbreviations = entry.get("abbreviations", {})
    object_slots = _parse_slots(entry.get("object_slots"), entry)
    possessor_slots = _parse_slots(entry.get("possessor_slots"), entry)
    possessives = _parse_words(entry.get("possessives"))
    lemmatizer = entry.get("lemmatizer", "dictionary")
    contractions = entry.get("contracted_prepositions", {})
    fused_words = {word: parts.split() for word, parts in contractions.items()}
    return Grammar(
        lemmatizer=lemmatizer,
        has_caseless_lemmatizer=lemmatizer == "english",
        tagset=entry.get("tagset"),
        verb_position=entry.get("verb_position"),
        is_verb_final=entry.get("verb_position") == "last",
        has_agreement=entry.get("has_agreement", False),
        has_capitalized_nouns=entry.get("has_capitalized_nouns", False),
        has_case_marking=entry.get("has_case_marking", False),
        has_fixed_bare_nouns=entry.get("has_fixed_bare_nouns", False),
        has_fixed_word_order=entry.get("has_fixed_word_order", False),
        has_free_word_order=entry.get("has_free_word_order", False),
        has_movable_phrases=entry.get("has_movable_phrases", False),
        has_prenominal_modifiers=entry.get("has_prenominal_modifiers", False),
        has_spaced_tokens=entry.get("has_spaced_tokens", False),
        has_unambiguous_passive=entry.get("has_unambiguous_passive", False),
        has_verb_bracket=entry.get("has_verb_bracket", False),
        has_zero_derivation=entry.get("has_zero_derivation", False),
        infinitive_pattern=_compile_regex(entry.get("infinitive_pattern")),
        infinitive_marker=entry.get("infinitive_marker"),
        marker_initial_expressions=frozenset(entry.get("marker_initial_expressions", ())),
        slots=object_slots.union(abbreviations, possessor_slots - possessives),
        possessor_slots=possessor_slots,
        possessives=possessives,
        abbreviations=abbreviations,
        articles=_parse_words(entry.get("articles")),
        clitics=_parse_words(entry.get("clitics")),
        enclitic_pattern=_compile_regex(entry.get("enclitic_pattern")),
        particles=_parse_words(entry.get("particles")),
        phrasal_particles=_parse_words(entry.get("phrasal_particles")),
        passive_auxiliaries=_parse_words(entry.get("passive_auxiliaries")),
        participle_pattern=_compile_regex(entry.get("participle_pattern")),
        auxiliaries=_parse_words(entry.get("auxiliaries")),
        contractions=_parse_words(entry.get("contractions")),
        negated_stems=entry.get("negated_stems", {}),
        fused_words=fused_words | entry.get("fused_words", {}),
        spelling_variants=entry.get("spelling_variants", {}),
        letter_variants=_build_letter_table(entry),
        verb_endings=_parse_words(entry.get("verb_endings")),
        lemmas_by_form=_index_lemmas_by_form(entry.get("forms_by_lemma", {})),
        replaced_word_by_substitute=_invert_word_lists(entry.get("substitutes", {})),
        pos_by_word=_invert_word_lists(entry.get("words_by_pos", {})),
        indefinite_articles=_parse_words(entry.get("indefinite_articles")),
        possessor_intensifiers=_parse_words(entry.get("possessor_intensifiers")),
        genitive_prepositions=_parse_words(entry.get("genitive_prepositions")),
        plural_suffixes=_parse_words(entry.get("plural_suffixes")),
        spelling_variant_suffixes=_parse_words(entry.get("spelling_variant_suffixes")),
        article_paradigms=tuple(map(_parse_words, entry.get("article_paradigms", ()))),
        light_words=_parse_words(entry.get("light_words")),
        case_suffixes=_parse_words(entry.get("case_suffixes")),
        negative_articles=_parse_words(entry.get("negative_articles")),
        impossible_verb_endings=entry.get("impossible_verb_endings", {}),
        slot_phrase_pattern=_compile_regex(entry.get("slot_phrase_pattern")),
        genitive_suffix=entry.get("genitive_suffix"),
        reflexive_placeholder=entry.get("reflexive_placeholder"),
        pronominal_adverb_prefixes=_parse_words(entry.get("pronominal_adverb_prefixes")),
        lemma_annotation_pattern=_compile_regex(entry.get("lemma_annotation_pattern")),
        verb_rules=tuple(
            (regex.compile(pattern), replacement)
            for pattern, replacement in entry.get("verb_rules", {}).items()
        ),
    )


def _parse_words(words: str | None) -> frozenset[str]:
    return frozenset((words or "").casefold().split())


def _parse_slots(words: str | None, entry: GrammarEntry) -> frozenset[str]:
    suffixes = _parse_words(entry.get("slot_suffixes")) or {""}
    return frozenset(word + suffix for word in _parse_words(words) for suffix in suffixes)


def _build_letter_table(entry: GrammarEntry) -> dict[int, str]:
    table = str.maketrans(entry.get("letter_variants", {}))
    if entry.get("has_traditional_characters"):
        from wordfreq.chinese import SIMPLIFIED_MAP

        table |= SIMPLIFIED_MAP
    return table


def _invert_word_lists(words_by_key: Mapping[str, str]) -> dict[str, str]:
    return {word: key for key, words in words_by_key.items() for word in words.split()}


def _compile_regex(pattern: str | None) -> regex.Pattern[str] | None:
    return None if pattern is None else regex.compile(pattern)


def _index_lemmas_by_form(forms_by_lemma: Mapping[str, str]) -> dict[str, list[str]]:
    lemmas_by_form: dict[str, list[str]] = {}
    for lemma, forms in forms_by_lemma.items():
        for form in (lemma, *forms.split()):
            lemmas_by_form.setdefault(form.casefold(), []).append(lemma.casefold())
    return lemmas_by_form
