"""LN-fr's classes of idioms, their citation forms, and the tags of their words.

"The paper" is Liu and Lareau (2024).
"""

import re
from collections.abc import Sequence

from idiomscope.language.grammar import load_grammar
from idiomscope.language.lemmas import have_common_lemma
from idiomscope.language.words import split_alphanumeric

LEXEME_LABEL = "simple lexeme"
IDIOMATICITY_LABELS = (LEXEME_LABEL, "weak idiom", "semi-idiom", "strong idiom")

_IDIOM_TYPES = {
    "nominale": "nominal",
    "prépositionnelle": "prepositional",
    "verbale": "verbal",
    "conjonctive": "conjunctive",
    "adjectivale": "adjectival",
    "phrastique": "phrasal",
    "adverbiale": "adverbial",
    "propositionnelle": "propositional",
    "numérale": "numeral",
    "pronominale": "pronominal",
    "interjective": "interjective",
}
# Idioms whose `POS` is not a `locution`. The paper types an idiom by its syntactic head.
_OTHER_TYPES = {
    "nom": "nominal",
    "syntagme nominal": "nominal",
    "clausatif nominal": "nominal",
    "préposition": "prepositional",
    "clausatif prépositionnel": "prepositional",
    "clausatif adverbial": "adverbial",
}
# The paper gives no mapping onto its 16 tags; this one is inferred from LN-fr's names.
_LNFR_TAGS_BY_POS = {
    "N": "NC, Npr, NPr, nom",
    "V": "V, Vpro, Vpass, Vinf, verbe, verbe pronominal, auxiliaire",
    "Adj": "Adj, adjectif",
    "Adv": "Adv, AdvNég, AdvInter, PartAdv, adverbe, particule adverbiale",
    "Num": "Num, numéral",
    "ProInter": "ProInter, pronom interrogatif",
    "Interj": "Interj, interjection",
    "Pro": "ProImpers, Clit, pronom, pronom clitique",
    "Prep": "Prép, PrépPart, préposition, préposition partitive",
    "Art": "Art, Dét, article",
    "Conj": "Conj, conjonction",
    "ProPer": "ProPers, pronom personnel",
    "ProDet": "ProDét, pronom déterminatif",
    "AdjDet": "AdjDét, adjectif déterminatif",
    "ProRel": "ProRel, pronom relatif",
}
POS_BY_LNFR_TAG = {
    source: tag for tag, sources in _LNFR_TAGS_BY_POS.items() for source in sources.split(", ")
}
CONTRACTED_ARTICLES = {"au", "aux", "du", "des"}
_CONTRACTIONS = {
    ("à", "le"): ("au", "aux"),  # LN-fr may give the article as its lemma
    ("à", "les"): ("aux",),
    ("de", "le"): ("du", "des"),
    ("de", "les"): ("des",),
}
_REFLEXIVES = {"se", "s"}
_SLOT_PATTERN = re.compile(r"\([^)]*\)|\[[^\]]*\]|(?<!\w)_\w+|\$\d")

type TaggedWord = tuple[str, str | None]


def get_idiom_type(part_of_speech: str) -> str:
    """Return the paper's type for an LN-fr part of speech, or else that part of speech."""
    fallback = _OTHER_TYPES.get(part_of_speech, part_of_speech)
    return _IDIOM_TYPES.get(part_of_speech.removeprefix("locution "), fallback)


def split_citation_form(name: str) -> list[str]:
    """Return the words of `name` without slots, split at spaces and punctuation as in the paper."""
    text = _SLOT_PATTERN.sub(" ", name)
    return [text[start:end] for start, end in split_alphanumeric(text)]


def parse_pattern(pattern: str) -> list[str]:
    """Return the part-of-speech codes of `pattern`, without slots and syntactic functions."""
    return re.findall(r"(?<![.\w])(?!_)\w+", _SLOT_PATTERN.sub(" ", pattern))


def parse_pattern_tags(pattern: str, words: Sequence[str]) -> list[str | None]:
    """Return a tag for each of `words`: all None, unless `pattern` fits word for word."""
    codes = parse_pattern(pattern)
    pending_tags = [POS_BY_LNFR_TAG.get(code) for code in codes]
    tags = []
    for index, word in enumerate(words):
        has_extra_tags = len(pending_tags) > len(words) - index
        is_contraction = word.lower() in CONTRACTED_ARTICLES
        if has_extra_tags and is_contraction and pending_tags[:2] == ["Prep", "Art"]:
            pending_tags[:2] = ["PrepArt"]
        if not pending_tags:
            break
        tags.append(pending_tags.pop(0))
    has_embedded_phrase = any(code.startswith(("Loc", "Ph", "Synt")) for code in codes)
    if len(tags) != len(words) or pending_tags or has_embedded_phrase:
        return [None] * len(words)
    return tags


