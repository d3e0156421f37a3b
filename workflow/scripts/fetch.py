"""Fetch one checkpoint, and record its revision and digests."""

from idiomscope.models.inference.checkpoints import fetch_model
from idiomscope.pipeline.runner import run_job


def main(snakemake):
    run_job(fetch_model, snakemake)


if __name__ == "__main__":
    main(snakemake)
