# snakemake --profile config/profiles/slurm --configfile my.yaml
#
# Memory and time are set by the rules, from the size of the input, and double on each retry.
# Partitions and GPUs are set under `compute` in the study's configuration; see docs/clusters.md.
executor: slurm
jobs: 50
retries: 2
latency-wait: 30
rerun-incomplete: true
local-cores: 2 # downloads, figures and reports run where Snakemake does

# Two threads fit any node. Raise them to what yours have.
set-threads:
  train: 2
  score: 2

# default-resources:
#   slurm_account: my-project
