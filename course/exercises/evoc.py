"""The checks for assignment 08-evoc."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks import Checks, Handle, Wrong, drive
from autograder.checks.outcome import brief
from course.culture import ACTIONS, PARTS, body, ideas, needs, network
from course.culture.body import HEAD, POSITIONS, Floats, moving_parts, opposed_pairs
from course.culture.needs import Change, Fitness
from course.culture.network import MOVEMENT, SYMMETRY, f

check = Checks()
Case = tuple[Any, ...]
Action = list[int]

STILL = [0] * 6
UNOPPOSED = opposed_pairs(ACTIONS) == 0


def an_action(rng: Generator, allowed: Any = ...) -> Action:
    return [int(position) for position in rng.choice(ACTIONS[allowed])]


def pairs(a: Action, test: Callable[[int, int], bool]) -> int:
    return test(a[0], a[1]) + test(a[2], a[3])


def draw_pose(_: object, action: Action) -> Any:
    from course.views.poses import draw_poses

    return draw_poses([action])


# How students miscount the two things that both exercise 1 and exercise 4 need.
WRONG_MOVING: dict[str, Callable[[Action], int]] = {
    "You add up the positions, so a move to the left takes away. Count the parts that move.": sum,
    "You count only moves to the right. A part at −1 is moving too.": lambda a: a.count(1),
    "You leave the head out of the moving parts. It counts like any other.": (
        lambda a: moving_parts(a) - abs(a[HEAD])
    ),
}
WRONG_OPPOSED: dict[str, Callable[[Action], int]] = {
    "Two still limbs are not opposed, although `0 == -0`. Both must be moving.": (
        lambda a: pairs(a, lambda left, right: left == -right)
    ),
    "A moving limb and a still one differ, but they are not opposed. Both must be moving.": (
        lambda a: pairs(a, lambda left, right: left != right)
    ),
    "You count limbs that move the same way. Opposed limbs move in opposite directions.": (
        lambda a: pairs(a, lambda left, right: left * right == 1)
    ),
    "A pair can be opposed in two ways, (−1, +1) and (+1, −1). You count only one of them.": (
        lambda a: pairs(a, lambda left, right: (left, right) == (-1, 1))
    ),
    "A pair can be opposed in two ways, (+1, −1) and (−1, +1). You count only one of them.": (
        lambda a: pairs(a, lambda left, right: (left, right) == (1, -1))
    ),
    "The head and the hips are not a pair. Only the arms and the legs are.": (
        lambda a: opposed_pairs(a) + (a[4] * a[5] == -1)
    ),
    "When the arms and the legs are both opposed, that is two pairs. You count one.": (
        lambda a: min(opposed_pairs(a), 1)
    ),
}


# 1. The mating need


def mating_with(a: Action, moving: Any = moving_parts, opposed: Any = opposed_pairs) -> Any:
    return moving(a) + 1.5 * opposed(a) + 2 * (a[HEAD] == 0)


display = check.function(
    "mating",
    needs.mating,
    picture=draw_pose,
    forbid=[needs, body.moving_parts, body.opposed_pairs],
)
display.cases(
    "moving parts and the head",
    ([1, 0, 0, 1, 0, 0],),
    (STILL,),
    ([-1, -1, 0, 0, 1, 0],),
    draw=lambda rng: (an_action(rng, UNOPPOSED),),
    hint="No limbs are opposed here. Count the parts that move, and add 2 if the head is still.",
)
display.cases(
    "opposed limbs",
    ([-1, 1, 0, 0, 0, 0],),
    ([1, -1, -1, 1, 0, 1],),
    ([0, 1, -1, 0, 1, -1],),
    draw=lambda rng: (an_action(rng, ~UNOPPOSED),),
    hint="Add 1.5 if the two arms move in opposite directions, and 1.5 if the two legs do.",
)
for hint, count in WRONG_MOVING.items():
    display.mistake(hint, partial(mating_with, moving=count))
for hint, count in WRONG_OPPOSED.items():
    display.mistake(hint, partial(mating_with, opposed=count))
display.mistake(
    "You reward a head that moves. The 2 points are for a head that is still.",
    lambda a: needs.mating(a) + (2 if a[HEAD] else -2),
)
display.mistake(
    "You reward still hips. The head is `action[4]`.",
    lambda a: needs.mating(a) + 2 * (abs(a[HEAD]) - abs(a[5])),
)


# 2. The optima


ROWS = {tuple(action): row for row, action in enumerate(ACTIONS.tolist())}


def look_up(values: Floats, action: Any) -> float:
    try:
        return values.item(ROWS[tuple(action)])
    except (KeyError, TypeError):
        raise ValueError(f"fitness takes six positions, each −1, 0 or 1, not {action}") from None


def tabulated(name: str, values: Any) -> Fitness:
    """A need that is so quick that even a search which repeats its work ends in time."""
    need = partial(look_up, values)
    vars(need)["__name__"] = name
    return need


def made_up(rng: Generator, best: int = 1, top: int = 10) -> Fitness:
    """A random need with `best` optima, whose fitness is `top`. Quarters add up exactly."""
    values = top - rng.integers(1, 33, len(ACTIONS)) / 4
    values[rng.choice(len(ACTIONS), best, replace=False)] = top
    return tabulated("a_made_up_need", values)


MATING, TOOLS = (tabulated(name, needs.landscape(name)) for name in ("mating", "tools"))


def optima(fitness: Fitness) -> list[Action]:
    return needs.optima(fitness)


def is_action(value: Any) -> bool:
    items = value.tolist() if isinstance(value, np.ndarray) else value
    if not (isinstance(items, list | tuple) and len(items) == len(PARTS)):
        return False
    return set(map(type, items)) <= {int, float, bool} and set(items) <= {*POSITIONS}


def judge_optima(found: Any, fitness: Fitness) -> str | None:
    found = found.tolist() if isinstance(found, np.ndarray) else found
    if is_action(found):
        return "You return one action. Return a list of all the best, even if it holds only one."
    if not isinstance(found, list | tuple | set) or not all(map(is_action, found)):
        return "Return a list of actions, each of six positions, and not their fitness or number."
    yours, right = set(map(tuple, found)), set(map(tuple, optima(fitness)))
    if not yours:
        return "You found nothing. The highest fitness can be any number, even one below 0."
    if len(yours) < len(found):
        return "An action is in your list twice. If you reuse one list, append a copy of it."
    if yours == right:
        return None
    if yours < right:
        return "Those are among the best, but others tie with them. Return all of them."
    if yours > right:
        return "Some of those are not the best. When you meet a fitter action, start a new list."
    if yours == set(map(tuple, optima(MATING))):
        return "Those are the optima for mating. Call the `fitness` that you are given."
    return (
        "There is a fitter action than those. Do you try all 729, with −1, 0 and 1 in each place?"
    )


finding = check.function("optima", optima, judge=judge_optima, forbid=[needs.optima], seconds=30)
finding.cases("one best action", draw=lambda rng: (made_up(rng),), count=3)
finding.cases(
    "ties, and any range of fitness",
    (MATING,),
    (tabulated("tools_less_20", needs.landscape("tools") - 20),),
    draw=lambda rng: (made_up(rng, int(rng.integers(2, 9)), int(rng.integers(-9, 30))),),
    count=2,
)


# 3. Epistasis


def two_changes(rng: Generator, action: Action) -> Case:
    parts = rng.choice(len(PARTS), 2, replace=False).tolist()
    changes = [(i, int(rng.choice([p for p in POSITIONS if p != action[i]]))) for i in parts]
    return made_up(rng), action, *changes


def from_corners(formula: Callable[..., float]) -> Callable[..., float]:
    """A formula in the fitness with neither change, the first, the second, and both."""

    def model(fitness: Fitness, action: Action, first: Change, second: Change) -> float:
        corners = [{}, dict([first]), dict([second]), dict([first, second])]
        return formula(*(fitness([c.get(i, p) for i, p in enumerate(action)]) for c in corners))

    return model


def by_adding(fitness: Fitness, action: Action, first: Change, second: Change) -> float:
    return needs.epistasis(fitness, action, *((i, action[i] + p) for i, p in (first, second)))


interplay = check.function("epistasis", needs.epistasis, forbid=[needs.epistasis])
interplay.cases(
    "from standing still",
    (MATING, STILL, (0, -1), (1, 1)),
    (MATING, STILL, (0, -1), (5, 1)),
    draw=lambda rng: two_changes(rng, STILL),
    count=5,
    hint="You need four fitnesses: with neither change, with each one alone, and with both.",
)
interplay.cases(
    "from any action",
    (MATING, [-1, 1, 0, 0, 0, 0], (0, 0), (1, -1)),
    (TOOLS, [1, 1, 0, 0, 1, 0], (0, -1), (4, 0)),
    draw=lambda rng: two_changes(rng, an_action(rng)),
    count=5,
    hint="Start each of the four from `action`, and put the part in its new position.",
)
for hint, formula in {
    "You subtract fitnesses, but a gain is a fitness less that of the unchanged action.": (
        lambda none, one, two, both: both - one - two
    ),
    "That is what the two changes gain together. Now take away what each gains alone.": (
        lambda none, one, two, both: both - none
    ),
    "Your sign is reversed: it is the gain together, less the separate gains.": (
        lambda none, one, two, both: one + two - both - none
    ),
    "Epistasis can be negative, so keep its sign.": (
        lambda none, one, two, both: abs(both - one - two + none)
    ),
    "The first change is still there when you try the second alone. Copy the action each time.": (
        lambda none, one, two, both: none - one
    ),
    "You always get 0. `b = action` is the same list under another name: use `list(action)`.": (
        lambda none, one, two, both: 0
    ),
}.items():
    interplay.mistake(hint, from_corners(formula))
interplay.mistake(
    "A change gives the part's new position. Do not add it to the old one.", by_adding
)


# 4. The hidden nodes


def totals(a: Action, moving: Any = moving_parts, opposed: Any = opposed_pairs) -> Floats:
    return np.array([a[0] + a[2], a[1] + a[3], a[0] + a[1], a[2] + a[3], opposed(a), moving(a)])


def nodes_with(a: Action, **counts: Any) -> Floats:
    return f(totals(a, **counts) / 2)


nodes = check.function(
    "hidden_nodes", network.hidden_nodes, picture=draw_pose, forbid=[network.hidden_nodes]
)
nodes.cases(
    "moves to the right",
    ([1, 0, 0, 0, 0, 0],),
    ([1, 1, 0, 1, 1, 0],),
    draw=lambda rng: (an_action(rng, (ACTIONS >= 0).all(axis=1)),),
    hint="Find the node that differs. The order is LEFT, RIGHT, ARM, LEG, SYMMETRY, MOVEMENT.",
)
nodes.cases(
    "moves both ways",
    ([-1, 1, 0, 0, 0, 0],),
    ([1, -1, -1, 1, 1, -1],),
    draw=lambda rng: (an_action(rng),),
    hint="The first four nodes add positions, signs and all. The last two count.",
)
for hint, count in WRONG_MOVING.items():
    nodes.mistake(f"Look at MOVEMENT. {hint}", partial(nodes_with, moving=count))
for hint, count in WRONG_OPPOSED.items():
    nodes.mistake(f"Look at SYMMETRY. {hint}", partial(nodes_with, opposed=count))
nodes.mistake("Those are the totals. Halve each one, and put it through f.", totals)
nodes.mistake("Halve each total before you put it through f.", lambda a: f(totals(a)))
nodes.mistake(
    "Every node is ½ too high. Our f is the logistic function less ½, so that f(0) = 0.",
    lambda a: nodes_with(a) + 0.5,
)
nodes.mistake("Every sign is reversed. In f, the exponent is −z.", lambda a: -nodes_with(a))
nodes.mistake(
    "SYMMETRY and MOVEMENT are in each other's places.", lambda a: nodes_with(a)[[0, 1, 2, 3, 5, 4]]
)
nodes.mistake(
    "LEFT and RIGHT are sides of the body, not directions: LEFT is the left arm plus the left leg.",
    lambda a: f(np.array([a.count(-1), a.count(1), *totals(a)[2:]]) / 2),
)
nodes.mistake(
    "LEFT, RIGHT, ARM and LEG add their parts' positions with the signs. Only MOVEMENT drops them.",
    lambda a: f(np.array([*totals([abs(p) for p in a])[:4], *totals(a)[4:]]) / 2),
)


# 5. The knowledge-based operators


def trend(rng: Generator, tenths: Sequence[int], ties: int) -> Case:
    """Biases, and the nodes of two actions that tie on `ties` of MOVEMENT and SYMMETRY."""
    worse = an_action(rng)
    equal = [count(ACTIONS) == count(worse) for count in (moving_parts, opposed_pairs)]
    fitter = an_action(rng, np.sum(equal, axis=0) == ties)
    return (rng.choice(tenths, 2) / 10).tolist(), *network.hidden_nodes([worse, fitter]).tolist()


def stepped(
    biases: Any, worse: Any, fitter: Any, step: Any = np.sign, limits: Any = (0.1, 0.9)
) -> Any:
    change = np.subtract(fitter, worse)[[MOVEMENT, SYMMETRY]]
    return np.clip(biases + 0.1 * step(change), *limits)


operators = check.function(
    "update_biases", ideas.update_biases, in_place="biases", forbid=[ideas.update_biases]
)
operators.cases(
    "more and less",
    ([0.5, 0.5], [0, 0, 0, 0, 0, 0.1], [0, 0, 0, 0, 0.1, 0.2]),
    ([0.5, 0.5], [0, 0, 0, 0, 0, 0.3], [0, 0, 0, 0, 0.1, 0.2]),
    draw=lambda rng: trend(rng, range(2, 9), ties=0),
    hint="Each bias goes up by 0.1 if its node is higher for the fitter action, and down if lower.",
)
operators.cases(
    "no trend",
    ([0.5, 0.5], [0, 0, 0, 0, 0.1, 0.2], [0, 0, 0, 0, 0.1, 0.3]),
    draw=lambda rng: trend(rng, range(2, 9), ties=int(rng.integers(1, 3))),
    hint="A bias stays as it is if its node is the same for both actions.",
)
operators.cases(
    "the limits",
    ([0.9, 0.1], [0, 0, 0, 0, 0.1, 0.2], [0, 0, 0, 0, 0, 0.3]),
    ([0.1, 0.9], [0, 0, 0, 0, 0, 0.3], [0, 0, 0, 0, 0.1, 0.2]),
    draw=lambda rng: trend(rng, [1, 9], ties=int(rng.integers(0, 2))),
    hint="Keep each bias from 0.1 to 0.9. One that is at a limit can still step away from it.",
)
for hint, step in {
    "Your biases move towards the worse action. They should follow the fitter one.": (
        lambda change: -np.sign(change)
    ),
    "Each bias follows the other's node. MOVEMENT is `h[5]`, and SYMMETRY is `h[4]`.": (
        lambda change: np.sign(change[::-1])
    ),
    "Your biases never fall. A bias goes down when its node is lower for the fitter action.": (
        lambda change: change > 0
    ),
    "You lower a bias when its node is the same for both actions. That is no trend: leave it.": (
        lambda change: np.where(change > 0, 1, -1)
    ),
    "You raise a bias when its node is the same for both actions. That is no trend: leave it.": (
        lambda change: np.where(change < 0, -1, 1)
    ),
    "Your step depends on how much the node changed. It is always 0.1.": lambda change: change,
}.items():
    operators.mistake(hint, partial(stepped, step=step))
operators.mistake(
    "Your biases reach 0 and 1, which would rule some changes out. Stop them at 0.1 and 0.9.",
    partial(stepped, limits=(0, 1)),
)


# 6 and 7 are random, so each is called many times and judged on how often it gives each answer.

SAMPLES = 1000
SURPRISE = 25  # a right answer fails one comparison with a chance below 2 e⁻²⁵, or 3 × 10⁻¹¹


def plausible(shares: Any, chances: Any) -> Any:
    """Whether each share of the SAMPLES could come from its chance, by Chernoff's bound."""
    q, p = np.array([shares, 1 - shares]), np.array([chances, 1 - chances]).clip(1e-30)
    return SAMPLES * (q * np.log(q.clip(1e-30) / p)).sum(axis=0) < SURPRISE


