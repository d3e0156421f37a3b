"""The Python API: scoring some sentences, and loading a finished study's tables."""

import warnings
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pydantic import ValidationError

from idiomscope.analyses.phrases import TOTAL_SURPRISAL_SCORE
from idiomscope.analyses.use_scores import average_word_scores
from idiomscope.corpora.schemas import SentenceBlock
from idiomscope.errors import UserError
from idiomscope.language.codes import normalize_language_code
from idiomscope.language.offsets import normalize_text
from idiomscope.language.sentence_completion import (
    add_full_stop,
    complete_sentence,
    lacks_final_punctuation,
)
from idiomscope.language.span_markup import parse_span_markup
from idiomscope.language.words import tokenize_words
from idiomscope.models.causal import Causal
from idiomscope.models.inference import NeuralModel, language_check
from idiomscope.models.inference.checkpoint_config import load_checkpoint_config
from idiomscope.models.inference.checkpoints import resolve_checkpoint_dir
from idiomscope.models.inference.checks import is_causal
from idiomscope.models.inference.scorer import NeuralScorer
from idiomscope.models.inference.tokenizer import Tokenizer
from idiomscope.models.masked import Masked
from idiomscope.models.scorer import ScoringContext, create_scorer
from idiomscope.storage.limits import MAX_ROW_CHARACTERS
from idiomscope.storage.paths import StudyFiles
from idiomscope.storage.tables import read_table

DEFAULT_MODEL = "FacebookAI/roberta-base"
# Values of the column `unscored`.
NO_WORD_REASON = "the sentence has no word"
NO_MARKED_WORD_REASON = "the sentence has no [[marked]] word"
_CLASH_SUFFIX = "_idiomscope"

type TextInput = str | Iterable[str]


def score(
    sentences: TextInput | pd.DataFrame,
    model: str | Path = DEFAULT_MODEL,
    *,
    kind: str | None = None,
    language: str = "en",
    column: str = "sentence",
    before: TextInput | None = None,
    after: TextInput | None = None,
    expressions: bool = False,
    verbatim: bool = False,
    **settings: Any,
) -> pd.DataFrame:
    """Score the words of some sentences with a masked or causal language model.

    The last model stays loaded between calls.

    Args:
        sentences: A sentence, an iterable of them, or a DataFrame. Words in [[double brackets]] are
            scored, or every word of a sentence that has none.
        model: The checkpoint's name on the Hugging Face hub, or its directory.
        kind: `masked` or `causal`. By default it is detected from the checkpoint.
        language: The ISO 639 code of the sentences' language.
        column: The DataFrame's column of sentences.
        before: The preceding context, which the model sees but does not score: one text, one for
            each sentence, or the name of a DataFrame's column, by default `before`.
        after: The following context, in the same forms.
        expressions: Whether to return one row for each sentence, for its marked words together.
        verbatim: Whether to score a text that lacks final punctuation as it is. By default it is
            scored as a complete sentence, which the column `scored_as` shows.
        **settings: Other settings of the model, as in the configuration, such as `masking`.

    Returns:
        One row for each scored word or, with `expressions`, for each sentence. The rows of a
        DataFrame keep their index and columns.

    Raises:
        UserError: An argument is invalid, or the checkpoint cannot be loaded.
    """
    frame = sentences if isinstance(sentences, pd.DataFrame) else None
    if frame is None:
        texts = _validate_texts(sentences, "sentences")
    else:
        texts = _get_text_column(frame, column)
    context = {
        "before": _resolve_context("before", before, frame, len(texts)),
        "after": _resolve_context("after", after, frame, len(texts)),
    }
    language = _parse_language(language)
    block = _build_block(texts, context, language, marked_only=expressions)
    model_settings = _build_model_settings(str(model), kind, settings)
    scorer = _load_scorer(model_settings)
    original_texts = block.sentences["text"].to_pandas()
    if not verbatim:
        block = _complete_phrases(block, language, use_context=model_settings.context)
    _check_tokenizer(scorer, block, language)
    word_scores = scorer.words(block, np.ones(len(block.words), bool)).to_pandas()
    scores = pd.concat([block.words.drop_columns("is_target").to_pandas(), word_scores], axis=1)
    if expressions:
        scores = _score_expressions(scorer, block, scores)
        scores = _add_unscored_sentences(scores, len(texts), NO_MARKED_WORD_REASON)
    elif frame is not None:
        scores = _add_unscored_sentences(scores, len(texts), NO_WORD_REASON)
    scored_texts = block.sentences["text"].to_pandas()
    scores["scored_as"] = scores["sentence"].map(scored_texts.mask(scored_texts == original_texts))
    return scores if frame is None else _join_user_columns(frame, scores)


