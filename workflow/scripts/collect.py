"""Merge the shards of a search into a corpus of matches."""

from idiomscope.corpora.search import collect_matches
from idiomscope.pipeline.runner import run_job


def main(snakemake):
    run_job(
        collect_matches,
        snakemake,
        source=snakemake.input.text,
        shard_dirs=snakemake.input.shards,
    )


if __name__ == "__main__":
    main(snakemake)
