"""Count a corpus's expressions in one shard of a frequency corpus."""

from idiomscope.analyses.phrases.counting import count_shard
from idiomscope.pipeline.runner import run_job


def main(snakemake):
    run_job(
        count_shard,
        snakemake,
        corpus=snakemake.input.corpus,
        text=snakemake.input.text,
        code_digest=snakemake.params.code_digest,
        shard_index=snakemake.wildcards.shard,
        shard_count=snakemake.wildcards.shards,
    )


if __name__ == "__main__":
    main(snakemake)
