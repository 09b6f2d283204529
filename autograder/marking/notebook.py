"""Runs one assembled notebook to the end, whatever its cells do."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.checks.outcome import Outcome, error_name
from autograder.marking import judge
from autograder.marking.judge import Mark
from autograder.notebooks import names
from autograder.notebooks.assemble import Assembly, Step
from autograder.notebooks.files import Files, read_files
from autograder.notebooks.template import Slot, Template
from autograder.runner.launcher import Launcher
from autograder.runner.session import Died, Error, Ran, Session

UNDEFINED = re.compile(r"name '(\w+)' is not defined")
MAX_DEATHS = 5
SPARE_CELLS = 5  # a notebook gets the time of the instructor's code cells, and this many more
# Errors that right code can meet here and not at home.
OUR_DOING = {
    "PermissionError",
    "MemoryError",
    "BlockingIOError",
    "OSError",
    "ModuleNotFoundError",
    "URLError",
}


@dataclass(frozen=True)
class Context:
    """What a notebook is run with."""

    launcher: Launcher
    template: Template
    checks_folder: Path
    files: Files
    seed: int
    secret: str | None  # None: only what the student can check at home
    in_place: Path | None = None
    keep_files: bool = False  # for the assignment's next notebook


@dataclass
class Run:
    steps: list[Step]
    ran: dict[int, Ran] = field(default_factory=dict)  # by step
    marks: dict[str, Mark] = field(default_factory=dict)  # by grade id
    public_until: int = 0  # outputs from this step on could repeat hidden values
    repairs: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    reviews: list[str] = field(default_factory=list)
    files: Files | None = None

    @property
    def total(self) -> float:
        return sum(mark.score or 0 for mark in self.marks.values())


def mark_notebook(context: Context, assembly: Assembly) -> Run:
    """Run a notebook, and decide whether a person should look at the result."""
    run = Runner(context, assembly.steps).run()
    if assembly.as_written:
        other = Runner(context, assembly.as_written).run()
        if other.total > run.total:
            other.reviews.append(
                "The marks depend on the student's changes to unlocked cells or to the order of "
                f"the answers: {other.total:g} with them, as recorded, and {run.total:g} without."
            )
        run = other if other.total >= run.total else run
    run.repairs[:0] = assembly.repairs
    run.reviews += assembly.reviews + [text for m in run.marks.values() for text in m.reviews]
    if any(run.marks[test.grade_id].score != test.points for test in context.template.tests):
        run.reviews += assembly.doubts + run.doubts
    run.repairs, run.reviews = list(dict.fromkeys(run.repairs)), list(dict.fromkeys(run.reviews))
    return run


class Runner:
    def __init__(self, context: Context, steps: list[Step]) -> None:
        self.context, self.steps = context, steps
        self.result = Run(steps, public_until=len(steps))
        self.fatal: set[int] = set()
        cells = sum(slot.type == "code" for slot in context.template.slots)
        self.time_left = context.launcher.settings.seconds * (cells + SPARE_CELLS)

    def run(self) -> Run:
        while not self._attempt() and len(self.fatal) < MAX_DEATHS:
            pass
        ungraded = [t for t in self.context.template.tests if t.grade_id not in self.result.marks]
        for test in ungraded:
            outcome = Outcome(test.grade_id, "wrong", "not run", hint="This test was not reached.")
            self.result.marks[test.grade_id] = Mark(None, outcome)
        if ungraded:
            self.result.reviews.append(
                f"The notebook kept crashing or running out of time; {len(ungraded)} of its "
                "tests could not be run."
            )
        return self.result

    def _attempt(self) -> bool:
        """Run from the top in a clean folder, without the cells that proved fatal."""
        context = self.context
        with context.launcher.session(context.files, context.seed, context.in_place) as session:
            for index, step in enumerate(self.steps):
                if step.type != "code" or index in self.fatal or (step.slot and step.slot.skipped):
                    continue
                if session.warden.total > self.time_left:
                    break
                try:
                    self._step(session, index, step)
                except Died as death:
                    self._bury(index, step, str(death))
                    self.time_left -= session.warden.total
                    return False
            if context.keep_files:
                session.warden.kill("finished")
                self.result.files = read_files(session.folder, limited=False)
        return True

    def _step(self, session: Session, index: int, step: Step) -> None:
        slot, template = step.slot, self.context.template
        if slot and slot.is_test:
            self._test(session, index, slot)
            return
        if not step.source.strip():
            return
        if step.own or slot is None:
            ran = session.run("own", source=step.source)
        else:
            ran = judge.run_supplied(session, slot, template)
            if slot.source != slot.shown:
                self.result.public_until = min(self.result.public_until, index)
        self._keep(index, step, ran)

    def _test(self, session: Session, index: int, slot: Slot) -> None:
        context, result = self.context, self.result
        exercise = judge.exercise_of(slot, context.checks_folder)
        discreet = index > result.public_until
        if slot.source != slot.shown or (exercise and context.secret):
            result.public_until = min(result.public_until, index)
        if exercise and slot.check_call:
            if slot.grade_id not in result.marks:
                mark = judge.judge_check(session, slot, exercise, context.secret)
                result.marks[slot.grade_id] = mark
                self._look_for_name(index, mark.outcome.details)
                if any(kind in mark.outcome.hint for kind in OUR_DOING):
                    result.doubts.append(f"{slot.label}: {mark.outcome.hint}")
                if mark.outcome.state == "not started" and (kind := self._answer_error(index)):
                    hint = f"The cell with your answer stopped with {error_name(kind)}."
                    mark.outcome = replace(
                        mark.outcome, state="wrong", progress="failed", hint=hint
                    )
            if self._uses_check_later(index):
                session.run("offer", module=slot.check_call.module)
            return
        ran = judge.run_test(session, slot, context.template)  # on a replay, for its side effects
        if slot.grade_id not in result.marks:
            result.marks[slot.grade_id] = judge.judge_test(slot, ran, discreet)
            self._keep(index, self.steps[index], ran)

    def _answer_error(self, index: int) -> str | None:
        """The kind of error that ended the attempted answer just above a test, if one did."""
        for above in reversed(range(index)):
            step, ran = self.steps[above], self.result.ran.get(above)
            if step.slot and step.slot.is_answer and step.type == "code":
                if step.slot.untouched(step.source) or not (ran and ran.error):
                    return None
                return None if ran.error.kind == "NotImplementedError" else ran.error.kind
        return None

    def _uses_check_later(self, index: int) -> bool:
        later = (
            s for s in self.steps[index:] if not (s.slot and (s.slot.is_test or s.slot.skipped))
        )
        return any(step.type == "code" and "check" in step.source for step in later)

    def _keep(self, index: int, step: Step, ran: Ran) -> None:
        self.result.ran[index] = ran
        label, doubts = _label(index, step), self.result.doubts
        if ran.error and ran.error.kind in OUR_DOING:
            doubts.append(f"{label} raised {error_name(ran.error.kind)}, perhaps only here.")
        if ran.error:
            self._look_for_name(index, ran.error.message)
        if ran.error and ran.error.kind == "TimeoutError":
            self.result.repairs.append(f"{label} ran out of time and was interrupted.")
        if ran.left_processes:
            doubts.append(f"{label} left processes running, which were stopped.")
        if step.own and "chmod" in step.source:
            doubts.append(f"{label} uses chmod, which has no effect during grading.")
        if ran.moved:
            doubts.append(f"{label} changed the working folder.")

    def _look_for_name(self, index: int, message: str) -> None:
        """At home, cells can be run in any order, so this may have worked for the student."""
        if missing := UNDEFINED.search(message):
            for step in self.steps[index + 1 :]:
                if step.own and step.type == "code" and missing[1] in names.provided(step.source):
                    self.result.doubts.append(
                        f"`{missing[1]}` is used before the cell that defines it."
                    )

    def _bury(self, index: int, step: Step, cause: str) -> None:
        self.fatal.add(index)
        note = f"{_label(index, step)} {cause}, so the notebook was run again without it."
        self.result.repairs.append(note)
        self.result.doubts.append(note)
        self.result.ran[index] = Ran(error=Error("RuntimeError", f"this cell {cause}"))
        if step.slot and step.slot.is_test:
            outcome = Outcome(step.slot.grade_id, "wrong", "failed", hint=f"Your code {cause}.")
            self.result.marks.setdefault(step.slot.grade_id, Mark(0.0, outcome))


def _label(index: int, step: Step) -> str:
    return step.slot.label if step.slot else f"An added cell (number {index + 1})"
