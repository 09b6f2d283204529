"""Marks by hand and deadlines, through resubmissions and regrades."""

import random
import sqlite3
from contextlib import closing
from copy import deepcopy
from dataclasses import dataclass, field

import pytest
from helpers import FIXTURES, find, grades, hand_in, solved, sql, write
from instructor import BY_HAND, change_source, regrade, set_deadline, settle, table

from autograder.teach.commands.release import release
from autograder.teach.course import Course
from autograder.teach.gradebook.book import open_gradebook
from autograder.teach.source.assignment import Assignment

pytestmark = pytest.mark.slow

CELLS = ("test_double", "test_scale", "test_lines", "why")
DUE = {"due": "2030-01-01", "zone": "UTC", "penalty": 10}


def test_a_zero_for_a_placeholder_does_not_stay_on_real_work(course):
    hand_in(course, "a", b"{")
    regrade(course)
    for name in CELLS:
        sql(course, BY_HAND, 0, name)
    settle(course)
    regrade(course, force=True)
    assert table(course)["a"] == ("0.0", "graded", "")
    hand_in(course, "a", solved())
    regrade(course)
    score, status, note = table(course)["a"]
    assert (score, status) == ("7.0", "needs review")
    assert "manual score 0.0 for `why`" in note and "To mark by hand: 1." in note


def test_an_override_is_flagged_when_the_test_comes_to_give_another_mark(course):
    hand_in(course, "a", solved(lines="lines = lambda text: 3"))
    change_source(course, lambda b: find(b, "test_lines").update(source="assert lines('a') == 1"))
    regrade(course)
    sql(course, BY_HAND, 1, "test_lines")
    change_source(course, lambda book: None)
    regrade(course)
    assert "`test_lines` now earns 4, but was given 1 by hand" in table(course)["a"][2]


def test_a_change_to_the_instructors_words_is_no_change_of_answer(course):
    book = solved()
    hand_in(course, "a", book)
    regrade(course)
    for name in CELLS:
        sql(course, BY_HAND, 1, name)

    def reword(source):
        source["cells"][2]["source"] += "  # a comment"
        source["cells"][-2]["source"] = "## 4. Why is doubling linear?"

    change_source(course, reword)
    assert "1 marked now" in regrade(course)
    assert table(course)["a"] == ("4.0", "graded", "")


def test_only_a_regrade_rearranges_marks_and_a_renamed_notebook_keeps_them(course):
    hand_in(course, "a", solved())
    regrade(course)
    sql(course, BY_HAND, 3, "why")
    change_source(course, lambda b: find(b, "test_lines")["metadata"]["nbgrader"].update(points=1))
    (course / "source/ps/ps.ipynb").rename(course / "source/ps/new.ipynb")
    release(assignment := Assignment(Course(course), "ps"))
    set_deadline(course)
    assert table(course)["a"] == ("10.0", "graded", "")
    with open_gradebook(assignment.course) as book:  # a regrade that is cut short
        book.sync(assignment)
    assert table(course)["a"][:2] == ("", "not graded")
    regrade(course)
    assert table(course)["a"] == ("7.0", "graded", "")


def test_a_zero_by_hand_from_format_1_is_questioned_once(course):
    hand_in(course, "a", solved())
    regrade(course)
    sql(course, BY_HAND, 0, "test_lines")
    sql(course, "UPDATE autograder_record SET format = 1")
    for status in ("needs review", "graded"):
        regrade(course, force=True)
        assert table(course)["a"][:2] == ("3.0", status)
        settle(course)


def test_one_students_terms_are_theirs_alone(course):
    for student in "abc":
        hand_in(course, student, solved())
        hand_in(course, student, "2030-01-02 00:30 local", "timestamp.txt")
    set_deadline(course, **DUE)
    regrade(course)
    set_deadline(course, student="a", penalty=0)
    said = set_deadline(course, student="b", grace=60, zone="Asia/Tokyo")
    assert [row[0] for row in table(course).values()] == ["7.0", "7.0", "6.0"]
    assert "23:59 UTC, with 0 minutes' grace and 10%" in said and "b has 60 minutes' grace" in said


@pytest.mark.parametrize("rule", ["ours", "nbgrader's"])
def test_work_without_a_time_does_not_escape_a_penalty(course, rule):
    hand_in(course, "a", solved())
    if rule == "ours":
        set_deadline(course, **DUE)
    else:
        write(course / "nbgrader_config.py", "c.LateSubmissionPlugin.penalty_method = 'zero'")
        set_deadline(course, **DUE | {"penalty": None})
    regrade(course)
    assert "no timestamp" in table(course)["a"][2]
    set_deadline(course, student="a", penalty=0)
    assert table(course)["a"][1] == "graded"


