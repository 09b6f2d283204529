"""How a mark by hand came about. The mark and its comment are in nbgrader's own columns."""

from datetime import datetime

import sqlalchemy as sql
from sqlalchemy.orm import Mapped, mapped_column

from autograder.teach.gradebook.tables import Base


class RubricItem(Base):
    __tablename__ = "autograder_rubric_item"

    cell_id: Mapped[str] = mapped_column(sql.String(32), primary_key=True)  # nbgrader's
    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    points: Mapped[float]
    text: Mapped[str] = mapped_column(sql.Text)
    instead_of: Mapped[int | None]
    removed: Mapped[bool]


class Scheme(Base):
    """A digest of the mark scheme's items, while nobody has used or edited the rubric."""

    __tablename__ = "autograder_scheme"

    cell_id: Mapped[str] = mapped_column(sql.String(32), primary_key=True)
    digest: Mapped[str] = mapped_column(sql.String(64))


class HandMark(Base):
    """It counts only while nbgrader's row holds `score`: the formgrader may have changed that."""

    __tablename__ = "autograder_hand_mark"

    grade_id: Mapped[str] = mapped_column(sql.String(32), primary_key=True)  # nbgrader's
    score: Mapped[float | None]
    ticked: Mapped[str] = mapped_column(sql.String(200))  # items' numbers, with spaces between
    adjustment: Mapped[float | None]
    blank: Mapped[bool]  # the answer was
    who: Mapped[str] = mapped_column(sql.String(128))
    at: Mapped[datetime | None]


class Reweighted(Base):
    """A mark by hand, as it was when its question's maximum changed."""

    __tablename__ = "autograder_reweighted"

    grade_id: Mapped[str] = mapped_column(sql.String(32), primary_key=True)  # nbgrader's
    score: Mapped[float]
    out_of: Mapped[float]  # the maximum that it was given under
    at: Mapped[datetime | None]  # when it was given, if on the desk


class Remark(Base):
    """A reviewer's comment on one version of a whole submission. nbgrader has no place for it."""

    __tablename__ = "autograder_remark"

    assignment: Mapped[str] = mapped_column(sql.String(128), primary_key=True)
    student_id: Mapped[str] = mapped_column(sql.String(128), primary_key=True)
    work: Mapped[str] = mapped_column(sql.String(64), primary_key=True)
    text: Mapped[str] = mapped_column(sql.Text)


class Marker(Base):
    """The key in a marker's link, which so outlasts the server."""

    __tablename__ = "autograder_marker"

    name: Mapped[str] = mapped_column(sql.String(128), primary_key=True)
    key: Mapped[str] = mapped_column(sql.String(64))
