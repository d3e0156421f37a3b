"""How well `fitted` predicts human ratings of held-out expressions.

Features and their weights were tuned on half of the expressions, split by their case-folded form,
and the table is for the held-out half. No prediction uses its own expression's rating.
"""

from pathlib import Path

import pandas as pd
import yaml

import idiomscope
from corpus_data import is_held_out
from harness import REPO_ROOT, measure_workflow, print_header, print_row
from idiomscope.statistics.correlation import compute_spearman_correlation

# Each configuration in docs/examples, with the rating to evaluate in each of its studies.
RATINGS_BY_EXAMPLE = {
    "norms": {"decomposability": "decomposability", "cloze": "cloze"},
    "compounds": {"compounds": "compositionality"},
}


def _run_example(name: str, data_dir: Path, work_dir: Path) -> None:
    work_dir.mkdir()
    for path in (data_dir / name).iterdir():
        (work_dir / path.name).symlink_to(path.resolve())
    config = yaml.safe_load((REPO_ROOT / f"docs/examples/{name}.yaml").read_text())
    for model in config["models"].values():
        model["precision"] = "auto"
    measure_workflow(work_dir, config)


def _print_correlations(rating: str, model: str, means: pd.DataFrame) -> None:
    """Compare `fitted` with the single score that correlates best on the tuning half."""
    held_out_mask = means.index.str.casefold().map(is_held_out).to_numpy(bool)
    tuning_correlations = means[~held_out_mask].corr("spearman")["value"]
    best_score = tuning_correlations.drop(["value", "fitted"]).abs().idxmax()
    held_out = means[held_out_mask]
    best_rho = held_out.corr("spearman").loc["value", best_score]
    fitted_rho = compute_spearman_correlation(
        held_out["fitted"].to_numpy(),
        held_out["value"].to_numpy(),
        held_out.index.to_numpy(),
        {},
        is_cross_validated=True,
    ).run_test(0.95)
    print_row(
        rating,
        model,
        len(held_out),
        f"{best_rho:.2f} ({best_score})",
        f"{fitted_rho.effect:.2f}",
        f"{fitted_rho.ci_low:.2f} to {fitted_rho.ci_high:.2f}",
    )


def _evaluate_study(study: str, rating: str, results_dir: Path) -> None:
    fitted = idiomscope.load_study(study, "fitted", results_dir).query("rating == @rating")
    correlations = idiomscope.load_study(study, "ratings", results_dir).query("rating == @rating")
    uses = idiomscope.load_study(study, "uses", results_dir)
    uses = uses.merge(fitted[["model", "occurrence", "value", "fitted"]].dropna())
    for model, model_uses in uses.groupby("model", sort=False):
        score_names = correlations.loc[correlations["model"] == model, "score"].unique()
        means = model_uses.groupby("expression")[["value", *score_names]].mean()
        _print_correlations(rating, model, means)


def evaluate_fitted_ratings(data_dir: Path, temp_dir: Path) -> None:
    print_header("Rating", "Model", "Expressions", "Best single score", "`fitted`", "95% CI")
    for example, rating_by_study in RATINGS_BY_EXAMPLE.items():
        _run_example(example, data_dir, temp_dir / example)
        for study, rating in rating_by_study.items():
            _evaluate_study(study, rating, temp_dir / example / "results")
