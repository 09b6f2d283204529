"""Time to 95% test accuracy on the digits: our MLP against scikit-learn's MLPClassifier.

    pip install scikit-learn && python benchmarks/mlp.py

Both are 64-32-10, ReLU and softmax, with plain momentum SGD and no weight decay, on one thread. For
each seed we find how many epochs each needs, and then time one uninterrupted run of that many.
"""

import time
import warnings
from functools import partial
from statistics import median

import numpy as np
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from course.networks.mlp import MLP

RATE, MOMENTUM, BATCH, HIDDEN, SEEDS, MAX_EPOCHS = 0.05, 0.9, 32, 32, 21, 200
digits = load_digits()


def ours(split: list, seed: int, epochs: int, watch: bool = False) -> int:
    X, X_test, y, y_test = split
    net = MLP([64, HIDDEN, 10], "relu", "softmax", RATE, MOMENTUM, seed=seed)
    for epoch in net.train(X, np.eye(10)[y], epochs, BATCH):
        if watch and np.mean(net(X_test).argmax(axis=1) == y_test) >= 0.95:
            return epoch
    return epochs


def theirs(split: list, seed: int, epochs: int, watch: bool = False) -> int:
    X, X_test, y, y_test = split
    if watch:
        for count in range(1, epochs):
            if classifier(seed, count).fit(X, y).score(X_test, y_test) >= 0.95:
                return count
    classifier(seed, epochs).fit(X, y)
    return epochs


def classifier(seed: int, epochs: int) -> MLPClassifier:
    return MLPClassifier(
        (HIDDEN,),
        solver="sgd",
        alpha=0,
        batch_size=BATCH,
        learning_rate_init=RATE,
        momentum=MOMENTUM,
        nesterovs_momentum=False,
        max_iter=epochs,
        n_iter_no_change=epochs,
        random_state=seed,
    )


def seconds(run: partial) -> float:
    start = time.process_time()
    run()
    return time.process_time() - start


def main() -> None:
    warnings.simplefilter("ignore")  # scikit-learn warns when it is stopped by max_iter
    times: dict = {ours: [], theirs: []}
    needed: dict = {ours: [], theirs: []}
    for seed in range(SEEDS):
        split = train_test_split(digits.data / 16, digits.target, random_state=seed)
        for side in (ours, theirs):
            needed[side].append(epochs := side(split, seed, MAX_EPOCHS, watch=True))
            times[side].append(min(seconds(partial(side, split, seed, epochs)) for _ in range(3)))
    for side, name in [(ours, "our MLP"), (theirs, "MLPClassifier")]:
        print(f"{name:14}{1000 * median(times[side]):6.1f} ms, {median(needed[side])} epochs")
    print(f"medians over {SEEDS} seeds, ratio: {median(times[theirs]) / median(times[ours]):.1f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
