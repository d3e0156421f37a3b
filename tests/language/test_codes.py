import pytest
import wordfreq
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from idiomscope.language.codes import (
    casefold_word,
    get_stemmer_code,
    lowercase_text,
    match_language_code,
    normalize_language_code,
)


@pytest.mark.parametrize(
    ("code", "normalized_code", "wordfreq_code", "simplemma_code", "stemmer_code"),
    [
        ("hr", "hr", "sh", "hbs", "sr"),
        ("srp", "sr", "sh", "hbs", "sr"),
        ("no", "no", "nb", "nb", "no"),
        ("nob", "nb", "nb", "nb", "no"),
        ("tl", "fil", "fil", "tl", None),
        ("eng", "en", "en", "en", "en"),
        ("ger", "de", "de", "de", "de"),
        ("fra", "fr", "fr", "fr", "fr"),
        ("pt_BR", "pt", "pt", "pt", "pt"),
        ("cmn", "zh", "zh", None, None),
        ("id", "id", "id", "id", "id"),
        ("lb", "lb", None, "lb", None),
        ("af", "af", None, None, None),
        ("yue", "yue", None, None, None),
    ],
)
def test_language_code_resolves_to_same_language_or_none(
    code, normalized_code, wordfreq_code, simplemma_code, stemmer_code
):
    assert normalize_language_code(code) == normalized_code
    assert match_language_code(code, wordfreq.available_languages()) == wordfreq_code
    assert match_language_code(code, SUPPORTED_LANGUAGES) == simplemma_code
    assert get_stemmer_code(code) == stemmer_code


def test_case_folding_follows_language_rules():
    assert [casefold_word(word, "tur") for word in ("İş", "Işık", "IŞIK")] == ["iş", "ışık", "ışık"]
    assert [casefold_word(word, "en") for word in ("It", "İzmir")] == ["it", "izmir"]
    assert casefold_word("Straße", "de") == "strasse"
    assert lowercase_text("Straße", "de") == "straße"
