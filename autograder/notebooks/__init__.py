"""Reads what a student handed in, and fits it into the instructor's notebook. Runs nothing."""
