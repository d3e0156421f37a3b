"""Searching a stored corpus for a list of expressions.

A search is `iter_matches` followed by `write_matched_corpus`. The rules `find` and `collect` run
these in separate jobs, with a file for each shard between them; `search_files` runs them in one
process for `idiomscope find`.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from tqdm import tqdm

from idiomscope.corpora.build import read_corpus
from idiomscope.corpora.format import Corpus
from idiomscope.corpora.lexicon import Lexicon, build_lexicon, read_lexicon
from idiomscope.corpora.lexicon_datasets import read_dataset_entries
from idiomscope.corpora.loose_matches import write_loose_corpus
from idiomscope.corpora.match_writer import MATCHES, write_matched_corpus
from idiomscope.corpora.schemas import SentenceBlock, iter_sentence_blocks
from idiomscope.matching.candidates import Match
from idiomscope.matching.matcher import ExpressionMatcher
from idiomscope.matching.sentence import WordAnnotations
from idiomscope.settings import Dataset
from idiomscope.storage.manifests import write_manifest
from idiomscope.storage.metadata.corpus import CorpusMetadata, LexiconMetadata
from idiomscope.storage.paths import CorpusFiles, StepFiles
from idiomscope.storage.tables import read_table, write_blocks

_SHARD_FILENAME = "matches.parquet"
_SHARD_MANIFEST_FILENAME = "find.json"


def find_shard(
    outputs: StepFiles[object],
    corpus: Corpus,
    source: CorpusFiles,
    lexicon_path: Path,
    shard_index: int,
    shard_count: int,
    list_dataset: Dataset | None = None,
) -> LexiconMetadata:
    """Run the `find` stage: write the matches in one shard, and return the list that was used.

    Args:
        outputs: The shard's manifest. The matches are written beside it.
        corpus: The corpus's settings.
        source: The stored corpus to search.
        lexicon_path: The list of expressions, the occurrences of another stored corpus, or the
            manifest of the download of `list_dataset`.
        shard_index: The shard to search, from 0.
        shard_count: The number of shards.
        list_dataset: The registry entry that the corpus's `expressions` names, if it names one.
    """
    if list_dataset:
        name = str(corpus.expressions)
        entries = read_dataset_entries(name, list_dataset, lexicon_path.parent)
        lexicon = build_lexicon(entries, corpus.language_code, {name: list_dataset})
    else:
        lexicon = read_lexicon(lexicon_path, corpus)
    matches = iter_matches(corpus, source, lexicon, shard_index, shard_count, include_loose=True)
    write_blocks(outputs.directory / _SHARD_FILENAME, MATCHES, matches)
    return {
        "listed": lexicon.list_names(),
        "refused": lexicon.rejected_entries,
        "list_datasets": lexicon.datasets,
    }


def collect_matches(
    outputs: CorpusFiles,
    corpus: Corpus,
    source: CorpusFiles,
    shard_dirs: list[Path],
) -> CorpusMetadata:
    """Run the `collect` stage: store the matches of all shards as a corpus; return its metadata.

    Args:
        outputs: The files to write.
        corpus: The corpus's settings.
        source: The stored corpus that was searched.
        shard_dirs: The output directories of `find_shard`.
    """
    matches = pa.concat_tables(read_table(directory / _SHARD_FILENAME) for directory in shard_dirs)
    first_shard = StepFiles[LexiconMetadata](manifest_path=shard_dirs[0] / _SHARD_MANIFEST_FILENAME)
    lexicon = Lexicon(
        first_shard.metadata["listed"],
        first_shard.metadata["refused"],
        datasets=first_shard.metadata["list_datasets"],
    )
    is_loose = pc.field("is_loose")
    metadata = write_matched_corpus(outputs, corpus, source, lexicon, matches.filter(~is_loose))
    write_loose_corpus(outputs, corpus, source, matches.filter(is_loose), metadata)
    return metadata


def search_files(
    work_dir: Path, corpus: Corpus, files: list[Path], lexicon: Lexicon
) -> CorpusFiles:
    """Read and search `files` outside the workflow, and return the stored corpus of matches.

    Args:
        work_dir: An empty directory, which must outlive the returned files.
        corpus: The corpus's settings.
        files: The corpus's raw files.
        lexicon: The expressions to search for.
    """
    source = CorpusFiles.from_directory(work_dir / "source")
    source.directory.mkdir()
    write_manifest(source.manifest_path, {"facts": read_corpus(source, corpus, files)})

    outputs = CorpusFiles.from_directory(work_dir / "matches")
    outputs.directory.mkdir()
    matches = pa.concat_tables(iter_matches(corpus, source, lexicon))
    metadata = write_matched_corpus(outputs, corpus, source, lexicon, matches)
    write_manifest(outputs.manifest_path, {"facts": metadata})
    return outputs


def iter_matches(
    corpus: Corpus,
    source: CorpusFiles,
    lexicon: Lexicon,
    shard_index: int = 0,
    shard_count: int = 1,
    *,
    include_loose: bool = False,
) -> Iterator[pa.Table]:
    """Yield a table of MATCHES for each block of `source`.

    A shard consists of the sentences whose ID modulo `shard_count` is `shard_index`.
    """
    matcher = ExpressionMatcher(
        lexicon.expressions, corpus.language_code, include_loose=include_loose
    )
    return iter_shard_matches(matcher, lexicon, source, shard_index, shard_count)


def iter_shard_matches(
    matcher: ExpressionMatcher,
    lexicon: Lexicon,
    source: CorpusFiles,
    shard_index: int,
    shard_count: int,
) -> Iterator[pa.Table]:
    """Yield the results of `iter_matches` for a `matcher` of the expressions in `lexicon`."""
    sentence_count = len(range(shard_index, source.metadata["sentences"], shard_count))
    with tqdm(
        total=sentence_count, unit=" sentences", desc="Searching", delay=5, mininterval=5
    ) as progress:
        for block in iter_shard_blocks(source, shard_index, shard_count):
            yield _search_block(matcher, lexicon, block)
            progress.update(len(block.sentences))


def iter_shard_blocks(
    source: CorpusFiles, shard_index: int, shard_count: int
) -> Iterator[SentenceBlock]:
    """Yield the sentences of one shard of `source`, block by block."""
    for block in iter_sentence_blocks(source):
        sentence_ids = block.sentences["sentence"].to_numpy()
        yield block.filter_sentences(sentence_ids % shard_count == shard_index)


def _search_block(matcher: ExpressionMatcher, lexicon: Lexicon, block: SentenceBlock) -> pa.Table:
    annotations = _collect_annotations(block.words)
    sentence_ids = block.sentences["sentence"].to_pylist()
    texts = block.sentences["text"].to_pylist()
    rows: list[dict[str, object]] = []
    for sentence_id, text in zip(sentence_ids, texts, strict=True):
        result = matcher.search_sentence(text, annotations.get(sentence_id))
        rows += (
            {
                "sentence": sentence_id,
                "expression": match.expression,
                "name": lexicon.get_name(match.expression),
                "match": match.match_type,
                "start": [start for start, _ in match.spans],
                "end": [end for _, end in match.spans],
                "indices": match.citation_indices,
                "is_loose": match.is_loose,
            }
            for match in _remove_overlapping_variants(result.matches, lexicon)
        )
        rows += (
            {
                "sentence": sentence_id,
                "expression": expression,
                "name": lexicon.get_name(expression),
                "is_loose": False,
            }
            for expression in result.skipped_expressions
        )
    return pa.Table.from_pylist(rows, MATCHES)


def _remove_overlapping_variants(matches: list[Match], lexicon: Lexicon) -> list[Match]:
    """Keep only the best of the matches that have the same main form and share a word."""
    if not lexicon.main_forms or len(matches) < 2:
        return matches
    used_positions: dict[str, set[int]] = defaultdict(set)
    kept_matches = set()
    for match in sorted(matches, key=lambda match: (match.is_loose, match.cost)):
        positions = used_positions[lexicon.get_name(match.expression)]
        if positions.isdisjoint(match.token_positions):
            positions.update(match.token_positions)
            kept_matches.add(match)
    return [match for match in matches if match in kept_matches]


def _collect_annotations(words: pa.Table) -> dict[int, WordAnnotations]:
    """Return the lemmas and tags of a CoNLL-U corpus, by sentence ID and then by start offset.

    Tags without any lemma come from a table's `pos` column. They may be in any tag set, and are
    ignored.
    """
    if words["lemma"].null_count == len(words):
        return {}
    annotated_words = words.filter(pc.or_(words["lemma"].is_valid(), words["pos"].is_valid()))
    columns = (annotated_words[name].to_pylist() for name in ("sentence", "start", "lemma", "pos"))
    annotations: dict[int, dict[int, tuple[str | None, str | None]]] = defaultdict(dict)
    for sentence_id, start, lemma, tag in zip(*columns, strict=True):
        annotations[sentence_id][start] = (lemma, tag)
    return dict(annotations)