def _validate_texts(values: Any, argument_name: str) -> list[str]:
    """Return a string, or an iterable of them, as a list. A missing value becomes empty."""
    texts = []
    for number, value in enumerate([values] if isinstance(values, str) else values, start=1):
        if not isinstance(value, str):
            if pd.isna(value) is not True:  # for a list, `isna` returns an array
                raise UserError(
                    f"Entry {number} of `{argument_name}` is of type {type(value).__name__}; give"
                    " strings."
                )
            value = ""
        if len(value) > MAX_ROW_CHARACTERS:
            raise UserError(
                f"Entry {number} of `{argument_name}` has {len(value):,} characters, and the limit"
                f" is {MAX_ROW_CHARACTERS:,}; split it."
            )
        texts.append(value)
    return texts


def _get_text_column(frame: pd.DataFrame, name: str) -> list[str]:
    if list(frame.columns).count(name) != 1:
        column_names = ", ".join(map(str, frame.columns))
        raise UserError(f"The DataFrame needs one column `{name}`; name one of {column_names}.")
    return _validate_texts(frame[name], name)


def _resolve_context(
    side: str, value: TextInput | None, frame: pd.DataFrame | None, sentence_count: int
) -> list[str]:
    """Return each sentence's context from the argument named `side`, `before` or `after`."""
    if frame is not None and isinstance(value, str):
        texts = _get_text_column(frame, value or side)
    elif frame is not None and value is None and side in frame:
        texts = _get_text_column(frame, side)
    elif value is None or isinstance(value, str):
        texts = _validate_texts([value] * sentence_count, side)
    else:
        texts = _validate_texts(value, side)
    if len(texts) != sentence_count:
        raise UserError(
            f"`{side}` has {len(texts)} texts for {sentence_count} sentences; give one for each."
        )
    return [normalize_text(text)[0] for text in texts]


def _parse_language(code: str) -> str:
    try:
        return normalize_language_code(code)
    except ValueError:
        raise UserError(f"`language` is `{code}`; use an ISO 639 code, such as en.") from None


def _build_block(
    sentences: list[str], context: Mapping[str, list[str]], language: str, *, marked_only: bool
) -> SentenceBlock:
    """Return the sentences without their markup, and the words to score."""
    texts = []
    word_rows = []
    for index, sentence in enumerate(sentences):
        parsed = parse_span_markup(sentence)
        if parsed is None:
            raise UserError(
                f"Sentence {index + 1} has [[ and ]] that do not pair up; correct them."
            )
        text, spans = parsed
        texts.append(text)
        is_target = bool(spans)
        if not spans and not marked_only:
            spans = [(0, len(text))]
        word_rows += [
            (index, text[start:end], start, end, is_target)
            for span in spans
            for start, end in tokenize_words(text, language, span)
        ]
    if not word_rows:
        hint = "put [[ ]] around the expression" if marked_only else "give a sentence"
        raise UserError(f"There is no word to score; {hint}.")
    word_columns = list(zip(*word_rows, strict=True))
    return SentenceBlock(
        pa.table({"sentence": np.arange(len(texts)), "text": texts, **context}),
        pa.table(word_columns, names=["sentence", "word", "start", "end", "is_target"]),
    )


def _complete_phrases(block: SentenceBlock, language: str, *, use_context: bool) -> SentenceBlock:
    """Return `block` with each text that would end the input in a word written as a sentence."""
    rows = block.sentences.to_pylist()
    for row in rows:
        if not lacks_final_punctuation(row["text"]) or (use_context and row["after"]):
            continue
        if use_context and row["before"]:  # the text may continue the sentence in `before`
            row["text"] = add_full_stop(row["text"], language)
        else:
            row["text"] = complete_sentence(row["text"], language)
    return SentenceBlock(pa.Table.from_pylist(rows, block.sentences.schema), block.words)


def _build_model_settings(
    checkpoint: str, kind: str | None, settings: Mapping[str, Any]
) -> Masked | Causal:
    try:
        shared_settings = {key: settings[key] for key in settings.keys() & NeuralModel.model_fields}
        kind = kind or _detect_model_kind(Masked(checkpoint=checkpoint, **shared_settings))
        raw_settings = {"checkpoint": checkpoint, "kind": kind, **settings}
        return Causal(**raw_settings) if kind == "causal" else Masked(**raw_settings)
    except ValidationError as error:
        details = error.errors()[0]
        key = details["loc"][0]
        hint = "give texts as `before` and `after`" if key == "context" else details["msg"]
        raise UserError(f"`{key}` is not valid here; {hint}.") from None


