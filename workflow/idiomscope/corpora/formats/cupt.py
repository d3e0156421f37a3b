"""The `conllu` format, and PARSEME's `cupt`, whose eleventh column marks multiword expressions.

A file may declare other columns with `# global.columns`: https://universaldependencies.org/ext-format.html
"""

import html
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import groupby, pairwise
from pathlib import Path
from typing import Literal

from conllu import Metadata, Token, TokenList
from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_id_value

from idiomscope.corpora.files import file_lines
from idiomscope.corpora.format import Corpus
from idiomscope.corpora.uses import EMPTY_MARKUP_REASON, CorpusRow, Document, SetAside, Use
from idiomscope.errors import UserError, summarize_error
from idiomscope.language.codes import lowercase_text
from idiomscope.language.grammar import load_grammar
from idiomscope.language.lemmas import analyze_word
from idiomscope.language.offsets import Span, TextWithSpans, detokenize_text, normalize_text
from idiomscope.language.words import merge_tokens_into_words, split_alphanumeric

_MWE_FIELD = "parseme:mwe"
_CUPT_FIELDS = (*DEFAULT_FIELDS, _MWE_FIELD)
_UNSPECIFIED = "_"
_UNSPECIFIED_TOKEN = dict.fromkeys(_CUPT_FIELDS, _UNSPECIFIED)
_NO_EXPRESSION = "*"
_REJECTED_CATEGORY = "NotMWE"  # PARSEME's mark for a candidate that is not an expression
_COLUMNS_KEY = "global.columns"
# `html.unescape` alone would also replace a name without its semicolon, as in "?a=1&copy=2".
_ENTITY_PATTERN = re.compile(r"&#?\w+;")


class Cupt(Corpus):
    """PARSEME's files: CoNLL-U with an eleventh column that marks multiword expressions."""

    has_cased_labels = True

    format: Literal["cupt"] = "cupt"


class Conllu(Corpus):
    """CoNLL-U files, whose lemmas and tags a search uses."""

    is_streamed = True
    is_annotated = False

    format: Literal["conllu"] = "conllu"


def read(path: Path, corpus: Corpus) -> Iterator[CorpusRow]:
    """Yield a use for each marked expression, and one for each sentence without any."""
    fields: Sequence[str] = _CUPT_FIELDS
    document = Document()
    for is_blank, group in groupby(file_lines(path, corpus), key=lambda line: not line[1].strip()):
        if is_blank:
            continue
        lines = list(group)
        first_line_number, _ = lines[0]
        metadata = _parse_comments(line for _, line in lines)
        if _COLUMNS_KEY in metadata:
            fields = _parse_column_declaration(path, metadata[_COLUMNS_KEY], corpus)
        if "newdoc" in metadata or "newdoc id" in metadata:
            document = Document()
        if tokens := _parse_tokens(path, lines, fields, corpus):
            template = Use(path.name, first_line_number, "", document=document)
            yield from _iter_sentence_uses(template, TokenList(tokens, metadata), corpus)


def finish(rows: Iterable[CorpusRow], corpus: Corpus) -> Iterable[CorpusRow]:
    """Give all orders of the same lemmas one name, the commonest: "take decision"."""
    if corpus.is_streamed:
        return rows
    rows = list(rows)
    uses = [row for row in rows if isinstance(row, Use) and row.expression]
    counts = Counter(use.expression or "" for use in uses)
    name_by_lemmas: dict[tuple[str, ...], str] = {}
    for name in sorted(counts, key=lambda name: (-counts[name], name)):
        name_by_lemmas.setdefault(_sort_lemmas(name), name)
    for use in uses:
        use.expression = name_by_lemmas[_sort_lemmas(use.expression or "")]
    return rows


def _sort_lemmas(expression: str) -> tuple[str, ...]:
    return tuple(sorted(expression.split()))


def _decode_entities(text: str) -> str:
    """Replace the HTML entities, such as `&quot;`, that some corpora have kept from the web."""
    return _ENTITY_PATTERN.sub(lambda match: html.unescape(match[0]), text)


def _parse_comments(lines: Iterable[str]) -> Metadata:
    pairs = (line[1:].partition("=") for line in lines if line.startswith("#"))
    return Metadata({key.strip(): _decode_entities(value.strip()) for key, _, value in pairs})


def _needs_mwe_field(corpus: Corpus) -> bool:
    return corpus.is_annotated and not corpus.expressions


def _parse_column_declaration(path: Path, declaration: str, corpus: Corpus) -> list[str]:
    """Return the fields that `# global.columns` lists."""
    fields = declaration.lower().split()
    if "id" not in fields or "form" not in fields:
        raise UserError(f"In {path}, `# {_COLUMNS_KEY}` lacks ID or FORM; add those columns.")
    if _needs_mwe_field(corpus) and _MWE_FIELD not in fields:
        raise UserError(
            f"In {path}, `# {_COLUMNS_KEY}` has no PARSEME:MWE; give the corpus `expressions` to"
            " search for."
        )
    return fields


