"""Download the files of one data set."""

from idiomscope.corpora.download import download_dataset
from idiomscope.pipeline.runner import run_job


def main(snakemake):
    run_job(
        download_dataset, snakemake, download_dir=f"results/downloads/{snakemake.wildcards.dataset}"
    )


if __name__ == "__main__":
    main(snakemake)
