"""ISO 639 language codes, which differ between libraries, and language-specific case folding."""

from collections.abc import Iterable
from functools import cache

from langcodes import Language, closest_match
from langcodes.data_dicts import LANGUAGE_ALPHA3, MACROLANGUAGES

# A distance as CLDR defines it. Croatian and Serbian are within it; Cantonese and Mandarin are not.
_MAX_LANGUAGE_DISTANCE = 10
_DOTLESS_I_LANGUAGES = {"tr", "az", "crh", "gag"}


@cache
def normalize_language_code(code: str) -> str:
    """Return a language's canonical code, without a region: `de` for `deu`, `ger` and `de-AT`."""
    return Language.get(code).prefer_macrolanguage().language or "und"


@cache
def _get_macrolanguage(code: str) -> str:
    return normalize_language_code(MACROLANGUAGES.get(normalize_language_code(code), code))


def match_language_code(language: str, supported_codes: Iterable[str]) -> str | None:
    """Return the supported code for a language, or None: `sh` for `hr`, `nb` for `no`.

    Only members of one macrolanguage substitute for each other. CLDR alone would also return German
    for Luxembourgish, because its speakers read German.
    """
    # All tags get the same script, because a difference of script counts as a distance.
    candidates = {
        f"{normalize_language_code(code)}-Latn": code
        for code in supported_codes
        if _get_macrolanguage(code) == _get_macrolanguage(language)
    }
    closest_tag, _ = closest_match(
        f"{normalize_language_code(language)}-Latn", sorted(candidates), _MAX_LANGUAGE_DISTANCE
    )
    return candidates.get(closest_tag)


@cache
def get_stemmer_code(language: str) -> str | None:
    """Return PyStemmer's code for a language, or None if it has no stemmer for it."""
    # PyStemmer accepts ISO codes but does not list them, so each one is tried.
    return match_language_code(language, filter(_has_stemmer, LANGUAGE_ALPHA3))


def _has_stemmer(code: str) -> bool:
    import Stemmer

    try:
        Stemmer.Stemmer(code)
    except KeyError:
        return False
    return True


def lowercase_text(text: str, language: str) -> str:
    """Return `text` in lower case by the language's rules: Turkish `Işık` gives `ışık`."""
    if normalize_language_code(language) in _DOTLESS_I_LANGUAGES:
        text = text.replace("I", "ı")
    return text.replace("İ", "i").lower()


def casefold_word(text: str, language: str) -> str:
    """Return the form for caseless comparison: that of `lowercase_text`, with `ss` for `ß`."""
    return lowercase_text(text, language).casefold()
