"""How language models treat idioms. `score` and `load_study` are the Python API."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from idiomscope.api import load_study, score

__all__ = ["load_study", "score"]
__version__ = "0.3.0"


def __getattr__(name: str) -> Any:
    # Planning a run imports this package, and must not wait for pandas.
    if name not in __all__:
        raise AttributeError(name)
    from idiomscope import api

    return getattr(api, name)
