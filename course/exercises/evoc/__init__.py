"""The checks for assignment 08-evoc. Importing each module adds its exercises to `check`."""

from course.exercises.evoc import counting, imitation, invention, landscapes, trends
from course.exercises.evoc.actions import check

__all__ = ["check", "counting", "imitation", "invention", "landscapes", "trends"]
