import pytest

from idiomscope import home
from idiomscope.storage import hashing

MAIN_MODULE = "idiomscope.a.main"


@pytest.fixture
def package_dir(tmp_path, monkeypatch):
    """Return the directory of `idiomscope.a`, in an empty package that replaces the real one."""
    directory = tmp_path / "idiomscope/a"
    directory.mkdir(parents=True)
    monkeypatch.setattr(hashing, "PACKAGE_DIR", directory.parent)
    (directory / "__init__.py").touch()
    (directory / "b.py").write_text("x = 1")
    (directory / "c.py").touch()
    return directory


@pytest.mark.parametrize(
    "source",
    [
        "from .b import x",
        "from . import b",
        "import idiomscope.a.b",
        "def f():\n from ..a.b import x",
        "if TYPE_CHECKING:\n from . import c\nelse:\n from . import b",
    ],
)
def test_hash_source_code_follows_every_form_of_import(package_dir, source):
    (package_dir / "main.py").write_text(source)
    original_digest = hashing.hash_source_code([MAIN_MODULE])
    (package_dir / "c.py").write_text("unused = 1")
    assert hashing.hash_source_code([MAIN_MODULE]) == original_digest
    (package_dir / "b.py").write_text("x = 22")
    assert hashing.hash_source_code([MAIN_MODULE]) != original_digest


@pytest.mark.parametrize(
    "source",
    [
        "from idiomscope.home import RENAMED_FILE",
        "def f():\n from idiomscope.home import RENAMED_FILE as path",
        "from idiomscope import home",
        "import idiomscope.home",
    ],
)
def test_hash_source_files_tracks_a_resource_under_any_name(package_dir, monkeypatch, source):
    grammar_path = home.GRAMMAR_FILE
    monkeypatch.delattr(home, "GRAMMAR_FILE")
    monkeypatch.setattr(home, "RENAMED_FILE", grammar_path, raising=False)
    assert grammar_path not in hashing.hash_source_files(["idiomscope.a.b"])
    (package_dir / "main.py").write_text(source)
    assert grammar_path in hashing.hash_source_files([MAIN_MODULE])


@pytest.mark.parametrize(
    ("edited_source", "is_equivalent"),
    [
        (
            '"""Module."""\n\n\ndef f(x):  # comment\n    """Function."""\n    return (x + 1)\n',
            True,
        ),
        ("def f(x): return x + 2", False),
    ],
)
def test_hash_normalized_source_ignores_only_comments_docstrings_and_layout(
    tmp_path, edited_source, is_equivalent
):
    path = tmp_path / "module.py"
    path.write_text("def f(x): return x + 1")
    original_digest = hashing.hash_normalized_source([path])
    path.write_text(edited_source)
    assert (hashing.hash_normalized_source([path]) == original_digest) == is_equivalent
