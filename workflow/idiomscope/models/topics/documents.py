"""Conversion of sentences to a topic model's documents, which are bags of lower-case terms."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import regex
from numpy.typing import NDArray
from scipy.sparse import csr_array

from idiomscope.corpora.schemas import SentenceBlock
from idiomscope.language.codes import lowercase_text
from idiomscope.language.words import NUMBER_REGEX, URL_REGEX, tokenize_batch

# A negative ID marks a word that is not part of its document.
UNKNOWN_TERM_ID = -1
REPEATED_NUMBER_ID = -2

_NUMBER_TERM = "<number>"
_URL_TERM = "<url>"
_NUMBER_OR_URL_PATTERN = regex.compile(f"(?P<number>{NUMBER_REGEX})|{URL_REGEX}")


def normalize_term(word: str, language: str) -> str:
    """Return a placeholder for a number or URL, and otherwise the word in lower case."""
    if match := _NUMBER_OR_URL_PATTERN.fullmatch(word):
        return _NUMBER_TERM if match["number"] else _URL_TERM
    return lowercase_text(word, language).replace("’", "'")


def get_term_ids(
    block: SentenceBlock, get_id: Callable[[str], int], language: str = "en"
) -> NDArray[np.int32]:
    """Return the term ID of each word of `block`, where `get_id` maps a term to its ID.

    Consecutive numbers count as one term: all but the first get `REPEATED_NUMBER_ID`.
    """
    forms, form_indices = block.encode_words()
    terms = [normalize_term(form, language) for form in forms]
    term_ids = np.array([get_id(term) for term in terms], np.int32)[form_indices]
    is_number = np.array([term == _NUMBER_TERM for term in terms], bool)[form_indices]
    sentence_indices = block.get_sentence_indices()
    continues_sentence = sentence_indices[1:] == sentence_indices[:-1]
    term_ids[1:][is_number[1:] & is_number[:-1] & continues_sentence] = REPEATED_NUMBER_ID
    return term_ids


def build_neighbor_block(block: SentenceBlock, side: str, language: str) -> SentenceBlock:
    """Return `block` with each sentence's words replaced by those of a neighboring sentence.

    `side` is the column that has the neighbor's text: `before` or `after`.
    """
    words = tokenize_batch(block.sentences[side].to_pylist(), language)
    columns = {
        "sentence": block.sentences["sentence"].take(words["row"]),
        "word": words["word"].dictionary_encode(),
    }
    return SentenceBlock(block.sentences, pa.table(columns))


def build_document_term_matrix(
    document_indices: NDArray[np.intp], term_ids: NDArray[np.integer], shape: tuple[int, int]
) -> csr_array:
    """Return the count of each term (columns) in each document (rows), from one pair per word."""
    coordinates = (document_indices.astype(np.int32), term_ids.astype(np.int32))
    return csr_array((np.ones(len(term_ids), np.float32), coordinates), shape=shape)
