"""Unit 5: the experiments of Elman (1990). In each, a network learns to predict the next symbol."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from course.arrays import Array
from course.experiments.results import Row, spread, verdict
from course.networks import SRN, sequences
from course.networks.clustering import Tree, cluster

PAPER = "Elman 1990"
CLASSES = [*sequences.NOUNS.values(), *sequences.VERBS.values()]
VERBS = " ".join(sequences.VERBS.values()).split()


class Predictions(NamedTuple):
    """A trained network's response to a new stream."""

    stream: sequences.Stream
    errors: Array  # the mean squared error in predicting each symbol; NaN for the first
    hidden: Array  # the hidden units once each symbol has been seen

    def by_place(self) -> list[float]:
        places = self.stream.places
        return [float(np.nanmean(self.errors[places == p])) for p in range(places.max() + 1)]

    def first_and_rest(self) -> tuple[float, float]:
        first = self.stream.places == 0
        return float(np.nanmean(self.errors[first])), float(np.nanmean(self.errors[~first]))

    def tree(self) -> Tree:
        """The symbols, clustered by their mean hidden vectors."""
        symbols = np.array(self.stream.symbols)
        kinds = sorted(set(self.stream.symbols))
        return cluster({s: self.hidden[symbols == s].mean(axis=0) for s in kinds})


def predict(
    make: Callable[[np.random.Generator], sequences.Stream],
    hidden: int,
    passes: int,
    seed: int = 0,
    **options: Any,
) -> Predictions:
    """Train on one stream, and test on another."""
    rng = np.random.default_rng(seed)
    lesson, test = make(rng).codes, make(rng)
    net = SRN(lesson.shape[1], hidden, lesson.shape[1], seed=seed, **options)
    for _ in range(passes):
        for x, following in itertools.pairwise(lesson):
            net.step(x, following)
    outputs, states = zip(*((net.step(x), net.context) for x in test.codes), strict=True)
    errors = ((np.array(outputs[:-1]) - test.codes[1:]) ** 2).mean(axis=1)
    return Predictions(test, np.concatenate([[np.nan], errors]), np.array(states))


def word_tree(seed: int = 0) -> Tree:
    return predict(sequences.sentences, 150, 1, seed, output="softmax", rate=0.1).tree()


def reproduce(seeds: int = 5) -> Iterator[Row]:
    notes = {2: "The paper's size.", 8: "Not the paper's size, but easier to train."}
    for hidden, note in notes.items():
        trained = partial(predict, sequences.sequential_xor, hidden, 30, rate=1.0, spread=2)
        runs = [trained(seed).by_place() for seed in range(seeds)]
        dips = sum(third < 0.8 * min(first, second) for first, second, third in runs)
        yield Row(
            f"sequential XOR, 1-{hidden}-1: the error dips on every third bit",
            PAPER,
            "it dips; the ideal squared errors are 0.25, 0.25 and 0",
            f"{'; '.join(spread(place) for place in zip(*runs, strict=True))}. It dips by a fifth "
            f"or more in {dips} of {seeds} runs",
            verdict(dips == seeds, dips > 0),
            seeds,
            f"{note} We make 30 passes, where the paper makes 600.",
        )
    fewer, ours = "We make 5 passes, where the paper makes 200.", "The 15 words are our own."
    for make, claim, first, rest, passes, note in [
        (sequences.syllables, "ba, dii, guuu, 6-20-6", "consonants", "vowels", 5, fewer),
        (sequences.words, "word boundaries, 5-20-5", "first letters", "later letters", 10, ours),
    ]:
        pairs = np.array([predict(make, 20, passes, s).first_and_rest() for s in range(seeds)])
        higher = pairs[:, 0] > 1.2 * pairs[:, 1]
        yield Row(
            f"{claim}: the error is high on {first} and low on {rest}",
            PAPER,
            "shown as a plot",
            f"squared error {spread(pairs[:, 0], 3)} on {first}, "
            f"and {spread(pairs[:, 1], 3)} on {rest}",
            verdict(higher.all(), higher.any()),
            seeds,
            note,
        )
    trees = [word_tree(seed) for seed in range(seeds)]
    split = sum(any(sorted(b.leaves) == sorted(VERBS) for b in tree.branches) for tree in trees)
    whole = [sum(tree.has_branch(words.split()) for words in CLASSES) for tree in trees]
    yield Row(
        "word classes, 31-150-31: the mean hidden vectors cluster into nouns and verbs",
        PAPER,
        "a tree with nouns on one side and verbs on the other",
        f"{spread(whole, 1)} of our {len(CLASSES)} kinds of noun and verb have a branch to "
        f"themselves; the first split is nouns from verbs in {split} of {seeds} runs",
        verdict(split == seeds, min(whole) > len(CLASSES) / 2),
        seeds,
        "The 29 words and the grammar are our own, and we make one pass with softmax outputs. "
        "Our networks group words by what follows them, so nouns and verbs that end a sentence "
        "come out close together.",
    )
