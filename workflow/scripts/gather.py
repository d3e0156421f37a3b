"""Concatenate the shards of one scope's scores."""

from idiomscope.models.gather import gather_shards
from idiomscope.pipeline.runner import run_job


def main(snakemake):
    run_job(
        gather_shards, snakemake, scope=snakemake.wildcards.scope, shard_dirs=snakemake.input.shards
    )


if __name__ == "__main__":
    main(snakemake)
