"""The `check` that the exercises share."""

from autograder.checks import Checks

check = Checks(open=True, deterministic=True)