@lru_cache(maxsize=1)
def _detect_model_kind(model: Masked) -> str:
    checkpoint = load_checkpoint_config(resolve_checkpoint_dir(model), model)
    return "causal" if is_causal(checkpoint, Tokenizer(checkpoint, model)) else "masked"


@lru_cache(maxsize=1)
def _load_scorer(model: Masked | Causal) -> NeuralScorer:
    scorer = create_scorer(model, ScoringContext())
    assert isinstance(scorer, NeuralScorer)
    return scorer


def _check_tokenizer(scorer: NeuralScorer, block: SentenceBlock, language: str) -> None:
    """Raise `UserError` if the tokenizer is broken, and warn if it is for another language."""
    text = language_check.sample_text(block.sentences["text"].to_pylist())
    language_check.validate_tokenization(scorer.tokenizer, text, scorer.session.model)
    try:
        language_check.validate_language(scorer.tokenizer, text, language, scorer.session.model)
    except language_check.LanguageMismatchError as error:
        warnings.warn(str(error), stacklevel=3)  # points to the caller of `score`


def _score_expressions(
    scorer: NeuralScorer, block: SentenceBlock, words: pd.DataFrame
) -> pd.DataFrame:
    """Return each sentence's means over its marked words, and its whole-expression scores."""
    model = scorer.session.model
    word_score_names = ["surprisal", "probability", *model.list_word_score_names()]
    scores = average_word_scores(words, word_score_names, by="sentence")
    words_by_sentence = words.groupby("sentence")
    scores.insert(0, "words", words_by_sentence["word"].agg(" ".join))
    scores[TOTAL_SURPRISAL_SCORE] = words_by_sentence["surprisal"].sum(skipna=False)
    expression_score_names = [name for name in model.score_names if name not in scores]
    if expression_score_names:
        targets = block.words.append_column("occurrence", block.words["sentence"])
        table = scorer.score_expressions(block, targets)
        expression_scores = table.select(["occurrence", *expression_score_names]).to_pandas()
        scores = scores.join(expression_scores.set_index("occurrence"))
    return scores.assign(unscored=words_by_sentence["unscored"].first()).reset_index()


def _add_unscored_sentences(scores: pd.DataFrame, sentence_count: int, reason: str) -> pd.DataFrame:
    """Return `scores` with a row that gives `reason` for each sentence that has none."""
    all_sentences = pd.DataFrame({"sentence": np.arange(sentence_count)})
    all_scores = all_sentences.merge(scores, how="left", on="sentence")
    all_scores.loc[~all_scores["sentence"].isin(scores["sentence"]), "unscored"] = reason
    return all_scores


def _join_user_columns(frame: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """Return each row of `scores` after its row of `frame`, whose columns keep their names."""
    user_rows = frame.iloc[scores["sentence"].to_numpy()]
    scores = scores.drop(columns="sentence")
    for name in scores.columns.intersection(frame.columns):
        unused_name = name + _CLASH_SUFFIX
        while unused_name in frame.columns:
            unused_name += "_"
        scores = scores.rename(columns={name: unused_name})
    joined = pd.concat([user_rows.reset_index(drop=True), scores], axis=1)
    return joined.set_axis(user_rows.index)


def load_study(name: str, table: str = "words", results: str | Path = "results") -> pd.DataFrame:
    """Return one table of a finished study, from Parquet, so that text and types are exact.

    Args:
        name: The study's name.
        table: `words` for the scored words, or the name of another table, such as `tests`.
        results: The results directory.

    Raises:
        UserError: The study has not been run, or has no such table.
    """
    files = StudyFiles.from_directory(Path(results) / "studies" / name)
    output_paths = [files.words, *files.list_outputs()] if files.manifest_path.exists() else []
    table_paths = {path.stem: path for path in output_paths if path.suffix == ".parquet"}
    if table not in table_paths:
        hint = f"it has {', '.join(sorted(table_paths))}" if table_paths else "run the study first"
        raise UserError(f"{files.directory} has no table `{table}`; {hint}.")
    frame: pd.DataFrame = read_table(table_paths[table]).to_pandas()
    return frame
