"""Exercises 1 to 7: features and rules for robots that follow or patrol a wall."""

import random
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import product
from operator import call
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks import Checks, Exercise, Handle, Wrong, drive, expect_all
from autograder.checks.compare import form
from autograder.checks.function import Case
from course import views
from course.agents import mazes, productions, robots
from course.agents.boundary import first_fault
from course.agents.grid import MOVES, Maze, is_tight
from course.agents.simulation import Robot, Trip, simulate
from course.exercises.tlu.units import are_bits, as_unit, bits
from course.networks import TLU, all_inputs, perceptron
from course.networks.logic import formulas

check = Checks(open=True, deterministic=True)


# 1. Features

sensing = check.function(
    "features", lambda s: robots.wall_features(s), valid=lambda s: are_bits(s, 8), forbid=[robots]
)
sensing.cases(
    "one or two wall cells",
    *((row,) for row in np.eye(8, dtype=int).tolist()),
    draw=lambda rng: (rng.permutation([1, 1, 0, 0, 0, 0, 0, 0]).tolist(),),
    hint="Each feature is on if either of its two sensors is.",
)
sensing.cases(
    "any percept",
    draw=lambda rng: (bits(rng, 8),),
    hint="A feature is 0 or 1, however many of its sensors are on.",
)
sensing.mistake(
    "Your sensors are one place out. Python counts from 0, so s1 is `s[0]`.",
    lambda s: robots.wall_features((*s[1:], s[0])),
)
sensing.mistake(
    "A feature needs only one of its two sensors: use `or`.",
    lambda s: [s[i] and s[(i + 1) % 8] for i in (1, 3, 5, 7)],
)
sensing.mistake(
    "Adding gives 2 when both sensors are on. Use `or`.",
    lambda s: [s[i] + s[(i + 1) % 8] for i in (1, 3, 5, 7)],
)
sensing.mistake(
    "Each side goes with the corner after it, clockwise: s2 with s3, and s8 with s1.",
    lambda s: [s[i] or s[i - 1] for i in (1, 3, 5, 7)],
)


# 2. The interpreter


def first_match(rules: Sequence[tuple[str, str]], x: Sequence[int]) -> str | None:
    row = "".join(map(str, x))
    return next((action for pattern, action in rules if formulas.covers(pattern, row)), None)


def some_rules(rng: Generator, letters: str) -> Case:
    patterns = ["".join(rng.choice(list(letters), 3)) for _ in range(5)]
    rules = [(pattern, str(rng.choice(list(MOVES)))) for pattern in patterns]
    return [*rules, ("---", "north")], bits(rng, 3)


def is_rule_list(rules: Sequence[tuple[str, str]], x: Sequence[int]) -> bool:
    """A pattern has a 0, 1 or - for each bit of x. An action is a move. Some rule must match."""
    fits = all(len(p) == len(x) and set(p) <= set("01-") and a in MOVES for p, a in rules)
    return fits and are_bits(x, len(x)) and first_match(rules, x) is not None


matching = check.function(
    "first_match", first_match, valid=is_rule_list, forbid=[formulas, productions, first_match]
)
matching.cases(
    "features that must be on",
    ([("1-", "east"), ("-1", "west"), ("--", "north")], [0, 1]),
    ([("1-", "east"), ("-1", "west"), ("--", "north")], [1, 1]),
    draw=partial(some_rules, letters="1-"),
    hint="Go down the rules, and return at the first whose whole pattern fits.",
)
matching.cases(
    "features that must be off",
    ([("10", "east"), ("--", "north")], [1, 1]),
    draw=partial(some_rules, letters="10--"),
    hint="A 0 in a pattern needs that feature to be off.",
)
matching.mistake(
    "You return the last rule that matches. The first one fires, and the rest are not tried.",
    lambda rules, x: first_match(rules[::-1], x),
)
matching.mistake(
    "You treat a 0 like a dash. A 0 needs that feature to be off.",
    lambda rules, x: first_match([(p.replace("0", "-"), a) for p, a in rules], x),
)
matching.mistake(
    "You treat a dash like a 0. A dash fits whether the feature is on or off.",
    lambda rules, x: first_match([(p.replace("-", "0"), a) for p, a in rules], x),
)
matching.mistake(
    'Only your dashes ever fit. The pattern is text and x holds numbers: "1" is not equal to 1.',
    lambda rules, x: next(a for p, a in rules if set(p) == {"-"}),
)
matching.mistake(
    "You accept a rule as soon as one of its characters fits. All of them must.",
    lambda rules, x: next(
        a for p, a in rules if any(map(formulas.covers, p, map(str, x), strict=True))
    ),
)
matching.mistake(
    "Once one rule has failed, you find no other. If you keep a flag, set it afresh for each rule.",
    lambda rules, x: first_match(rules[:1], x),
)


