"""Analyze the scores of one study."""

from idiomscope.analyses.run import analyze_study
from idiomscope.pipeline.runner import run_job


def main(snakemake):
    run_job(
        analyze_study,
        snakemake,
        corpus=snakemake.params.corpus,
        scores=snakemake.params.scores,
        predictions=snakemake.input.predictions or None,
        counts=snakemake.input.counts or None,
    )


if __name__ == "__main__":
    main(snakemake)
