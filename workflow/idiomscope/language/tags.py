"""Two part-of-speech tagsets, Liu and Lareau's 16 tags and the universal one, by word class."""

from collections.abc import Collection

_LIU_LAREAU_TAGS = {
    "content": "N V Adj Adv Num ProInter Interj",
    "function": "Pro Prep Art PrepArt Conj ProPer ProDet AdjDet ProRel",
}
_UNIVERSAL_TAGS = {
    "content": "NOUN PROPN VERB ADJ ADV NUM INTJ",
    "function": "ADP AUX CCONJ SCONJ CONJ DET PART PRON",
}
WORD_CLASS_BY_TAG = {
    tag: word_class
    for tagset in (_LIU_LAREAU_TAGS, _UNIVERSAL_TAGS)
    for word_class, tags in tagset.items()
    for tag in tags.split()
}
_LIU_LAREAU_TAG_BY_UPPERCASE = {
    tag.upper(): tag for tags in _LIU_LAREAU_TAGS.values() for tag in tags.split()
}
_ALL_UNIVERSAL_TAGS = {tag for tags in _UNIVERSAL_TAGS.values() for tag in tags.split()}


def normalize_tag(tag: str) -> str:
    """Return a tag in its tagset's capitalization, preferring Liu and Lareau's if both fit."""
    return tag if tag in WORD_CLASS_BY_TAG else _capitalize_as_liu_lareau(tag)


def normalize_tagset(tags: Collection[str]) -> dict[str, str]:
    """Return each tag's capitalization in the tagset that contains more of `tags`.

    For example, `adj` becomes `ADJ` if it occurs with `NOUN`, and `Adj` if it occurs with `N`.
    """
    uppercase_tags = {tag.upper() for tag in tags}
    liu_lareau_count = len(uppercase_tags & _LIU_LAREAU_TAG_BY_UPPERCASE.keys())
    universal_count = len(uppercase_tags & _ALL_UNIVERSAL_TAGS)
    if liu_lareau_count > universal_count:
        return {tag: _capitalize_as_liu_lareau(tag) for tag in tags}
    return {tag: tag.upper() for tag in tags}


def _capitalize_as_liu_lareau(tag: str) -> str:
    """Return Liu and Lareau's spelling of a tag, or upper case if it is not in their tagset."""
    return _LIU_LAREAU_TAG_BY_UPPERCASE.get(tag.upper(), tag.upper())
