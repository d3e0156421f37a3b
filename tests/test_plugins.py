"""Loading a plug-in's parts through their protocols."""

import sys
from abc import abstractmethod
from textwrap import dedent
from types import ModuleType
from typing import Protocol

import pytest

from idiomscope.plugins import PluginError, load_part


class ExamplePart(Protocol):
    @staticmethod
    @abstractmethod
    def read(path, settings): ...

    @staticmethod
    def verify(settings):
        return "default"

    @staticmethod
    def describe_caveats(settings):
        return []


@pytest.fixture
def load_source(monkeypatch, request):
    """Return a function that loads `ExamplePart` from a single-module plug-in's source."""

    def load(source):
        module = ModuleType(f"plugin_{request.node.name}")
        monkeypatch.setitem(sys.modules, module.__name__, module)
        exec(f"class Settings: ...\n{dedent(source)}", vars(module))
        return load_part(module.Settings(), "reader", ExamplePart)

    return load


def test_load_part_returns_the_modules_hooks(load_source):
    part = load_source("""
        def read(path, settings): return path * 2
        def verify(settings): return "overridden"
    """)
    assert part.read("a", None) == "aa"
    assert part.verify(None) == "overridden"


def test_load_part_supplies_defaults_for_optional_hooks(load_source):
    assert load_source("def read(path, settings): ...").verify(None) == "default"


@pytest.mark.parametrize(
    ("source", "expected_message"),
    [
        ("", "does not define `read`, which ExamplePart requires"),
        ("def read(path): ...", r"read must accept \(path, settings\)"),
        ("def read(a, b): ...\ndef verfy(a): ...", "defines `verfy` but not the hook `verify`"),
        ("def read(a, b): ...\ndef caveats(a): ...", "`caveats` but not the hook `describe_"),
    ],
    ids=["missing", "parameters", "misspelled", "without-verb"],
)
def test_load_part_rejects_a_part_that_breaks_its_protocol(load_source, source, expected_message):
    with pytest.raises(PluginError, match=expected_message):
        load_source(source)