# 3, 4 and 6. Robots, judged by what they do

NEVER_FIRES = "One of your rules can never fire, because earlier ones always match first."
NO_MATCH = "End with an `else` rule, for when there is no wall nearby."
BARE = Maze.parse("%%%%%%%\n%     %\n%     %\n%  P  %\n%     %\n%%%%%%%")


def drive_round(robot: Callable[[], Robot], rooms: Sequence[Maze], advice: str) -> None:
    """Any boundary will do, in either direction. The robot is run here, from the student's data."""
    for room in rooms:
        run = simulate(room, robot())
        if fault := first_fault(run):
            system = getattr(robot(), "system", None)
            unused = [f"unreachable: {rule}" for rule in system.unreachable()] if system else []
            if unused:
                advice = NEVER_FIRES
            elif run.outcome == "stopped" and not any(room.sense(run.cells[fault.step])):
                advice = NO_MATCH
            raise Wrong(
                f"Your robot {fault.what}. {advice}",
                case="\n".join([_describe(run, fault.step), *unused[:3]]),
                picture=partial(_draw, run, fault.step),
            )


def _describe(run: Trip, step: int) -> str:
    x, y = run.cells[step]
    place = f"at step {step + 1}, in column {x + 1} and row {y + 1}"
    if step == len(run.steps) or (fired := run.steps[step].decision.fired) is None:
        return place
    return f"{place}, this rule fired: {run.rules[fired]}"


def _draw(run: Trip, step: int) -> Any:
    return views.robot.robot_replay(run, trouble=step)


@lru_cache(maxsize=12)  # a whole class gets the same rooms, and making them is slow
def _rooms(seed: int, blocks: int, *usual: Maze) -> list[Maze]:
    """The usual rooms, then random ones, from beside a wall and from anywhere. None has dots."""
    rng = np.random.default_rng(seed)
    rooms = [mazes.random_room(rng, size=12, blocks=blocks) for _ in range(4)]
    rooms += [replace(r, start=r.reachable[rng.integers(len(r.reachable))]) for r in rooms]
    return [replace(room, dots=frozenset()) for room in [*usual, *rooms]]


def add_driving_stages(
    exercise: Exercise, build: Callable[[Any], Callable[[], Robot]], walls: str, corners: str
) -> None:
    """`walls` and `corners` are the advice for a robot that fails in each kind of room."""

    @exercise.stage("a robot", weight=0)
    def readable(answer: Any, rng: Generator) -> None:
        build(answer)

    @exercise.stage("an empty room")
    def empty(answer: Any, rng: Generator) -> None:
        drive_round(build(answer), _rooms(rng.integers(2**63), 0, BARE), walls)

    @exercise.stage("corners that stick out", weight=2)
    def furnished(answer: Any, rng: Generator) -> None:
        rooms = _rooms(rng.integers(2**63), 5, mazes.PILLAR, mazes.HALL)
        drive_round(build(answer), rooms, corners)


def from_rules(kind: Callable[[str], Robot], text: Any) -> Callable[[], Robot]:
    if not isinstance(text, str) or len(text) > 20_000:
        hint = "Give your rules as one piece of text in triple quotes, with a rule on each line."
        raise Wrong(hint)
    try:
        robot = kind(text)
    except ValueError as error:
        raise Wrong("Your rules could not be read.", case=str(error)[:300]) from None
    return partial(copy, robot)


