"""Demasking and causal scoring, beside transformers, minicons and ONNX Runtime."""

import json
import random
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from transformers import AutoTokenizer

import idiomscope
from corpus_data import (
    MAGPIE_PATH,
    SEMEVAL_PATH,
    get_news_path,
    list_leipzig_files,
    read_json_lines,
    read_shuffled_sentences,
)
from harness import make_study, measure_workflow, print_header, print_row, run_implementation
from idiomscope.language.span_markup import format_span_markup
from idiomscope.models.inference.batching import MAX_PADDING_FRACTION
from idiomscope.models.inference.cpu_info import has_bf16
from stub_runner import measure_score_stage

ROBERTA = "FacebookAI/roberta-base"
XLM_ROBERTA = "FacebookAI/xlm-roberta-base"
MODERNBERT = "answerdotai/ModernBERT-base"
GPT2 = "openai-community/gpt2"
CAUSAL_CHECKPOINTS = (GPT2, "HuggingFaceTB/SmolLM2-135M", "EleutherAI/pythia-160m")
MASKED_BASELINES = ("pipeline", "minicons", "onnxruntime")
MAX_SENTENCE_TOKENS = 60


class DemaskingCase(NamedTuple):
    name: str
    language: str
    checkpoint: str
    baselines: tuple[str, ...]
    mask_count_by_length: dict[int, int]  # the length is in tokens


DEMASKING_CASES = (
    DemaskingCase("English", "en", ROBERTA, MASKED_BASELINES, {40: 140, 10: 200, 200: 100}),
    DemaskingCase("French", "fr", XLM_ROBERTA, MASKED_BASELINES, {40: 60}),
    DemaskingCase("ModernBERT", "en", MODERNBERT, ("pipeline",), {40: 140}),
)


def select_texts(
    sentences: list[str], checkpoint: str, target_length: int, mask_count: int
) -> list[str]:
    """Return texts within 20% of `target_length` tokens, with about `mask_count` word tokens.

    Sentences are concatenated to reach a length above MAX_SENTENCE_TOKENS.
    """
    tokenizer = AutoTokenizer.from_pretrained(checkpoint)
    texts = []
    text = ""
    for sentence in sentences:
        text = f"{text} {sentence}".strip() if target_length > MAX_SENTENCE_TOKENS else sentence
        length = len(tokenizer(text)["input_ids"])
        if length < 0.8 * target_length:
            continue
        if length <= 1.2 * target_length:
            texts.append(text)
            mask_count -= length - 4  # special tokens and punctuation are not masked
            if mask_count <= 0:
                break
        text = ""
    return texts


def run_scorer(implementation: str, **task: Any) -> dict[str, Any]:
    environment_name = None if implementation == "idiomscope" else "neural"
    return run_implementation("language_models", implementation, environment_name, **task)


def _format_demasking_rates(rates: dict[str, float]) -> list[str]:
    cells = [f"{rates[name]:.1f}" if name in rates else "" for name in ("fp32", "bf16")]
    for name in MASKED_BASELINES:
        is_measured = name in rates
        cells.append(
            f"{rates[name]:.1f} ({rates['fp32'] / rates[name]:.2f}x)" if is_measured else ""
        )
    has_both = "bf16" in rates and "onnxruntime" in rates
    cells.append(f"{rates['bf16'] / rates['onnxruntime']:.2f}x" if has_both else "")
    return cells


