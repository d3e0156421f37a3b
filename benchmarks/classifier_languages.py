"""The included multilingual classifier's accuracy in each language that has human labels.

Its settings were chosen on half of the MultiCoPIE and Dodiom expressions, and these results are for
the other half. Neither corpus was used for training or calibration. The results are also written to
the file that reports quote.
"""

import ast
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from corpus_data import MAGPIE_PATH, SEMEVAL_PATH, is_held_out
from harness import print_header, print_row
from idiomscope.configuration.config import load_config
from idiomscope.corpora.loader import CorpusLoader
from idiomscope.corpora.uses import Use
from idiomscope.labels import IDIOMATIC, LITERAL
from idiomscope.language.offsets import Span
from idiomscope.models.classifier import Classifier
from idiomscope.models.classifier.bundled import ACCURACY_FILE, MULTILINGUAL_CLASSIFIER
from idiomscope.models.classifier.scorer import Scorer
from idiomscope.models.classifier.serialization import NO_FOLD
from idiomscope.models.classifier.uses import compute_example_key
from idiomscope.models.scorer import ScoringContext
from idiomscope.statistics.metrics import (
    compute_auc_by_group,
    compute_classification_metrics,
    run_one_sample_t_test,
)
from idiomscope.storage.hashing import hash_file
from idiomscope.storage.paths import ModelFiles

SAMPLE_SIZE = 700
CONFIDENCE = 0.95
MULTICOPIE_SETTINGS = {
    "format": "table",
    "columns": {"sentence": "target sentence", "expression": "idiomatic expression"},
    "labels": {"1": IDIOMATIC, "0": LITERAL},
}


class EvaluationSet(NamedTuple):
    language: str
    corpus: str
    uses: list[Use]


def _read_uses(path: Path, **settings: Any) -> list[Use]:
    config = {
        "corpora": {"c": {"path": str(path), **settings}},
        "studies": [{"name": "s", "analysis": "usage", "corpus": "c"}],
    }
    rows = CorpusLoader(load_config(config).corpora["c"], [path])
    return [use for use in rows if use.targets and use.label in (IDIOMATIC, LITERAL)]


def _align_words(text: str, words: list[str]) -> dict[int, Span]:
    """Return the span of each of the sentence's `words` that `text` contains, by its index."""
    spans = {}
    offset = 0
    for index, word in enumerate(words):
        if (start := text.find(word, offset)) >= 0:
            offset = start + len(word)
            spans[index] = (start, offset)
    return spans


def _iter_dodiom_uses(path: Path) -> Iterator[Use]:
    """Yield the uses with the corpus's own word indices, so that the matcher plays no part."""
    for row in pd.read_csv(path).itertuples():
        spans = _align_words(row.submission, ast.literal_eval(row.words))
        indices = sorted(ast.literal_eval(row.idiom_indices))
        if spans.keys() >= set(indices):
            label = IDIOMATIC if row.category == "idiom" else LITERAL
            targets = tuple(spans[index] for index in indices)
            yield Use("", 0, row.submission, expression=row.idiom, label=label, targets=targets)


def iter_evaluation_sets(data_dir: Path) -> Iterator[EvaluationSet]:
    """Yield all the labeled uses of each corpus in a language other than English."""
    for language in ("ca", "it", "ru"):
        uses = _read_uses(
            data_dir / "multicopie/corpus.tsv",
            language=language,
            where={"language": language.upper()},
            **MULTICOPIE_SETTINGS,
        )
        yield EvaluationSet(language, "MultiCoPIE", uses)
    for language in ("it", "tr"):
        uses = list(_iter_dodiom_uses(data_dir / f"dodiom/dataset_{language}.csv"))
        yield EvaluationSet(language, "Dodiom", uses)
    uses = _read_uses(data_dir / SEMEVAL_PATH, dataset="semeval-pt")
    yield EvaluationSet("pt", "SemEval 2022 (noun compounds)", uses)


def _select_held_out_magpie(data_dir: Path, scorer: Scorer) -> EvaluationSet:
    """Return the uses of the idioms that the adapters of `scorer` were not trained on."""
    examples = scorer.classifier.training_examples.to_pandas()
    held_out_groups = set(examples.loc[examples["fold"] != NO_FOLD, "family"].tolist())
    uses = [
        use
        for use in _read_uses(data_dir / MAGPIE_PATH, dataset="magpie")
        if compute_example_key(use, "en").group_id in held_out_groups
    ]
    return EvaluationSet("en", "MAGPIE", uses)


