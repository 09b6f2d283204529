"""The instructor's side, built on nbgrader. Needs the `teach` extra."""