def _parse_tokens(
    path: Path, lines: list[tuple[int, str]], fields: Sequence[str], corpus: Corpus
) -> list[Token]:
    """Return the tokens of one sentence. A field that the file lacks is unspecified.

    `conllu.parse` is unsuitable: it also splits at two spaces, and strips a form that is a space.
    """
    needs_mwe_field = _needs_mwe_field(corpus)
    field_count = len(fields)
    if fields[-1] == _MWE_FIELD and not needs_mwe_field:
        field_count -= 1
    tokens = []
    for line_number, line in lines:
        if line.startswith("#"):
            continue
        cells = line.rstrip("\n \t").split("\t")
        token = Token(_UNSPECIFIED_TOKEN)
        token.update(zip(fields, cells, strict=False))
        try:
            if len(cells) < field_count:
                raise ParseException(f"it has {len(cells)} of the {field_count} columns")
            token["id"] = parse_id_value(token["id"])
            if not token["id"]:
                raise ParseException("it has no token ID")
        except ParseException as error:
            is_plain_conllu = needs_mwe_field and len(cells) == len(DEFAULT_FIELDS)
            hint = (
                "give the corpus `expressions` to search for"
                if is_plain_conllu
                else "check `format`"
            )
            raise UserError(
                f"{path}, row {line_number} is not {corpus.format} ({summarize_error(error)});"
                f" {hint}."
            ) from None
        if "&" in line:
            token["form"] = _decode_entities(token["form"])
            token["lemma"] = _decode_entities(token["lemma"])
        tokens.append(token)
    return tokens


def _iter_sentence_uses(template: Use, sentence: TokenList, corpus: Corpus) -> Iterator[CorpusRow]:
    """Yield the rows of `sentence`, each with the location and document of `template`."""
    language = corpus.language_code
    surface_tokens = _get_surface_tokens(sentence)
    text, spans = _build_sentence_text(sentence, [token for token, _ in surface_tokens])
    if load_grammar(language).has_spaced_tokens:
        text, spans = _restore_spaces(text, spans, language)
    span_by_word_id = {
        word_id: span
        for (_, word_ids), span in zip(surface_tokens, spans, strict=True)
        for word_id in word_ids
    }
    words = [token for token in sentence if isinstance(token["id"], int)]
    mwe_cells = [word[_MWE_FIELD] if corpus.is_annotated else _NO_EXPRESSION for word in words]
    if set(mwe_cells) == {_UNSPECIFIED} and not corpus.expressions:
        yield SetAside(template.source, template.row, "the sentence is not annotated", text)
        return

    # PARSEME's `source_sent_id` is a URI, a path and the ID, separated by spaces.
    full_id = sentence.metadata.get("source_sent_id") or sentence.metadata.get("sent_id") or ""
    unsplit_spans = tuple(
        (start, end)
        for start, end in spans
        if " " in text[start:end] and len(split_alphanumeric(text, (start, end))) > 1
    )
    template = replace(
        template,
        text=text,
        id=full_id.rpartition(" ")[2] or None,
        tags=_collect_field(words, "upos", span_by_word_id),
        lemmas=_collect_field(words, "lemma", span_by_word_id),
        unsplit_spans=unsplit_spans,
    )
    expressions = _group_expression_words(words, mwe_cells)
    if not expressions:
        yield template
    for label, expression_words in expressions:
        use = replace(
            template, expression=_build_citation_form(expression_words, language), label=label
        )
        marked_spans = {span_by_word_id[word["id"]] for word in expression_words}
        unsplit_targets = marked_spans.intersection(unsplit_spans)
        merged_targets = merge_tokens_into_words(text, marked_spans - unsplit_targets, language)
        if targets := tuple(sorted({*unsplit_targets, *merged_targets})):
            # The lemmas are no measure of length, since a contraction has two.
            yield replace(use, targets=targets, length=len(targets))
        else:
            yield use.make_skipped_row(EMPTY_MARKUP_REASON)
            yield template


def _get_surface_tokens(sentence: TokenList) -> list[tuple[Token, list[int]]]:
    """Return the tokens as written, each with the IDs of its words: French "du" is "de" + "le"."""
    tokens: list[tuple[Token, list[int]]] = []
    covered_ids: list[int] = []
    for token in sentence:
        if isinstance(token["id"], tuple):
            first_id, separator, last_id = token["id"]
            if separator != "-":  # an empty node, such as 5.1
                continue
            covered_ids = list(range(first_id, last_id + 1))
        elif token["id"] in covered_ids:
            continue
        else:
            covered_ids = [token["id"]]
        tokens.append((token, covered_ids))
    return tokens