def call_often(function: Callable[..., Any], case: Case, times: int, seed: int) -> Any:
    """The driver. Each call gets its own copy of the case, and may leave its answer in a list."""
    rng, answers = np.random.default_rng(seed), []
    for _ in range(times):
        first, *others = map(copy, case)
        answer = function(first, *others, rng)
        answers.append(first if answer is None and isinstance(first, list) else answer)
    with suppress(ValueError, TypeError):  # an array crosses to the check far faster than lists
        if (packed := np.array(answers)).dtype.kind in "if":
            return packed
    return answers


def sample(answer: Handle, call: str, case: Case, times: int, rng: Generator) -> list[Any]:
    try:
        answers = drive(call_often, answer, case, times, int(rng.integers(2**63)))
    except Wrong as wrong:
        wrong.case = wrong.case or call
        raise
    answers = answers.tolist() if isinstance(answers, np.ndarray) else answers
    if not isinstance(answers, list) or len(answers) != times:
        raise Wrong("Your function's answers could not be collected.")
    return answers


# 6. Invention

Appeal = Callable[[int, int, float, float], float]
PARTNER = {0: 1, 1: 0, 2: 3, 3: 2}
inventing = check.exercise("invent", forbid=[ideas.invent], stand_in=ideas.invent)


def appeal(new: int, partner: int, m: float, s: float) -> float:
    return (m if new else 1 - m) * (s if new * partner == -1 else 1 - s)


