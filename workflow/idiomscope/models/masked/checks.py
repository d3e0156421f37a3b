"""What is refused before any scoring."""

from idiomscope.models.neural.checks import verify

__all__ = ["verify"]
