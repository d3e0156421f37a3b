rule count_shard:
    """Count a corpus's expressions and their words in one shard of a frequency corpus."""
    input:
        unpack(get_inputs(CountStep)),
    output:
        temp(directory("results/counts/{corpus}/{text}/shard_{digest}_{shard}_{shards}")),
    log:
        "results/logs/count/{corpus}/{text}/{digest}_{shard}_{shards}.log",
    priority: 1
    conda:
        CONDA_ENV
    resources:
        **get_resources(CountStep),
    params:
        spec=get_spec(CountStep),
        code_digest=lambda wildcards: get_step(CountStep, wildcards).code_digest,
    script:
        "../scripts/count.py"


rule collect_counts:
    """Add up the shards' counts, and compute each expression's frequency and PMI."""
    input:
        unpack(get_inputs(CountStep)),
        shards=lambda wildcards: get_step(CountStep, wildcards).list_shard_dirs(),
    output:
        get_outputs(CountStep),
    log:
        "results/logs/collect_counts/{corpus}/{text}.log",
    priority: 1
    localrule: True
    conda:
        CONDA_ENV
    params:
        spec=get_spec(CountStep),
    script:
        "../scripts/collect_counts.py"
