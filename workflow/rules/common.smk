import os
import re
import sys
import time
from pathlib import Path

from snakemake.resources import Resources

# In a checkout the library is beside the rules, and jobs must run that copy, because its code is
# what the digests cover. Otherwise it has been installed with pip.
WORKFLOW_DIR = Path(workflow.current_basedir.get_path_or_uri(True)).parent.resolve()
if (WORKFLOW_DIR / "idiomscope").is_dir():
    sys.path.insert(0, str(WORKFLOW_DIR))
    search_paths = filter(None, [str(WORKFLOW_DIR), os.getenv("PYTHONPATH")])
    os.environ.update(PYTHONPATH=os.pathsep.join(search_paths))
# Arrow's default allocator does not return freed memory to the system.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")

from idiomscope.configuration.config import load_snakemake_config
from idiomscope.errors import UserError, exit_on_user_error
from idiomscope.pipeline.outcome import print_job_errors, print_report_paths
from idiomscope.pipeline.plan import Plan
from idiomscope.pipeline.steps.base import Step
from idiomscope.pipeline.steps.corpora import DownloadStep, FindStep, ReadStep
from idiomscope.pipeline.steps.counts import CountStep
from idiomscope.pipeline.steps.models import FetchStep, ScoreStep, TrainStep
from idiomscope.pipeline.steps.studies import AnalyseStep, IndexStep, PlotStep, ReportStep
from idiomscope.pipeline.steps.verification import VerifyStep
from idiomscope.storage.paths import MARKERS_DIR

with exit_on_user_error():
    CONFIG = load_snakemake_config(config, workflow.overwrite_configfiles or ())
    PLAN = Plan(CONFIG)
    # This fixes the state of every step before the first job changes results/.
    STALE_STEPS = PLAN.list_stale_steps() if workflow.is_main_process else []
DYNAMIC_OUTPUTS = PLAN.list_dynamic_outputs() if "--delete-all-output" in sys.argv else []
CONDA_ENV = "../../envs/idiomscope.yaml"
START_TIME = time.time()


wildcard_constraints:
    corpus="[^/]+",
    model="[^/]+",
    text="[^/]+",


@exit_on_user_error()
def get_steps(step_class, wildcards):
    """Return the steps of a job. Only `score` can have several, as in scopes=expression+targets."""
    names = dict(wildcards.items())
    if "scopes" not in names:
        return [PLAN.get_step(step_class, names)]
    scopes = names["scopes"].split("+")
    return [PLAN.get_step(step_class, {**names, "scope": scope}) for scope in scopes]


def get_step(step_class, wildcards):
    return get_steps(step_class, wildcards)[0]


def get_markers(steps):
    is_planning = workflow.is_main_process
    return [str(PLAN.get_status(step).get_marker_path(is_planning=is_planning)) for step in steps]


def get_marker_trigger(wildcards):
    """Return an input newer than any result, so that a missing marker is created for any target."""
    if (MARKERS_DIR / wildcards.marker).exists():
        return ancient(".snakemake")
    return ".snakemake"


def get_targets(*step_classes):
    """Return markers and manifests. Snakemake rebuilds a missing intermediate file only if asked."""
    steps = PLAN.list_steps(*step_classes)
    return [*get_markers(steps), *(str(step.manifest_path) for step in steps)]


def get_inputs(step_class):
    """Return the input function for a step's marker, its `Step.inputs` and any corrections."""
    return lambda wildcards: {
        "marker": get_markers(get_steps(step_class, wildcards)),
        **get_step(step_class, wildcards).inputs,
        "corrections": get_corrections(get_step(step_class, wildcards)),
    }


def get_corrections(step):
    return [get_required_files([path], name)[0] for name, path in step.corrections_paths.items()]


def get_outputs(step_class):
    """Return a step's outputs. `update` keeps the manifest, which lists the files to replace."""
    *paths, manifest_path = step_class.list_output_templates()
    return [*paths, update(manifest_path)]


def get_spec(step_class):
    return lambda wildcards: get_step(step_class, wildcards).spec


@exit_on_user_error()
def get_required_files(paths, corpus):
    """Return `paths`. Each must exist, or be the output of a rule in the user's own workflow."""
    for path in paths:
        if path.exists():
            continue
        has_producer = any(rule.is_producer(str(path)) for rule in workflow.rules)
        if not has_producer:
            raise UserError(
                f"{path}, which `corpora.{corpus}` names, does not exist; correct the path, which"
                " is relative to the working directory."
            )
    return list(dict.fromkeys(map(str, paths)))


def get_expression_list(wildcards):
    path = get_step(FindStep, wildcards).expression_list_path
    return get_required_files([path], wildcards.corpus)[0]


def get_verification(corpus):
    """Return the corpus's `verify` manifest. It is ancient: it must exist, but changes no result."""
    steps = [step for step in PLAN.list_steps(VerifyStep) if step.corpus == corpus]
    return [ancient(str(step.manifest_path)) for step in steps]


def get_score_shards(wildcards):
    step = get_step(ScoreStep, wildcards)
    return step.list_shard_dirs(PLAN.list_job_scopes(step))


def get_resources(step_class):
    """Return a rule's `resources`."""
    estimator = step_class.resource_estimator

    def get_runtime(wildcards, input, attempt):
        steps = get_steps(step_class, wildcards)
        return estimator.estimate_runtime(
            input,
            attempt,
            steps[0].hardware,
            scopes=[step.scope for step in steps if isinstance(step, ScoreStep)],
            shard_count=int(wildcards.get("shards", 1)),
            runtime_factor=steps[0].runtime_factor,
        )

    def get_mem_mb(wildcards, input, attempt):
        return estimator.estimate_mem_mb(input, attempt, get_step(step_class, wildcards).hardware)

    def get_partition(wildcards, **job):
        """Return the configured partition, or else the profile's, which None would override."""
        defaults = Resources.from_mapping(workflow.resource_settings.default_resources or {})
        partition = get_step(step_class, wildcards).partition
        return partition or defaults.get("slurm_partition").evaluate(wildcards, **job).value

    resources = {
        "mem_mb": get_mem_mb,
        "runtime": get_runtime,
        "gpu": lambda wildcards: 1 if get_step(step_class, wildcards).uses_gpu else None,
    }
    if estimator.has_partition(CONFIG.compute):
        resources["slurm_partition"] = get_partition
    return resources
