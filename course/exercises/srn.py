"""The checks for assignment 05-srn."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from autograder.checks import Checks, Handle, Wrong, drive, expect, require_callable, same
from autograder.checks.outcome import brief
from course.agents import wrens
from course.agents.wrens import SOUNDS, one_hot, rms_error
from course.networks import srn
from course.networks.activations import Array
from course.networks.mlp import MLP

check = Checks()
Case = tuple[Any, ...]


# 1 and 2. Sounds in, errors out


def encode(sound: str, sounds: str) -> list[int]:
    return [int(sound == other) for other in sounds]


def some_sounds(rng: Generator) -> Case:
    sounds = "".join(rng.permutation(list("abcdefgh"))[: rng.integers(2, 7)])
    return str(rng.choice(list(sounds))), sounds


encoding = check.function("encode", encode, forbid=[encode])
encoding.cases(
    "any set of sounds",
    ("b", "abcd"),
    ("a", "dcba"),
    draw=some_sounds,
    hint="There is a unit for each letter of `sounds`, in that order. Only the sound's own is 1.",
)
encoding.mistake(
    "One number would make c seem to lie between b and d. Give each sound a unit of its own.",
    lambda sound, sounds: sounds.index(sound),
)
encoding.mistake(
    "You assume that the sounds are a, b, c and d. Use the `sounds` that you are given.",
    lambda sound, sounds: encode(sound, "abcd"),
)
encoding.mistake(
    "Your 1 is one place too early. `index` already counts from 0.",
    lambda sound, sounds: np.roll(encode(sound, sounds), -1),
)

scoring = check.function("trial_error", rms_error, forbid=[wrens])
scoring.cases(
    "any outputs",
    (np.array([0.5, 0.5, 0.5, 0.5]), np.array([1.0, 0.0, 0.0, 0.0])),
    draw=lambda rng: (
        rng.random(n := int(rng.integers(2, 6))).round(2),
        np.eye(n)[rng.integers(n)],
    ),
    hint="Square each difference, take the mean, and then take the root.",
)
scoring.mistake("That is the mean square. Take its root.", lambda y, d: rms_error(y, d) ** 2)
scoring.mistake("You added the squares up. Take their mean.", lambda y, d: np.linalg.norm(y - d))
scoring.mistake(
    "That is the mean size of the differences. Square them first, and take the root last.",
    lambda y, d: abs(y - d).mean(),
)


# 3. The network

network = check.exercise("MySRN", forbid=[srn], stand_in=srn.SRN)


def stepped(kind: Any, sizes: Sequence[int], start: Case, trials: list[Case]) -> list[Case]:
    """A driver: each trial's output and context, from known weights."""
    net = kind(*sizes, rate=0.5)
    net.weights, net.biases = start
    return [(np.array(net.step(x, target)), np.array(net.context)) for x, target in trials]


def both(
    kind: Handle, rng: Generator, count: int, learning: bool
) -> tuple[list[Case], Any, list[Case]]:
    """Some random trials, with the student's trace of them and the right one."""
    n, h, k = sizes = [int(size) for size in rng.choice([2, 3, 4], 3)]
    model = MLP([n + h, h, k], spread=1, seed=int(rng.integers(2**31)))
    trials = [
        (rng.random(n).round(1), np.eye(k)[rng.integers(k)] if learning else None)
        for _ in range(count)
    ]
    start = model.weights, model.biases
    trace = drive(stepped, kind, sizes, start, trials)
    if not (
        isinstance(trace, list)
        and len(trace) == count
        and all(isinstance(t, tuple) and len(t) == 2 for t in trace)
    ):
        raise Wrong("`step` should return the outputs, and keep `self.context` up to date.")
    return trials, trace, stepped(srn.SRN, sizes, start, trials)


