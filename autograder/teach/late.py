"""Late penalties, by the course's nbgrader plug-in."""

from typing import Any

from nbgrader.preprocessors import AssignLatePenalties

from autograder.teach.course import QUIET, Course


class Penalties:
    def __init__(self, course: Course) -> None:
        step = AssignLatePenalties(config=course.config, log=QUIET)
        step.init_plugin()
        self.plugin = step.plugin_inst

    def apply(self, submission: Any) -> None:
        """Each notebook's penalty is at most its score, hand marks included."""
        late = submission.total_seconds_late
        for notebook in submission.notebooks:
            penalty = None
            if late > 0:
                score = notebook.score
                penalty = self.plugin.late_submission_penalty(submission.student_id, score, late)
                penalty = None if penalty is None else min(max(penalty, 0), score)
            notebook.late_submission_penalty = penalty
