"""A study's words: the corpus's words, their positions in each use, and each model's scores."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from idiomscope.analyses.schemas import STUDY_WORDS_SCHEMA, WORD_INDEX_COLUMN
from idiomscope.analyses.study import Study
from idiomscope.labels import FREE_WORDS
from idiomscope.language.tags import WORD_CLASS_BY_TAG
from idiomscope.models.kind import Model
from idiomscope.models.schemas import WORD_KEY_COLUMNS
from idiomscope.storage.frames import read_frame
from idiomscope.storage.paths import CorpusFiles
from idiomscope.storage.tables import read_blocks

_STANDARD_SCORE_COLUMNS = [
    "surprisal",
    "probability",
    "rank",
    "rank1",
    "pieces",
    "windowed",
    "unscored",
]
_BOOLEAN_DTYPES = {"rank1": "boolean", "windowed": "boolean"}


def load_scored_words(
    study: Study,
    corpus: CorpusFiles,
    uses: pd.DataFrame,
    models: Mapping[str, Model],
    score_paths: Mapping[str, Path],
) -> pd.DataFrame:
    """Return `StudyData.words`: the same words once for each model in `score_paths`.

    A score that only some of the `models` declare is NaN in the rows of the others.
    """
    if not score_paths:
        empty_words: pd.DataFrame = STUDY_WORDS_SCHEMA.empty_table().to_pandas()
        return empty_words.astype(_BOOLEAN_DTYPES).assign(**{WORD_INDEX_COLUMN: 0})
    words = _load_use_words(study, corpus, uses)
    words["frequency"] = _look_up_frequencies(words["word"], corpus.metadata["language"])
    words["word"] = words["word"].astype("str")
    words["word_class"] = words["pos"].map(WORD_CLASS_BY_TAG).astype("str")
    sentences = read_frame(corpus.sentences, ["sentence", "id", "words"]).set_index("sentence")
    words["sentence_length"] = words["sentence"].map(sentences["words"])
    if study.uses_free_words:
        words["sentence_id"] = words["sentence_id"].fillna(words["sentence"].map(sentences["id"]))
    model_words = []
    for model, path in score_paths.items():
        score_columns = [*_STANDARD_SCORE_COLUMNS, *models[model].list_word_score_names()]
        scores = read_frame(path, [*WORD_KEY_COLUMNS, *score_columns]).astype(_BOOLEAN_DTYPES)
        model_words.append(words.merge(scores, how="left", on=WORD_KEY_COLUMNS).assign(model=model))
    return pd.concat(model_words, ignore_index=True)


def _look_up_frequencies(words: pd.Series, language: str) -> pd.Series:
    """Return the Zipf frequency of each of the categorical `words`, with one lookup per form."""
    from idiomscope.language.frequency import get_zipf_frequencies

    forms = words.cat.remove_unused_categories().cat
    frequencies = get_zipf_frequencies(list(forms.categories), language)
    return pd.Series(frequencies[forms.codes], words.index)


def _load_use_words(study: Study, corpus: CorpusFiles, uses: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each word of each use, and for each free word if they are the baseline.

    With `scope: all`, a use's words are those of its whole sentence. A word in two uses has a row
    for each.
    """
    targets = read_frame(corpus.targets, ["occurrence", *WORD_KEY_COLUMNS, "pos", "cited"])
    targets = targets.sort_values(["occurrence", "start"], ignore_index=True)
    targets = targets.assign(target_number=targets.groupby("occurrence").cumcount() + 1)
    includes_non_targets = study.word_scope == "all"
    blocks = _iter_indexed_word_blocks(corpus, include_non_targets=includes_non_targets)
    corpus_words = pa.concat_tables(blocks).to_pandas()
    word_columns = [*WORD_KEY_COLUMNS, "word", WORD_INDEX_COLUMN]
    if includes_non_targets and not study.uses_free_words:
        words = uses[["occurrence", "sentence"]].merge(
            corpus_words[[*word_columns, "pos"]], on="sentence"
        )
        words = words.merge(
            targets, how="left", on=["occurrence", *WORD_KEY_COLUMNS], suffixes=("_of_word", "")
        )
        words["is_target"] = words["target_number"].notna()
        words["pos"] = words["pos"].where(words["is_target"], words.pop("pos_of_word"))
        words["position"] = _compute_relative_positions(words, uses)
    else:
        target_words = corpus_words.loc[corpus_words["is_target"], word_columns]
        words = targets.merge(target_words, on=WORD_KEY_COLUMNS).assign(is_target=True, position=0)
    use_columns = ["occurrence", "sentence_id", "expression", "label", "length"]
    words = words.merge(uses[use_columns], on="occurrence")
    if study.uses_free_words:
        free_words = corpus_words.loc[~corpus_words["is_annotated"], [*word_columns, "pos"]]
        free_words = free_words.assign(label=FREE_WORDS, length=1, is_target=False)
        words = pd.concat([words, free_words], ignore_index=True)
    return words


def _iter_indexed_word_blocks(
    corpus: CorpusFiles, *, include_non_targets: bool
) -> Iterator[pa.Table]:
    """Yield the corpus's words with `WORD_INDEX_COLUMN`.

    Filtering block by block saves memory, because the targets are a small part of a corpus.
    """
    columns = [*WORD_KEY_COLUMNS, "word", "pos", "is_target", "is_annotated"]
    offset = 0
    for block in read_blocks(corpus.words, columns):
        indices = np.arange(offset, offset + len(block), dtype=np.int32)
        offset += len(block)
        indexed_block = block.append_column(WORD_INDEX_COLUMN, pa.array(indices))
        yield indexed_block if include_non_targets else indexed_block.filter(block["is_target"])


def _compute_relative_positions(words: pd.DataFrame, uses: pd.DataFrame) -> pd.Series:
    """Return each word's signed distance from its use, in words.

    It is 0 from the expression's first word to its last, -1 just before it, and 1 just after it.
    """
    spans = uses.set_index("occurrence")
    use_start = words["occurrence"].map(spans["start"])
    use_end = words["occurrence"].map(spans["end"])
    is_inside = words["is_target"] | ((words["end"] > use_start) & (words["start"] < use_end))
    indices = words[WORD_INDEX_COLUMN]
    inside_indices = indices.where(is_inside).groupby(words["occurrence"])
    distance_before = (indices - inside_indices.transform("min")).clip(upper=0)
    distance_after = (indices - inside_indices.transform("max")).clip(lower=0)
    return distance_before + distance_after
