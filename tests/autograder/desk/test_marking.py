"""Marking through the desk's server, judged by nbgrader's own columns."""

import os
import signal
import sqlite3
from contextlib import closing
from copy import deepcopy

import pytest
from bs4 import BeautifulSoup
from helpers import (
    FIXTURES,
    PATIENCE,
    PLAIN,
    answer,
    cell,
    find,
    hand_in,
    insert,
    notebook,
    rows,
    run,
    solved,
    sql,
    write,
)
from instructor import BY_HAND, feedback, regrade, set_deadline, table
from markers import BLANK, SCHEME, WRITTEN, Marker, desk, essay_course, fetch, marks
from rich_work import picture

from autograder.teach.course import Course
from autograder.teach.gradebook.book import open_gradebook
from autograder.teach.source.assignment import Assignment

NONE = dict.fromkeys([*WRITTEN, "gus", "torn"])


@pytest.fixture
def pair(essays):
    with desk(essays, "one", "two") as (_, *links):
        yield map(Marker, links)


def words(course, student):
    page = BeautifulSoup(feedback(course, student), "html.parser")
    return " ".join(page.body.get_text(" ").split())


def test_identical_answers_are_one_decision_and_follow_the_rubric(essays, pair):
    one, two = pair
    assert "2 students gave exactly" in one.open("sums and multiples").text()
    assert "ann" not in str(one.screen) and marks(essays) == NONE
    assert one.save(1, 3, comment="Good: $x^2$\n**very**") == "Saved 3 of 3 for 2 answers."
    one.open("It keeps sums.").save(2, typed="1,5")
    two.open("straight line").save(typed="0")
    assert "2 students left this blank" in two.open(BLANK).text()
    assert "Choose an item" in two.save()
    two.save(typed="0", alone="on")
    given = {"ann": 3, "bea": 3, "cal": 1.5, "dov": 0}
    assert {s: m for s, m in marks(essays).items() if s in given} == given
    assert sorted(map(str, (marks(essays)[s] for s in ("eli", "fay")))) == ["0.0", "None"]
    assert "5 of 7 marked one: 3, mean 2.5 two: 2, mean 0" in two.text("panel")

    wording = ["sums", "an example", "multiples", "vague"]
    told = one.edit(points=["1.5", "0.5", "1", "-1"], wording=wording)
    assert told.endswith("It changed 3 marks.") and "changed the rubric" in two.edit()
    given |= {"ann": 2.5, "bea": 2.5, "cal": 1}  # the half that was typed on top stays
    assert given.items() <= marks(essays).items()
    one.edit(remove=3)
    assert marks(essays)["ann"] == 1.5
    one.post("undo")
    assert given.items() <= marks(essays).items()

    run("nbgrader", "export", "--to", "stock.csv", cwd=essays)
    stock, ours = rows(essays / "stock.csv"), table(essays)
    for student, mark in given.items():
        assert float(stock[student]["score"]) == float(ours[student][0]) == 7 + mark
    assert "+1.5 sums +1 multiples Marker's comment: Good:" in words(essays, "ann")
    assert "Missing sums +0.5 an example Missing multiples +0.5 adjusted" in words(essays, "cal")
    assert "<strong>very</strong>" in feedback(essays, "bea")
    assert "multiples" not in words(essays, "eli") + words(essays, "fay")
    journal = (
        "SELECT before, after, who FROM autograder_change WHERE student_id = 'ann' AND cell = 'why'"
    )
    assert sql(essays, journal) == [
        (None, 3, "one"),
        (3, 2.5, "one"),
        (2.5, 1.5, "one"),
        (1.5, 2.5, "one"),
    ]

    run("autograder", "report", "ps", cwd=essays)
    report = BeautifulSoup((essays / "reports/ps.html").read_text(), "html.parser")
    [row] = [r for r in report.select("tr") if "Missing: multiples" in r.text]
    assert (row.summary.text, [a.text for a in row.select("a")]) == ("2", ["cal", "dov"])


def test_nobody_overwrites_a_mark_that_they_have_not_seen(essays, pair):
    one, two = pair
    one.open("straight line")
    assert "one has this open too" in two.open("straight line").text()
    unsent = one.form("mark") | {"item": 1}
    one.save(1)
    assert two.save(3) == "refused: one gave this 2 while it was on your screen."
    assert one.post("save", **unsent) == "That was saved already."  # as after a lost reply
    assert "Given 2 by one" in two.open("straight line").text()
    two.save(3)
    assert "not undone" in one.post("undo") and marks(essays)["dov"] == 1
    two.post("undo")
    assert "Given 2 by one" in two.text() and "nothing to undo" in two.post("undo")
    sql(essays, BY_HAND, 0.5, "why")  # as the formgrader does
    assert "Someone else gave this 0.5" in two.save(3)
    assert "in the formgrader" in two.open("straight line").text()
    assert not two.part("panel").select("[name=item][checked]")
    one.edit(points=["1", "1", "1"])
    assert marks(essays)["dov"] == 0.5 and "keeps sums" not in (
        table(essays) and words(essays, "dov")
    )


