"""Opens nbgrader's gradebook, making it if need be, and keeps copies of it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbgrader
import sqlalchemy as sql
from nbgrader import api
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session

from autograder.errors import Refusal
from autograder.teach.course import Course
from autograder.teach.gradebook.backups import back_up, copies
from autograder.teach.gradebook.tables import FORMAT, Base, Record
from autograder.teach.places import BACKUPS

BUSY_SECONDS = 60  # how long to wait for the formgrader to finish a write


@contextmanager
def connect(course: Course) -> Iterator[Session]:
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
