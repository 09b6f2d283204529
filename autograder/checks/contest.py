"""An exercise that is scored on many trials: for marks, by fixed bars, and for a leaderboard."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, TypedDict

import numpy as np

from autograder.checks.exercise import PUBLIC, Exercise
from autograder.checks.outcome import Outcome, Wrong
from autograder.checks.proxy import Student
from autograder.checks.seeding import seed_from

NICKNAME_VARIABLE, MAX_NICKNAME = "NICKNAME", 200
PUBLIC_SEED = "public"
Z = 1.96  # standard errors in half of a 95% interval
SHORT = "A higher mean score earns more."


@dataclass(frozen=True)
class Trials:
    """What a contest's `play` found. Only `details` may hold what the student's code said."""

    scores: Sequence[float]
    hint: str = ""  # the same for everybody with this fault
    summary: str = ""  # counts, which a student sees after grading too
    details: str = ""  # shown only for the public trials
    doubt: str = ""  # why a person should look, if marks are lost
    suspicion: str = ""  # and why, if any are earned
    counts: bool = True  # if not, there are no marks and no entry


class Entry(TypedDict):
    """A line of the leaderboard. The nickname is as the student typed it."""

    nickname: str
    score: float
    margin: float
    exhibit: Any


class Contest(Exercise):
    """`play(answer, seed)` returns a score for each trial, or `Trials`. More is better.

    The seed is text: "public" at home, and a digest of the course's secret at grading.
    Each of the `bars` that the mean score beats earns an equal share.
    `exhibit(answer)` runs first, watched for what is forbidden. It returns JSON data, from which
    `replay` makes a whole HTML page for the leaderboard.
    """

    def __init__(
        self,
        name: str,
        play: Callable[..., Trials | Sequence[float]],
        *,
        bars: Mapping[str, float],
        exhibit: Callable[..., Any] = lambda *_: None,
        replay: Callable[[Any], str] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(name, **options)
        if not bars:
            raise ValueError(f"{name} needs at least one bar")
        self.play, self.exhibit, self.replay = play, exhibit, replay
        self.bars = dict(sorted(bars.items(), key=lambda bar: bar[1]))
        # `mark` supplies what these run, since each marking has its own seed and findings.
        self.stage("a first run", 0)(lambda *_: None)
        self.stage("the trials", 1)(lambda *_: None)

    def credit(self, score: float) -> float:
        """Between two bars it rises evenly, so that a little luck moves a mark only a little."""
        heights = [*self.bars.values()]
        if (beaten := sum(score > height for height in heights)) in (0, len(heights)):
            return beaten / len(heights)
        below, above = heights[beaten - 1 : beaten + 1]
        return (beaten + (score - below) / (above - below)) / len(heights)

    def mark(self, student: Student, secret: str | None = None, explain: bool = True) -> Outcome:
        """All that others will see is settled before the student's code meets a fresh trial."""
        entry, found = Entry(nickname="", score=0, margin=0, exhibit=None), []
        seed = f"{seed_from(secret, self.name):032x}" if secret else PUBLIC_SEED

        def first(*given: Any) -> None:
            entry["nickname"] = _nickname(student)
            entry["exhibit"] = self.exhibit(*given[:-1])

        def then(*given: Any) -> None:
            played = self.play(*given[:-1], seed)
            found.append(trials := played if isinstance(played, Trials) else Trials(played))
            entry["score"], entry["margin"] = _estimate(trials.scores)

        this = copy(self)  # a cluster's workers are threads, which share the exercise
        this.stages = [replace(self.stages[0], run=first), replace(self.stages[1], run=then)]
        student.explaining = explain = explain and not secret
        # The student's own generators get the public seeds, so they hold nothing of the secret.
        failure, _ = this._attempt(student, range(2), PUBLIC)
        if failure:
            outcome = self._outcome(failure, explain)
            student.withheld = outcome.state == "wrong" and failure.stage == 0 and not explain
            return outcome
        return self._scored(found[0], entry, is_public=not secret, explain=explain)

    def _scored(self, trials: Trials, entry: Entry, is_public: bool, explain: bool) -> Outcome:
        score, margin = entry["score"], entry["margin"]
        credit = self.credit(score) * trials.counts
        kind = "public" if is_public else "unseen"
        lines = [f"Mean score {estimated(score, margin)} in {len(trials.scores)} {kind} trials."]
        if trials.counts:
            lines += [self._place(score), self._forecast(score, margin) * is_public]
        lines += [trials.summary, trials.details * explain]
        beaten = sum(score > height for height in self.bars.values()) * trials.counts
        passed = beaten == len(self.bars)
        return Outcome(
            self.name,
            "passed" if passed else "wrong",
            f"beats {beaten} of {len(self.bars)}" if trials.counts else "does not count",
            credit,
            trials.hint or SHORT * (not passed),
            "\n".join(filter(None, lines)),
            doubt=f"{trials.doubt * (credit < 1)} {trials.suspicion * (credit > 0)}".strip(),
            entry=dict(entry) if trials.counts else None,
        )

    def _place(self, score: float) -> str:
        beaten = [f"{name} ({bar:g})" for name, bar in self.bars.items() if score > bar]
        ahead = [f"{name} ({bar:g})" for name, bar in self.bars.items() if score <= bar]
        said = [*(f"It beats {bar}." for bar in beaten[-1:]), *(f"Next is {b}." for b in ahead[:1])]
        return " ".join(said)

    def _forecast(self, score: float, margin: float) -> str:
        """The mean at grading is as uncertain as this one, so they differ by √2 times as much."""
        low, high = (self.credit(score + sign * 2**0.5 * margin) for sign in (-1, 1))
        ends = dict.fromkeys([f"{low:.0%}", f"{high:.0%}"])
        return (
            f"Grading uses other trials. About 19 times in 20, they would give {' to '.join(ends)} "
            "of the points.\nExpect less if you have tuned your answer to these ones."
        )


def estimated(score: float, margin: float) -> str:
    """With no more digits than the margin can bear.

    >>> estimated(1522.4, 78.2), estimated(0.91234, 0.0213), estimated(2.5, 0)
    ('1522 ± 78', '0.912 ± 0.021', '2.50 ± 0.00')
    """
    decimals = decimals_for(margin)
    return f"{score:.{decimals}f} ± {margin:.{decimals}f}"


def decimals_for(margin: float) -> int:
    return max(0, 1 - int(np.floor(np.log10(margin)))) if margin else 2


def _estimate(scores: Sequence[float]) -> tuple[float, float]:
    values = np.array(scores, float)
    if values.ndim != 1 or len(values) < 2 or not np.isfinite(values).all():
        raise ValueError("`play` must give a finite score for each of two trials or more")
    spread = values.std(ddof=1) if np.ptp(values) else 0.0
    return float(values.mean()), float(Z * spread / len(values) ** 0.5)


def _nickname(student: Student) -> str:
    """Whatever is wrong with it costs no marks."""
    try:
        typed = student.value(NICKNAME_VARIABLE)
    except Wrong:
        return ""
    return str(typed)[:MAX_NICKNAME].encode(errors="ignore").decode() * isinstance(typed, str | int)
