"""Practice, and the plans that the course ships."""

import json
import re

import pytest
from click.testing import CliRunner
from helpers import ROOT

from autograder.papers.plan import read_plan
from autograder.questions import Number, Problem, question
from course import workspace
from course.cli.practice import practice as command
from course.questions import units
from course.questions.practice import practice
from course.questions.practice.drill import Drill
from course.questions.practice.terminal import plain


def echo(title):
    def pose(rng):
        n = rng.randrange(1, 10**6)
        return Problem(f"Say {n}.", Number(n), "WORKING", [(-n, "Mind the sign.")])

    return question(title)(pose)


def test_a_drill_names_the_mistake_and_returns_to_what_was_missed():
    drill = Drill(list(map(echo, "abcde")), seed=1)
    first, n = drill.question, drill.problem.answer.value
    assert "<b>" not in drill.answer("<b>") and "Type a number" in drill.answer(" ")
    assert drill.answer(f"-{n}") == "✗ Mind the sign. Try again."
    assert re.search(f"(?s)That is not it.*Answer: {n:.0f}.*WORKING", drill.answer("0"))
    assert drill.summary() == f"0 of 1 right at the first try. To go over: {first.title}."
    order = []
    for _ in range(5):
        drill.next()
        order.append(drill.question.title)
        assert drill.problem.answer.value != n
        assert drill.answer(str(drill.problem.answer)).startswith("✓")
    assert order[2] == first.title and sorted(order) == list("abcde")
    assert drill.summary() == "5 of 6 right at the first try."


def test_in_the_terminal():
    key = str(Drill(units()["01-tlu"], 3).problem.answer)
    done = CliRunner().invoke(command, ["TLU", "--seed", "3"], input=f"§\n{key}\n?\n")
    assert done.exit_code == 0 and "✓ Right." in done.output and "Answer: " in done.output
    assert "1 of 2 right at the first try." in done.output
    refused = CliRunner().invoke(command, ["tul"])
    assert refused.exit_code == 1 and "01-tlu" in refused.output


def test_a_class_is_told_from_a_unit():
    def first_line(*words):
        return CliRunner().invoke(command, words, input="q\n").output.partition("\n")[0]

    for lecture in sorted(workspace.FOLDERS["lectures"].glob("*.ipynb")):
        number = re.search(r'"# (\d+)\. ', lecture.read_text("utf-8"))[1]  # as its title has it
        assert first_line("--class", number) == f"Class {number}: {lecture.stem}."
    assert first_line("05") == "Class 6: 05-srn." and first_line("2") == "Class 2: 02-perceptron."
    assert first_line("5").startswith("Class 6: 05-srn. For class 5, which is 04-state-machines")
    assert first_line("12").endswith("08-evoc, run: course practice --class 12")
    assert "no class 0" in first_line("--class", "0")
    assert "not both" in first_line("5", "--class", "5")


def test_in_a_notebook():
    widget = practice("01", seed=3)
    before = widget.view["asked"]
    widget.handle([["next"], *[["answer", str(widget.drill.problem.answer)]] * 2, ["reveal"]])
    assert "✓ Right." in widget.view["said"] and widget.view["asked"] == before
    widget.handle([["next"]])
    assert widget.view["asked"] != before and not widget.view["over"]
    widget.handle([["reveal"]])
    assert "Answer: " in widget.view["said"] and widget.view["note"].startswith("1 of 2")


def test_a_state_gives_the_same_question_and_a_bad_one_changes_nothing():
    shared, other = practice("01", seed=3), practice("01", seed=4)
    other.restore(json.loads(json.dumps(shared.state())))
    assert other.view["asked"] == shared.view["asked"]
    other.handle([["reveal"]])
    for bad in ({"question": "evoc.no"}, {"question": []}, {"seed": 3}, {"seed": "9" * 21}):
        with pytest.raises(ValueError, match="not"):
            other.restore(shared.state() | bad)
        assert other.state() == shared.state() and other.drill.is_over


def test_every_lecture_has_four_questions_that_read_in_a_terminal():
    assert list(units()) == sorted(path.stem for path in ROOT.glob("notebooks/*.ipynb"))
    assert min(map(len, units().values())) >= 4
    first, again = (CliRunner().invoke(command, ["--json", "--seed", "1"]).output for _ in "12")
    assert first == again
    for drawn in json.loads(first):
        assert list(drawn) == ["name", "text", "answer", "solution"]
        assert not re.search(r"\$|\\[a-z]|\|:-", plain(drawn["text"])), drawn["name"]


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        (
            r"$w = (3, −2)$, $\frac{1}{2} x^{a+b}$ and $\hat y_{ij}$",
            "w = (3, −2), (1/2)x^(a+b) and ŷᵢⱼ",
        ),
        ("|a|bb|\n|-|-|\n|$x_1$|1|", "   a  bb\n  x₁   1"),
        ("```\n# .\n. #\n```\n\n- one\n- two", "  # .\n  . #\n\n- one\n- two"),
    ],
)
def test_markdown_as_plain_text(markdown, text):
    assert plain(markdown) == text


def test_the_plans():
    plans = {p.stem: read_plan(p) for p in ROOT.glob("assignments/papers/*.toml")}
    assert sorted(plans) == ["final", "midterm", *(f"sheet-{n:02}" for n in range(1, 13))]
    classes = {q.name: n for n, questions in enumerate(units().values(), 1) for q in questions}
    for name, plan in plans.items():
        assert len(plan.draw("secret", "ann")) == len(plan.entries)
        taught = {classes[entry.question.name] for entry in plan.entries}
        if last := {"midterm": 6, "final": 12}.get(name):
            assert taught == set(range(1, last + 1))
            assert sum(entry.question.minutes for entry in plan.entries) <= 0.85 * plan.minutes
        else:
            assert max(taught) == int(name[-2:])
