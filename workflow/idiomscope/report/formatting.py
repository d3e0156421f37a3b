"""Numbers and labels formatted as in a paper. Unlike `prose`, it needs no bibliography."""

import math
from typing import Any

_MIN_DISPLAYED_FRACTION = 0.00005  # a smaller one rounds to 0.00%
_MIN_DISPLAYED_PROBABILITY = 0.001


def is_number(value: Any) -> bool:
    """Return whether `value` is a number, and not None, NaN or pandas' NA.

    It does without `pandas.isna`, so that the index job need not import pandas.
    """
    try:
        return not math.isnan(value)
    except TypeError:
        return False


def format_number(value: Any, decimals: int = 2) -> str:
    """Return `value` with thousands separators and a true minus sign, or "" if it is missing.

    Unless `decimals` is 0, a value whose magnitude is under 0.1 gets at least three decimals, and
    one that would still round to zero gets its first significant digit: `0.0004` or `4e−9`.
    """
    if not is_number(value):
        return ""
    magnitude = abs(value)
    if decimals and 0 < magnitude < 0.1:
        decimals = max(decimals, 3)
    if math.isinf(magnitude):
        text = "-∞" if value < 0 else "∞"
    elif decimals and magnitude and not round(magnitude, decimals):
        text = f"{value:.1g}".replace("e-0", "e-")
    else:
        text = f"{value:z,.{decimals}f}"
    return text.replace("-", "\N{MINUS SIGN}")


def format_percent(fraction: float) -> str:
    """Return `fraction` as a percentage, which is 0% or 100% only if `fraction` is exactly so."""
    distance_to_bound = min(fraction, 1 - fraction)
    if 0 < distance_to_bound < _MIN_DISPLAYED_FRACTION:
        return "under 0.01%" if fraction < 0.5 else "over 99.99%"
    if 0 < distance_to_bound < 0.0095:
        decimals = 2
    elif 0 < fraction < 0.095:
        decimals = 1
    else:
        decimals = 0
    return f"{100 * fraction:.{decimals}f}%"


def format_probability(value: Any) -> str:
    """Return `0.042` or `< 0.001`, or "" if `value` is missing."""
    if not is_number(value):
        return ""
    if value < _MIN_DISPLAYED_PROBABILITY:
        return f"< {_MIN_DISPLAYED_PROBABILITY}"
    return f"{value:.3f}"


def format_p_value(value: float) -> str:
    """Return `p = 0.042` or `p < 0.001`."""
    text = format_probability(value)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def quote_label(label: object) -> str:
    """Return `label` in the quotation marks that identify the user's text in a sentence."""
    return f"“{label}”"


def capitalize_first(sentence: str) -> str:
    """Return `sentence` with its first character in upper case, unless that is the symbol ρ."""
    return sentence if sentence.startswith("ρ") else sentence[:1].upper() + sentence[1:]
