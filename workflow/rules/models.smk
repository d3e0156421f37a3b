rule fetch:
    """Download a checkpoint, and record its revision and the digests of its files."""
    input:
        unpack(get_inputs(FetchStep)),
    output:
        get_outputs(FetchStep),
    log:
        "results/logs/fetch/{model}.log",
    priority: 1
    localrule: True
    conda:
        CONDA_ENV
    params:
        spec=get_spec(FetchStep),
    script:
        "../scripts/fetch.py"


rule train:
    """Train a model, such as a topic model or a classifier."""
    input:
        unpack(get_inputs(TrainStep)),
    output:
        get_outputs(TrainStep),
    log:
        "results/logs/train/{model}.log",
    conda:
        CONDA_ENV
    threads: lambda wildcards: get_step(TrainStep, wildcards).thread_count
    resources:
        **get_resources(TrainStep),
    params:
        spec=get_spec(TrainStep),
        corpora=lambda wildcards: get_step(TrainStep, wildcards).corpus_paths,
    script:
        "../scripts/train.py"


rule score:
    """Score one shard of a corpus with one model. Cached outputs need no forward pass."""
    input:
        unpack(get_inputs(ScoreStep)),
        verified=lambda wildcards: get_verification(wildcards.corpus),
    output:
        temp(directory("results/scores/{corpus}/{model}/shard_{scopes}_{digest}_{shard}_{shards}")),
    log:
        "results/logs/score/{corpus}/{model}/{scopes}_{digest}_{shard}_{shards}.log",
    conda:
        CONDA_ENV
    threads: lambda wildcards: get_step(ScoreStep, wildcards).thread_count
    resources:
        **get_resources(ScoreStep),
    params:
        spec=get_spec(ScoreStep),
    script:
        "../scripts/score.py"


rule gather:
    """Concatenate the shards of one scope, in order."""
    input:
        marker=lambda wildcards: get_markers(get_steps(ScoreStep, wildcards)),
        shards=get_score_shards,
    output:
        get_outputs(ScoreStep),
    log:
        "results/logs/gather/{corpus}/{model}/{scope}.log",
    localrule: True
    conda:
        CONDA_ENV
    params:
        spec=get_spec(ScoreStep),
    script:
        "../scripts/gather.py"
