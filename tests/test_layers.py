"""The import rules of the library: the order of its packages, and where heavy libraries belong."""

import ast

import pytest

from idiomscope import registry
from idiomscope.home import PACKAGE_DIR

# From the lowest layer to the highest. A package imports only from lower layers.
LAYERS = (
    ("errors", "garbage_collection", "home", "labels", "registry"),
    ("plugins",),
    ("settings",),
    ("storage",),
    ("language", "statistics"),
    ("matching",),
    ("figures", "report"),
    ("corpora",),
    ("models",),
    ("analyses",),
    ("configuration",),
    ("rendering",),
    ("pipeline",),
    ("api",),
    ("commands",),
)
LAYER_INDEX = {package: index for index, layer in enumerate(LAYERS) for package in layer}
# Third-party libraries, and the only packages that may import them.
RESTRICTED_LIBRARIES = {
    "torch": {"models"},
    "transformers": {"models"},
    "numba": {"models"},
    "pingouin": {"statistics"},
    "matplotlib": {"figures", "analyses"},
    "seaborn": {"figures", "analyses"},
    "snakemake": {"commands"},
}
# The root module only re-exports the API, lazily.
MODULE_PATHS = sorted(set(PACKAGE_DIR.rglob("*.py")) - {PACKAGE_DIR / "__init__.py"})


def get_module_name(path):
    return ".".join(path.relative_to(PACKAGE_DIR.parent).with_suffix("").parts)


def get_package(module_name):
    return module_name.split(".")[1]


def iter_imports(path):
    """Yield the dotted name of everything that the file imports, inside functions too."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.fixture(scope="module")
def imports():
    return [(get_module_name(path), name) for path in MODULE_PATHS for name in iter_imports(path)]


@pytest.fixture(scope="module")
def internal_imports(imports):
    return [
        (importer, imported)
        for importer, imported in imports
        if imported.startswith("idiomscope.") and imported != "idiomscope.__version__"
    ]


def test_every_package_has_a_layer():
    assert {get_package(get_module_name(path)) for path in MODULE_PATHS} == set(LAYER_INDEX)


def test_packages_import_only_from_lower_layers(internal_imports):
    violations = [
        (importer, imported)
        for importer, imported in internal_imports
        if get_package(importer) != get_package(imported)
        and LAYER_INDEX[get_package(imported)] >= LAYER_INDEX[get_package(importer)]
    ]
    assert violations == []


def test_heavy_libraries_are_imported_only_by_their_packages(imports):
    violations = [
        (importer, imported)
        for importer, imported in imports
        if (allowed := RESTRICTED_LIBRARIES.get(imported.split(".")[0]))
        and get_package(importer) not in allowed
    ]
    assert violations == []


def test_only_figure_modules_import_plotting_libraries(imports):
    violations = [
        importer
        for importer, imported in imports
        if imported.startswith(("matplotlib", "seaborn")) and "figures" not in importer
    ]
    assert violations == []


def test_figure_and_text_modules_compute_no_statistics(internal_imports):
    violations = [
        (importer, imported)
        for importer, imported in internal_imports
        if importer.endswith(("figures", ".text")) and get_package(imported) == "statistics"
    ]
    assert violations == []


def test_shared_packages_import_no_plugin(internal_imports):
    entries = [*registry.FORMATS.values(), *registry.KINDS.values(), *registry.ANALYSES.values()]
    plugin_prefixes = tuple(entry.rpartition(".")[0] + "." for entry in entries)
    violations = [
        (importer, imported)
        for importer, imported in internal_imports
        if get_package(importer) in ("configuration", "rendering", "pipeline")
        and imported.startswith(plugin_prefixes)
    ]
    assert violations == []
