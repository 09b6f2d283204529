"""Marks submissions one after another. It needs nothing from the course's disk."""

from dataclasses import dataclass, replace

from autograder.errors import Refusal
from autograder.marking.notebook import MachineFault
from autograder.marking.submission import Job, Result, mark_submission, unmarked
from autograder.marking.yardstick import Yardstick
from autograder.notebooks.cells import Unreadable
from autograder.notebooks.files import Files
from autograder.notes import Kind
from autograder.runner.launcher import Launcher
from autograder.runner.sandbox.scratch import write_files


@dataclass(frozen=True)
class Work:
    student: str
    files: Files
    stamp: str = ""
    # In place of the job's.
    secret: str | None = None
    yardsticks: dict[str, Yardstick] | None = None


class Worker:
    def __init__(self, job: Job) -> None:
        self.launcher = Launcher(job.settings)
        self.job = replace(job, folder=self.launcher.scratch / "checks")
        if any(template.has_checks for template in job.templates):
            self.job.folder.mkdir(mode=0o700)
            write_files(self.job.folder, job.supplied | job.withheld)

    def __enter__(self) -> Worker:
        return self

    def __exit__(self, *_: object) -> None:
        self.launcher.__exit__()

    def mark(self, work: Work) -> Result:
        job = replace(self.job, secret=work.secret or self.job.secret)
        job = replace(job, yardsticks=work.yardsticks or job.yardsticks)
        try:
            return mark_submission(self.launcher, job, work.student, work.files, work.stamp)
        except Unreadable as error:
            return unmarked(job, work.stamp, Kind.UNREADABLE, str(error))
        except Refusal:
            raise
        except Exception as error:  # one odd submission must not stop the class
            cause = str(error) if isinstance(error, MachineFault | OSError) else repr(error)
            note = f"The grader failed, and the next run will try again: {cause:.200}."
            return unmarked(job, work.stamp, Kind.FAULT, note)
