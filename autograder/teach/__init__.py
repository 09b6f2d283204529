"""The instructor's side, built on nbgrader. Needs the `teach` extra."""

from autograder.lazy import postpone_imports_of

# Any part of nbgrader would bring Jupyter's server, every exporter, setuptools and requests, which
# take longer than a command's own work. Reading marks needs `Outcome`, and nothing of NumPy.
postpone_imports_of(
    *("nbgrader", "nbgrader.*", "nbclient", "nbformat", "nbformat.validator", "nbformat.v4"),
    *("nbconvert", "nbconvert.exporters", "nbconvert.exporters.exporter"),
    *("nbconvert.preprocessors", "nbconvert.writers", "jupyter_core.utils", "tqdm"),
    *("autograder.checks", "autograder.checks.outcome", "autograder.teach.source.lint"),
    "autograder.teach.commands.grade",  # it starts its judges first
    "autograder.teach.reports.feedback",  # most runs make no page
)
