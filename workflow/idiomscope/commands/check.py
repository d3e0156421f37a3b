"""`idiomscope check`: how each corpus is read, and how long scoring will take."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from idiomscope.commands.run import build_snakemake_arguments, run_with_progress
from idiomscope.configuration.config import read_config
from idiomscope.corpora.lexicon_summary import describe_rejected_entries
from idiomscope.corpora.sampling import hash_to_uniform
from idiomscope.corpora.schemas import SentenceBlock, group_target_spans, iter_sentence_blocks
from idiomscope.labels import UNLABELED
from idiomscope.language.span_markup import format_span_markup
from idiomscope.models.scorer import BaseScorer, ScoringContext, create_scorer
from idiomscope.pipeline.plan import Plan
from idiomscope.pipeline.steps.corpora import CorpusStep
from idiomscope.pipeline.steps.counts import CountStep
from idiomscope.pipeline.steps.models import ScoreStep
from idiomscope.storage.paths import CorpusFiles, CountFiles
from idiomscope.storage.tables import read_table

_MAX_EXAMPLES = 3
_MAX_EXAMPLE_LENGTH = 100
# Trials grow until one takes _TRIAL_SECONDS. The first is small, because a masked model on a slow
# CPU scores only a few words a second; a fast model needs more words to be timed.
_TRIAL_WORD_COUNTS = (24, 150, 1200)
_TRIAL_SECONDS = 1
# The time for each word, relative to that in the other scopes.
_RELATIVE_COST_BY_SCOPE = {"expression": 2, "layers": 1.5}


def check_config(config_path: Path) -> int:
    """Run the rule `check`, print what it read and the time estimates, and return its status."""
    plan = Plan(read_config(config_path))
    options = ["--configfile", str(config_path), "--keep-going", "--", "check"]
    exit_status = run_with_progress(
        build_snakemake_arguments(options, add_configfile=False, add_cores=True)
    )
    # How a corpus was read is worth seeing even if one of its studies was rejected.
    _print_corpus_summaries(plan)
    if exit_status == 0:
        _print_scoring_estimates(plan)
    return exit_status


def _print_corpus_summaries(plan: Plan) -> None:
    # A `find` step follows the `read` step of its corpus, and replaces it here.
    last_steps = {step.corpus: step for step in plan.list_steps(CorpusStep)}
    for step in last_steps.values():
        if plan.get_status(step).is_up_to_date:
            corpus = CorpusFiles.model_validate(step.output_paths)
            print(*_describe_corpus(corpus), "", sep="\n")
    for count_step in plan.list_steps(CountStep):
        if plan.get_status(count_step).is_up_to_date:
            counts = read_table(CountFiles.model_validate(count_step.output_paths).counts)
            values = counts["count"].drop_null().to_numpy()
            print(
                f"Expressions of {count_step.corpus} with a count of zero in {count_step.text}:"
                f" {(values == 0).sum():,} of {len(values):,}\n"
            )


def _describe_corpus(corpus: CorpusFiles) -> Iterator[str]:
    """Yield the lines of a corpus's summary."""
    metadata = corpus.metadata
    sentence_count = metadata.get("searched_sentences", metadata["sentences"])
    word_count = metadata.get("searched_words", metadata["words"])
    yield f"Corpus {corpus.name}: {sentence_count:,} sentences, {word_count:,} words"
    yield from _describe_uses(corpus)
    for reason, rows in read_table(corpus.set_aside).to_pandas().groupby("reason"):
        yield f"  Skipped, because {reason}: {len(rows):,}"
        for row in rows.head(_MAX_EXAMPLES).itertuples():
            yield f"    {row.source}, row {row.row}: {row.text[:_MAX_EXAMPLE_LENGTH]}"
    if metadata["not_sampled"]:
        yield f"  Not in the sample: {metadata['not_sampled']:,}"
    for note in metadata.get("notes", ()):
        yield f"  {note}"
    for line in describe_rejected_entries(metadata.get("refused", {})):
        yield f"  {line}"