def chances(
    action: Action,
    biases: list[float],
    rate: float,
    appeal: Appeal = appeal,
    partner: dict[int, int] = PARTNER,
    stale: bool = True,
) -> Floats:
    """The chance of each part ending in each position, shape (6, 3). The options are mistakes."""
    table = np.array([[float(p == now) for p in POSITIONS] for now in action])
    before = table.copy()
    for i, now in enumerate(action):
        beside = (before if stale else table)[partner[i]] if i in partner else [0, 1, 0]
        table[i] *= 1 - rate
        for other, chance in zip(POSITIONS, beside, strict=True):
            weights = np.array([appeal(p, other, *biases) * (p != now) for p in POSITIONS])
            table[i] += rate * chance * weights / weights.sum()
    return table


INVENTION_MISTAKES: dict[str, dict[str, Any]] = {
    "The movement bias, `biases[0]`, makes no difference to your ideas.": {
        "appeal": lambda new, partner, m, s: appeal(new, partner, 0.5, s)
    },
    "Your movement bias works backwards: a high m should favour moving over stopping.": {
        "appeal": lambda new, partner, m, s: appeal(new, partner, 1 - m, s)
    },
    "The symmetry bias, `biases[1]`, makes no difference to your ideas.": {
        "appeal": lambda new, partner, m, s: appeal(new, partner, m, 0.5)
    },
    "You favour moving the same way as the partner. Symmetry here means the opposite way.": {
        "appeal": lambda new, partner, m, s: appeal(new, -partner, m, s)
    },
    "Stopping beside a still partner does not oppose it, although `0 == -0`.": {
        "appeal": lambda new, partner, m, s: (
            (m if new else 1 - m) * (s if new == -partner else 1 - s)
        )
    },
    "The head and the hips have no partner, so the symmetry bias does not affect them.": {
        "partner": PARTNER | {4: 5, 5: 4}
    },
    "You look at a partner that you have just changed. Read from `action`, and write to a copy.": {
        "stale": False
    },
}


