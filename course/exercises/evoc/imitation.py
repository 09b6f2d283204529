"""Exercise 7: imitation."""

from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks import Handle, Wrong
from course.culture import ideas
from course.culture.ideas import NOBODY
from course.exercises.evoc.actions import check
from course.exercises.sampling import SAMPLES, numpy_rng, plausible, sample


def written(mine: float, theirs: list[float]) -> str:
    return f"imitate(mine={mine}, theirs={theirs}, rng)"


def neighbourhood(rng: Generator, fitter: int) -> tuple[float, list[float]]:
    """No fitness is a whole number, so none can be taken for an index."""
    mine = int(rng.integers(2, 6)) + 0.5
    gaps = [*rng.permutation([1, 2, 3, 4])[:fitter], *rng.integers(-2, 1, rng.integers(1, 6))]
    return mine, (mine + rng.permutation(gaps)).tolist()


def choices(imitate: Handle, mine: float, theirs: list[float], times: int, rng: Generator) -> Any:
    answers = sample(imitate, (mine, theirs), times, numpy_rng(rng), written(mine, theirs))
    for choice in answers.tolist() if isinstance(answers, np.ndarray) else answers:
        is_number = isinstance(choice, int | float)
        if is_number and choice in range(-1, len(theirs)):
            continue
        if choice is None:
            hint = "Your function gave back nothing. Return an index, or −1 if nobody is fitter."
        elif is_number and choice in [mine, *theirs]:
            hint = "You return a fitness. Return that neighbour's index in `theirs`, or −1."
        else:
            hint = "Return one whole number: an index into `theirs`, or −1 if nobody is fitter."
        raise Wrong(hint, case=written(mine, theirs), yours=choice)
    return np.array(answers, dtype=int)


def models(imitate: Handle, mine: float, theirs: list[float], times: int, rng: Generator) -> Any:
    """The choices, if each is a fitter neighbour, or nobody when there is none."""
    chosen = choices(imitate, mine, theirs, times, rng)
    right = [i for i, fitness in enumerate(theirs) if fitness > mine] or [NOBODY]
    if not (wrong := [choice for choice in chosen.tolist() if choice not in right]):
        return chosen
    if set(wrong) == {NOBODY}:
        hint = "You give up although a neighbour is fitter. Return −1 only after looking at all."
    elif all(choice >= 0 and theirs[choice] == mine for choice in wrong):
        hint = "You copy a neighbour who is only as fit as you. It must be fitter."
    elif right == [NOBODY]:
        hint = "Nobody here is fitter, so copy nobody: return −1."
    else:
        hint = "That neighbour is not fitter. Shuffling `theirs` itself loses the indices."
    expected = right[0] if len(right) == 1 else ...
    raise Wrong(hint, case=written(mine, theirs), yours=wrong[0], expected=expected)


imitating = check.exercise("imitate", forbid=[ideas.imitate], stand_in=ideas.imitate)


@imitating.stage("shape and type", weight=0)
def gives_an_index(imitate: Handle, rng: Generator) -> None:
    choices(imitate, 4.5, [2.5, 6.5, 3.5], 10, rng)


@imitating.stage("one fitter neighbour, or none")
def one_or_none(imitate: Handle, rng: Generator) -> None:
    examples = [(4.5, [2.5, 6.5, 3.5]), (4.5, [2.5, 3.5]), (4.5, [4.5, 4.5]), (4.5, [6.5])]
    for mine, theirs in [*examples, *(neighbourhood(rng, k % 2) for k in range(12))]:
        models(imitate, mine, theirs, 20, rng)


@imitating.stage("several fitter neighbours")
def fair_among_the_fitter(imitate: Handle, rng: Generator) -> None:
    example = 4.5, [2.5, 3.5, 2.5, 6.5, 9.5, 6.5]
    for mine, theirs in [example, neighbourhood(rng, int(rng.integers(2, 5)))]:
        chosen = models(imitate, mine, theirs, SAMPLES, rng)
        shares = np.bincount(chosen, minlength=len(theirs)) / SAMPLES
        fitter = np.array(theirs) > mine
        if plausible(shares, fitter / fitter.sum()).all():
            continue
        if (chosen == np.argmax(theirs)).all():
            hint = "You always copy the fittest. An agent stops at the first fitter one it sees."
        elif (chosen == chosen[0]).all():
            hint = "You always look in the same order. Draw a new order from `rng` on each call."
        elif len({theirs[c] for c in chosen}) == len(set(chosen)) < fitter.sum():
            hint = "Of equally fit neighbours, `theirs.index` finds only the first. Draw an index."
        else:
            hint = "Some fitter neighbours are copied more than others. Make every order as likely."
        raise Wrong(
            hint,
            case=f"{SAMPLES} calls of {written(mine, theirs)}\nhow often each one is copied:",
            yours=shares.round(2),
            expected=(fitter / fitter.sum()).round(2),
        )