def _describe_uses(corpus: CorpusFiles) -> Iterator[str]:
    """Yield each label's counts, and examples with their target words marked."""
    occurrences = read_table(corpus.occurrences).to_pandas().fillna({"label": UNLABELED})
    target_spans = group_target_spans(read_table(corpus.targets))
    texts = read_table(corpus.sentences, ["text"])["text"]
    # Until they are labeled, a search's matches include chance matches.
    noun = "matches" if "searched_words" in corpus.metadata else "uses"
    for label, uses in occurrences.groupby("label"):
        yield f"  {label}: {len(uses):,} {noun} of {uses['expression'].nunique():,} expressions"
        for use in uses.sample(min(_MAX_EXAMPLES, len(uses)), random_state=0).itertuples():
            spans = target_spans.get(use.occurrence, [])
            yield f"    {format_span_markup(texts[use.sentence].as_py(), spans)}"


def _print_scoring_estimates(plan: Plan) -> None:
    total_seconds = 0.0
    for step in plan.list_steps(ScoreStep):
        if not step.model_settings.is_neural or step.scope.name == "labels":
            continue
        word_count, seconds = _estimate_scoring_time(step)
        total_seconds += seconds
        print(
            f"Scoring {word_count:,} words of {step.corpus} with {step.model} ({step.scope}): about"
            f" {_format_duration(seconds)}",
            flush=True,
        )
    if total_seconds:
        print(
            f"Language models will take about {_format_duration(total_seconds)} on this machine,"
            " or less if some words are already scored."
        )


def _format_duration(seconds: float) -> str:
    if seconds < 120:
        return f"{max(seconds, 1):.0f} s"
    if seconds < 7200:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h"


def _estimate_scoring_time(step: ScoreStep) -> tuple[int, float]:
    """Return the number of words that a step scores, and its seconds at the rate of a trial."""
    corpus = CorpusFiles.model_validate(step.corpus_step.output_paths)
    scores_all_words = step.scope.name == "all" or step.scope.is_reference
    word_mask = read_table(corpus.words, ["is_target"])["is_target"].to_numpy() | scores_all_words
    sampled_fraction = 1.0
    if step.scope.sample_size is not None:
        sampled_fraction = min(1, step.scope.sample_size / corpus.metadata["sentences"])
    word_count = round(word_mask.sum() * sampled_fraction)

    scorer = create_scorer(step.model_settings, ScoringContext(step.config.compute))
    block = next(iter_sentence_blocks(corpus))
    block_word_mask = block.words["is_target"].to_numpy() | scores_all_words
    seconds_per_word = _measure_seconds_per_word(scorer, block, block_word_mask)
    relative_cost = _RELATIVE_COST_BY_SCOPE.get(step.scope.name, 1)
    return word_count, word_count * seconds_per_word * relative_cost


def _measure_seconds_per_word(
    scorer: BaseScorer, block: SentenceBlock, word_mask: NDArray[np.bool_]
) -> float:
    """Time the scorer on the masked words of randomly chosen whole sentences."""
    sentence_indices = block.get_sentence_indices()
    random_order = np.argsort(
        hash_to_uniform(block.sentences["fingerprint"].to_numpy(), "check", 0)
    )
    word_counts = np.bincount(sentence_indices, word_mask, len(random_order))[random_order]
    preceding_word_counts = np.cumsum(word_counts) - word_counts
    first_word_mask = word_mask & (np.cumsum(word_mask) == 1)
    scorer.words(block, first_word_mask)  # loads the model, which must not be timed
    for trial_word_count in _TRIAL_WORD_COUNTS:
        trial_sentences = random_order[preceding_word_counts < trial_word_count]
        trial_mask = word_mask & np.isin(sentence_indices, trial_sentences)
        start_time = time.perf_counter()
        scorer.words(block, trial_mask)
        seconds = time.perf_counter() - start_time
        if seconds > _TRIAL_SECONDS:
            break
    return seconds / max(int(trial_mask.sum()), 1)
