"""The processor's name and features, read without importing torch."""

import platform
from functools import cache
from pathlib import Path

_CPUINFO_PATH = Path("/proc/cpuinfo")
_BF16_FEATURES = {"avx512_bf16", "amx_bf16", "bf16"}


@cache
def _read_cpuinfo() -> dict[str, str]:
    """Return the fields of the first core in /proc/cpuinfo, which only Linux has."""
    if not _CPUINFO_PATH.exists():
        return {}
    first_core, _, _ = _CPUINFO_PATH.read_text().partition("\n\n")
    fields = (line.partition(":") for line in first_core.splitlines())
    return {key.strip(): value.strip() for key, _, value in fields}


def get_cpu_name() -> str:
    return _read_cpuinfo().get("model name") or platform.processor() or platform.machine()


def has_bf16() -> bool:
    """Return whether the processor reports bf16 instructions. It is False outside Linux."""
    cpuinfo = _read_cpuinfo()
    features = cpuinfo.get("flags") or cpuinfo.get("Features", "")  # x86 or ARM
    return not _BF16_FEATURES.isdisjoint(features.split())