def invention(case: Case) -> str:
    action, biases, rate = map(brief, case)
    return f"invent(action={action}, biases={biases}, rate={rate}, rng)"


def inventions(invent: Handle, case: Case, times: int, rng: Generator) -> Any:
    answers = sample(invent, invention(case), case, times, rng)
    for idea in answers:
        if not is_action(idea):
            hint = "Return an action: a list of six positions, each −1, 0 or 1."
            raise Wrong(hint, case=invention(case), yours=idea)
    return np.array(answers)


def judge_inventions(invent: Handle, cases: list[Case], hint: str, rng: Generator) -> None:
    samples = [inventions(invent, case, SAMPLES, rng) for case in cases]
    shares = [(many[..., None] == POSITIONS).mean(axis=0) for many in samples]

    def explains(mistake: dict[str, Any]) -> bool:
        tables = (chances(*case, **mistake) for case in cases)
        return all(plausible(*pair).all() for pair in zip(shares, tables, strict=True))

    for case, many, share in zip(cases, samples, shares, strict=True):
        action, _, rate = case
        called = f"{SAMPLES} calls of {invention(case)}"
        if (many == many[0]).all():
            same = (
                "You give the same idea every time. Draw from `rng`; do not seed a new generator."
            )
            raise Wrong(same, case=called, yours=many[0])
        if not (fits := plausible(share, right := chances(*case)).all(axis=1)).all():
            part = fits.argmin()
            raise Wrong(
                next((text for text, m in INVENTION_MISTAKES.items() if explains(m)), hint),
                case=f"{called}\nhow often the {PARTS[part]} ends at −1, 0 and 1:",
                yours=share[part].round(2),
                expected=right[part].round(2),
            )
        counts = np.bincount((many != action).sum(axis=1), minlength=7) / SAMPLES
        binomial = np.array([math.comb(6, k) * rate**k * (1 - rate) ** (6 - k) for k in range(7)])
        if not plausible(counts, binomial).all():
            raise Wrong(
                "Your parts do not change independently. Draw a new random number for each part.",
                case=f"{called}\nhow often 0, 1, … 6 parts change:",
                yours=counts.round(2),
                expected=binomial.round(2),
            )


