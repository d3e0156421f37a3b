rule download:
    """Download a data set. The rule is local, because compute nodes often have no network."""
    input:
        unpack(get_inputs(DownloadStep)),
    output:
        get_outputs(DownloadStep),
    log:
        "results/logs/download/{dataset}.log",
    priority: 1
    localrule: True
    conda:
        CONDA_ENV
    params:
        spec=get_spec(DownloadStep),
    script:
        "../scripts/download.py"


rule read:
    """Read a corpus's raw files into tables of sentences, words, uses and skipped rows."""
    input:
        unpack(get_inputs(ReadStep)),
        files=lambda wildcards: get_required_files(
            get_step(ReadStep, wildcards).user_paths, wildcards.corpus
        ),
    output:
        get_outputs(ReadStep),
    log:
        "results/logs/read/{corpus}.log",
    priority: 1
    conda:
        CONDA_ENV
    resources:
        **get_resources(ReadStep),
    params:
        spec=get_spec(ReadStep),
        corpus=lambda wildcards: get_step(ReadStep, wildcards).corpus_settings,
        files=lambda wildcards: list(map(str, get_step(ReadStep, wildcards).source_paths)),
    script:
        "../scripts/read.py"


rule find:
    """Search one shard of a corpus for a list of expressions."""
    input:
        unpack(get_inputs(FindStep)),
        expressions=get_expression_list,
    output:
        temp(directory("results/corpora/{corpus}/shard_{digest}_{shard}_{shards}")),
    log:
        "results/logs/find/{corpus}/{digest}_{shard}_{shards}.log",
    priority: 1
    conda:
        CONDA_ENV
    resources:
        **get_resources(FindStep),
    params:
        spec=get_spec(FindStep),
        list_dataset=lambda wildcards: get_step(FindStep, wildcards).list_dataset,
    script:
        "../scripts/find.py"


rule collect:
    """Merge the shards' matches into a corpus of the sentences that have one."""
    input:
        unpack(get_inputs(FindStep)),
        expressions=get_expression_list,
        shards=lambda wildcards: get_step(FindStep, wildcards).list_shard_dirs(),
    output:
        get_outputs(FindStep),
    log:
        "results/logs/collect/{corpus}.log",
    priority: 1
    conda:
        CONDA_ENV
    resources:
        **get_resources(ReadStep),
    params:
        spec=get_spec(FindStep),
    script:
        "../scripts/collect.py"
