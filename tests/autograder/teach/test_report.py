"""The class report."""

from helpers import (
    grades,
    hand_in,
    plain_course,
    run,
    solved,
)
from playwright.sync_api import expect

from autograder.teach.reports.similarity import Question

LONG = """def count(text):
    # a comment
    total, inside = 0, False
    for letter in text:
        if letter.isspace() and inside:
            total, inside = total + 1, False
        elif not letter.isspace():
            inside = True
    return total + (1 if inside else 0)"""


def test_similarity_sees_through_renaming_and_ignores_starter_and_short_answers():
    def found(answers, starter="", solution=""):
        question = Question("q", True, starter, {"the solution": solution})
        for student, text in answers.items():
            question.add(student, text)
        return [(sorted(likeness.students), likeness.to) for likeness in question.likenesses()]

    disguised = LONG.replace("total", "n").replace("a comment", "mine") + "\n    print('done')"
    short = "def count(text):\n    return len(text.split())"
    answers = {"a": LONG, "b": disguised, "c": short, "d": short}
    assert found(answers) == [(["a", "b"], "each other")]
    assert found(answers, starter=LONG) == []
    assert found({"b": disguised}, solution=LONG) == [(["b"], "the solution")]
    assert found(dict.fromkeys("abcdefgh", LONG)) == []


def test_the_report(tmp_path, open_page):
    course = plain_course(tmp_path / "course")
    for student in ("a", "<b>b"):
        hand_in(
            course, student, solved(double="double = abs", lines=LONG.replace("count", "lines"))
        )
    hand_in(course, "c", solved())
    hand_in(course, "torn", "{")
    run("autograder", "grade", "ps", cwd=course)
    before = grades(course)
    run("autograder", "report", "ps", cwd=course)
    page = open_page(course / "reports/ps.html")
    for row in (
        "2 test_double Your answer fails",
        "test_double 1 33% 1 0",
        "torn unreadable ps.ipynb is cut",
        "lines 100% each other <b>b, a",
    ):
        expect(page.get_by_role("row", name=row)).to_have_count(1)
    assert grades(course) == before