add_driving_stages(
    check.exercise("reactive_rules", stand_in=robots.REACTIVE_RULES),
    partial(from_rules, robots.Reactive),
    walls="These features suit a robot that keeps the wall on its left. It should go on only "
    "while the way ahead is free.",
    corners="Which feature is still on just after it has passed a corner, and which way "
    "should it turn?",
)
add_driving_stages(
    check.exercise("memory_rules", stand_in=robots.STATE_MACHINE_RULES),
    partial(from_rules, robots.StateMachine),
    walls="It should go along a wall that it senses while the way ahead is free. Rules about "
    "remembered walls come after those.",
    corners="Just past a corner it senses nothing, and only w1, w3, w5 or w7 says where "
    "the wall went.",
)

# What the teacher does beside a wall. In the open, a perceptron robot goes north by itself.
PERCEPTS = np.array([s for s in all_inputs(8).tolist() if any(s) and not is_tight(s)])
ACTIONS = [decision.action for decision in map(robots.Reactive(), map(tuple, PERCEPTS))]


def train(X: Any, d: Any) -> tuple[list[float], float]:
    if np.shape(d) != (len(X),) or not set(d) <= {0, 1}:
        raise ValueError("`train` needs a label of 0 or 1 for each row: was it this move or not?")
    unit = perceptron.train(X, np.asarray(d, dtype=int), epochs=60).unit
    return unit.weights.tolist(), unit.threshold


def train_robot(percepts: Any, actions: Sequence[str], train: Callable[..., Any]) -> dict[str, Any]:
    return {move: train(percepts, [action == move for action in actions]) for move in MOVES}


def trained_units(function: Handle) -> dict[str, TLU]:
    case = f"train_robot on percepts of shape {PERCEPTS.shape}, with {len(ACTIONS)} actions"
    pairs = drive(call, function, PERCEPTS, ACTIONS, train, case=case)
    units = {move: as_unit(pairs.get(move), 8) for move in MOVES} if isinstance(pairs, dict) else {}
    taught = {move: unit for move, unit in units.items() if unit}
    if len(taught) < len(MOVES):
        raise Wrong(
            "Return a dict with the keys north, east, south and west, each with the "
            "`(weights, threshold)` that `train` gave. That is 8 weights: `train` adds x0 itself.",
            witness=f"Yours is {form(pairs)}."
            if not units
            else f"Look at {min(MOVES.keys() - taught)}. Your keys are {list(pairs)}.",
        )
    if len({repr(unit) for unit in taught.values()}) == 1:
        raise Wrong(
            "All four units are the same. Each needs labels of its own: 1 where the teacher made "
            "that move, and 0 elsewhere."
        )
    return taught


teaching = check.exercise("train_robot", stand_in=train_robot, forbid=[robots, train_robot])
add_driving_stages(
    teaching,
    lambda function: partial(robots.PerceptronRobot, trained_units(function)),
    walls="Is each unit's label 1 where the teacher made that move, and 0 elsewhere?",
    corners="Was each unit trained on all of the percepts?",
)


@teaching.stage("each unit fires for its own move alone")
def fires_alone(function: Handle, rng: Generator) -> None:
    for move, unit in trained_units(function).items():
        expect_all(
            unit(PERCEPTS) == [action == move for action in ACTIONS],
            "Your robot gets round, but a unit does not fire just when the teacher made its move. "
            "Make the labels afresh for each move, from all of the percepts.",
            case=f"the {move} unit",
            percept=PERCEPTS,
            teacher=ACTIONS,
            fires=unit(PERCEPTS),
        )


# 5. Features with memory


def is_step(now: list[int], before: list[int], moved: str | None) -> bool:
    """Each percept is four bits. `moved` is a move, or None if nothing was sensed before."""
    is_start = moved is None and not any(before)
    return are_bits(now, 4) and are_bits(before, 4) and (is_start or moved in MOVES)


