"""The checks that run before scoring, which are those of any checkpoint."""

from idiomscope.models.inference.checks import verify

__all__ = ["verify"]
