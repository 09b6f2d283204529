"""Opens nbgrader's gradebook, with our side tables in the same database."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbgrader
import sqlalchemy as sql
from nbgrader import api
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

from autograder.errors import Refusal
from autograder.teach.course import Course
from autograder.teach.gradebook.backups import back_up, copies
from autograder.teach.places import BACKUPS

FORMAT = 1
BUSY_SECONDS = 60  # how long to wait for the formgrader to finish a write


class Base(DeclarativeBase):
    pass


class Record(Base):
    """What nbgrader's schema has no place for, for one student and one assignment."""

    __tablename__ = "autograder_record"

    assignment: Mapped[str] = mapped_column(sql.String(128), primary_key=True)
    student_id: Mapped[str] = mapped_column(sql.String(128), primary_key=True)
    format: Mapped[int] = mapped_column(default=FORMAT)
    status: Mapped[str] = mapped_column(sql.String(32), default="")
    stamp: Mapped[str] = mapped_column(sql.String(128), default="")  # of the assignment and work
    work: Mapped[str] = mapped_column(sql.String(64), default="")  # a digest of the files graded
    platform: Mapped[str] = mapped_column(sql.String(32), default="")  # that it was collected from
    reply_as: Mapped[str] = mapped_column(sql.String(300), default="")  # see `Attempt`
    marked_late: Mapped[bool] = mapped_column(default=False)  # by the platform
    extension_seconds: Mapped[float | None]  # until there is a submission to give it to
    # Lists of sentences.
    unreadable: Mapped[list[str]] = mapped_column(sql.JSON, default=list)
    reviews: Mapped[list[str]] = mapped_column(sql.JSON, default=list)
    repairs: Mapped[list[str]] = mapped_column(sql.JSON, default=list)
    by_hand: Mapped[list[str]] = mapped_column(sql.JSON, default=list)  # hand marks in doubt
    retired: Mapped[list[str]] = mapped_column(sql.JSON, default=list)  # those of removed cells
    # By notebook, then by grade id.
    outcomes: Mapped[dict[str, Any]] = mapped_column(sql.JSON, default=dict)
    answers: Mapped[dict[str, Any]] = mapped_column(sql.JSON, default=dict)


class Alias(Base):
    """One of the ways in which a platform or a roster identifies a student."""

    __tablename__ = "autograder_alias"

    kind: Mapped[str] = mapped_column(sql.String(160), primary_key=True)
    value: Mapped[str] = mapped_column(sql.String(128), primary_key=True)
    student_id: Mapped[str] = mapped_column(sql.String(128))


class Deadline(Base):
    """The due date itself is nbgrader's."""

    __tablename__ = "autograder_deadline"

    assignment: Mapped[str] = mapped_column(sql.String(128), primary_key=True)
    zone: Mapped[str] = mapped_column(sql.String(64))
    grace_minutes: Mapped[float]
    percent_a_day: Mapped[float | None]


class Leniency(Base):
    """Where one student's deadline rule differs from the class's."""

    __tablename__ = "autograder_leniency"

    assignment: Mapped[str] = mapped_column(sql.String(128), primary_key=True)
    student_id: Mapped[str] = mapped_column(sql.String(128), primary_key=True)
    grace_minutes: Mapped[float | None]
    percent_a_day: Mapped[float | None]


class SetAside(Base):
    """The marks on a student's earlier work, while a placeholder stands in for a notebook."""

    __tablename__ = "autograder_set_aside"

    assignment: Mapped[str] = mapped_column(sql.String(128), primary_key=True)
    student_id: Mapped[str] = mapped_column(sql.String(128), primary_key=True)
    notebook: Mapped[str] = mapped_column(sql.String(128), primary_key=True)
    marks: Mapped[dict[str, Any]] = mapped_column(sql.JSON)


@contextmanager
def open_gradebook(course: Course) -> Iterator[Session]:
    """A session on nbgrader's tables. Its `Gradebook` class would commit every small change."""
    is_sqlite = course.db_url.startswith("sqlite")
    options = {"connect_args": {"timeout": BUSY_SECONDS}} if is_sqlite else {}
    engine = sql.create_engine(course.db_url, **options)
    file, backups = course.gradebook_file, course.root / BACKUPS
    try:
        if file and file.exists() and file.stat().st_size:
            back_up(file, backups)  # with what has been marked by hand since the last command
        elif file and copies(backups):
            raise Refusal(f"{file} is gone. {_way_back(backups)} To start afresh, move {backups}.")
        with engine.begin() as connection:
            if is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")  # or each CREATE commits by itself
            if not sql.inspect(connection).get_table_names():
                _create(connection)
            Base.metadata.create_all(connection)
        with Session(engine) as db:
            if db.scalar(sql.select(Record.format).where(Record.format > FORMAT)):
                raise Refusal("A newer version of autograder wrote this gradebook. Upgrade first.")
            yield db
        if file:
            back_up(file, backups)
    except (DatabaseError, sqlite3.DatabaseError) as error:
        cause = getattr(error, "orig", error)
        if getattr(cause, "sqlite_errorcode", 0) in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            advice = _way_back(backups)
        elif "no such" in str(cause):
            advice = "Run `nbgrader db upgrade`."
        else:
            advice = "It is as it was after the last whole change."
        raise Refusal(f"The gradebook could not be used: {cause}. {advice}") from error
    finally:
        engine.dispose()


def _way_back(backups: Path) -> str:
    kept = copies(backups)
    return f"Put its latest copy in its place: {kept[-1]}." if kept else "There is no copy of it."


def _create(connection: sql.Connection) -> None:
    """As nbgrader does it, except that it needs an `alembic` command on the PATH."""
    from alembic.runtime.migration import MigrationContext
    from alembic.script import ScriptDirectory

    api.Base.metadata.create_all(connection)
    scripts = ScriptDirectory(str(Path(nbgrader.__file__).parent / "alembic"))
    MigrationContext.configure(connection).stamp(scripts, "head")


def record_of(db: Session, assignment: str, student: str) -> Record:
    record = db.get(Record, (assignment, student))
    if record is None:
        db.add(record := Record(assignment=assignment, student_id=student))
        db.flush()
    return record
