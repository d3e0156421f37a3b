"""The `liu-lareau` format: the scores that Liu and Lareau (2024) published."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal

from idiomscope.corpora.format import Corpus
from idiomscope.corpora.formats import french_idioms
from idiomscope.corpora.tabular.cells import normalize_header
from idiomscope.corpora.tabular.raw_table import read_raw_table
from idiomscope.corpora.uses import EMPTY_ROW_REASON, CorpusRow, SetAside, Use
from idiomscope.errors import UserError
from idiomscope.language.offsets import normalize_text
from idiomscope.language.tags import normalize_tag

_REQUIRED_COLUMNS = (
    "ID",  # of the lexical unit, not of the row
    "entry",
    "POS",
    "idiomaticity",
    "token",
    "token_POS",
    "sentence",
    "token_score",
    "R1",
)
_MASK_TOKEN = "<mask>"


class LiuLareau(Corpus):
    """The scores that Liu and Lareau (2024) published, with one masked word in each row."""

    has_scores = True
    label_order = french_idioms.IDIOMATICITY_LABELS
    baseline_label = french_idioms.LEXEME_LABEL
    citation_key = "liu2024"

    format: Literal["liu-lareau"] = "liu-lareau"


def read(path: Path, corpus: Corpus) -> Iterator[CorpusRow]:
    """Yield each row as a use with one target and its published score."""
    table = read_raw_table(path, corpus, _REQUIRED_COLUMNS)
    for row_number, raw_cells in table.iter_records(*_REQUIRED_COLUMNS):
        cells = {
            column: normalize_text(cell)[0]
            for column, cell in zip(_REQUIRED_COLUMNS, raw_cells, strict=True)
        }
        yield _convert_row(path, row_number, cells)


def _convert_row(path: Path, row_number: int, cells: Mapping[str, str]) -> CorpusRow:
    sentence = cells["sentence"]
    entry = cells["entry"]
    token = cells["token"]
    label = normalize_header(cells["idiomaticity"])
    if label == "free lexeme":
        label = french_idioms.LEXEME_LABEL
    if not sentence:
        return SetAside(path.name, row_number, EMPTY_ROW_REASON)
    if sentence.count(_MASK_TOKEN) != 1 or not token or not cells["token_score"]:
        reason = f"the row needs one {_MASK_TOKEN}, its token and its score"
        return SetAside(path.name, row_number, reason, sentence, entry, label)
    start = sentence.index(_MASK_TOKEN)
    span = (start, start + len(token))
    is_lexeme = label == french_idioms.LEXEME_LABEL
    return Use(
        path.name,
        row_number,
        sentence.replace(_MASK_TOKEN, token),
        expression=entry,
        label=label,
        targets=(span,),
        tags=((span, normalize_tag(cells["token_POS"])),) if cells["token_POS"] else (),
        unit=cells["ID"] or f"{entry} ({cells['POS']}, {label})",
        expression_type=None if is_lexeme else french_idioms.get_idiom_type(cells["POS"]),
        length=1 if is_lexeme else len(french_idioms.split_citation_form(entry)),
        published_score=_parse_published_score(path, row_number, cells["token_score"], cells["R1"]),
    )


def _parse_published_score(
    path: Path, row_number: int, score_cell: str, rank1_cell: str
) -> tuple[float, bool]:
    """Return the probability, and whether the token was the model's top-1 prediction."""
    try:
        probability = float(score_cell.replace(",", "."))
    except ValueError:
        probability = None
    rank1 = {"true": True, "false": False}.get(normalize_header(rank1_cell))
    if probability is None or not 0 <= probability <= 1 or rank1 is None:
        raise UserError(
            f"{path}, row {row_number} has the token_score {score_cell!r} and the R1"
            f" {rank1_cell!r}; write a probability from 0 to 1, and True or False."
        )
    return probability, rank1
