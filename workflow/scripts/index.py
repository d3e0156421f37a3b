"""Write the page that lists the studies."""

from idiomscope.pipeline.runner import run_job
from idiomscope.rendering.html.index_page import write_index


def main(snakemake):
    run_job(write_index, snakemake, report_manifest_paths=snakemake.input.reports)


if __name__ == "__main__":
    main(snakemake)
