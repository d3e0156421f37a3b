"""Joining ES modules into one script."""

import re

import pytest

from idiomscope.rendering.html.bundling import bundle_modules
from idiomscope.rendering.html.report_page import MAIN_SCRIPT_PATH

IMPORT_LINE = 'import { value } from "./library.js";\n'


def bundle_sources(directory, main_source, library_source):
    (directory / "main.js").write_text(main_source)
    (directory / "library.js").write_text(library_source)
    return bundle_modules(directory / "main.js")


def list_bundled_modules(script):
    return re.findall(r'(?m)^modules\["(.+)"\] =', script)


def test_bundle_modules_runs_imported_module_first(tmp_path):
    script = bundle_sources(tmp_path, IMPORT_LINE, "export const value = 1;\n")
    assert list_bundled_modules(script) == ["library.js", "main.js"]
    assert 'const { value } = modules["library.js"];' in script
    assert "return { value };" in script


@pytest.mark.parametrize(
    ("library_source", "message"),
    [
        ("export let value = 1;\n", "cannot bundle `export let value"),
        ("const value = 1;\n", "main.js imports `value`, which library.js does not export"),
        ('import {} from "./main.js";\nexport const value = 1;\n', "cycle"),
    ],
)
def test_bundle_modules_rejects_unsupported_modules(tmp_path, library_source, message):
    with pytest.raises(ValueError, match=message):
        bundle_sources(tmp_path, IMPORT_LINE, library_source)


def test_report_script_has_every_module_and_cannot_close_its_element():
    script = bundle_modules(MAIN_SCRIPT_PATH)
    expected = sorted(path.name for path in MAIN_SCRIPT_PATH.parent.glob("*.js"))
    assert sorted(list_bundled_modules(script)) == expected
    assert not re.search("(?i)</script|<!--", script)
