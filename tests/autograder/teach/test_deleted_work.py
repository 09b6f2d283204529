"""Work that is taken away takes its mark with it, wherever that shows."""

import shutil
from zipfile import ZipFile

import nbformat
import pytest
from helpers import rows
from instructor import feedback, regrade, table
from markers import WRITTEN, marks
from nbgrader.api import Gradebook

from autograder.teach.commands.export import Options, export
from autograder.teach.commands.report import report
from autograder.teach.commands.totals import totals
from autograder.teach.course import Course
from autograder.teach.source.assignment import Assignment


def mark(essays, student, score):
    with Gradebook(f"sqlite:///{essays}/gradebook.db") as book:
        book.find_grade("why", "ps", "ps", student).manual_score = score
        book.db.commit()


def shown(essays):
    """All that is said of ann: the state, the total, whether there is feedback, and the report."""
    course = Course(essays)
    export(course, "ps", essays / "marks.csv", Options(feedback=essays / "pages.zip"))
    totals(course, essays / "totals.csv")
    with ZipFile(essays / "pages.zip") as pages:
        is_sent = "ann/ps-feedback.html" in pages.namelist()
    assert is_sent == (essays / "feedback/ann/ps/ps.html").exists()
    assert is_sent or "feedback/ann" not in report(Assignment(course, "ps"), None).read_text()
    return table(essays)["ann"][1], rows(essays / "totals.csv")["ann"]["total"], is_sent


def test_a_deleted_folder_has_no_mark_until_it_is_back(essays):
    mark(essays, "ann", 3)
    before, page = shown(essays), feedback(essays, "ann")
    (essays / "submitted/ann").rename(essays / "aside")
    assert before[0] == "graded" and shown(essays) == ("not graded", "", False)
    assert "why 3 → - (work deleted" in regrade(essays, dry_run=True)
    assert marks(essays)["ann"] == 3 and "why 3 → - (work deleted" in regrade(essays)
    assert shown(essays) == ("missing", "0.0", False) and "ann" not in marks(essays)
    (essays / "aside").rename(essays / "submitted/ann")
    regrade(essays)
    assert shown(essays) == before and feedback(essays, "ann") == page


@pytest.mark.parametrize("is_enrolled", [True, False])
def test_no_page_outlasts_its_row_in_the_gradebook(essays, is_enrolled):
    with Gradebook(f"sqlite:///{essays}/gradebook.db") as book:
        book.remove_submission("ps", "ann") if is_enrolled else book.remove_student("ann")
    if not is_enrolled:
        shutil.rmtree(essays / "submitted/ann")
    table(essays)
    assert not list(essays.glob("feedback/ann/ps/*.html")) and feedback(essays, "bea")


def test_an_unsealed_page_goes_too_but_not_somebody_elses(essays):
    folder = essays / "feedback/ann/ps"
    (folder / "ps.html").write_text(feedback(essays, "ann").partition("<!-- made from")[0])
    (folder / "note.html").write_text("<p>Feedback for ann: see me.</p>")
    shutil.rmtree(essays / "submitted/ann")
    table(essays)
    assert [page.name for page in folder.glob("*.html")] == ["note.html"]


def test_a_mark_that_was_away_during_a_reweighting_goes_to_a_person(essays):
    mark(essays, "ann", 3)
    (essays / "submitted/ann").rename(essays / "aside")
    regrade(essays)
    source = nbformat.read(path := essays / "source/ps/ps.ipynb", 4)
    [why] = [c for c in source.cells if c.metadata.get("nbgrader", {}).get("grade_id") == "why"]
    why.metadata.nbgrader.points *= 2
    nbformat.write(source, path)
    regrade(essays)
    (essays / "aside").rename(essays / "submitted/ann")
    assert f"by hand out of {why.metadata.nbgrader.points / 2:g}" in regrade(essays)
    assert marks(essays)["ann"] == 3 and shown(essays)[0] == "needs review"


@pytest.mark.parametrize("late", [[], ["ann"]])
def test_an_archived_class_keeps_its_marks(essays, late):
    before = table(essays)
    for student in WRITTEN.keys() - late:
        shutil.rmtree(essays / "submitted" / student)
    regrade(essays)
    assert table(essays) == before and all(feedback(essays, student) for student in WRITTEN)
