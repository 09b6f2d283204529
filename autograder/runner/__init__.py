"""Runs notebook cells in a confined child of a warm process.

`launcher`, `session`, `warden` and `harden` run in the grader. `warm`, `child`, `shell`, `guard`
and `sandbox` run on the student's side, and never see a solution or the course's secret.
"""
