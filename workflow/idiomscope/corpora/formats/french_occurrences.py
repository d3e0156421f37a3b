"""Turning the spans of an LN-fr link into occurrences with tagged words."""

from collections.abc import Sequence
from itertools import pairwise

from idiomscope.corpora.formats.french_idioms import (
    CONTRACTED_ARTICLES,
    align_by_lemma,
    match_reordered_words,
)
from idiomscope.language.grammar import load_grammar
from idiomscope.language.lemmas import have_common_lemma
from idiomscope.language.offsets import Span
from idiomscope.language.words import split_alphanumeric, tokenize_words

type TaggedSpan = tuple[Span, str | None]


def find_lexeme_occurrences(text: str, spans: Sequence[Span], name: str) -> list[Span]:
    """Return one word per span: the last form of `name` in it, or else its last word.

    A span that is only the auxiliary of the next span is skipped.
    """
    occurrences = []
    for span in spans:
        words = tokenize_words(text, "fr", span)
        forms = _get_forms(text, words)
        is_auxiliary_span = (
            all(map(_is_auxiliary, forms))
            and span != spans[-1]
            and not have_common_lemma(forms[-1], name, "fr")
        )
        if is_auxiliary_span:
            continue
        matches = [
            word
            for word, form in zip(words, forms, strict=True)
            if have_common_lemma(form, name, "fr")
        ]
        occurrences.append((matches or words)[-1])
    return occurrences


def group_idiom_occurrences(
    text: str, spans: Sequence[Span], citation_words: Sequence[str], tags: Sequence[str | None]
) -> list[list[TaggedSpan]]:
    """Group a link's spans into occurrences, and return the tagged words of each.

    The files do not distinguish a repeated idiom from a discontinuous one. `tags` has an item for
    each of `citation_words`.
    """
    groups: list[list[Span]] = []
    for span in spans:
        words = split_alphanumeric(text, span)
        if groups and _is_continuation(
            _get_forms(text, groups[-1]), _get_forms(text, words), citation_words
        ):
            groups[-1] += words
        else:
            groups.append(words)
    return [_tag_words(text, words, citation_words, tags) for words in groups]


def _is_continuation(
    previous_forms: list[str], forms: list[str], citation_words: Sequence[str]
) -> bool:
    """Return whether `forms` continue the occurrence that has `previous_forms` so far.

    They do after bare auxiliaries, and if they add as many citation words as they match alone.
    """
    previous_match_count = len(align_by_lemma(previous_forms, citation_words))
    if previous_match_count < len(citation_words) and all(map(_is_auxiliary, previous_forms)):
        return True
    match_count = len(align_by_lemma(forms, citation_words))
    joint_match_count = len(align_by_lemma(previous_forms + forms, citation_words))
    # The lemmatizer may pair two different words with one citation word. That is tolerated once,
    # if the citation form is long enough for all the words.
    casefolded_forms = [form.casefold() for form in previous_forms]
    is_repeat = len(align_by_lemma(forms, casefolded_forms)) == len(previous_forms)
    fits_citation_form = len(previous_forms) + len(forms) <= len(citation_words)
    tolerance = 1 if fits_citation_form and not is_repeat else 0
    return joint_match_count + tolerance >= previous_match_count + match_count


def _tag_words(
    text: str, words: list[Span], citation_words: Sequence[str], tags: Sequence[str | None]
) -> list[TaggedSpan]:
    """Return each word with the tag of its citation word, dropping surplus auxiliaries."""
    forms = _get_forms(text, words)
    alignment = align_by_lemma(forms, citation_words)
    reordered = match_reordered_words(forms, citation_words, alignment)
    tagged_spans: list[TaggedSpan] = [
        (words[form_index], tags[word_index])
        for form_index, word_index in (*alignment, *reordered.items())
    ]
    # Between two aligned pairs, extra forms substitute for missing words if their counts agree.
    anchors = [(-1, -1), *alignment, (len(forms), len(citation_words))]
    for (form_start, word_start), (form_end, word_end) in pairwise(anchors):
        extra_indices = [
            index for index in range(form_start + 1, form_end) if index not in reordered
        ]
        missing_indices = [
            index for index in range(word_start + 1, word_end) if index not in reordered.values()
        ]
        if len(extra_indices) > len(missing_indices):
            extra_indices = [index for index in extra_indices if not _is_auxiliary(forms[index])]
        if len(extra_indices) == len(missing_indices):
            tagged_spans += [
                (words[form_index], _tag_substitute(forms[form_index], tags[word_index]))
                for form_index, word_index in zip(extra_indices, missing_indices, strict=True)
            ]
        else:
            tagged_spans += [(words[index], None) for index in extra_indices]
    return sorted(tagged_spans) or [(word, None) for word in words]


def _tag_substitute(form: str, tag: str | None) -> str | None:
    """Return the tag of `form`, which replaces a citation word with `tag`, or None if uncertain.

    A noun is replaced by a noun, but an article often by a possessive, which has another tag.
    """
    if tag == "Art":
        return tag if form.casefold() in load_grammar("fr").articles else None
    if tag == "PrepArt":
        return tag if form.casefold() in CONTRACTED_ARTICLES else None
    return tag if tag in ("N", "V", "Adj", "Num", "ProPer") else None


def _get_forms(text: str, spans: Sequence[Span]) -> list[str]:
    return [text[start:end] for start, end in spans]


def _is_auxiliary(form: str) -> bool:
    return form.casefold() in load_grammar("fr").auxiliaries
