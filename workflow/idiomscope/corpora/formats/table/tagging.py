"""Assigning the tags in a table's `pos` column to the targets."""

import re

from idiomscope.corpora.targets import list_fixed_word_indices
from idiomscope.corpora.uses import Use
from idiomscope.errors import UserError
from idiomscope.language.alignment import align_to_citation_form, get_citation_words

_TAG_SEPARATOR_PATTERN = re.compile(r"[\s,;+|]+")


def split_tags(cell: str) -> list[str]:
    """Return the tags in a `pos` cell, as written."""
    return [tag for tag in _TAG_SEPARATOR_PATTERN.split(cell) if tag]


def assign_pos_tags(use: Use, tags: list[str], language: str) -> None:
    """Set `use.tags` from one tag for each word of the citation form, or else for each target.

    The tags follow the citation form's order, whatever the order of the words in the sentence. A
    single tag is also the type of the whole expression.

    Raises:
        UserError: There are several tags, and their number fits neither.
    """
    expression = use.expression or ""
    citation_words = get_citation_words(expression, language)
    citation_indices = use.citation_indices or align_to_citation_form(
        use.target_forms, expression, language
    )
    fixed_indices = list_fixed_word_indices(expression, language)
    # The tags may cover the slots or not, and may omit a leading "to" that the sentence lacks.
    candidates = [list(range(len(citation_words))), fixed_indices]
    if citation_words[:1] == ("to",) and 0 not in citation_indices:
        candidates.append(fixed_indices[1:])
    tagged_indices = next((indices for indices in candidates if len(indices) == len(tags)), None)

    if len(tags) == 1:
        use.expression_type = tags[0].lower()
    if tagged_indices and any(index is not None for index in citation_indices):
        tag_by_index: dict[int | None, str] = dict(zip(tagged_indices, tags, strict=True))
        use.tags = tuple(
            (span, tag_by_index[index])
            for span, index in zip(use.targets, citation_indices, strict=True)
            if index in tag_by_index
        )
    elif len(tags) == len(use.targets):
        use.tags = tuple(zip(use.targets, tags, strict=True))
    elif len(tags) > 1:
        raise UserError(
            f"{use.source}, row {use.row} has {len(tags)} tags under `pos` for"
            f" {len(fixed_indices) or len(use.targets)} words; give one for each word of the"
            " expression, or one for the whole expression."
        )
