"""Joining the ES modules in scripts/ into the report's one inline script.

A page opened from file:// cannot import other files, and importing data: URLs would need a weaker
content security policy. So each module becomes a function that returns its exports. This supports
the following forms at the start of a line, and rejects any other import or export:

    import { first, second } from "./module.js";
    export const name = ...
    export function name(...
    export async function name(...

The imports must not form a cycle.
"""

import re
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

_IMPORT_PATTERN = re.compile(r'(?m)^import \{(?P<names>[^}]*)\} from "\./(?P<file_name>[\w.-]+)";$')
_EXPORT_PATTERN = re.compile(
    r"(?m)^export (?P<declaration>(?:const|function|async function) (?P<name>\w+))"
)
_UNSUPPORTED_PATTERN = re.compile(r"(?m)^(?:import|export)\b.*")


@dataclass(frozen=True)
class _Module:
    body: str  # the source, with its imports and exports as plain declarations
    imported_names: dict[str, list[str]]  # by the file that exports them
    exported_names: list[str]


def bundle_modules(entry_path: Path) -> str:
    """Return one script that runs the module at `entry_path`, after the modules that it imports.

    Raises:
        ValueError: A module has an unsupported import or export, imports a name that is not
            exported, or is part of a cycle of imports.
    """
    modules = _load_modules(entry_path)
    _validate_imported_names(modules)
    dependencies = {name: list(module.imported_names) for name, module in modules.items()}
    lines = ["const modules = {};"]
    for file_name in TopologicalSorter(dependencies).static_order():
        module = modules[file_name]
        lines += [
            # The function is asynchronous because a module may use `await` at its top level.
            f'modules["{file_name}"] = await (async () => {{',
            module.body,
            f"return {{ {', '.join(module.exported_names)} }};",
            "})();",
        ]
    return "\n".join(lines)


def _load_modules(entry_path: Path) -> dict[str, _Module]:
    modules = {}
    pending_file_names = [entry_path.name]
    while pending_file_names:
        file_name = pending_file_names.pop()
        if file_name not in modules:
            modules[file_name] = _parse_module(entry_path.with_name(file_name))
            pending_file_names += modules[file_name].imported_names
    return modules


def _parse_module(path: Path) -> _Module:
    source = path.read_text(encoding="utf-8")
    imported_names: dict[str, list[str]] = {}
    for match in _IMPORT_PATTERN.finditer(source):
        names = re.findall(r"[^\s,]+", match["names"])
        imported_names.setdefault(match["file_name"], []).extend(names)
    exported_names = [match["name"] for match in _EXPORT_PATTERN.finditer(source)]
    body = _IMPORT_PATTERN.sub(r'const {\g<names>} = modules["\g<file_name>"];', source)
    body = _EXPORT_PATTERN.sub(r"\g<declaration>", body)
    if unsupported := _UNSUPPORTED_PATTERN.search(body):
        raise ValueError(f"{path}: cannot bundle `{unsupported[0]}`. Use a form in {__name__}.")
    return _Module(body, imported_names, exported_names)


def _validate_imported_names(modules: dict[str, _Module]) -> None:
    for file_name, module in modules.items():
        for source_name, names in module.imported_names.items():
            if missing_names := set(names) - set(modules[source_name].exported_names):
                raise ValueError(
                    f"{file_name} imports `{min(missing_names)}`, which {source_name} does not"
                    " export."
                )
