"""Importing lemminflect without spaCy."""

import sys
from functools import cache
from importlib import import_module
from importlib.abc import MetaPathFinder
from typing import Any


class _SpacyBlocker(MetaPathFinder):
    def find_spec(self, fullname: str, *_: object, **__: object) -> None:
        if fullname == "spacy":
            raise ModuleNotFoundError("spaCy is hidden from lemminflect", name=fullname)


@cache
def import_lemminflect() -> Any:
    """Return the module, which would otherwise import any installed spaCy to extend its tokens.

    That takes seconds, and a broken spaCy raises errors that lemminflect does not catch. Setting
    `sys.modules["spacy"]` to None fails too, because lemminflect tests for the key.
    """
    blocker = _SpacyBlocker()
    sys.meta_path.insert(0, blocker)
    try:
        return import_module("lemminflect")
    finally:
        sys.meta_path.remove(blocker)