def _compute_macro_f1(predictions: pd.DataFrame) -> float:
    y_pred = predictions["predicted"] == IDIOMATIC
    return compute_classification_metrics(y_pred, predictions["y_true"])["macro_f1"]


def _compute_jackknife_margin(predictions: pd.DataFrame) -> float:
    """Return the half-width of macro-F1's interval, leaving out one expression at a time.

    Dodiom has too few expressions for a bootstrap.
    """
    estimates = [
        _compute_macro_f1(predictions.drop(rows.index))
        for _, rows in predictions.groupby("expression")
    ]
    degrees_of_freedom = len(estimates) - 1
    standard_error = np.sqrt(degrees_of_freedom * np.var(estimates))
    return stats.t.ppf((1 + CONFIDENCE) / 2, degrees_of_freedom) * standard_error


def evaluate_sample(scorer: Scorer, evaluation_set: EvaluationSet) -> dict[str, Any]:
    """Return a row of the accuracy file, for a random sample of the uses."""
    language, corpus, all_uses = evaluation_set
    uses = random.Random(0).sample(all_uses, min(SAMPLE_SIZE, len(all_uses)))
    predictions = scorer.predict_labels(uses, language).to_pandas()
    predictions["expression"] = [use.expression for use in uses]
    predictions["y_true"] = [use.label == IDIOMATIC for use in uses]
    predictions = predictions.dropna(subset="predicted")
    aucs = compute_auc_by_group(
        predictions["p_idiomatic"], predictions["y_true"], predictions["expression"]
    )
    auc = run_one_sample_t_test(aucs, 0.5, "AUC", CONFIDENCE, limits=(0, 1))
    macro_f1 = _compute_macro_f1(predictions)
    margin = _compute_jackknife_margin(predictions)
    return {
        "language": language,
        "corpus": corpus,
        "uses": len(predictions),
        "expressions": predictions["expression"].nunique(),
        "ambiguous_expressions": len(aucs),
        "auc_within": auc.effect,
        "auc_within_low": auc.ci_low,
        "auc_within_high": auc.ci_high,
        "macro_f1": macro_f1,
        "macro_f1_low": max(macro_f1 - margin, 0),
        "macro_f1_high": min(macro_f1 + margin, 1),
    }


def print_result(classifier_name: str, row: dict[str, Any]) -> None:
    estimates = (
        f"{row[name]:.3f} ({row[f'{name}_low']:.3f} to {row[f'{name}_high']:.3f})"
        for name in ("auc_within", "macro_f1")
    )
    size = (
        f"{row['uses']} uses of {row['expressions']} expressions,"
        f" {row['ambiguous_expressions']} with both labels"
    )
    print_row(classifier_name, row["language"], row["corpus"], size, *estimates)


def evaluate_classifier_languages(data_dir: Path) -> None:
    """Print the accuracy of both included classifiers, and rewrite `ACCURACY_FILE`."""
    english_model = Classifier(precision="fp32")
    scorer = Scorer(english_model.get_variant(MULTILINGUAL_CLASSIFIER.name), ScoringContext())
    evaluation_sets = [
        EvaluationSet(language, corpus, [use for use in uses if is_held_out(use.expression)])
        for language, corpus, uses in iter_evaluation_sets(data_dir)
    ]
    magpie = _select_held_out_magpie(data_dir, scorer)
    print_header("Classifier", "Language", "Corpus", "Data", "AUC within", "Macro-F1")
    rows = []
    for evaluation_set in (*evaluation_sets, magpie):
        rows.append(evaluate_sample(scorer, evaluation_set))
        print_result("multilingual", rows[-1])
    parameters_path = ModelFiles.from_directory(MULTILINGUAL_CLASSIFIER.directory).parameters
    table = pd.DataFrame(rows).assign(parameters_sha256=hash_file(parameters_path))
    table.to_csv(ACCURACY_FILE, index=False, float_format="%.3f", lineterminator="\n")
    # It predicts each of these uses with the cross-validation fold that held its idiom out.
    print_result("english", evaluate_sample(Scorer(english_model, ScoringContext()), magpie))