@dataclass
class Model:
    """What one student's mark should be. Work is a kind of code, an essay, and days late."""

    work: tuple | None = None
    seen: tuple | None = None  # the work at the last regrade
    answers: tuple | None = None  # the last that could be read
    auto: float | None = None  # for test_lines; the other tests give 3
    hand: dict = field(default_factory=dict)
    aside: tuple | None = None
    flagged: bool = False
    extension: int = 0

    def regrade(self, strict):
        (code, essay, _), is_new = self.work, self.work != self.seen
        self.seen = self.work
        if code == "torn":
            self.aside = self.aside or (self.auto, dict(self.hand))
            self.flagged |= is_new
            return
        if self.aside:
            self.flagged = self.flagged or self.hand != self.aside[1]
            (self.auto, self.hand), self.aside = self.aside, None
        old, self.auto = self.auto, 0 if code == "rough" and strict else 4
        was_code, was_essay = self.answers or (code, essay)
        self.flagged |= "why" in self.hand and essay != was_essay
        self.flagged |= code != was_code and bool(self.hand.keys() - {"why"})
        self.flagged |= self.auto not in (old, self.hand.get("test_lines", self.auto))
        self.answers = code, essay

    def row(self):
        if self.work != self.seen:
            return "", "not graded"
        if self.aside and len(self.hand) < len(CELLS):
            return "", "unreadable"
        marks = {"test_double": 1, "test_scale": 2, "test_lines": self.auto} | self.hand
        score = max(0, sum(marks.values()) - max(0, self.work[2] - self.extension))
        return str(float(score)), "needs review" if self.flagged else "graded"


@pytest.mark.parametrize("seed", range(3))
def test_any_sequence_of_events_gives_the_marks_of_a_simple_model(course, seed):
    rng, models, strict = random.Random(seed), {name: Model() for name in "abc"}, False
    of_student = " AND notebook_id IN (SELECT n.id FROM submitted_notebook n JOIN submitted_assignment a ON a.id = n.assignment_id WHERE student_id = ?)"
    codes = {"right": "lines = lambda text: len(text.split())", "rough": "lines = lambda text: 3"}
    set_deadline(course, **DUE)

    def submit(name, model):
        code, essay, late = model.work = (
            rng.choice([*codes, "torn"]),
            rng.choice("xy"),
            rng.randrange(3),
        )
        book = solved(lines=codes[code], why=essay) if code in codes else f"{{{essay}"
        hand_in(course, name, book)
        hand_in(course, name, f"2030-01-0{1 + late} 12:00", "timestamp.txt")

    def mark(name, model):
        for cell in CELLS if model.aside else [rng.choice(CELLS[2:])]:
            model.hand[cell] = rng.choice([0, 1] + [4] * (cell == "test_lines"))
            sql(course, BY_HAND + of_student, model.hand[cell], cell, name)

    def clear(name, model):
        flag = "UPDATE submitted_notebook SET flagged = 0 WHERE 1"
        sql(course, flag + of_student.replace("notebook_id", "id"), name)
        model.flagged = False

    def extend(name, model):
        model.extension = rng.randrange(3)
        set_deadline(course, student=name, due=f"2030-01-0{1 + model.extension}")

    def edit(*_):
        nonlocal strict
        strict = not strict
        more = "\n### BEGIN HIDDEN TESTS\nassert lines('a') == 1\n### END HIDDEN TESTS" * strict
        test = deepcopy(find(solved(), "test_lines"))["source"] + more
        change_source(course, lambda book: find(book, "test_lines").update(source=test))

    def grade(*_):
        regrade(course, force=rng.random() < 0.3)
        for model in models.values():
            model.regrade(strict)

    for student in models.items():
        submit(*student)
    grade()
    events = rng.choices([submit, mark, clear, extend, edit, grade], [4, 4, 4, 1, 1, 3], k=36)
    for number, event in enumerate(events):
        event(*rng.choice([*models.items()]))
        found = {name: row[:2] for name, row in table(course).items()}
        assert found == {name: model.row() for name, model in models.items()}, (number, event)
    assert len(grades(course)) == 3 * len(CELLS)


def test_a_gradebook_of_version_0_2_0_opens_whole(course):
    with closing(sqlite3.connect(course / "gradebook.db")) as db:
        db.executescript((FIXTURES / "gradebook-0.2.0.sql").read_text())
    for student, work in {"marked": solved(), "settled": b"{", "torn": b"{"}.items():
        hand_in(course, student, work)
    stored = {"marked": "8.0", "settled": "4.0", "torn": "4.0"}
    for _ in range(2):
        assert table(course) == {name: (score, "graded", "") for name, score in stored.items()}
        regrade(course)
    hand_in(course, "torn", solved())
    regrade(course)
    assert table(course)["torn"][:2] == ("7.0", "needs review")