def test_markers_get_different_answers_until_all_are_marked(essays, pair):
    markers, seen = list(pair), []
    question = markers[0].open("").screen["place"]["question"]
    markers[1].post("show", question=question)
    while busy := [marker for marker in markers if marker.screen["place"]]:
        for marker in busy:
            seen.append(marker.text())
            assert marker.save(typed="1", step="open").startswith("Saved")
    assert len(seen) == len(set(seen)) == 5
    assert marks(essays) == dict.fromkeys(NONE, 1) | {"torn": None}


def test_a_mark_belongs_to_the_answer_that_was_on_screen(essays, pair):
    one, two = pair
    one.open("It keeps sums.").save(1)
    one.open("straight line")
    two.open("sums and multiples")
    first = "SELECT student_id FROM submitted_assignment a JOIN submitted_notebook n ON n.assignment_id = a.id JOIN grade g ON g.notebook_id = n.id WHERE g.id = ?"
    [(stays,)] = sql(essays, first, two.screen["place"]["id"])
    [leaves] = {"ann", "bea"} - {stays}
    for student in ("cal", "dov", leaves):
        hand_in(essays, student, solved(why=f"Second thoughts of {student}."))
    regrade(essays)
    assert "changed while it was on your screen" in one.save(1, 3)
    assert two.save(1, 3) == "Saved 3 of 3."
    assert marks(essays) == NONE | {"cal": 2, stays: 3}
    assert table(essays)["cal"][1] == "needs review"
    assert "changed since it was given 2" in one.open("thoughts of cal").text()
    one.save(3)
    assert table(essays)["cal"][:2] == ("8.0", "graded")
    one.post("undo")
    assert table(essays)["cal"][:2] == ("9.0", "needs review")


def test_a_new_photo_or_plot_puts_a_mark_in_doubt(tmp_path):
    course = essay_course(tmp_path)

    def hand_in_both(width):
        hand_in(course, "photo", solved(why="![](my%20proof.png)"))
        hand_in(course, "photo", picture(width), "my proof.png")
        hand_in(course, "plot", insert(solved(why="See below."), "why", f"print({width})"))
        hand_in(
            course, "same", solved(why="As before.", double=f"double = lambda x: 2 * x # {width}")
        )
        regrade(course)

    hand_in_both(41)
    sql(course, BY_HAND, 2, "why")
    hand_in_both(42)
    assert [status for _, status, _ in table(course).values()] == [*["needs review"] * 2, "graded"]


def test_a_marker_sees_all_that_a_task_or_an_answer_is_about(tmp_path):
    source = notebook(
        answer("f", "def f():", "return 9"),
        cell("print('accuracy', f())"),
        cell("Yes.", "why", "markdown", grade=True, solution=True, points=1),
        cell("Style", "style", "markdown", task=True, locked=True, points=2),
    )
    write(tmp_path / "source/ps/ps.ipynb", source)

    def hand_in_returning(student, value):
        find(book := deepcopy(source), "f")["source"] = f"def f():\n    return {value}"
        hand_in(tmp_path, student, insert(book, "style", "# scratch"))

    hand_in_returning("a", 9), hand_in_returning("b", 1)
    regrade(tmp_path)
    with desk(tmp_path, "one") as (_, link):
        one = Marker(link).open("accuracy 1")
        assert one.save(0) == "Saved 1 of 1."
        one.post("show")
        one.post("show", question=one.part("work").select("a")[1]["href"].partition("=")[2])
        assert "# scratch def f():" in one.text()
    sql(tmp_path, BY_HAND, 2, "style")
    hand_in_returning("a", 8)
    regrade(tmp_path)
    assert [status for _, status, _ in table(tmp_path).values()] == ["needs review", "graded"]


def test_the_source_changes_under_an_open_desk(essays, pair):
    one, two = pair
    one.open("straight line")
    find(source := deepcopy(PLAIN), "why")["source"] = SCHEME.replace("- 2", "- 0 points: no\n- 2")
    write(essays / "source/ps/ps.ipynb", source)
    two.open("It keeps sums.").save(typed="3")
    assert "has just been removed" in one.save(1, 3)


def reweigh(essays, points):
    find(source := deepcopy(PLAIN), "why")["source"] = SCHEME
    find(source, "why")["metadata"]["nbgrader"]["points"] = points
    write(essays / "source/ps/ps.ipynb", source)
    with open_gradebook(course := Course(essays)) as book:
        book.sync(Assignment(course, "ps"))