def strong(rng: Generator) -> float:
    return float(rng.choice([0.1, 0.2, 0.8, 0.9]))


@inventing.stage("shape and type", weight=0)
def gives_an_action(invent: Handle, rng: Generator) -> None:
    inventions(invent, ([1, 0, 0, -1, 0, 0], [0.5, 0.5], 0.5), 10, rng)


@inventing.stage("rates of 0 and 1")
def all_or_nothing(invent: Handle, rng: Generator) -> None:
    for action in [[1, 0, 0, -1, 0, 0], *(an_action(rng) for _ in range(3))]:
        for rate in (0.0, 1.0):
            case = action, [0.5, 0.5], rate
            many = inventions(invent, case, 20, rng)
            changed = many != action
            if (changed == rate).all():
                continue
            if not rate:
                hint = "At a rate of 0 nothing may change. A part changes if `rng.random() < rate`."
            elif not changed.any():
                hint = "Your idea is the old action. Do you return the copy that you changed?"
            elif changed.sum(axis=1).max() == 1:
                hint = "You change one part at most. Give each of the six its own chance."
            else:
                hint = "At a rate of 1 every part must change, to one of its two other positions."
            raise Wrong(hint, case=invention(case), yours=many[(changed != rate).any(axis=1)][0])


@inventing.stage("without bias")
def unbiased(invent: Handle, rng: Generator) -> None:
    cases: list[Case] = [
        ([1, 0, 0, -1, 0, 0], [0.5, 0.5], 0.5),
        (an_action(rng), [0.5, 0.5], float(rng.choice([0.2, 0.3, 0.7, 0.8]))),
    ]
    hint = "Each part changes with chance `rate`. With biases of 0.5, both ways are equally likely."
    judge_inventions(invent, cases, hint, rng)


