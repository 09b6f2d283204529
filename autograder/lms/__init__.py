"""The files of Canvas, Moodle and Blackboard. Knows nothing of nbgrader."""
