"""Which question comes next, and what is said to an answer. It knows nothing of screens."""

from collections import Counter
from random import Random

from autograder.questions import Question, Unreadable
from course.questions import units

TRIES = 2
GAP = 2  # so many other questions come before a missed one returns


def questions_on(unit: str | None) -> list[Question]:
    """A lecture's. Without one, the whole term's."""
    if unit is None:
        return [question for questions in units().values() for question in questions]
    return units()[lecture_called(unit)]


def lecture_called(unit: str) -> str:
    """A lecture's name, from that or from either half of it."""
    wanted = unit.strip().casefold().removesuffix(".ipynb").rstrip("/").replace("_", "-")
    for lecture in (known := units()):
        number, _, topic = lecture.partition("-")
        if wanted in (lecture, topic, number, number.lstrip("0")):
            return lecture
    raise ValueError(f"There is no unit {unit!r}. Choose from: {', '.join(known)}.")


class Drill:
    """Goes round its questions for ever. One that is missed soon returns, with new numbers."""

    def __init__(self, questions: list[Question], seed: int | None = None) -> None:
        self.questions, self.rng = questions, Random(seed)
        self.waiting: list[Question] = []
        self.asked = self.right = 0  # right at the first try
        self.missed: Counter[str] = Counter()  # by title, since each was last right
        self.next()

    def next(self) -> None:
        if not self.waiting:
            self.waiting = self.rng.sample(self.questions, len(self.questions))
        self.ask(self.waiting.pop(0), str(self.rng.getrandbits(64)))

    def ask(self, question: Question, seed: str) -> None:
        self.problem = question.draw(seed)
        self.question, self.seed = question, seed
        self.tries, self.is_over = 0, False

    def answer(self, typed: str) -> str:
        """The reply, as Markdown. What cannot be read costs no try."""
        try:
            if not typed.strip():
                raise Unreadable(f"Type {self.problem.answer.form}.")
            right, hint = self.problem.mark(typed)
        except Unreadable as error:
            return "".join(f"&#{ord(c)};" if c in "<&$*_`[\\" else c for c in str(error))
        if right:
            self._finish()
            return f"✓ Right.\n\n{self.problem.solution}"
        self.tries += 1
        return (
            f"✗ {hint or 'That is not it.'} {'Try again.' if self.tries < TRIES else self.reveal()}"
        )

    def reveal(self) -> str:
        self.tries = TRIES
        self._finish()
        answer = self.problem.answer
        leeway = f" ({answer.leeway})" if answer.leeway else ""
        return f"\n\nAnswer: {answer}{leeway}\n\n{self.problem.solution}"

    def summary(self) -> str:
        score = f"{self.right} of {self.asked} right at the first try."
        return f"{score} To go over: {'; '.join(self.missed)}." if self.missed else score

    def _finish(self) -> None:
        self.is_over = True
        self.asked += 1
        if self.tries:
            self.missed[self.question.title] += 1
            others = [question for question in self.questions if question is not self.question]
            waiting = [question for question in self.waiting if question is not self.question]
            self.waiting = waiting or self.rng.sample(others, len(others))
            self.waiting.insert(GAP, self.question)
        else:
            self.right += 1
            del self.missed[self.question.title]
