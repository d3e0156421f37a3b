"""Loading the parts of a format, a kind of model or an analysis, checked against their protocols.

A part is a module, such as `reader` or `checks`. Its protocol declares each hook as a static
method: an abstract one is required, and the body of any other is the default.
"""

import difflib
import inspect
from annotationlib import Format
from collections.abc import Callable
from importlib import import_module
from types import ModuleType, SimpleNamespace
from typing import Any, cast, get_protocol_members

from idiomscope import registry

# `method` and `verfy` are this similar to the hooks `methods` and `verify`.
_MISSPELLING_SIMILARITY = 0.85


class PluginError(Exception):
    """A part does not implement its protocol."""


def load_part[P](settings: object, part_name: str, protocol: Callable[[], P]) -> P:
    """Return the hooks of one part of a plug-in, with defaults for the optional ones.

    Args:
        settings: An instance of a registered settings class, or that class.
        part_name: The part's module name in the plug-in's package. A plug-in without such a module
            defines the hooks beside its settings class.
        protocol: The protocol class that declares the hooks.

    Raises:
        PluginError: A required hook is missing, a hook has the wrong number of parameters, or the
            module defines a function whose name is a misspelled hook, or a hook without its verb.
    """
    return cast("P", _load_hooks(registry.resolve_part_module(settings, part_name), protocol))


def _load_hooks(module_name: str, protocol: Any) -> SimpleNamespace:
    module = import_module(module_name)
    hooks = {}
    for name in sorted(get_protocol_members(protocol)):
        declared = getattr(protocol, name)
        # In a package, `tables` and `text` may name submodules, which are not hooks.
        if callable(implemented := getattr(module, name, None)):
            _validate_parameters(module, name, implemented, declared)
            hooks[name] = implemented
        else:
            _validate_absence(module, name, protocol)
            hooks[name] = declared
    return SimpleNamespace(**hooks)


def _validate_parameters(
    module: ModuleType, name: str, implemented: Callable[..., Any], declared: Callable[..., Any]
) -> None:
    parameters = list(inspect.signature(declared, annotation_format=Format.FORWARDREF).parameters)
    # Annotations may name types that are only imported for the type checker.
    signature = inspect.signature(implemented, annotation_format=Format.FORWARDREF)
    try:
        signature.bind(*parameters)
    except TypeError as error:
        raise PluginError(
            f"{module.__name__}.{name} must accept ({', '.join(parameters)}): {error}."
        ) from None


def _validate_absence(module: ModuleType, name: str, protocol: Any) -> None:
    defined_names = [
        key
        for key, value in vars(module).items()
        if inspect.isfunction(value) and value.__module__ == module.__name__
    ]
    candidates = [key for key in defined_names if not key.startswith("_")]
    _, _, name_without_verb = name.partition("_")
    similar = difflib.get_close_matches(name, candidates, 1, _MISSPELLING_SIMILARITY)
    similar += [key for key in candidates if key == name_without_verb]
    if similar:
        raise PluginError(
            f"{module.__name__} defines `{similar[0]}` but not the hook `{name}`. Correct the name,"
            " or prefix it with an underscore if it is not a hook."
        )
    if name in protocol.__abstractmethods__:
        raise PluginError(
            f"{module.__name__} does not define `{name}`, which {protocol.__name__} requires."
        )
