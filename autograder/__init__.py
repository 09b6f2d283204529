"""A fast, sandboxed autograder for any nbgrader course."""

__version__ = "0.1.0"
