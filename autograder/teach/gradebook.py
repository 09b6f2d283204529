"""Opens nbgrader's gradebook, with our side tables in the same database."""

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


@contextmanager
def open_gradebook(course: Course) -> Iterator[Session]:
    """A session on nbgrader's tables. Its `Gradebook` class would commit every small change."""
    is_sqlite = course.db_url.startswith("sqlite")
    options = {"connect_args": {"timeout": BUSY_SECONDS}} if is_sqlite else {}
    engine = sql.create_engine(course.db_url, **options)
    try:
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
    except DatabaseError as error:
        outdated = "no such" in str(error.orig)
        advice = "Back it up, then run `nbgrader db upgrade`." if outdated else "No mark was lost."
        raise Refusal(f"The gradebook could not be used: {error.orig}. {advice}") from error
    finally:
        engine.dispose()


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
