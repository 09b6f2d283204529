"""A fast, sandboxed autograder for any nbgrader course."""

__version__ = "0.3.0.dev1"