def choose(marker, how):
    row = marker.part("work").select_one("[data-cell]")
    return marker.post("weigh", cell=row["data-cell"], points=row["data-points"], how=how)


def test_a_reweighted_question_is_one_decision(essays, pair):
    one, two = pair
    one.open("sums and multiples").save(1, 3)
    one.open("It keeps sums.").save(2, typed="1.5")
    one.open(BLANK).save(typed="0")
    one.open("straight line").save(typed="1")
    two.open("No idea")
    reweigh(essays, 6)
    regrade(essays)
    waiting = {s for s, (_, _, note) in table(essays).items() if "re-weighted" in note}
    assert waiting == {"ann", "bea", "cal", "dov"} and table(essays)["ann"][1] == "needs review"
    assert "First scale or keep" in two.save(typed="1")
    sql(essays, "UPDATE grade SET manual_score = 5 WHERE manual_score = 1")  # in the formgrader
    one.post("show"), two.post("show")
    assert "2 to settle" in one.text() and "worth 6, and has 3 marks by hand out of 3" in one.text()
    before, stated = marks(essays), table(essays)
    assert choose(one, "scale") == "Scaled 3 marks." and "was settled" in choose(two, "scale")
    assert marks(essays) == before | {"ann": 6, "bea": 6, "cal": 3} and before["dov"] == 5
    assert table(essays)["ann"][1] == "graded" and "+4 it keeps sums" in words(essays, "ann")
    one.post("undo")
    assert (marks(essays), table(essays)) == (before, stated)

    reweigh(essays, 2)
    one.post("show")
    assert choose(one, "keep") == "Kept 4 marks."
    assert marks(essays) == before | {"ann": 2, "bea": 2, "dov": 2}
    assert "add up to 3, not 2" in two.open("It keeps sums.").text("panel")
    reweigh(essays, 4), reweigh(essays, 2), one.post("show")
    assert "re-weighted" not in one.text()


def test_no_undo_leaves_a_mark_out_of_the_wrong_maximum(essays, pair):
    one, two = pair
    one.open("sums and multiples").save(1, 3)
    one.open("No idea").save(1)
    two.open("straight line").save(typed="1"), two.save(typed="0")
    reweigh(essays, 1.5), one.post("show")
    before = marks(essays)
    choose(one, "keep"), one.post("undo")
    assert marks(essays) == before
    for marker in (one, two):
        box = marker.open("test_double", "reviews").box("4. ")
        assert "1 mark changed" in marker.save(**{box: "0.5"})
        if marker is one:
            assert one.post("undo") == "Undone." and marks(essays) == before
    one.post("show"), choose(one, "scale")
    assert all("changed since" in two.post("undo") for _ in range(3))
    assert marks(essays) == before | {"ann": 1.5, "bea": 1.5, "gus": 0.5}


def test_a_mark_that_is_away_follows_the_rubric_and_does_not_scale_it_again(essays, pair):
    def away(student):
        (essays / "submitted" / student).rename(essays / student), regrade(essays)

    def back(student):
        (essays / student).rename(essays / "submitted" / student)
        return regrade(essays)

    one, _ = pair
    one.open("sums and multiples").save(1, 3)
    away("ann")
    one.open("sums and multiples").edit(points=["1.5", "1", "1"])
    back("ann")
    assert marks(essays)["ann"] == marks(essays)["bea"] == 2.5
    reweigh(essays, 6), away("ann"), one.post("show"), choose(one, "scale")
    assert "by hand out of 3" in back("ann") and table(essays)["ann"][1] == "needs review"
    assert one.open("sums and multiples").form("rubric")["points"][:3] == ["3", "2", "2"]


def test_undoing_belongs_to_a_marker_and_not_to_a_tab(essays, pair):
    one, two = pair
    one.open("straight line").save(typed="1")
    assert "nothing to undo" in two.post("undo")
    assert fetch(one.link + "undo", b"", X_Tab="another")[0] == 200 and marks(essays) == NONE


def test_reviews_are_accepted_overridden_and_undone(essays, pair):
    one, two = pair
    before = table(essays)
    one.open("test_double", "reviews"), two.open("test_double", "reviews")
    assert "scale = oops" in one.text() and "NameError" in one.text()
    assert "is not between 0 and 2" in one.save(**{one.box("2. Scale"): "2.5"})
    told = one.save(**{one.box("2. Scale"): "1,5", one.box("1. Double"): "0"}, comment="A slip.")
    assert told == "Settled, with 2 marks changed." and "settled while" in two.save()
    assert table(essays)["gus"][:2] == ("5.5", "graded")
    page = words(essays, "gus")
    assert "A slip." in page and "✓ 3. Count" in page and "✓ 1." not in page
    assert "0 / 1 1. Double a number A person set this mark" in page and "test_" not in page
    one.post("undo")
    assert table(essays) == before and "A slip." not in words(essays, "gus")
    assert one.save() == "Settled, with no marks changed."
    regrade(essays, force=True)
    assert table(essays)["gus"][:2] == ("5.0", "graded")


