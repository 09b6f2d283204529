"""Settings for nbgrader and for autograder, which reads this file too."""

from autograder.teach.hooks import configure

c = get_config()  # noqa: F821

# Lets stock nbgrader release the same notebooks, and draw the same fresh cases, as autograder.
configure(c, __file__)

# The limits on a student's code. These are the defaults.
# c.Autograder.timeout = 30  # seconds for one cell
# c.Autograder.memory_mb = 2048
