"""Score one shard of a corpus with one model."""

from idiomscope.models.scoring import score_shard
from idiomscope.pipeline.runner import run_job
from idiomscope.storage.paths import CACHE_DIR


def main(snakemake):
    run_job(
        score_shard,
        snakemake,
        scopes=snakemake.wildcards.scopes.split("+"),
        corpus=snakemake.input.corpus,
        checkpoint_manifest=snakemake.input.checkpoint_manifest or None,
        trained=snakemake.input.trained or None,
        cache_dir=CACHE_DIR,
        compute=snakemake.config.get("compute", {}),
        shard_index=snakemake.wildcards.shard,
        shard_count=snakemake.wildcards.shards,
        threads=snakemake.threads,
    )


if __name__ == "__main__":
    main(snakemake)
