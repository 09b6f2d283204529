"""What one cell of a training set holds."""

import math

TRUTH = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
MISSING = {"na", "n/a", "#n/a", "<na>", "nan", "null", "none", "inf", "-inf", "?", "-", "."}


def number(cell: str) -> float | None:
    """A finite number, with a decimal point or comma; or true, false, yes or no."""
    try:
        value = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return TRUTH.get(cell.lower())
    return value if math.isfinite(value) and "_" not in cell else None


def is_word(cell: str) -> bool:
    """Neither a number, nor a sign that one is missing."""
    return bool(cell) and number(cell) is None and cell.lower() not in MISSING
