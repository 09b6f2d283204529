"""The names in a course folder, beyond those that nbgrader's configuration gives."""

ATTEMPTS, MISTAKES, REPORTS = "attempts", "mistakes", "reports"
CONFIG_FILE, AUTOTESTS_FILE = "nbgrader_config.py", "autotests.yml"
SECRET_FILE, LOCK_FILE, PARTIAL = ".autograder-secret", ".autograder-lock", ".autograder-partial"
