"""Runs one assembled notebook to the end, whatever its cells do."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.checks.outcome import Outcome, error_name
from autograder.marking import judge
from autograder.marking.doubts import doubts_of, label_of
from autograder.marking.judge import Mark
from autograder.marking.loading import checks_of
from autograder.marking.yardstick import Yardstick
from autograder.notebooks.assemble import Assembly, Step
from autograder.notebooks.files import Files, read_files
from autograder.notebooks.importing import loading_cell
from autograder.notebooks.template import Slot, Template
from autograder.notes import Denial, Kind, Note, Notes
from autograder.runner.launcher import Launcher
from autograder.runner.session import Died, Error, Output, Ran, Session

MAX_DEATHS = 5
SPARE_CELLS = 5  # a notebook gets the time of the instructor's code cells, and this many more


class MachineFault(Exception):
    """The machine may be why marks were lost, so there can be no mark."""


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
    yardstick: Yardstick = field(default_factory=Yardstick)
    deadline: float | None = None  # by `time.monotonic`, where a platform allows only so long

    @property
    def is_overdue(self) -> bool:
        return self.deadline is not None and time.monotonic() >= self.deadline


@dataclass
class Run:
    steps: list[Step]
    ran: dict[int, Ran] = field(default_factory=dict)  # by step
    marks: dict[str, Mark] = field(default_factory=dict)  # by grade id
    public_until: int = 0  # outputs from this step on could repeat hidden values
    notes: Notes = field(default_factory=Notes)
    files: Files | None = None
    fault: str = ""

    @property
    def total(self) -> float:
        return sum(mark.score or 0 for mark in self.marks.values())

    @property
    def tests(self) -> dict[int, Slot]:
        """By step."""
        return {
            i: step.slot for i, step in enumerate(self.steps) if step.slot and step.slot.is_test
        }

    @property
    def lost(self) -> dict[int, Slot]:
        """Those that did not give all of their points."""
        return {i: t for i, t in self.tests.items() if self.marks[t.grade_id].score != t.points}

    def leave_unscored(self, test: Slot, hint: str) -> None:
        self.marks[test.grade_id] = Mark(
            None, Outcome(test.grade_id, "not run", "not run", hint=hint)
        )


def mark_notebook(context: Context, assembly: Assembly) -> Run:
    """Run a notebook, and decide whether a person should look at the result."""
    run = Runner(context, assembly.steps).run()
    if assembly.as_written:
        other = Runner(context, assembly.as_written).run()
        if other.total > run.total:
            other.notes.add(
                Kind.REVIEW,
                "The marks depend on the student's changes to unlocked cells or to the order of "
                f"the answers: {other.total:g} with them, as recorded, and {run.total:g} without.",
            )
        run = other if other.total >= run.total else run
    run.notes[:0] = assembly.notes
    if context.is_overdue:
        run.notes.add(Kind.DOUBT, "The time for the whole submission ran out.")
    run.notes += [Note(Kind.REVIEW, text) for mark in run.marks.values() for text in mark.reviews]
    if run.lost and run.fault:
        raise MachineFault(run.fault)
    _ask_for_reviews(run, context.yardstick)
    return run


def _ask_for_reviews(run: Run, yardstick: Yardstick) -> None:
    last = max(lost := run.lost, default=-1)
    for doubt in run.notes.of(Kind.DOUBT):
        if doubt.step <= last and doubt.text not in yardstick.harmless:
            run.notes.append(replace(doubt, kind=Kind.REVIEW))
    untrusted = yardstick.failed | {name for name in yardstick.numbers if run.marks[name].ended_in}
    for slot in (slot for slot in lost.values() if slot.grade_id in untrusted):
        run.leave_unscored(slot, "This test could not be used here. A person will look.")
        run.notes.add(Kind.REVIEW, f"{slot.label} has no score.")
    typed = {mark.outcome.name for mark in run.marks.values() if mark.score}
    if yardstick.name and typed & {yardstick.name, ""}:
        whose = "no name" if "" in typed else "the sample name"
        run.notes.add(Kind.REVIEW, f"The personal questions were answered under {whose}.")


class Runner:
    def __init__(self, context: Context, steps: list[Step]) -> None:
        self.context, self.steps = context, steps
        self.result = Run(steps, marks=dict(context.yardstick.given or {}), public_until=len(steps))
        self.fatal: set[int] = set()
        cells = sum(slot.type == "code" for slot in context.template.slots)
        self.time_left = context.launcher.settings.seconds * (cells + SPARE_CELLS)
        own = (s.source for s in steps if s.own and s.type == "code" and not s.module)
        self.trusted, altered = context.template.trust.beside(own)
        self.notes = self.result.notes
        for name in altered:
            self.notes.add(Kind.REVIEW, f"The supplied class `{name}` was changed.")

    def run(self) -> Run:
        while len(self.fatal) < MAX_DEATHS and not (self.context.is_overdue or self._attempt()):
            pass
        ungraded = [t for t in self.context.template.tests if t.grade_id not in self.result.marks]
        for test in ungraded:
            self.result.leave_unscored(test, "This test was not reached.")
        if ungraded:
            self.notes.add(
                Kind.REVIEW,
                f"The notebook kept crashing or running out of time; {len(ungraded)} of its "
                "tests could not be run.",
            )
        return self.result

    def _attempt(self) -> bool:
        """Run from the top in a clean folder, without the cells that proved fatal."""
        context, self.offered = self.context, False
        with (
            context.launcher.session(context.files, context.seed, context.in_place) as session,
            _stopping_at(context.deadline, session),
        ):
            for index, step in enumerate(self.steps):
                if step.type != "code" or (index in self.fatal and not step.module):
                    continue
                if session.warden.total > self.time_left or context.is_overdue:
                    break
                try:
                    self._step(session, index, step)
                except Died:
                    self._bury(index, step, session)
                    self.time_left -= session.warden.total
                    return False
                finally:
                    self.result.fault = self.result.fault or session.warden.fault
                if self._has_all_it_wants():
                    break
            if context.keep_files:
                session.warden.finish()
                if session.folder.resolve() == session.folder:  # and not a link put in its place
                    self.result.files = read_files(session.folder, limited=False)
        return True

    def _has_all_it_wants(self) -> bool:
        """A trial of one answer has no use for what the cells after the last test show."""
        context, marks = self.context, self.result.marks
        is_trial = context.yardstick.given is not None and not context.keep_files
        return is_trial and len(marks) == len(context.template.tests)

    def _step(self, session: Session, index: int, step: Step) -> None:
        slot = step.slot
        if step.module:
            self._module(session, index, step)
        elif slot and slot.is_test:
            self._test(session, index, slot)
        elif slot and slot.skipped:
            if step.own:
                text = f"{slot.label} was edited, but grading skips it."
                self.notes.append(Note(Kind.DOUBT, text, index))
        elif slot and not step.own:
            if slot.source != slot.shown:
                self.result.public_until = min(self.result.public_until, index)
            ran = session.run("supplied", source=slot.source, trusted=sorted(self.trusted))
            self._keep(index, ran, session.denials())
        elif step.source.strip():
            self._keep(index, session.run("own", source=step.source), session.denials())

    def _module(self, session: Session, index: int, step: Step) -> None:
        """Import it as the student's code, so that no cell of the instructor's has to."""
        if step.module not in self.context.template.modules:  # it is for those to import
            return
        if index in self.fatal:
            session.run("own", source=loading_cell(step.module, ""))
            return
        ran = session.run("own", source=(cell := loading_cell(step.module, step.source)))
        if error := ran.error:
            if cell.startswith(error.own_line):
                ran.error = replace(error, own_line="")
            text = f"{step.module} stopped with {error_name(error.kind)} as it was imported."
            self.notes.add(Kind.REPAIR, f"{text} What it had defined by then was marked.")
            self.notes.append(Note(Kind.DOUBT, text, index))
        self._keep(index, ran, session.denials())

    def _test(self, session: Session, index: int, slot: Slot) -> None:
        context, result = self.context, self.result
        checks = checks_of(slot, context.checks_folder)
        discreet = index > result.public_until
        if slot.source != slot.shown or (checks and context.secret):
            result.public_until = min(result.public_until, index)
        if checks and slot.check_call:
            if slot.grade_id not in result.marks:
                mark = judge.judge_check(session, slot, checks, context.secret, discreet)
                result.marks[slot.grade_id] = mark
                self._doubt(index, session.denials(), mark.error)
                if mark.outcome.state == "not started" and (hint := self._stopped(index)):
                    mark.outcome = replace(
                        mark.outcome, state="wrong", progress="failed", hint=hint
                    )
            if not self.offered and self._uses_check_later(index):
                session.run("offer", module=slot.check_call.module)
                self.offered = True
            return
        ran = judge.run_test(session, slot, self.trusted)  # on a replay, for its side effects
        denials = session.denials()
        if slot.grade_id not in result.marks:
            # At home there is no solution to ask, and a student's editor takes nbgrader's view.
            is_credit = context.yardstick.credit.get(slot.grade_id) if context.secret else ran.plain
            right = context.yardstick.numbers.get(slot.grade_id)
            result.marks[slot.grade_id] = judge.judge_test(slot, ran, discreet, is_credit, right)
            self._keep(index, ran, denials)

    def _stopped(self, index: int) -> str:
        """A hint, if an error may be why a test finds no answer."""
        if kind := self._answer_error(index):
            return f"The cell with your answer stopped with {error_name(kind)}."
        for above, ran in self.result.ran.items():
            if (module := self.steps[above].module) and ran.error:
                return f"{module} stopped with {error_name(ran.error.kind)}."
        return ""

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

    def _doubt(self, index: int, denials: list[Denial], error: Error | None) -> None:
        self.notes += doubts_of(self.steps, index, denials, error, self.context.launcher.settings)

    def _keep(self, index: int, ran: Ran, denials: list[Denial]) -> None:
        self.result.ran[index] = ran
        self._doubt(index, denials, ran.error)
        if ran.error and ran.error.kind == "TimeoutError":
            label = label_of(self.steps, index)
            self.notes.add(Kind.REPAIR, f"{label} ran out of time and was interrupted.")
        if ran.error:  # whoever marks this cell by hand should know
            ran.outputs += [Output("warning", f"This cell {d.what}.\n") for d in denials]

    def _bury(self, index: int, step: Step, session: Session) -> None:
        cause = session.warden.cause
        assert cause
        self.fatal.add(index)
        label = label_of(self.steps, index)
        again = "" if self.context.is_overdue else ", so the notebook was run again without it"
        note = f"{label} {cause.what}{again}."
        self.notes.add(Kind.REPAIR, note)
        self.notes.append(Note(Kind.DOUBT, note, index, cause))
        self._doubt(index, session.denials(), None)
        self.result.ran[index] = Ran(error=Error("RuntimeError", f"this cell {cause.what}"))
        if step.slot and step.slot.is_test:
            hint = f"Your code {cause.what}."
            outcome = Outcome(step.slot.grade_id, "wrong", "failed", hint=hint)
            self.result.marks.setdefault(step.slot.grade_id, Mark(0.0, outcome))


@contextmanager
def _stopping_at(deadline: float | None, session: Session) -> Iterator[None]:
    if deadline is None:
        yield
        return
    cause = "was still running when the time for the whole submission ran out"
    timer = threading.Timer(deadline - time.monotonic(), session.warden.kill, [cause])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
