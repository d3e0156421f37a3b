# Snakemake reads this profile by itself.
rerun-incomplete: true # so a killed run restarts as it is
scheduler: greedy # the default starts a solver for each round
max-checksum-file-size: 2000000000 # so a large file that has only a new date reruns nothing
