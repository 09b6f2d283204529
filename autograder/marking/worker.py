"""Marks submissions one after another. It needs nothing from the course's disk."""

from dataclasses import dataclass, replace

from autograder.errors import Refusal
from autograder.marking.submission import Job, Result, mark_submission, unmarked
from autograder.notebooks.cells import Unreadable
from autograder.notebooks.files import Files
from autograder.runner.launcher import Launcher
from autograder.runner.scratch import write_files


@dataclass(frozen=True)
class Work:
    student: str
    files: Files
    stamp: str = ""
    secret: str | None = None  # in place of the job's


class Worker:
    def __init__(self, job: Job) -> None:
        self.launcher = Launcher(job.settings)
        self.job = replace(job, folder=self.launcher.scratch / "checks")
        if any(test.check_call for template in job.templates for test in template.tests):
            write_files(self.job.folder, job.supplied)

    def __enter__(self) -> Worker:
        return self

    def __exit__(self, *_: object) -> None:
        self.launcher.__exit__()

    def mark(self, work: Work) -> Result:
        job = replace(self.job, secret=work.secret or self.job.secret)
        try:
            return mark_submission(self.launcher, job, work.student, work.files, work.stamp)
        except Unreadable as error:
            return unmarked(job, work.stamp, unreadable=[str(error)])
        except Refusal:
            raise
        except Exception as error:  # one odd submission must not stop the class
            note = f"The grader failed on this submission, and will try it again: {error!r:.200}"
            return unmarked(job, work.stamp, reviews=[note], retry=True)