def benchmark_demasking(data_dir: Path, temp_dir: Path) -> None:
    print_header("Text", "fp32", "bf16", "Pipeline", "minicons", "ONNX Runtime", "bf16 to ONNX")
    text_paths = {"en": get_news_path(data_dir), "fr": list_leipzig_files(data_dir, "fra")[0]}
    precisions = ["fp32", "bf16"] if has_bf16() else ["fp32"]
    versions = set()
    for case in DEMASKING_CASES:
        sentences = read_shuffled_sentences(text_paths[case.language])
        text_sets = [
            {
                "texts": select_texts(sentences, case.checkpoint, length, mask_count),
                "batch_sizes": [max(1, 320 // length), 1280 // length],
            }
            for length, mask_count in case.mask_count_by_length.items()
        ]
        settings = {"kind": "masked", "masking": "piece", "language": case.language}
        rates = {}
        for name in (*precisions, *case.baselines):
            is_baseline = name in case.baselines
            result = run_scorer(
                name if is_baseline else "idiomscope",
                checkpoint=case.checkpoint,
                text_sets=text_sets,
                temp_dir=str(temp_dir),
                settings=settings | {"precision": "fp32" if is_baseline else name},
            )
            rates[name] = np.divide(result["token_counts"], result["seconds"])
            versions.add(result["version"])
        for index, length in enumerate(case.mask_count_by_length):
            set_rates = {name: values[index] for name, values in rates.items()}
            print_row(f"{case.name}, {length} tokens", *_format_demasking_rates(set_rates))
    print("\nMasks per second, and in brackets idiomscope's fp32 rate over the baseline's.")
    print(", ".join(sorted(versions)))


def _sample_magpie(data_dir: Path, count: int) -> dict[str, list[str]]:
    lines = random.Random(0).sample(read_json_lines(data_dir / MAGPIE_PATH), count)
    uses = map(json.loads, lines)
    return {"texts": [format_span_markup(use["context"][2], use["offsets"]) for use in uses]}


def _sample_semeval(data_dir: Path, count: int) -> dict[str, list[str]]:
    rows = pd.read_csv(data_dir / SEMEVAL_PATH).dropna().query("Language == 'EN'")
    rows["start"] = [row.Target.lower().find(row.MWE.lower()) for row in rows.itertuples()]
    rows = rows[rows["start"] >= 0].sample(count, random_state=0)
    texts = [
        format_span_markup(row.Target, [(row.start, row.start + len(row.MWE))])
        for row in rows.itertuples()
    ]
    return {"texts": texts, "before": list(rows["Previous"]), "after": list(rows["Next"])}


def benchmark_causal_scoring(data_dir: Path, sentence_count: int = 128) -> None:
    news = {"texts": read_shuffled_sentences(get_news_path(data_dir))[:sentence_count]}
    text_sets = {
        "MAGPIE, targets": _sample_magpie(data_dir, sentence_count),
        "SemEval with context, targets": _sample_semeval(data_dir, sentence_count // 2),
        "News, all words": news,
    }
    print_header("Sentences per second", *text_sets, "News against minicons")
    for checkpoint in CAUSAL_CHECKPOINTS:
        task = {"checkpoint": checkpoint, "settings": {"kind": "causal"}}
        all_sets = list(text_sets.values())
        durations = run_scorer("idiomscope", text_sets=all_sets, **task)["seconds"]
        baseline_durations = run_scorer("batched", text_sets=all_sets, **task)["seconds"]
        cells = [
            f"{len(text_set['texts']) / seconds:.1f} ({baseline_seconds / seconds:.2f}x)"
            for text_set, seconds, baseline_seconds in zip(
                all_sets, durations, baseline_durations, strict=True
            )
        ]
        minicons_cell = ""
        if checkpoint == GPT2:
            (minicons_seconds,) = run_scorer("minicons", text_sets=[news], **task)["seconds"]
            minicons_cell = f"{minicons_seconds / durations[-1]:.2f}x"
        print_row(Path(checkpoint).name, *cells, minicons_cell)
    print("\nIn brackets, idiomscope's rate over that of plain transformers in sorted batches.")


def benchmark_preparation(data_dir: Path, temp_dir: Path) -> None:
    print_header("Stub model, 65,536 tokens per batch", "Words", "Words per second", "Median batch")
    news = ("text", get_news_path(data_dir), "all")
    magpie = ("magpie", data_dir / MAGPIE_PATH, "targets")
    masked = ("masked", ROBERTA)
    causal = ("causal", GPT2)
    for name, model, corpus, max_padding_fraction in (
        ("Masked, all words", masked, news, None),
        ("Masked, targets", masked, magpie, None),
        ("Masked, targets, padded", masked, magpie, MAX_PADDING_FRACTION),
        ("Masked, targets, equal lengths only", masked, magpie, 0.0),
        ("Causal, all words", causal, news, None),
        ("Causal, targets", causal, magpie, None),
        ("Causal, targets, padded", causal, magpie, MAX_PADDING_FRACTION),
    ):
        result = measure_score_stage(*model, *corpus, max_padding_fraction, temp_dir)
        print_row(
            name,
            f"{result.word_count:,}",
            f"{result.word_count / result.cpu_seconds:,.0f}",
            f"{result.median_batch_fill:.0%} full",
        )
    print("\nBy the CPU time of all threads, from opening the checkpoint to the stored scores.")


def compare_precisions(data_dir: Path) -> None:
    if not has_bf16():
        print("\nThis processor has no bf16 instructions.")
        return
    texts = read_shuffled_sentences(get_news_path(data_dir))[:30]
    fp32_scores = idiomscope.score(texts, ROBERTA, precision="fp32")
    bf16_scores = idiomscope.score(texts, ROBERTA, precision="bf16")
    errors = (fp32_scores["surprisal"] - bf16_scores["surprisal"]).abs()
    changed_fraction = (fp32_scores["rank1"] != bf16_scores["rank1"]).mean()
    print_header(
        "bf16 against fp32", "Mean error (bits)", "99th percentile", "Largest", "Top-1 changes"
    )
    print_row(
        f"{len(errors):,} words",
        *(f"{error:.3f}" for error in (errors.mean(), errors.quantile(0.99), errors.max())),
        f"{changed_fraction:.1%}",
    )


def benchmark_scoring_workflow(data_dir: Path, temp_dir: Path) -> None:
    texts = select_texts(read_shuffled_sentences(get_news_path(data_dir)), ROBERTA, 40, 1200)
    # A table needs a target, so each sentence's first word is marked.
    marked_texts = [format_span_markup(text, [(0, text.index(" "))]) for text in texts]
    table_path = temp_dir / "marked.tsv"
    table_path.write_text("\n".join(["sentence", *marked_texts]), encoding="utf-8")
    config = {
        "corpora": {"news": {"format": "table", "path": str(table_path), "language": "en"}},
        "models": {"roberta": {"kind": "masked", "checkpoint": ROBERTA}},
        "studies": [make_study("news", "predictability", "news", "roberta", scope="all")],
    }
    work_dir = temp_dir / "demasking"
    seconds = measure_workflow(work_dir, config).seconds
    idle_seconds = measure_workflow(work_dir, config).seconds
    mask_count = idiomscope.load_study("news", results=work_dir / "results")["pieces"].sum()
    print_header("Through snakemake", "Table to report", "Masks per second", "With nothing to do")
    print_row(
        f"{mask_count:,.0f} masks, 40 tokens",
        f"{seconds:.0f} s",
        f"{mask_count / seconds:.1f}",
        f"{idle_seconds:.1f} s",
    )
