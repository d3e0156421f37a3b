"""The classifier's accuracy on MAGPIE, SemEval and PARSEME, through the workflow.

Features and settings were tuned on half of the MAGPIE and SemEval expressions, and the results are
for the held-out half. Nothing was tuned on PARSEME.
"""

import json
import random
import re
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

import idiomscope
from corpus_data import (
    MAGPIE_PATH,
    SEMEVAL_PATH,
    is_held_out,
    read_json_lines,
    sample_ambiguous_idioms,
)
from harness import format_f1, make_study, measure_workflow, print_header, print_row
from idiomscope.corpora.format import Corpus
from idiomscope.corpora.formats import cupt
from idiomscope.corpora.uses import Use
from idiomscope.labels import CHANCE, IDIOMATIC
from idiomscope.statistics.metrics import (
    bootstrap_macro_f1_interval,
    compute_auc_by_group,
    compute_classification_metrics,
    run_one_sample_t_test,
)

XLM_ROBERTA = "FacebookAI/xlm-roberta-base"
ROBERTA = "FacebookAI/roberta-base"
PARSEME_CATEGORY_PATTERN = re.compile(r"[\t;]\d+:([A-Z][\w.]+)(?=;|$)", re.MULTILINE)
RANDOM_SAMPLE_SIZE = 3000

type Lemmas = tuple[str, ...]


def _predict_labels(
    work_dir: Path, corpora: dict[str, Any], settings: dict[str, Any], test_names: list[str]
) -> dict[str, pd.DataFrame]:
    """Return the predictions of a classifier with `settings` for each corpus in `test_names`."""
    config = {
        "corpora": corpora,
        "models": {"classifier": {"kind": "classifier", **settings}},
        "studies": [make_study(name, "detection", name, "classifier") for name in test_names],
    }
    measure_workflow(work_dir, config, "--until", "analyse")
    results_dir = work_dir / "results"
    return {name: idiomscope.load_study(name, "predictions", results_dir) for name in test_names}


def _select_unseen(uses: pd.DataFrame) -> pd.DataFrame:
    """Return the uses of held-out expressions whose prediction used no label of that expression."""
    uses = uses.dropna(subset=["label", "predicted"])
    # A training use gets the prediction of the fold that excluded its expression.
    is_out_of_sample = uses["use_seen"] | ~uses["expression_seen"]
    return uses[uses["expression"].map(is_held_out) & is_out_of_sample]


def _describe_size(uses: pd.DataFrame) -> str:
    return f"{len(uses):,} uses of {uses['expression'].nunique()} expressions"


def _print_macro_f1(name: str, uses: pd.DataFrame, comparison: str = "") -> None:
    y_pred = uses["predicted"] == IDIOMATIC
    y_true = uses["label"] == IDIOMATIC
    macro_f1 = compute_classification_metrics(y_pred, y_true)["macro_f1"]
    ci_low, ci_high = bootstrap_macro_f1_interval(y_pred, y_true, uses["expression"], 0.95, 0)
    estimate = f"{macro_f1:.3f} ({ci_low:.3f} to {ci_high:.3f})"
    print_row(f"{name}: macro-F1", _describe_size(uses), estimate, comparison)


def _select_held_out_lines(lines: list[str]) -> list[str]:
    return [line for line in lines if is_held_out(json.loads(line)["idiom"])]


def _evaluate_on_magpie(data_dir: Path, work_dir: Path) -> None:
    """Evaluate the included classifier."""
    all_lines = _select_held_out_lines(read_json_lines(data_dir / MAGPIE_PATH))
    samples = {
        "ambiguous": _select_held_out_lines(sample_ambiguous_idioms(data_dir / MAGPIE_PATH)),
        "random": random.Random(0).sample(all_lines, min(len(all_lines), RANDOM_SAMPLE_SIZE)),
    }
    for name, lines in samples.items():
        (work_dir / f"{name}.jsonl").write_text("\n".join(lines), encoding="utf-8")
    corpora = {name: {"dataset": "magpie", "path": f"{name}.jsonl"} for name in samples}
    predictions = _predict_labels(work_dir, corpora, {}, list(samples))
    uses = _select_unseen(predictions["ambiguous"])
    aucs = compute_auc_by_group(uses["p_idiomatic"], uses["label"] == IDIOMATIC, uses["expression"])
    mean_auc = run_one_sample_t_test(aucs, 0.5, "AUC", 0.95)
    estimate = f"{mean_auc.effect:.3f} ({mean_auc.ci_low:.3f} to {mean_auc.ci_high:.3f})"
    print_row("Unseen MAGPIE idioms: AUC within", _describe_size(uses), estimate, "")
    _print_macro_f1("Unseen MAGPIE idioms", _select_unseen(predictions["random"]))


