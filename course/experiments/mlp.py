"""Unit 3: hidden units learn what one unit cannot."""

from collections.abc import Callable, Iterator

from course import views
from course.experiments import Demo, View
from course.experiments.results import NILSSON, Row, verdict
from course.networks import MLP, problems

# The examples, the hidden layers, the epochs and the batch size.
PROBLEMS: dict[str, tuple[Callable[..., problems.Examples], list[int], int, int]] = {
    "spirals": (problems.spirals, [10, 8], 400, 20),
    "ring": (problems.ring, [6], 60, 20),
    "xor": (lambda seed: problems.xor(), [4], 300, 4),
}


def demo(problem: str, layers: list[int], hidden: str, epochs: int | None, seed: int) -> Demo:
    make, usual_layers, usual_epochs, batch = PROBLEMS[problem]
    X, d = make(seed=seed)

    def start() -> tuple[MLP, Iterator[int]]:
        net = MLP([2, *(layers or usual_layers), 1], hidden, rate=0.2, momentum=0.9, seed=seed)
        return net, net.train(X, d, epochs or usual_epochs, batch)

    def view() -> View:
        net, training = start()
        return views.mlp.mlp_replay(net, X, d, training)

    net, training = start()
    done = max(training)
    seen, unseen = net.accuracy(X, d), net.accuracy(*make(seed=seed + 1))
    figures = {"accuracy": seen, "test_accuracy": unseen, "loss": net.loss(X, d), "epochs": done}
    summary = f"{net} after {done} epochs: {seen:.1%} right, and {unseen:.1%} on a new sample."
    return Demo(figures, summary, view)


def reproduce(seeds: int = 20) -> Iterator[Row]:
    for name, n, hidden in [("XOR", 2, 2), ("XOR", 2, 4), ("parity of 4 inputs", 4, 8)]:
        X, d = problems.parity(n)
        nets = [MLP([n, hidden, 1], "tanh", momentum=0.9, seed=seed) for seed in range(seeds)]
        runs = (any(net.accuracy(X, d) == 1 for _ in net.train(X, d, 2000, len(X))) for net in nets)
        solved = sum(runs)
        yield Row(
            f"backpropagation learns {name} with {hidden} hidden units",
            f"{NILSSON}, chapter 3",
            "hidden units can learn functions that are not linearly separable; we have no figure",
            f"{solved} of {seeds} runs get every row right within 2,000 epochs",
            verdict(solved == seeds, solved > 0),
            seeds,
            "" if solved == seeds else "The other runs stall: gradient descent has no guarantee.",
        )
