"""`course practice`: paper questions in the terminal."""

import json
import secrets

import click

from autograder.errors import Refusal

HELP = "Type your answer, or ? to see the working, or quit."


@click.command
@click.argument("unit", required=False)
@click.option(
    "--class", "number", type=int, metavar="N", help="The lecture whose title starts with N."
)
@click.option(
    "--seed", type=click.IntRange(0, 2**64 - 1), help="Gives the same questions each time."
)
@click.option("--json", "as_json", is_flag=True, help="Print one draw of each question, and stop.")
def practice(unit: str | None, number: int | None, seed: int | None, as_json: bool) -> None:
    """Drill the paper questions of one lecture, or of them all. What you miss comes back.

    UNIT is a lecture's file name, or either half of it: unit 5 is 05-srn, which is class 6.

    Example: course practice --class 5
    """
    from course.questions.practice.drill import Drill, questions_on

    lecture, subject = _choose(unit, number)
    questions = questions_on(lecture)
    if as_json:
        seed = secrets.randbits(64) if seed is None else seed
        drawn = {question.name: question.draw(seed) for question in questions}
        listed = [
            {"name": name, "text": p.asked, "answer": str(p.answer), "solution": p.solution}
            for name, p in drawn.items()
        ]
        click.echo(json.dumps(listed, indent=2))
        return
    from course.questions.practice.terminal import plain

    drill = Drill(questions, seed)
    click.echo(f"{subject}\n{HELP}")
    while True:
        click.secho(f"\n{drill.asked + 1}. {drill.question.title}\n", bold=True)
        click.echo(f"{plain(drill.problem.asked)}\n")
        while not drill.is_over:
            try:
                typed = click.prompt(f"Give {drill.problem.answer.form}").strip()
            except click.Abort:  # Ctrl-C, or the end of the input
                typed = "quit"
            if typed.casefold() in ("q", "quit", "exit"):
                click.echo(f"\n{drill.summary()}")
                return
            click.echo(plain(drill.reveal() if typed == "?" else drill.answer(typed)))
        drill.next()


def _choose(unit: str | None, number: int | None) -> tuple[str | None, str]:
    """The name of a lecture, or None for the whole term, and a line that says which it is."""
    from course.questions import units
    from course.questions.practice.drill import lecture_called

    classes = {str(n): name for n, name in enumerate(units(), 1)}
    if number is not None:
        if unit is not None:
            raise Refusal("Give a UNIT or --class, and not both.")
        if not (unit := classes.get(str(number))):
            raise Refusal(f"There is no class {number}. They go from 1 to {len(classes)}.")
    if unit is None:
        return None, "The whole term."
    # A unit can have several classes, so a bare number may have meant another lecture.
    other = classes.get(unit)
    advice = f" For class {unit}, which is {other}, run: course practice --class {unit}"
    try:
        lecture = lecture_called(unit)
    except ValueError as error:
        raise Refusal(f"{error}{advice * bool(other)}") from error
    place = list(classes.values()).index(lecture) + 1
    return lecture, f"Class {place}: {lecture}.{advice * (other not in (None, lecture))}"
