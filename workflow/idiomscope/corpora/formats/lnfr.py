"""The `lnfr` format: the French Lexical Network's units, and their links into examples."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

from idiomscope.corpora.files import translate_read_errors
from idiomscope.corpora.format import Corpus, EncodingOptions
from idiomscope.corpora.formats import french_idioms
from idiomscope.corpora.formats.french_occurrences import (
    find_lexeme_occurrences,
    group_idiom_occurrences,
)
from idiomscope.corpora.tabular.raw_table import read_raw_table
from idiomscope.corpora.uses import MISALIGNED_OFFSETS_REASON, CorpusRow, SetAside, Use
from idiomscope.errors import UserError
from idiomscope.language.offsets import normalize_text, strip_html
from idiomscope.language.words import is_on_word_boundaries

_LINKS_FILENAME = "18-lsex-rel.csv"
_LABEL_BY_CHARACTERISTIC_ID = {"168": "weak idiom", "167": "semi-idiom", "166": "strong idiom"}
# Clichés, collocations, free phrases and constructions.
_NON_IDIOM_PHRASE_IDS = {"170", "171", "172", "281"}
_NON_LEXEME_POS_PREFIXES = (
    "locution",
    "phrase",
    "syntagme",
    "construction",
    "préfixe",
    "suffixe",
    "radical",
)
_COMPONENT_PATTERN = re.compile(r"\(([^(),]*),([^()]*)\)")


@dataclass(frozen=True)
class _LexicalUnit:
    """One sense of a word or phrase: a node of the network."""

    name: str
    label: str | None
    part_of_speech: str
    pattern: str  # `phraseolstruc`: part-of-speech codes, such as "V Art NC"
    components: str  # `embeddedlex`: a `(node,form)` pair per pattern code; either may be empty


class Lnfr(Corpus):
    """The directory of the French Lexical Network (LN-fr V3)."""

    reads_directory = True
    label_order = french_idioms.IDIOMATICITY_LABELS
    baseline_label = french_idioms.LEXEME_LABEL
    citation_key = "atilf2023"

    format: Literal["lnfr"] = "lnfr"

    def list_files(self, path: Path) -> list[Path]:
        # Covers the files 01, 02, 05, 06, 17 and 18, which `read` opens.
        return sorted(path.glob("[01][12567-8]-ls*"))


def read(directory: Path, corpus: Corpus) -> Iterator[CorpusRow]:
    """Yield the uses of each link from an idiom or a simple lexeme to an example."""
    units = _read_lexical_units(directory, corpus)
    examples = _read_records(directory / "17-lsex.csv", corpus, "id", "content")
    html_by_example = {example_id: html for _, (example_id, html) in examples}
    links = _read_records(directory / _LINKS_FILENAME, corpus, "node", "example", "occurrence")
    for row_number, (node, example_id, offsets) in links:
        unit = units.get(node)
        if unit is None:
            yield SetAside(_LINKS_FILENAME, row_number, "the unit is not in the lexicon's files")
        elif unit.label is None:
            reason = "the unit is neither an idiom nor a simple lexeme"
            yield SetAside(_LINKS_FILENAME, row_number, reason, "", unit.name)
        elif example_id not in html_by_example:
            reason = "the example is not in 17-lsex.csv"
            yield SetAside(_LINKS_FILENAME, row_number, reason, "", unit.name, unit.label)
        else:
            html = html_by_example[example_id]
            yield from _iter_link_uses(row_number, node, units, example_id, html, offsets)


def read_idioms(directory: Path) -> dict[str, bool]:
    """Return whether each idiom is opaque in any of its senses, by citation form.

    The meaning of a weak idiom includes that of all its words (*carte de crédit*), and the meaning
    of a semi-idiom that of some. Nominal semi-idioms are mostly terms too (*salle de bain*).
    """
    is_opaque_by_name: dict[str, bool] = {}
    for unit in _read_lexical_units(directory, EncodingOptions()).values():
        if unit.label not in _LABEL_BY_CHARACTERISTIC_ID.values():
            continue
        is_nominal = french_idioms.get_idiom_type(unit.part_of_speech) == "nominal"
        is_opaque = unit.label == "strong idiom" or (unit.label == "semi-idiom" and not is_nominal)
        is_opaque_by_name[unit.name] = is_opaque or is_opaque_by_name.get(unit.name, False)
    return is_opaque_by_name


def _read_records(
    path: Path, corpus: EncodingOptions, *columns: str
) -> Iterator[tuple[int, list[str]]]:
    return read_raw_table(path, corpus, columns).iter_records(*columns)


def _read_lexical_units(directory: Path, corpus: EncodingOptions) -> dict[str, _LexicalUnit]:
    """Return the lexical units by node ID."""
    entries = _read_records(directory / "02-lsentries.csv", corpus, "id", "addtoname", "name")
    name_by_entry = {
        entry: normalize_text(prefix + name)[0] for _, (entry, prefix, name) in entries
    }
    nodes = _read_records(directory / "01-lsnodes.csv", corpus, "id", "entry")
    entry_by_node = {node: entry for _, (node, entry) in nodes}
    characteristic_names = _read_characteristics(directory / "05-lsgramcharac-model.xml")
    columns = ("node", "POS", "phraseolstruc", "embeddedlex", "othercharac")
    records = _read_records(directory / "06-lsgramcharac-rel.csv", corpus, *columns)
    units = {}
    for _, (node, pos_id, pattern, components, characteristics) in records:
        if name := name_by_entry.get(entry_by_node.get(node, "")):
            part_of_speech = characteristic_names.get(pos_id, "")
            label = _get_label(set(re.findall(r"gc:(\d+)", characteristics)), part_of_speech)
            units[node] = _LexicalUnit(name, label, part_of_speech, pattern, components)
    return units


def _read_characteristics(path: Path) -> dict[str, str]:
    """Return the name of each grammatical characteristic by its ID."""
    try:
        with translate_read_errors(path):
            tree = ElementTree.parse(path)
    except ElementTree.ParseError as error:
        raise UserError(f"{path} is not well-formed XML ({error}); download it again.") from None
    return {node.get("id", ""): node.get("name", "") for node in tree.iter("characteristic")}


def _get_label(characteristic_ids: set[str], part_of_speech: str) -> str | None:
    """Return a unit's label, or None if it is neither an idiom nor a simple lexeme."""
    for characteristic_id, label in _LABEL_BY_CHARACTERISTIC_ID.items():
        if characteristic_id in characteristic_ids:
            return label
    if characteristic_ids & _NON_IDIOM_PHRASE_IDS:
        return None
    if part_of_speech.startswith(_NON_LEXEME_POS_PREFIXES):
        return None
    return french_idioms.LEXEME_LABEL


