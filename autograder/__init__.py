"""A fast, sandboxed autograder for any nbgrader course."""

__version__ = "0.2.0"