@inventing.stage("the movement bias")
def movement_bias(invent: Handle, rng: Generator) -> None:
    cases: list[Case] = [
        ([1, 0, 0, -1, 1, 0], [0.9, 0.5], 1.0),
        (an_action(rng, moving_parts(ACTIONS) >= 3), [strong(rng), 0.5], 0.8),
    ]
    hint = "A moving part that changes should reverse with chance m, and stop with chance 1 − m."
    judge_inventions(invent, cases, hint, rng)


@inventing.stage("the symmetry bias")
def symmetry_bias(invent: Handle, rng: Generator) -> None:
    cases: list[Case] = [
        ([1, 0, 0, -1, 1, 0], [0.5, 0.9], 1.0),
        ([1, 1, 1, -1, 0, -1], [0.2, 0.8], 1.0),
        (an_action(rng, moving_parts(ACTIONS) >= 3), [strong(rng), strong(rng)], 0.8),
    ]
    hint = "Multiply the two factors for each position, then divide by the sum of the two appeals."
    judge_inventions(invent, cases, hint, rng)


# 7. Imitation

imitating = check.exercise("imitate", forbid=[ideas.imitate], stand_in=ideas.imitate)


def imitation(mine: float, theirs: list[float]) -> str:
    return f"imitate(mine={mine}, theirs={theirs}, rng)"