@network.stage("the enlarged input layer", weight=0)
def enlarged(kind: Handle, rng: Generator) -> None:
    net = require_callable(kind)(2, 3, 4)
    slips = {"The input layer needs room for the context: a unit for each hidden unit.": [2, 3, 4]}
    hint = "The layers are the inputs plus the context, then the hidden units, then the outputs."
    expect(net.sizes, [5, 3, 4], hint, case="MySRN(2, 3, 4).sizes", mistakes=slips)
    hint = "The context starts as zeros, one for each hidden unit."
    expect(net.context, [0, 0, 0], hint, case="MySRN(2, 3, 4).context")
    hint = "Pass `**options` on to `super().__init__`, or the rate and the seed are lost."
    expect(kind(2, 3, 4, rate=0.125).rate, 0.125, hint, case="MySRN(2, 3, 4, rate=0.125).rate")
    net.step(np.zeros(2), np.zeros(4))


@network.stage("the first trial")
def first_trial(kind: Handle, rng: Generator) -> None:
    for _ in range(3):
        trials, trace, right = both(kind, rng, 1, learning=False)
        hint = "Return the output layer's activations. The input is x first, and then the context."
        expect(trace[0][0], right[0][0], hint, case=f"step({brief(trials[0][0])})")


@network.stage("the context copy", weight=2)
def context_copy(kind: Handle, rng: Generator) -> None:
    for count in (1, 3, 3, 3):  # a context of the wrong size would break a second trial
        _, trace, right = both(kind, rng, count, learning=False)
        for n, ((y, context), (right_y, hidden)) in enumerate(zip(trace, right, strict=True), 1):
            hint = "This trial ignores the context that the last left. Do you clear it every trial?"
            expect(y, right_y, hint, case=f"the output of trial {n}")
            slips = {
                "Your context stays empty. Copy the hidden layer into `self.context` at the end "
                "of every trial, whether or not there is a target.": 0 * hidden,
                "You copied the output layer. Elman copies the hidden layer, a[1].": right_y,
            }
            hint = "After a trial, the context should hold that trial's hidden activations."
            expect(context, hidden, hint, case=f"the context after trial {n}", mistakes=slips)


@network.stage("learning", weight=2)
def learning(kind: Handle, rng: Generator) -> None:
    for _ in range(4):
        _, trace, right = both(kind, rng, 4, learning=True)
        hint = (
            "When there is a target, call `self.learn(a, target)` once, on this trial's forward "
            "pass. Return and copy the activations from before it learnt."
        )
        for n, (yours, expected) in enumerate(zip(trace, right, strict=True), 1):
            expect(yours, expected, hint, case=f"(output, context) after trial {n}, with targets")


# 4. The wren

listening = check.exercise("MyWren", forbid=[wrens.Wren], stand_in=wrens.Wren)
Sounds = Sequence[str | None]


class Spy(srn.SRN):
    """A network that notes each trial, and whose output says which trial it was."""

    def __init__(self) -> None:
        super().__init__(len(SOUNDS), 2, len(SOUNDS))
        self.trials: list[Case] = []

    def step(self, x: Any, target: Any = None) -> Array:
        self.trials.append((np.array(x), None if target is None else np.array(target)))
        return np.full(len(SOUNDS), len(self.trials) / 100)


def listened(kind: Any, sounds: Sounds) -> list[Case]:
    """A driver: for each step, the trials that the wren ran and what she returned."""
    wren, trace = kind(net := Spy()), []
    for sound in sounds:
        before = len(net.trials)
        returned = wren.hear(sound)
        trace.append((net.trials[before:], returned))
    return trace


def follow(kind: Handle, sounds: Sounds) -> None:
    trace, right = drive(listened, kind, sounds), listened(wrens.Wren, sounds)
    if not (
        isinstance(trace, list)
        and len(trace) == len(right)
        and all(isinstance(t, tuple) and len(t) == 2 for t in trace)
    ):
        raise Wrong("`hear` should return a prediction, or None.")
    for n, ((trials, returned), (right_trials, prediction)) in enumerate(
        zip(trace, right, strict=True)
    ):
        case = f"on the last of {list(sounds[: n + 1])}"
        if not same(trials, right_trials):
            hint = misheard(trials, sounds[: n + 1])
            raise Wrong(
                hint, case=f"{case}, her (input, target) pairs", yours=trials, expected=right_trials
            )
        hint = "Return what `net.step` returned if there was a trial, and None if there was not."
        expect(returned, prediction, hint, case=case)


