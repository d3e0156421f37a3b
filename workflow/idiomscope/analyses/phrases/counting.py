"""The `count` stage: how often a corpus's expressions, and their words, occur in a text.

Each count depends only on the text and on one expression or word, so it is cached. A job whose
expressions have all been counted before, for any study, does not search the text.
"""

import hashlib
import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from idiomscope.analyses.phrases import PHRASE_FREQUENCY, PMI, PSEUDOCOUNT, SINGLE_WORD_REASON
from idiomscope.analyses.phrases.word_counts import CitedWord, count_cited_words, list_cited_words
from idiomscope.corpora.lexicon import Lexicon, parse_expression
from idiomscope.corpora.search import iter_shard_blocks, iter_shard_matches
from idiomscope.errors import UserError
from idiomscope.matching.matcher import ExpressionMatcher
from idiomscope.models.inference.cache import OutputCache
from idiomscope.storage.hashing import get_digest, get_file_signature, hash_json
from idiomscope.storage.metadata.counts import CountMetadata
from idiomscope.storage.paths import CACHE_DIR, CorpusFiles, CountFiles, StepFiles
from idiomscope.storage.tables import FLOAT64, STRING, make_schema, read_table, write_table

COUNTS_SCHEMA = make_schema(
    expression=STRING,
    count=pa.int64(),
    **{PHRASE_FREQUENCY: FLOAT64, PMI: FLOAT64},
    word_counts=STRING,  # "spill 12, the 3405, beans 7", with a semicolon between variants
    note=STRING,  # why the other columns are null
)
_SHARD_SCHEMA = make_schema(
    expression=STRING,
    count=pa.int64(),
    words=pa.list_(pa.list_(STRING)),  # by variant
    word_counts=pa.list_(pa.list_(pa.int64())),
    note=STRING,
)
_SHARD_FILENAME = "counts.parquet"
_SHARD_MANIFEST_FILENAME = "count.json"
_CACHE_DTYPE = np.dtype([("key", "S16"), ("count", np.int64)])
_ZIPF_OFFSET = 9  # a Zipf frequency is log10 of the count per 10**9 words

type _Variants = tuple[str, ...]  # the citation forms of one expression


class _Phrase(NamedTuple):
    """An expression with the citation forms to search for, or else the reason that it has none."""

    expression: str
    variants: _Variants = ()
    reason: str | None = None


class _Shard(NamedTuple):
    text: CorpusFiles
    shard_index: int
    shard_count: int


def count_shard(
    outputs: StepFiles[object],
    corpus: CorpusFiles,
    text: CorpusFiles,
    code_digest: str,
    shard_index: int,
    shard_count: int,
) -> CountMetadata:
    """Write the counts in one shard of `text`, and return the metadata of the whole step.

    Args:
        outputs: The shard's manifest. The counts are written beside it.
        corpus: The corpus whose expressions are counted.
        text: The study's `frequency_corpus`, as the `read` stage stored it.
        code_digest: Identifies the code and the libraries that count, in the cache's key.
        shard_index: The shard to search, from 0.
        shard_count: The number of shards.

    Raises:
        UserError: `text` is not running text.
    """
    if not text.metadata["is_running_text"]:
        raise UserError(
            f"`frequency_corpus` names `{text.name}`, whose sentences were selected for their"
            " expressions, so counts in it are not frequencies; name a corpus of running text."
        )
    language = text.metadata["language"]
    shard = _Shard(text, shard_index, shard_count)
    phrases = list(_iter_phrases(corpus, language))
    words_by_variant = {
        variant: list_cited_words(variant, language)
        for phrase in phrases
        for variant in phrase.variants
    }
    text_digests = [get_digest(get_file_signature(path)) for path in (text.sentences, text.words)]
    cache_key = hash_json([code_digest, language, text_digests])
    cache_dir = CACHE_DIR / cache_key
    phrase_queries = [phrase.variants for phrase in phrases if phrase.variants]
    phrase_counts = _count_with_cache(_count_phrases, phrase_queries, shard, cache_dir / "phrases")
    word_queries = [word for words in words_by_variant.values() for word in words]
    word_counts = _count_with_cache(_count_words, word_queries, shard, cache_dir / "words")

    rows = []
    for expression, variants, reason in phrases:
        word_lists = [words_by_variant[variant] for variant in variants]
        rows.append(
            {
                "expression": expression,
                "count": phrase_counts.get(variants, 0),
                "words": [[word.text for word in words] for words in word_lists],
                "word_counts": [[word_counts[word] for word in words] for words in word_lists],
                "note": reason,
            }
        )
    table = pa.Table.from_pylist(rows, _SHARD_SCHEMA)
    write_table(outputs.directory / _SHARD_FILENAME, _SHARD_SCHEMA, table)
    return {
        "sentences": text.metadata["sentences"],
        "words": text.metadata["words"],
        "cache": cache_key,
    }


