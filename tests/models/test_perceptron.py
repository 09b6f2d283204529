"""Unit 2's rules, training loop and file reader."""

import json

import numpy as np
import pytest
from helpers import run, write
from hypothesis import given, settings
from hypothesis import strategies as st

from course.files import read_examples
from course.networks import all_inputs, augment, problems
from course.networks.mlp import numerical_gradient
from course.networks.perceptron import error_correction, generalised_delta, train, widrow_hoff


def test_error_correction_by_hand():
    x = np.array([1.0, 2, 0])
    assert error_correction(np.zeros(3), x, 0, 0.5).tolist() == [-0.5, -1, 0]
    assert error_correction(np.zeros(3), x, 1).tolist() == [0, 0, 0]


@given(st.integers(0, 1000))
def test_the_other_two_rules_descend_their_errors(seed):
    w, x = np.random.default_rng(seed).normal(size=(2, 4))
    d = seed % 2
    for rule, error in [
        (widrow_hoff, lambda w: 2 * d - 1 - w @ x),
        (generalised_delta, lambda w: d - 1 / (1 + np.exp(-w @ x))),
    ]:
        slope = numerical_gradient(lambda w, error=error: error(w) ** 2 / 2, w)
        np.testing.assert_allclose(rule(w, x, d, 0.1), w - 0.1 * slope, atol=1e-7)


@settings(max_examples=30)
@given(st.integers(0, 1000))
def test_it_converges_within_novikoffs_bound(seed):
    rng = np.random.default_rng(seed)
    X, u = rng.normal(size=(60, 3)), rng.normal(size=4)
    sums = augment(X) @ u / np.linalg.norm(u)
    X, d = X[abs(sums) > 0.1], (sums >= 0)[abs(sums) > 0.1]
    result = train(X, d)
    assert result.converged and (result.unit(X) == d).all()
    assert result.updates <= (np.linalg.norm(augment(X), axis=1).max() / 0.1) ** 2


def test_every_way_of_not_converging_is_reported():
    assert train(*problems.xor()).outcome == "cycling"
    assert train(*problems.ring(20), epochs=5).outcome == "out of epochs"
    assert train(*problems.ring(20), widrow_hoff, c=50).outcome == "diverged"


@pytest.mark.parametrize(
    "text",
    [
        "0.5,1,1\n-2,0,0\n",
        "\ufeffMy data\n\nx1;x2;label\r\n0,5;1;1\r\n;;\r\n-2;0;0\r\n",
        "x 1\tx 2\tClass\n0.5\t1\tYES\n−2\t0\tno",
        " 0.5   1   +1\n-2     0   -1\n",
        ',a,b,y\n0,"0.5",TRUE,1.0,,\n1,-2e0,FALSE,0.0,,\n',
        "label,a,b\nspam,0.5,1\nham,-2,0\n",
        "0,1,2\n0.5,1,1\n-2,0,0\n",
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    (X, d), _ = read_examples(write(tmp_path / "a.csv", text))
    assert (X.tolist(), d.tolist()) == ([[0.5, 1], [-2, 0]], [1, 0])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no rows"),
        ("1,2,1\n1,,0", "line 2, column 2"),
        ("1,2,1\n1,0", "line 2"),
        ("a,b,label\n1,0,\n0,1,", "'label' has no values"),
        ("1,2,1\n1,nan,0", "not a number"),
        ("1,5\n2,6\n3,7", "two labels"),
        ("1,234;1\n2,500;0", "decimal or thousands"),
    ],
)
def test_bad_files(tmp_path, text, cause):
    with pytest.raises(ValueError, match=cause):
        read_examples(write(tmp_path / "a.csv", text))


def test_the_demo_reports_xor(tmp_path):
    path = write(tmp_path / "xor.csv", "0,0,0\n0,1,1\n1,0,1\n1,1,0")
    assert (
        json.loads(run("course", "demo", "perceptron", "--data", path, "--json"))["converged"]
        is False
    )


def test_the_sample_training_sets(samples):
    def learn(name):
        return train(*read_examples(samples / f"perceptron/{name}.csv")[0])

    east = learn("east")
    assert (east.updates, east.unit.weights.tolist(), east.unit.threshold) == (
        17,
        [0, 1, 1, -2, -2, 0, 0, 0],
        1,
    )
    s = all_inputs(8)
    for name, i in {"east": 1, "south": 3, "west": 5, "north": 7}.items():
        a, b, c, d = (s[:, (i + k) % 8] for k in range(4))
        assert (learn(name).unit(s) == (a | b) & (1 - c) & (1 - d)).all()
    assert learn("gp-training-set-2018").updates == 86