def neighbourhood(rng: Generator, fitter: int) -> tuple[float, list[float]]:
    """No fitness is a whole number, so none can be taken for an index."""
    mine = int(rng.integers(2, 6)) + 0.5
    gaps = [*rng.permutation([1, 2, 3, 4])[:fitter], *rng.integers(-2, 1, rng.integers(1, 6))]
    return mine, (mine + rng.permutation(gaps)).tolist()


def choices(imitate: Handle, mine: float, theirs: list[float], times: int, rng: Generator) -> Any:
    answers = sample(imitate, imitation(mine, theirs), (mine, theirs), times, rng)
    for choice in answers:
        is_number = isinstance(choice, int | float)
        if is_number and choice in range(-1, len(theirs)):
            continue
        if choice is None:
            hint = "Your function gave back nothing. Return an index, or −1 if nobody is fitter."
        elif is_number and choice in [mine, *theirs]:
            hint = "You return a fitness. Return that neighbour's index in `theirs`, or −1."
        else:
            hint = "Return one whole number: an index into `theirs`, or −1 if nobody is fitter."
        raise Wrong(hint, case=imitation(mine, theirs), yours=choice)
    return np.array(answers, dtype=int)


def fitter_choices(
    imitate: Handle, mine: float, theirs: list[float], times: int, rng: Generator
) -> Any:
    chosen = choices(imitate, mine, theirs, times, rng)
    right = [i for i, fitness in enumerate(theirs) if fitness > mine] or [ideas.NOBODY]
    if not (wrong := [int(choice) for choice in chosen if choice not in right]):
        return chosen
    if set(wrong) == {ideas.NOBODY}:
        hint = "You give up although a neighbour is fitter. Return −1 only after looking at all."
    elif all(choice >= 0 and theirs[choice] == mine for choice in wrong):
        hint = "You copy a neighbour who is only as fit as you. It must be fitter."
    elif right == [ideas.NOBODY]:
        hint = "Nobody here is fitter, so copy nobody: return −1."
    else:
        hint = (
            "You copy a neighbour who is not fitter. Shuffling `theirs` itself loses the indices."
        )
    expected = right[0] if len(right) == 1 else ...
    raise Wrong(hint, case=imitation(mine, theirs), yours=wrong[0], expected=expected)


@imitating.stage("shape and type", weight=0)
def gives_an_index(imitate: Handle, rng: Generator) -> None:
    choices(imitate, 4.5, [2.5, 6.5, 3.5], 10, rng)


@imitating.stage("one fitter neighbour, or none")
def one_or_none(imitate: Handle, rng: Generator) -> None:
    examples = [(4.5, [2.5, 6.5, 3.5]), (4.5, [2.5, 3.5]), (4.5, [4.5, 4.5]), (4.5, [6.5])]
    for mine, theirs in [*examples, *(neighbourhood(rng, k % 2) for k in range(12))]:
        fitter_choices(imitate, mine, theirs, 30, rng)


@imitating.stage("several fitter neighbours")
def fair_among_the_fitter(imitate: Handle, rng: Generator) -> None:
    example = 4.5, [2.5, 3.5, 2.5, 5.5, 9.5, 6.5]
    for mine, theirs in [example, neighbourhood(rng, int(rng.integers(2, 5)))]:
        chosen = fitter_choices(imitate, mine, theirs, SAMPLES, rng)
        shares = np.bincount(chosen, minlength=len(theirs)) / SAMPLES
        fitter = np.array(theirs) > mine
        if plausible(shares, fitter / fitter.sum()).all():
            continue
        if (chosen == np.argmax(theirs)).all():
            hint = "You always copy the fittest. An agent stops at the first fitter one it sees."
        elif (chosen == chosen[0]).all():
            hint = "You always look in the same order. Draw a new order from `rng` on each call."
        else:
            hint = "Some fitter neighbours are copied more than others. Make every order as likely."
        raise Wrong(
            hint,
            case=f"{SAMPLES} calls of {imitation(mine, theirs)}\nhow often each one is copied:",
            yours=shares.round(2),
            expected=(fitter / fitter.sum()).round(2),
        )
