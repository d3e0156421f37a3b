"""Tests that spans stay on their words through normalization and span markup."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from idiomscope.language.offsets import (
    detokenize_text,
    join_split_compounds,
    normalize_text,
    strip_html,
)
from idiomscope.language.span_markup import format_span_markup, parse_span_markup
from idiomscope.language.words import tokenize_words

WORDS = st.sampled_from(
    ["beans", "cafe\u0301", "नमस्ते", "שָׁלוֹם", "e\u0301te\u0301", "null", "Ünï", "한글",
     "\u1112\u1161\u11ab"]
)  # fmt: skip
SEPARATORS = st.sampled_from(
    [" ", "  ", "\u202f", " … ", "\t\n", " 🙂 ", ", ", " \u00ad", "\u200b "]
)
SEPARATED_WORDS = st.lists(st.tuples(SEPARATORS, WORDS), min_size=1, max_size=8)
HTML_SEPARATORS = st.sampled_from([" ", " &quot;", "<br/>", " &amp; "])


def join_words(separated_words, prefix="", suffix=""):
    """Return the text of (separator, word) pairs, and the span of each word in it."""
    text = ""
    spans = []
    for separator, word in separated_words:
        text += separator + prefix
        spans.append((len(text), len(text) + len(word)))
        text += word + suffix
    return text, spans


def get_substrings(text, spans):
    return [text[start:end] for start, end in spans]


@given(SEPARATED_WORDS)
def test_normalize_text_keeps_spans_on_words(separated_words):
    text, spans = normalize_text(*join_words(separated_words))
    expected = [unicodedata.normalize("NFC", word) for _, word in separated_words]
    assert get_substrings(text, spans) == expected
    assert text == " ".join(text.split()) == normalize_text(text)[0]
    assert tokenize_words(text, "en") == spans


@given(st.lists(st.tuples(HTML_SEPARATORS, st.sampled_from(["été", "mer"])), max_size=6))
def test_strip_html_keeps_spans_on_words(separated_words):
    escaped = [(separator, word.replace("é", "&eacute;")) for separator, word in separated_words]
    text, spans = strip_html(*join_words(escaped, "<i>", "</i>"))
    assert get_substrings(text, spans) == [word for _, word in separated_words]
    assert "<" not in text


def test_detokenize_text_removes_tokenizer_spaces():
    text, spans = detokenize_text("I did n't go ( home ) , it 's .5 .", [(10, 12), (15, 19)])
    assert text == "I didn't go (home), it's .5."
    assert get_substrings(text, spans) == ["go", "home"]


def test_join_split_compounds_joins_compounds():
    actual = join_split_compounds("a long - term no - man's - land and / or", [(2, 6), (9, 13)])
    assert actual == ("a long-term no-man's-land and/or", [(2, 6), (7, 11)])


def test_join_split_compounds_keeps_dashes():
    assert join_split_compounds("a well-fed cat - asleep")[0] == "a well-fed cat - asleep"


@given(SEPARATED_WORDS, st.data())
def test_span_markup_round_trips(separated_words, data):
    text, spans = join_words(separated_words)
    marked_spans = sorted(data.draw(st.sets(st.sampled_from(spans))))
    actual = parse_span_markup(format_span_markup(text, marked_spans))
    assert actual == normalize_text(text, marked_spans)


@pytest.mark.parametrize("sentence", ["a [[b c", "a b]] c", "[[a [[b]]"])
def test_parse_span_markup_rejects_unbalanced_brackets(sentence):
    assert parse_span_markup(sentence) is None