def _tag_citation_form(
    node: str, units: Mapping[str, _LexicalUnit], ancestors: frozenset[str] = frozenset()
) -> list[french_idioms.TaggedWord]:
    """Return the words of an idiom's citation form with their tags.

    One pattern code can cover several words. The components say which, and an embedded idiom
    (`LocN`) has a pattern of its own. `ancestors` are the nodes that embed `node`.
    """
    unit = units[node]
    words = french_idioms.split_citation_form(unit.name)
    codes = french_idioms.parse_pattern(unit.pattern)
    components = []
    for child, form in _COMPONENT_PATTERN.findall(unit.components):
        lemma = units[child].name if child in units else ""
        if component_words := french_idioms.split_citation_form(form.strip() or lemma):
            components.append((child, component_words))
    if len(components) != len(codes):
        return list(zip(words, french_idioms.parse_pattern_tags(unit.pattern, words), strict=True))
    tagged_words: list[french_idioms.TaggedWord] = []
    for code, (child, component_words) in zip(codes, components, strict=True):
        if code.startswith(("Loc", "Synt")) and child in units and child not in ancestors:
            tagged_words += _tag_citation_form(child, units, ancestors | {node})
        else:
            tagged_words += french_idioms.tag_component(code, component_words)
    return list(zip(words, french_idioms.transfer_tags(tagged_words, words), strict=True))


def _iter_link_uses(
    row_number: int,
    node: str,
    units: Mapping[str, _LexicalUnit],
    example_id: str,
    html: str,
    offsets: str,
) -> Iterator[CorpusRow]:
    """Yield a use for each occurrence of the unit `node` at `offsets` in one example."""
    unit = units[node]
    # The offsets count from 1 in the raw HTML, with an exclusive end, so they must be carried
    # through its cleaning.
    raw_spans = sorted(
        {(int(start) - 1, int(end) - 1) for start, end in re.findall(r"(\d+),(\d+)", offsets)}
    )
    text, spans = normalize_text(*strip_html(html, raw_spans))
    if not spans or not all(is_on_word_boundaries(text, span) for span in spans):
        reason = MISALIGNED_OFFSETS_REASON if spans else "the link has no offsets"
        yield SetAside(_LINKS_FILENAME, row_number, reason, text, unit.name, unit.label)
        return
    if unit.label == french_idioms.LEXEME_LABEL:
        tag = french_idioms.POS_BY_LNFR_TAG.get(unit.part_of_speech)
        occurrences = [[(span, tag)] for span in find_lexeme_occurrences(text, spans, unit.name)]
        expression_type = None
        length = 1
    else:
        citation_words = french_idioms.split_citation_form(unit.name)
        tags = [tag for _, tag in _tag_citation_form(node, units)]
        occurrences = group_idiom_occurrences(text, spans, citation_words, tags)
        expression_type = french_idioms.get_idiom_type(unit.part_of_speech)
        length = len(citation_words)
    for tagged_spans in occurrences:
        yield Use(
            _LINKS_FILENAME,
            row_number,
            text,
            id=example_id,
            expression=unit.name,
            label=unit.label,
            targets=tuple(span for span, _ in tagged_spans),
            tags=tuple((span, tag) for span, tag in tagged_spans if tag),
            unit=node,
            expression_type=expression_type,
            length=length,
        )