def _evaluate_on_semeval(data_dir: Path, work_dir: Path) -> None:
    """Evaluate one classifier for both languages, cross-validated over the expressions."""
    path = str(data_dir / SEMEVAL_PATH)
    languages = ["en", "pt"]
    corpora = {language: {"dataset": f"semeval-{language}", "path": path} for language in languages}
    settings = {"checkpoint": XLM_ROBERTA, "train": languages, "decoys": 0}
    predictions = _predict_labels(work_dir, corpora, settings, languages)
    _print_macro_f1(
        "Unseen SemEval expressions",
        _select_unseen(pd.concat(predictions.values())),
        "0.89, the task's winner, on its test set",
    )
    for language, uses in predictions.items():
        _print_macro_f1(f"The same, in `{language}`", _select_unseen(uses))


def _split_parseme(data_dir: Path, language: str) -> dict[str, list[str]]:
    """Return training and test text: two files if there are two, otherwise one file's halves."""
    sentences = (data_dir / f"parseme/{language}.cupt").read_text(encoding="utf-8").split("\n\n")
    train_path = data_dir / f"parseme/{language}-train.cupt"
    if train_path.exists():
        return {"train": [train_path.read_text(encoding="utf-8")], "test": sentences}
    middle = len(sentences) // 2
    return {"train": sentences[:middle], "test": sentences[middle:]}


def _read_annotated_uses(work_dir: Path, settings: dict[str, Any]) -> list[Use]:
    rows = cupt.read(work_dir / settings["path"], Corpus.model_validate(settings))
    return [row for row in rows if isinstance(row, Use) and row.targets]


def _sort_lemmas(expression: str) -> Lemmas:
    return tuple(sorted(expression.casefold().split()))


def _describe_match_f1(matches: pd.DataFrame, gold_uses: Counter[tuple[str, Lemmas]]) -> str:
    """Count a match as correct if it has the words and the lemmas of an annotated use."""
    annotated = matches.dropna(subset="label")
    keys = zip(annotated["sentence_id"], map(_sort_lemmas, annotated["expression"]), strict=True)
    return format_f1((Counter(keys) & gold_uses).total(), len(matches), gold_uses.total())


def _evaluate_on_parseme(data_dir: Path, work_dir: Path, language: str) -> None:
    """Search the test text for the training text's expressions, listed as lemmas."""
    corpora = {}
    for name, sentences in _split_parseme(data_dir, language).items():
        text = "\n\n".join([*sentences, ""])
        (work_dir / f"{name}.cupt").write_text(text, encoding="utf-8")
        corpora[name] = {
            "format": "cupt",
            "path": f"{name}.cupt",
            "language": language,
            "labels": dict.fromkeys(PARSEME_CATEGORY_PATTERN.findall(text), IDIOMATIC),
            "expressions": "expressions.txt",
        }
    expressions = {use.expression for use in _read_annotated_uses(work_dir, corpora["train"])}
    (work_dir / "expressions.txt").write_text("\n".join(sorted(expressions)), encoding="utf-8")
    checkpoint = ROBERTA if language == "en" else XLM_ROBERTA
    settings = {"checkpoint": checkpoint, "train": "train", "unlabelled": CHANCE}
    matches = _predict_labels(work_dir, corpora, settings, ["test"])["test"]
    listed_lemmas = set(map(_sort_lemmas, expressions))
    gold_uses = Counter(
        (use.sentence_id, _sort_lemmas(use.expression))
        for use in _read_annotated_uses(work_dir, corpora["test"])
        if _sort_lemmas(use.expression) in listed_lemmas
    )
    print_row(
        f"PARSEME `{language}`: F1",
        f"{gold_uses.total()} uses, {len(matches)} matches",
        _describe_match_f1(matches[matches["predicted"] == IDIOMATIC], gold_uses),
        f"the matcher alone: {_describe_match_f1(matches, gold_uses)}",
    )


def evaluate_classifier(data_dir: Path, temp_dir: Path) -> None:
    def create_work_dir(name: str) -> Path:
        (temp_dir / name).mkdir()
        return temp_dir / name

    print_header("Measure", "Data", "idiomscope (95% CI)", "For comparison")
    _evaluate_on_magpie(data_dir, create_work_dir("magpie"))
    _evaluate_on_semeval(data_dir, create_work_dir("semeval"))
    for language in ("en", "fr", "it", "bg"):
        _evaluate_on_parseme(data_dir, create_work_dir(f"parseme-{language}"), language)
