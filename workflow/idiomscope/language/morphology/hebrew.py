"""Hebrew lemmas: the dictionary's, and the verbs from which affixes could have formed a word.

A verb is cited in the masculine singular past. The dictionary lists most infinitives and
participles as their own lemmas, and no word with a conjunction attached.
"""

from collections.abc import Iterator

from idiomscope.language.morphology import CandidateLemmas, dictionary

_CONJUNCTIONS = ("", "ו", "ש", "וש", "כש", "וכש")
# The prefixes of the future, the participle and the infinitive, and the article.
_VERB_PREFIXES = ("", "א", "ת", "י", "נ", "מ", "ל", "ה", "המ", "לה", "להי", "לי", "יי", "תי")
_VERB_SUFFIXES = ("", "ה", "ו", "ת", "י", "תי", "נו", "תמ", "תנ", "ימ", "ות")
# The letters that begin a cited verb and that conjugation may drop: ירד, נפל, הלך, הרים.
_WEAK_INITIALS = ("י", "נ", "ה", "ל")
_VOWEL_LETTERS = "וי"
_MIN_STEM_LENGTH = 2
_FINAL_LETTERS = "ךםןףץ"
_MEDIAL_LETTERS = "כמנפצ"
_TO_MEDIAL = str.maketrans(_FINAL_LETTERS, _MEDIAL_LETTERS)
_TO_FINAL = str.maketrans(_MEDIAL_LETTERS, _FINAL_LETTERS)


def lemmatize_word(word: str, language: str) -> CandidateLemmas:
    """Return the dictionary's lemmas, and each possible citation form of the word as a verb."""
    candidates = dictionary.lemmatize_word(word, language)
    hosts = {word.removeprefix(conjunction) for conjunction in _CONJUNCTIONS}
    verbs = {
        verb[:-1] + verb[-1].translate(_TO_FINAL)
        for host in hosts
        for stem in _iter_stems(host.translate(_TO_MEDIAL))
        for verb in _iter_citation_forms(stem)
    }
    verbs.update(filter(None, (dictionary.look_up_lemma(host, language) for host in hosts)))
    return candidates._replace(source_verbs=candidates.source_verbs | verbs)


def _iter_stems(word: str) -> Iterator[str]:
    """Yield `word` without each possible combination of a prefix and a suffix."""
    for prefix in filter(word.startswith, _VERB_PREFIXES):
        for suffix in filter(word.endswith, _VERB_SUFFIXES):
            stem = word[len(prefix) : len(word) - len(suffix)]
            if len(stem) >= _MIN_STEM_LENGTH:
                yield stem


def _iter_citation_forms(stem: str) -> Iterator[str]:
    """Yield the past forms that a stem may have in each conjugation, with weak letters restored."""
    first, *middle, last = list(stem)
    consonants = "".join(letter for letter in middle if letter not in _VOWEL_LETTERS)
    root = first + consonants + last
    yield stem
    yield root  # יורד, ירד
    yield first + "י" + consonants + last  # מדבר, דיבר
    for form in (stem, root, root[:-1] + "י" + last):
        yield "ה" + form  # מרים, הרים
    yield "נ" + root  # ייכנס, נכנס
    if len(root) == _MIN_STEM_LENGTH:
        yield from (initial + root for initial in _WEAK_INITIALS)  # לרדת, ירד
    if last != "ה":
        yield root + "ה"  # עשו, עשה
        yield "ה" + root + "ה"
    if last == "י":
        yield root[:-1] + "ה"  # עשיתי, עשה