def tag_component(code: str, words: Sequence[str]) -> list[TaggedWord]:
    """Tag the `words` that one pattern `code` covers.

    The code of a compound (`NC` for *porte-clés*) does not apply to its parts, which get None.
    """
    tag = POS_BY_LNFR_TAG.get(code)
    if tag == "V" and len(words) == 2 and words[0].lower() in _REFLEXIVES:
        return [(words[0], "Pro"), (words[1], "V")]
    applies_to_each = len(words) == 1 or code in ("AdvNég", "Num")
    return [(word, tag if applies_to_each else None) for word in words]


def transfer_tags(components: Sequence[TaggedWord], words: Sequence[str]) -> list[str | None]:
    """Return the tag of each of `words`, from the component that has the same lemma.

    A preposition and an article are merged where `words` has their amalgam.
    """
    remaining_amalgams = [word for word in words if word.lower() in CONTRACTED_ARTICLES]
    merged: list[TaggedWord] = []
    for word, tag in components:
        amalgam = _find_amalgam(merged[-1], (word, tag), remaining_amalgams) if merged else None
        if amalgam:
            remaining_amalgams.remove(amalgam)
            merged[-1] = (amalgam, "PrepArt")
        else:
            # `Prép` on an amalgam is the same word as `Prép Art` in other patterns.
            is_amalgam = tag == "Prep" and word.lower() in CONTRACTED_ARTICLES
            merged.append((word, "PrepArt" if is_amalgam else tag))
    forms = [word for word, _ in merged]
    alignment = align_by_lemma(words, forms)
    indices = dict(alignment) | match_reordered_words(words, forms, alignment)
    return [merged[indices[index]][1] if index in indices else None for index in range(len(words))]


def _find_amalgam(first: TaggedWord, second: TaggedWord, amalgams: Sequence[str]) -> str | None:
    """Return the item of `amalgams` that contracts `first` and `second`, if there is one."""
    if (first[1], second[1]) != ("Prep", "Art"):
        return None
    candidates = _CONTRACTIONS.get((first[0].lower(), second[0].lower()), ())
    return next((word for word in amalgams if word.lower() in candidates), None)


def align_by_lemma(forms: Sequence[str], citation_words: Sequence[str]) -> list[tuple[int, int]]:
    """Return the longest common subsequence by lemma, as pairs of indices into both arguments."""
    # `alignments[n]` is the best alignment of the forms so far with the first n citation words.
    alignments: list[list[tuple[int, int]]] = [[] for _ in range(len(citation_words) + 1)]
    for form_index, form in enumerate(forms):
        previous = alignments.copy()
        for word_index, word in enumerate(citation_words):
            extended = []
            if have_common_lemma(form, word, "fr"):
                extended = [*previous[word_index], (form_index, word_index)]
            alignments[word_index + 1] = max(
                extended, alignments[word_index], previous[word_index + 1], key=len
            )
    return alignments[-1]


def match_reordered_words(
    forms: Sequence[str], citation_words: Sequence[str], alignment: Sequence[tuple[int, int]]
) -> dict[int, int]:
    """Map indices of `forms` to those of `citation_words`, for equal lemmas that `alignment` lacks.

    These words have moved, as in *ne dort pas* against *ne pas dormir*. Determiners are
    excluded, because *le*, *les* and *leur* are pronouns in another position.
    """
    grammar = load_grammar("fr")
    determiners = {*grammar.articles, *grammar.possessives}
    aligned = dict(alignment)
    matches: dict[int, int] = {}
    for word_index, word in enumerate(citation_words):
        if word_index in aligned.values() or word.casefold() in determiners:
            continue
        candidates = [
            form_index
            for form_index, form in enumerate(forms)
            if form_index not in aligned
            and form_index not in matches
            and have_common_lemma(form, word, "fr")
        ]
        if candidates:
            matches[candidates[-1]] = word_index  # an auxiliary precedes the main verb
    return matches
