"""What the Snakemake rules call: the steps of a plan, their staleness, and running a job."""