def test_unreadable_work_is_never_a_zero_by_accident(essays, pair):
    one, _ = pair
    sql(essays, "UPDATE submitted_notebook SET flagged = 0")  # it still has no mark
    one.open("cut short", "reviews")
    assert "torn" not in str(one.screen) and "needs a mark" in one.save()
    assert table(essays)["torn"][:2] == ("", "unreadable")
    one.save(**{one.box(f"{number}. "): "1" for number in range(1, 5)})
    assert table(essays)["torn"][:2] == ("4.0", "graded")
    one.save(**{one.box("4. "): "0"})
    assert table(essays)["torn"][0] == "3.0" and "keeps sums" not in words(essays, "torn")


def test_a_late_penalty_follows_the_mark_in_nbgraders_export(essays):
    write(essays / "submitted/cal/ps/timestamp.txt", "2027-03-02 12:00:00 UTC")
    set_deadline(essays, due="2027-03-01", zone="UTC", penalty=90)
    regrade(essays)
    with desk(essays, "one") as (server, link):
        Marker(link).open("It keeps sums.").save(1, 3)
        run("nbgrader", "export", "--to", "stock.csv", cwd=essays)
        assert float(rows(essays / "stock.csv")["cal"]["score"]) == 1  # the penalty was 7, and is 9
        os.kill(server.pid, signal.SIGINT)
        server.join(PATIENCE)
        assert server.exitcode == 0 and "1 of 10 points" in words(essays, "cal")


def test_only_a_markers_own_page_gets_in(essays, pair):
    one, two = pair
    root, key = one.link.rstrip("/").rsplit("/", 1)
    assert root.startswith("http://127.0.0.1:") and len(key) >= 22 and one.link != two.link
    assert fetch(one.link)[0] == fetch(f"{one.link}show", b"", X_Tab="t", Origin=root)[0] == 200
    for address, data, headers in [
        (f"{root}/", None, {}),
        (f"{root}/{key[:-1]}/", None, {}),
        (f"{root}/{key[:-1]}/show", b"", {"X_Tab": "t"}),
        (f"{one.link}show", b"", {}),
        (f"{one.link}show", b"", {"X_Tab": "t", "Origin": "http://example.invalid"}),
        (one.link, None, {"Host": "example.invalid"}),
    ]:
        assert fetch(address, data, **headers)[0] == 403, (address, headers)
    one.open("straight line")
    for bad in (
        {"typed": "nan"},
        {"item": "9"},
        {"seen": "x"},
        {"comment": "x" * 20_001},
        {"question": "x"},
    ):
        assert one.save(1, **bad).startswith("refused")
    assert one.edit(points=["9", "1", "1"]).startswith("refused") and marks(essays) == NONE
    assert "Cannot listen" in run(
        "autograder", "mark", "--port", root.split(":")[2], cwd=essays, ok=False
    )


def test_a_gradebook_of_version_0_2_0_can_be_marked(tmp_path):
    course = essay_course(tmp_path)
    assert "Run `autograder grade`" in run("autograder", "mark", cwd=course, ok=False)
    (course / "gradebook.db").unlink()
    with closing(sqlite3.connect(course / "gradebook.db")) as db:
        db.executescript((FIXTURES / "gradebook-0.2.0.sql").read_text())
    for student, work in {"marked": solved(), "settled": b"{", "torn": b"{"}.items():
        hand_in(course, student, work)
    before = marks(course)
    with desk(course, "one") as (_, link):
        one = Marker(link)
        assert "3 of 3 marked" in one.post("show") + one.text()
        regrade(course)
        assert f"Given {before['marked']:g} in the formgrader" in one.open("distributes").text()
        one.save(1, 3, typed="")
    assert marks(course) == before | {"marked": 3} and table(course)["marked"][0] == "10.0"


def test_work_that_stock_nbgrader_graded_is_shown_safely(tmp_path):
    course = essay_course(tmp_path)
    hand_in(course, "a", solved(why="*Linear* <script>evil()</script><img src=x onerror=evil()>"))
    run("nbgrader", "generate_assignment", "ps", cwd=course)
    run("nbgrader", "autograde", "ps", cwd=course)
    with desk(course, "one") as (_, link):
        one = Marker(link).open("Linear")
        assert one.part("work").em and not one.part("work").select("script, [onerror]")
        one.save(1)
        one.post("notebook", **one.screen["place"])
        assert "def double" in one.text("notebook") and not one.part("notebook").select("script")
    assert marks(course) == {"a": 2}