remembering = check.function(
    "memory_features", robots.remembered_features, valid=is_step, forbid=[robots]
)
remembering.cases(
    "the walls that it senses now",
    ([1, 0, 0, 1], [0, 0, 0, 0], None),
    draw=lambda rng: (bits(rng, 4), [0, 0, 0, 0], str(rng.choice(list(MOVES)))),
    hint="w2, w4, w6 and w8 are the four sensors. They are every second item, from `w[1]`. "
    "The others are 0 if no wall was there before.",
)
remembering.cases(
    "the walls that it remembers",
    *(([0, 0, 0, 0], row, move) for row, move in product(np.eye(4, dtype=int).tolist(), MOVES)),
    draw=lambda rng: (bits(rng, 4), bits(rng, 4), str(rng.choice(list(MOVES)))),
    hint="A remembered wall counts only if the robot has just moved along it: north wall and "
    "east, east wall and south, and so on round.",
    weight=2,
)
remembering.mistake(
    "You used the present percept for w1, w3, w5 and w7. They come from the one before.",
    lambda now, before, moved: robots.remembered_features(now, now, moved),
)
remembering.mistake(
    "You ignore the last move. A wall to the north ends up north-west only after going east.",
    lambda now, before, moved: [w for pair in zip(before, now, strict=True) for w in pair],
)
WRONG_ORDER = "The features are in the wrong order. Remembered and sensed ones alternate."
remembering.mistake(
    WRONG_ORDER, lambda now, *rest: [*now, *robots.remembered_features(now, *rest)[::2]]
)
remembering.mistake(
    WRONG_ORDER, lambda now, *rest: [*robots.remembered_features(now, *rest)[::2], *now]
)
remembering.mistake(
    "At the start there is nothing to remember, but w2, w4, w6 and w8 still sense the walls.",
    lambda now, before, moved: robots.remembered_features(now, before, moved) if moved else [0] * 8,
)


# 7. The patrol robot

PATROL = robots.patrol().system


@dataclass(frozen=True, repr=False)
class Situations:
    features: tuple[tuple[int, ...], ...]

    def __repr__(self) -> str:
        named = (", ".join(f"w{i}" for i, on in enumerate(w, 1) if on) for w in self.features)
        return "\n".join(f"{n}. On: {names}. The rest are off." for n, names in enumerate(named, 1))


def answers(asked: Situations) -> list[tuple[str | None, str | None]]:
    return [robots.before_and_after(PATROL, w) for w in asked.features]


def personal_situations(rng: random.Random) -> Situations:
    """Four that are possible, and in none of which the robot walks into a wall."""
    possible = []
    for *walls, w5 in all_inputs(5).tolist():
        w = (*walls, w5, 1 - w5)
        ways = robots.before_and_after(PATROL, w)
        if not any(walls[list(MOVES).index(way or "")] for way in ways):
            possible += [w] if any(walls) or w5 else []  # the practice question is taken
    while True:
        drawn = Situations(tuple(rng.sample(possible, 4)))
        if len(set(answers(drawn))) >= 3:
            return drawn


def read_pairs(answer: Any, count: int) -> list[tuple[str, str]]:
    """Directions in any case, or by their first letters."""
    names = {name: move for move in MOVES for name in (move, move[0])}
    try:
        pairs = [answer] if isinstance(answer[0], str) and count == 1 else answer
        read = [(names[a.strip().lower()], names[b.strip().lower()]) for a, b in pairs]
    except TypeError, ValueError, LookupError, AttributeError:
        read = []
    if len(read) != count:
        hint = f'Give a list of {count}, each a pair of directions such as `("east", "west")`.'
        raise Wrong(hint, yours=answer)
    return read


PRACTICE = Situations(((0, 0, 0, 0, 0, 1),))
patrolling = check.paper("practice_patrol", "my_patrol", numbers=PRACTICE, draw=personal_situations)


@patrolling.stage("pairs of directions", weight=0)
def pairs_are_readable(answer: Any, asked: Situations) -> None:
    read_pairs(answer, len(asked.features))


@patrolling.stage("where it was, and where it will be")
def pairs_are_right(answer: Any, asked: Situations) -> None:
    for yours, right in zip(read_pairs(answer, len(asked.features)), answers(asked), strict=True):
        if yours[0] != right[0]:
            hint = (
                "Say where it came from, not which way it moved: after going south, it was north."
            )
            raise Wrong(hint, yours=yours)
        if yours[1] != right[1]:
            hint = "Go down the rules from the top. The first whose features are all on fires."
            raise Wrong(hint, yours=yours)
