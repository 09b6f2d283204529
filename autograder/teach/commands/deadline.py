"""`autograder deadline`: sets and shows an assignment's due date, penalty and extensions."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from nbgrader import api
from sqlalchemy.orm import Session

from autograder.errors import Refusal
from autograder.lms.people import Person
from autograder.notebooks.files import TIMESTAMP
from autograder.teach.gradebook.identity import Directory
from autograder.teach.gradebook.late import Penalties
from autograder.teach.gradebook.standing import standings
from autograder.teach.gradebook.sync import sync
from autograder.teach.gradebook.tables import Deadline, Leniency, Record, open_gradebook, record_of
from autograder.teach.source.assignment import Assignment
from autograder.teach.storage import write_file
from autograder.teach.timestamps import LOCAL, read_timestamp, read_zone


@dataclass(frozen=True)
class Changes:
    """None leaves a thing as it is. With a `student`, each is for them alone."""

    due: str | None = None
    zone: str | None = None
    grace: float | None = None
    penalty: float | None = None
    student: str | None = None
    handed_in: str | None = None


def deadline(assignment: Assignment, changes: Changes) -> list[str]:
    course, name = assignment.course, assignment.name
    with course.locked(), open_gradebook(course) as db:
        row = sync(db, assignment)
        rule = db.get(Deadline, name) or Deadline(assignment=name, zone="", grace_minutes=0)
        zone, notes = changes.zone or rule.zone, []
        if changes.handed_in and not changes.student:
            raise Refusal("--handed-in needs --student.")
        if not zone and replace(changes, student=None) != Changes():
            raise Refusal("Give the course's time zone, as in --timezone Europe/Berlin.")
        if changes.student is not None:
            notes = _for_one_student(db, assignment, row, zone, changes)
        elif changes != Changes():
            if rule.zone not in ("", zone) and row.duedate and not changes.due:
                raise Refusal("With another time zone, give --due again.")
            rule.zone = zone
            _set_terms(db, rule, changes)
            if changes.due:
                _move(db, row, _moment(changes.due, zone))
        penalties = Penalties(db, course, name)
        for submission in row.submissions if changes.zone else []:  # local times now mean others
            with suppress(OSError, ValueError):
                path = course.path("submitted", name, submission.student_id) / TIMESTAMP
                submission.timestamp = read_timestamp(path.read_bytes(), penalties.zone)
        standings(db, course, row)
        lines = _described(db, row, penalties)
        db.commit()
    return lines + notes


def _set_terms(db: Session, rule: Deadline | Leniency, changes: Changes) -> None:
    if changes.grace is not None:
        rule.grace_minutes = changes.grace
    if changes.penalty is not None:
        rule.percent_a_day = changes.penalty
    db.add(rule)
    db.flush()


def _move(db: Session, row: Any, due: datetime) -> None:
    """nbgrader keeps an extension as a length of time, but it was granted as a date."""
    shift = due - (row.duedate or due)
    for submission in (s for s in row.submissions if s.extension):
        submission.extension = max(submission.extension - shift, timedelta(0)) or None
    for record in db.query(Record).filter(
        Record.assignment == row.name, Record.extension_seconds > 0
    ):
        record.extension_seconds = max((record.extension_seconds or 0) - shift.total_seconds(), 0)
    row.duedate = due


def _for_one_student(
    db: Session, assignment: Assignment, row: Any, zone: str, changes: Changes
) -> list[str]:
    person = Person(login=changes.student or "")
    student = Directory(db, row.name).find_all([person])[person]
    if student is None and changes.student in assignment.course.students(row.name):
        db.add(api.Student(id=(student := changes.student)))
    if student is None:
        raise Refusal(
            f"No one student is known as {changes.student!r}. Collect with a roster first."
        )
    if (changes.grace, changes.penalty) != (None, None):
        own = db.get(Leniency, (row.name, student))
        _set_terms(db, own or Leniency(assignment=row.name, student_id=student), changes)
    if changes.due:
        if row.duedate is None:
            raise Refusal("Set the assignment's own due date before giving an extension.")
        extra = _moment(changes.due, zone) - row.duedate
        if extra < timedelta(0):
            raise Refusal("An extension cannot end before the assignment is due.")
        record_of(db, row.name, student).extension_seconds = extra.total_seconds()
    if not changes.handed_in:
        return []
    folder = assignment.course.path("submitted", row.name, student)
    if not folder.is_dir():
        raise Refusal(f"{student} has handed nothing in.")
    moment = _moment(changes.handed_in, zone)
    write_file(folder / TIMESTAMP, f"{moment} UTC\n".encode())
    shown = Penalties(db, assignment.course, row.name).show(moment)
    return [f"{student} handed in at {shown}. Run `autograder grade {row.name}` to apply that."]


def _moment(text: str, zone: str) -> datetime:
    """A date alone means the end of that day, and a time the end of that minute."""
    timed = text if re.search(r"\d:\d|\d ?[ap]m", text, re.IGNORECASE) else f"{text} 23:59:59"
    try:
        moment = read_timestamp(f"{timed} {LOCAL}".encode(), read_zone(zone))
    except ValueError as error:
        raise Refusal(f"Cannot use {text!r}: {error}.") from error
    assert moment
    return moment if re.search(r"\d:\d\d:\d", timed) else moment.replace(second=59)


def _described(db: Session, row: Any, penalties: Penalties) -> list[str]:
    if row.duedate is None:
        return [f"{row.name} has no due date."]
    extra = {s.student_id: s.extension for s in row.submissions}
    for record in db.query(Record).filter(
        Record.assignment == row.name, Record.extension_seconds.is_not(None)
    ):
        extra[record.student_id] = timedelta(seconds=record.extension_seconds or 0)
    return [
        f"{row.name} is due {penalties.show(row.duedate)}, with {penalties.usual}.",
        *(f"  {who} has {terms}" for who, terms in sorted(penalties.terms.items())),
        *(
            f"  {who} has until {penalties.show(row.duedate + more)}"
            for who, more in sorted(extra.items())
            if more
        ),
    ]
