"""Turns one submission into marks. Knows nothing of nbgrader or of the gradebook."""
