"""Unit 3's network, against hand calculation and finite differences."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course.experiments import mlp as experiment
from course.networks import problems
from course.networks.activations import HIDDEN, sigmoid, softmax
from course.networks.mlp import MLP, numerical_gradient


def test_numerical_gradient_against_calculus():
    w = np.array([[0.3, -1.0], [2.0, 0.0]])
    np.testing.assert_allclose(
        numerical_gradient(lambda w: np.sin(w).sum(), w), np.cos(w), atol=1e-9
    )


def test_activations_do_not_overflow():
    with np.errstate(over="raise", invalid="raise"):
        np.testing.assert_allclose(sigmoid(np.array([-1e4, np.log(3), 1e4])), [0, 0.75, 1])
        np.testing.assert_allclose(softmax(1e4 + np.log([1.0, 3.0])), [0.25, 0.75])


def test_xor_by_hand_with_a_step_on_the_output():
    net = MLP([2, 2, 1], "relu", "step")
    net.weights, net.biases = (
        [np.ones((2, 2)), np.array([[1.0], [-2.0]])],
        [np.array([0, -1.0]), np.array([-1.0])],
    )
    assert net(problems.xor().X).ravel().tolist() == [0, 1, 1, 0]


@settings(max_examples=60)
@given(
    st.lists(st.integers(1, 4), min_size=2, max_size=5),
    st.sampled_from(list(HIDDEN)),
    st.sampled_from([*HIDDEN, "softmax"]),
    st.integers(0, 999),
)
def test_backpropagation_agrees_with_finite_differences(sizes, hidden, output, seed):
    rng = np.random.default_rng(seed)
    net = MLP(sizes, hidden, output, seed=seed)
    X, D = rng.normal(size=(3, sizes[0])), np.eye(sizes[-1])[rng.integers(sizes[-1], size=3)]
    for x, d in [(X, D), (X[0], D[0])]:
        for arrays, gradients in zip(
            (net.weights, net.biases), net.backward(net.forward(x), d), strict=True
        ):
            for i, kept in enumerate(arrays):

                def loss(w, arrays=arrays, i=i, x=x, d=d):
                    arrays[i] = w
                    return net.loss(x, d)

                np.testing.assert_allclose(
                    gradients[i], numerical_gradient(loss, kept, 1e-6), atol=1e-6
                )
                arrays[i] = kept


def test_momentum_by_hand():
    net = MLP([1, 1], output="linear", rate=0.1, momentum=0.5, spread=0)
    for _ in range(2):
        net.learn(net.forward([0]), [1])
    assert net.biases[0][0] == pytest.approx(0.1 + (0.5 * 0.1 + 0.1 * 0.9))


@pytest.mark.parametrize("problem", ["xor", "ring", "spirals"])
def test_the_demos_learn_over_several_seeds(problem):
    scores = [
        experiment.demo(problem, None, "tanh", None, seed).figures["test_accuracy"]
        for seed in range(5)
    ]
    assert sorted(scores)[1] >= 0.97


@pytest.mark.parametrize(
    "bad",
    [
        lambda: MLP([2]),
        lambda: MLP([2, 2, 1], "step"),
        lambda: MLP([2, 1])([1]),
        lambda: MLP([1, 2]).fit([[0]], [0], 1),
    ],
)
def test_bad_input(bad):
    with pytest.raises(ValueError):
        bad()
