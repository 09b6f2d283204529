"""Runs plain nbgrader tests in the student's process, with the known tricks undone."""
