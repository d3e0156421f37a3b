"""Add up the counts of a frequency corpus's shards."""

from idiomscope.analyses.phrases.counting import collect_counts
from idiomscope.pipeline.runner import run_job


def main(snakemake):
    run_job(collect_counts, snakemake, shard_dirs=snakemake.input.shards)


if __name__ == "__main__":
    main(snakemake)
