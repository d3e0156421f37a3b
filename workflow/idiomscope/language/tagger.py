"""HanTa's part-of-speech taggers, and their tagsets in the tags of pos.py."""

from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from idiomscope.language.grammar import Tagset, load_grammar

if TYPE_CHECKING:
    from HanTa.HanoverTagger import HanoverTagger

_MODEL_FILENAMES: dict[Tagset | None, str] = {
    "claws": "morphmodel_en.pgz",
    "stts": "morphmodel_ger.pgz",
}
# CLAWS5 is the tagset of the British National Corpus.
_CLAWS_TAGS_BY_POS = {
    "NOUN": "NN0 NN1 NN2 ZZ0",
    "PROPN": "NP0",
    "VERB": "VVB VVD VVG VVI VVN VVZ",
    "AUX": "VM0 VBB VBD VBG VBI VBN VBZ VDB VDD VDG VDI VDN VDZ VHB VHD VHG VHI VHN VHZ",
    "ADJ": "AJ0 AJC AJS ORD",
    "ADV": "AV0 XX0",
    "ADP": "PRP PRF TO0",
    "PART": "AVP",
    "DET": "AT0 DT0",
    "POSS": "DPS POS",
    "PRON": "PNP PNI PNX PNQ DTQ EX0",
    "NUM": "CRD",
    "CONJ": "CJC CJS CJT AVQ",
}
# STTS is the Stuttgart-Tübingen tagset for German.
_STTS_TAGS_BY_POS = {
    "NOUN": "NN NNA NNI",
    "PROPN": "NE",
    "VERB": "VV(FIN) VV(IMP) VV(INF) VV(IZU) VV(PP)",
    "AUX": "VA(FIN) VA(IMP) VA(INF) VA(PP) VM(FIN) VM(INF) VM(PP)",
    "ADJ": "ADJ(A)",
    "ADV": "ADV ADJ(D) PROAV PTKNEG PTKA PTKANT",
    "ADP": "APPR APPRART APPO APZR PTKZU KOKOM",
    "PART": "PTKVZ",
    "DET": "ART PDAT PIAT PWAT",
    "POSS": "PPOSAT PRELAT",
    "PRON": "PDS PIS PPER PPOSS PRELS PRF PWS",
    "NUM": "CARD",
    "CONJ": "KON KOUI KOUS PWAV",
}
_TAGS_BY_POS: dict[Tagset | None, dict[str, str]] = {
    "claws": _CLAWS_TAGS_BY_POS,
    "stts": _STTS_TAGS_BY_POS,
}
POS_TAGS = frozenset(_CLAWS_TAGS_BY_POS)


@cache
def get_pos_by_tag(language: str) -> dict[str, str]:
    """Return the part of speech for each tag of the language's `tagset`."""
    tags_by_pos = _TAGS_BY_POS[load_grammar(language).tagset]
    return {tag: pos for pos, tags in tags_by_pos.items() for tag in tags.split()}


def load_tagger(language: str) -> HanoverTagger:
    """Return the tagger of a language for which grammar.yaml names a `tagset`."""
    return _load_model(_MODEL_FILENAMES[load_grammar(language).tagset])


@cache
def _load_model(filename: str) -> HanoverTagger:
    from HanTa.HanoverTagger import HanoverTagger

    # Given a bare file name, HanTa would unpickle a file of that name in the working directory.
    return HanoverTagger(str(files("HanTa") / filename))