def misheard(trials: Any, sounds: Sounds) -> str:
    *earlier, now = sounds
    if now is None:
        return "She trains in silence. With nothing to hear, there is no trial."
    last, this = next((s for s in reversed(earlier) if s), None), one_hot(now)
    if same(trials, [(this, this)]):
        return "She predicts the sound that she is hearing. The input is the sound before it."
    if last and same(trials, [(this, one_hot(last))]):
        return "She predicts the past. The last sound is the input, and this one the target."
    if last and earlier[-1] is None and same(trials, [(one_hot(last), this)]):
        return "She trains across a silence, from one visit to the next. Forget the last sound."
    if not earlier or earlier[-1] is None:
        return "The first sound of a visit follows nothing, so there is no trial yet. Just keep it."
    return "Run one trial, from the last sound to this one. Then keep this sound for the next step."


def visit(rng: Generator) -> list[str | None]:
    return [str(sound) for sound in rng.choice(list(SOUNDS), rng.integers(2, 6))]


@listening.stage("a wren", weight=0)
def a_wren(kind: Handle, rng: Generator) -> None:
    drive(listened, kind, ["a", "b"])


@listening.stage("one visit")
def one_visit(kind: Handle, rng: Generator) -> None:
    follow(kind, ["a", "b", "c"])
    for sounds in (visit(rng), visit(rng)):
        follow(kind, sounds)


@listening.stage("silences")
def silences(kind: Handle, rng: Generator) -> None:
    follow(kind, ["a", "b", None, None, "d", "b"])
    follow(kind, [None, *visit(rng), None, *visit(rng), None, None, *visit(rng)])


# 5. The best that any wren could do


def next_sound(heard: str, songs: Sequence[str], wrap: bool = True) -> dict[str, float]:
    followers: Counter[str] = Counter()
    for song in songs:
        sung = song * (len(heard) + 1) if wrap else song
        for start in range(len(song)):
            if sung.startswith(heard, start) and start + len(heard) < len(sung):
                followers[sung[start + len(heard)]] += 1
    return {sound: count / followers.total() for sound, count in followers.items()}


def ideal(heard: str, songs: Sequence[str], wrap: bool = True) -> list[float]:
    chances = next_sound(heard, songs, wrap)
    return [chances.get(sound, 0.0) for sound in SOUNDS]


def part_of_a_song(rng: Generator, lengths: list[int]) -> Case:
    n = int(rng.integers(3, 6))
    songs = ["".join(rng.choice(list(SOUNDS), n)) for _ in range(rng.integers(2, 4))]
    start = int(rng.integers(n))
    return (songs[0] * 5)[start : start + int(rng.choice(lengths))], songs


guessing = check.function(
    "best_guess", lambda heard, songs: ideal(heard, songs), forbid=[ideal, next_sound]
)
guessing.cases(
    "after one sound",
    ("a", ["abc", "adb"]),
    ("b", ["abc", "adb"]),
    draw=lambda rng: part_of_a_song(rng, [1]),
    hint="Count what follows the sound at every place in every song, and divide by the total.",
)
guessing.cases(
    "after several",
    ("ab", ["abc", "adb"]),
    ("cabca", ["abc", "adb"]),
    draw=lambda rng: part_of_a_song(rng, [2, 3, 7]),
    hint="Count only the places where all of `heard` fits. It may be longer than the song.",
    weight=2,
)
guessing.mistake(
    "You use only the last sound, as a network without context would. Use all that she has heard.",
    lambda heard, songs: ideal(heard[-1], songs),
)
guessing.mistake(
    "A song repeats, so its last sound is followed by its first.",
    lambda heard, songs: ideal(heard, songs, wrap=False),
)