def _build_sentence_text(sentence: TokenList, tokens: list[Token]) -> TextWithSpans:
    """Return the text and each token's span, spaced as in `# text` or else by `SpaceAfter`."""
    text = sentence.metadata.get("text") or ""
    unspaced_forms = ["".join(token["form"].split()) for token in tokens]
    if text and "".join(text.split()) == "".join(unspaced_forms):
        spans = _align_forms(text, unspaced_forms)
    else:
        text, spans = _join_tokens(tokens)
    is_tokenized = text.split() == [token["form"] for token in tokens]
    if is_tokenized:
        text, spans = detokenize_text(text, spans)
    return normalize_text(text, spans)


def _restore_spaces(text: str, spans: list[Span], language: str) -> TextWithSpans:
    """Insert a space where a token's letter touches the next one's, unless that is an enclitic.

    PARSEME's Italian files have `SpaceAfter=No` on many wrong tokens.
    """
    offsets = [
        start
        for (previous_start, previous_end), (start, end) in pairwise(spans)
        if previous_start < previous_end == start < end
        and text[start - 1 : start + 1].isalpha()
        and not analyze_word(text[previous_start:end], language).clitic
    ]
    segments = (text[start:end] for start, end in pairwise([0, *offsets, len(text)]))
    shifts = [bisect_right(offsets, start) for start, _ in spans]
    shifted_spans = [
        (start + shift, end + shift) for (start, end), shift in zip(spans, shifts, strict=True)
    ]
    return " ".join(segments), shifted_spans


def _align_forms(text: str, unspaced_forms: list[str]) -> list[Span]:
    """Return the span of each form in `text`, which equals their concatenation but for spaces."""
    offsets = [offset for offset, character in enumerate(text) if not character.isspace()]
    spans = []
    consumed_count = 0
    end = 0
    for form in unspaced_forms:
        start = end  # a form that was only whitespace gets an empty span
        if form:
            start = offsets[consumed_count]
            consumed_count += len(form)
            end = offsets[consumed_count - 1] + 1
        spans.append((start, end))
    return spans


def _join_tokens(tokens: list[Token]) -> TextWithSpans:
    text = ""
    spans = []
    for token in tokens:
        spans.append((len(text), len(text) + len(token["form"])))
        text += token["form"]
        if "SpaceAfter=No" not in token["misc"]:
            text += " "
    return text, spans


def _collect_field(
    words: list[Token], field: str, span_by_word_id: Mapping[int, Span]
) -> tuple[tuple[Span, str], ...]:
    """Return the value of `field` for each non-empty span. A contraction has its first word's."""
    values: dict[Span, str] = {}
    for word in words:
        if word[field] != _UNSPECIFIED:
            values.setdefault(span_by_word_id[word["id"]], word[field])
    return tuple(
        sorted(((start, end), value) for (start, end), value in values.items() if start < end)
    )


def _group_expression_words(
    words: list[Token], mwe_cells: list[str]
) -> list[tuple[str | None, list[Token]]]:
    """Return the category and the words of each expression, from cells such as "1:VID;2"."""
    words_by_id: dict[str, list[Token]] = defaultdict(list)
    category_by_id = {}
    for word, cell in zip(words, mwe_cells, strict=True):
        for code in cell.split(";"):
            mwe_id, _, category = code.partition(":")
            if mwe_id not in (_NO_EXPRESSION, _UNSPECIFIED):
                words_by_id[mwe_id].append(word)
            if category:
                category_by_id[mwe_id] = category
    return [
        (category_by_id.get(mwe_id), group)
        for mwe_id, group in words_by_id.items()
        if category_by_id.get(mwe_id) != _REJECTED_CATEGORY
    ]


def _build_citation_form(words: list[Token], language: str) -> str:
    """Return the lemmas of `words`.

    If the language cites verbs last, the verb moves there and regains its separated particle:
    "sieht aus" gives "aussehen".
    """
    grammar = load_grammar(language)
    lemmas = [_select_lemma(word, language) for word in words]
    verb_indices = [index for index, word in enumerate(words) if word["upos"] in ("VERB", "AUX")]
    ends_in_verb = len(words) - 1 in verb_indices
    if grammar.verb_position == "last" and len(words) > 1 and not ends_in_verb:
        verb_index = verb_indices[0] if verb_indices else 0
        if lemmas[-1] in grammar.particles or words[-1]["deprel"] in ("compound:prt", "svp"):
            particle = lemmas.pop()
            lemmas[verb_index] = particle + lemmas[verb_index].removeprefix(particle)
        if verb_indices:
            lemmas.append(lemmas.pop(verb_index))
    return " ".join(lemmas)


def _select_lemma(word: Token, language: str) -> str:
    """Return a readable lemma: of "reiz|weizen" the closest to the form; for "von+der" the form."""
    form = lowercase_text(word["form"], language)
    lemma = lowercase_text(word["lemma"], language)
    if lemma in (_UNSPECIFIED, "", "<unknown>") or "+" in lemma[1:]:
        return form
    candidates = lemma.split("|")
    closest = max(candidates, key=lambda candidate: SequenceMatcher(None, candidate, form).ratio())
    return closest or form