def collect_counts(outputs: CountFiles, shard_dirs: list[Path]) -> CountMetadata:
    """Add up the shards' counts, write each expression's scores, and return the step's metadata.

    Args:
        outputs: The files to write.
        shard_dirs: The output directories of `count_shard`.
    """
    metadata = StepFiles[CountMetadata](
        manifest_path=shard_dirs[0] / _SHARD_MANIFEST_FILENAME
    ).metadata
    shards = [read_table(directory / _SHARD_FILENAME).to_pylist() for directory in shard_dirs]
    rows = []
    for shard_rows in zip(*shards, strict=True):
        first_row = shard_rows[0]
        row = {"expression": first_row["expression"], "note": first_row["note"]}
        if not first_row["note"]:
            count = sum(shard_row["count"] for shard_row in shard_rows)
            counts_by_shard = (shard_row["word_counts"] for shard_row in shard_rows)
            word_counts = [
                np.sum(counts, axis=0).tolist() for counts in zip(*counts_by_shard, strict=True)
            ]
            row |= {
                "count": count,
                PHRASE_FREQUENCY: compute_zipf_frequency(count, metadata["words"]),
                PMI: compute_pmi(count, word_counts, metadata["words"]),
                "word_counts": _format_word_counts(first_row["words"], word_counts),
            }
        rows.append(row)
    write_table(outputs.counts, COUNTS_SCHEMA, pa.Table.from_pylist(rows, COUNTS_SCHEMA))
    return metadata


def compute_zipf_frequency(count: int, corpus_size: int) -> float:
    """Return log10 of the smoothed count per billion words."""
    return math.log10((count + PSEUDOCOUNT) / corpus_size) + _ZIPF_OFFSET


def compute_pmi(count: int, word_counts: Sequence[Sequence[int]], corpus_size: int) -> float:
    """Return log2 of P(phrase) / (P(word 1) ... P(word n)), with smoothed counts.

    This is the extension of Church and Hanks's (1990) measure to n words that Van de Cruys (2011)
    calls specific correlation.

    Args:
        count: The number of matches of the phrase.
        word_counts: For each variant of the phrase, the count of each word. The variants'
            probabilities under independence are added.
        corpus_size: The number of words in the text.
    """
    log_products = [
        np.log2((np.array(counts) + PSEUDOCOUNT) / corpus_size).sum() for counts in word_counts
    ]
    return math.log2((count + PSEUDOCOUNT) / corpus_size) - float(
        np.logaddexp2.reduce(log_products)
    )


def _format_word_counts(words: list[list[str]], word_counts: list[list[int]]) -> str:
    return "; ".join(
        ", ".join(f"{word} {count}" for word, count in zip(texts, counts, strict=True))
        for texts, counts in zip(words, word_counts, strict=True)
    )


def _iter_phrases(corpus: CorpusFiles, language: str) -> Iterator[_Phrase]:
    """Yield each distinct expression of `corpus`, in alphabetical order."""
    uses = read_table(corpus.occurrences, ["expression", "length"]).to_pandas()
    for name, max_length in uses.groupby("expression")["length"].max().items():
        expression = str(name)
        if max_length == 1:
            yield _Phrase(expression, reason=SINGLE_WORD_REASON)
            continue
        lexicon = parse_expression(expression, language)
        # Without one of its variants, an expression's count would be too low.
        if lexicon.rejected_entries:
            yield _Phrase(expression, reason=next(iter(lexicon.rejected_entries.values())))
        elif any(len(list_cited_words(variant, language)) < 2 for variant in lexicon.expressions):
            yield _Phrase(expression, reason=SINGLE_WORD_REASON)
        else:
            yield _Phrase(expression, tuple(lexicon.expressions))


def _count_with_cache[Q: tuple[str, ...]](
    count_queries: Callable[[list[Q], _Shard], list[int]],
    queries: Sequence[Q],
    shard: _Shard,
    cache_dir: Path,
) -> dict[Q, int]:
    """Return each query's count in the shard. `count_queries` receives only the cache's misses."""
    queries = list(dict.fromkeys(queries))
    rows = np.zeros(len(queries), _CACHE_DTYPE)
    rows["key"] = [
        hashlib.blake2b(
            json.dumps([shard.shard_index, shard.shard_count, query]).encode(), digest_size=16
        ).digest()
        for query in queries
    ]
    cache = OutputCache(cache_dir)
    missing_indices = np.flatnonzero(~cache.fill_cached_rows(rows))
    if len(missing_indices):
        missing_queries = [queries[index] for index in missing_indices]
        rows["count"][missing_indices] = count_queries(missing_queries, shard)
        cache.add_outputs(rows[missing_indices])
        cache.flush()
    return dict(zip(queries, rows["count"].tolist(), strict=True))


def _count_phrases(phrases: list[_Variants], shard: _Shard) -> list[int]:
    """Return each phrase's number of matches. Matches of one phrase that overlap count once."""
    indices_by_variant = defaultdict(list)
    for index, variants in enumerate(phrases):
        for variant in variants:
            indices_by_variant[variant].append(index)
    language = shard.text.metadata["language"]
    lexicon = Lexicon(list(indices_by_variant), {})
    matcher = ExpressionMatcher(lexicon.expressions, language, keep_nested=True)
    counts = [0] * len(phrases)
    for matches in iter_shard_matches(matcher, lexicon, *shard):
        counted_starts: dict[tuple[int, int], set[int]] = defaultdict(set)
        # `start` is null where a sentence has too many candidates to be searched.
        rows = matches.select(["sentence", "expression", "start"]).drop_null().to_pylist()
        for match in rows:
            for index in indices_by_variant[match["expression"]]:
                starts = counted_starts[match["sentence"], index]
                if starts.isdisjoint(match["start"]):
                    starts.update(match["start"])
                    counts[index] += 1
    return counts


def _count_words(words: list[CitedWord], shard: _Shard) -> list[int]:
    return count_cited_words(words, iter_shard_blocks(*shard), shard.text.metadata["language"])
