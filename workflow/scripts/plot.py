"""Draw the figures of one study."""

from idiomscope.pipeline.runner import run_job
from idiomscope.rendering.study_figures import plot_study


def main(snakemake):
    run_job(plot_study, snakemake, study_files=snakemake.input.study_files)


if __name__ == "__main__":
    main(snakemake)
