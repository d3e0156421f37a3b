"""Every format, kind of model and analysis, with the class of settings that declares it.

Classes are named, not imported, so that planning loads only those that a configuration uses.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

FORMATS = {
    "table": "idiomscope.corpora.formats.table.Table",
    "text": "idiomscope.corpora.formats.prose.Text",
    "prose": "idiomscope.corpora.formats.prose.Prose",
    "auto": "idiomscope.corpora.formats.prose.Auto",
    "html": "idiomscope.corpora.formats.prose.Html",
    "srt": "idiomscope.corpora.formats.prose.Srt",
    "jsonl": "idiomscope.corpora.formats.prose.JsonLines",
    "lnfr": "idiomscope.corpora.formats.lnfr.Lnfr",
    "vnc": "idiomscope.corpora.formats.vnc.Vnc",
    "cupt": "idiomscope.corpora.formats.cupt.Cupt",
    "conllu": "idiomscope.corpora.formats.cupt.Conllu",
    "bio": "idiomscope.corpora.formats.bio.Bio",
    "magpie": "idiomscope.corpora.formats.magpie.Magpie",
    "liu-lareau": "idiomscope.corpora.formats.liu_lareau.LiuLareau",
}
KINDS = {
    "masked": "idiomscope.models.masked.Masked",
    "causal": "idiomscope.models.causal.Causal",
    "topic": "idiomscope.models.topics.Topic",
    "classifier": "idiomscope.models.classifier.Classifier",
    "prompt": "idiomscope.models.prompt.Prompt",
    "given": "idiomscope.models.given.Given",
}
ANALYSES = {
    "predictability": "idiomscope.analyses.predictability.Predictability",
    "information-flow": "idiomscope.analyses.information_flow.InformationFlow",
    "detection": "idiomscope.analyses.detection.Detection",
    "ratings": "idiomscope.analyses.ratings.Ratings",
    "usage": "idiomscope.analyses.usage.Usage",
}


def import_class(dotted_name: str) -> Any:
    """Return the class that a registry entry names."""
    module_name, _, class_name = dotted_name.rpartition(".")
    return getattr(import_module(module_name), class_name)


def resolve_part_module(settings: object, part_name: str) -> str:
    """Return the name of the module that holds one part of a plug-in.

    That is the submodule `part_name` of the plug-in's package if there is one, and otherwise the
    module of the settings class. `settings` is that class or an instance of it.
    """
    plugin = import_module(settings.__module__)
    submodule_name = f"{plugin.__name__}.{part_name}"
    if hasattr(plugin, "__path__") and find_spec(submodule_name):
        return submodule_name
    return plugin.__name__
