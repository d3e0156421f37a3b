"""Train one model."""

from idiomscope.models.training import train_model
from idiomscope.pipeline.runner import run_job
from idiomscope.storage.paths import CACHE_DIR


def main(snakemake):
    run_job(
        train_model,
        snakemake,
        corpora=snakemake.params.corpora,
        checkpoint_manifest=snakemake.input.checkpoint_manifest or None,
        cache_dir=CACHE_DIR,
        compute=snakemake.config.get("compute", {}),
        threads=snakemake.threads,
    )


if __name__ == "__main__":
    main(snakemake)
