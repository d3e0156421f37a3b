"""Search one shard of a corpus for a list of expressions."""

from idiomscope.corpora.search import find_shard
from idiomscope.pipeline.runner import run_job


def main(snakemake):
    run_job(
        find_shard,
        snakemake,
        source=snakemake.input.text,
        lexicon_path=snakemake.input.expressions,
        list_dataset=snakemake.params.list_dataset,
        shard_index=snakemake.wildcards.shard,
        shard_count=snakemake.wildcards.shards,
    )


if __name__ == "__main__":
    main(snakemake)
