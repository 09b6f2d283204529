"""What `verify` leaves out of units 5 and 8: other students' numbers, and what cannot be pasted."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from autograder.checks.exercise import Commission
from autograder.checks.hunt import BugHunt
from course.culture import ACTIONS, Autoassociators, hidden_nodes, tools
from course.exercises import evoc, srn
from course.networks import SRN, bptt
from course.networks.mlp import numerical_gradient

SOURCE = Path(__file__).parents[2] / "assignments" / "source"
CHECKS = {"05-srn": srn.check, "08-evoc": evoc.check}
DESIGNS = [
    ("05-srn", "my_memory", "my_rules"),
    ("05-srn", "my_sequence", "my_gradients"),
    ("08-evoc", "my_weights", "my_habits"),
    ("08-evoc", "my_need", "my_craft"),
]


@cache
def cells(unit):
    notebook = json.loads((SOURCE / unit / f"{unit}.ipynb").read_text(encoding="utf-8"))
    return {
        cell["metadata"].get("nbgrader", {}).get("grade_id"): cell for cell in notebook["cells"]
    }


def credit(unit, name, variable, solved_for, handed_in_by):
    check = CHECKS[unit]
    namespace = {"np": np, variable: check.exercises[name].numbers_for(solved_for)}
    exec("".join(cells(unit)[name]["source"]), namespace)
    return check._mark(name, namespace | {"NAME": handed_in_by}, None, explain=False).credit


@pytest.mark.parametrize("design", DESIGNS, ids=lambda design: design[1])
def test_each_student_can_solve_a_design_and_a_friends_answer_fails(design):
    names = [f"student {letter}" for letter in "abcdefghij"]
    assert all(credit(*design, name, name) == 1 for name in names)
    assert sum(credit(*design, names[0], name) == 1 for name in names[1:]) <= 1


def test_the_gradient_hunt_needs_aimed_tests():
    assert srn.one_unit.hunt.by_chance() < 0.3


def test_the_tools_hunt_needs_aimed_tests():
    hunt, actions = evoc.toolmaking.hunt, evoc.toolmaking.ACTIONS.tolist()
    caught = [hint for action in actions for hint in hunt.caught([(action,)])]
    assert all(0 < caught.count(hint) < len(actions) / 10 for hint in hunt.bugs)


@pytest.mark.parametrize("unit", CHECKS)
def test_two_fifths_of_the_automatic_points_cannot_be_pasted(unit):
    points = {
        exercise: cells(unit)[f"check_{name}"]["metadata"]["nbgrader"]["points"]
        for name, exercise in CHECKS[unit].exercises.items()
        if name in cells(unit)
    }
    own = sum(p for exercise, p in points.items() if isinstance(exercise, Commission | BugHunt))
    assert own >= 0.4 * sum(points.values())


def test_the_reference_for_through_time_is_the_slope_of_the_loss():
    rng = np.random.default_rng(0)
    net, X, D = SRN(2, 3, 2, spread=2), rng.random((5, 2)), rng.random((5, 2))
    (_, h, y), (W, W_y) = bptt.unroll(net, X), net.weights
    _, gradient = srn.through_time.through_time(h, (y - D) * y * (1 - y), W[2:], W_y)

    def loss(W_h):
        net.weights[0] = np.vstack([W[:2], W_h])
        return ((net(X) - D) ** 2).sum() / 2

    assert np.allclose(gradient, numerical_gradient(loss, W[2:].copy()), atol=1e-8)


def test_the_one_unit_gradient_is_the_packages_and_truncation_shows_only_past_five_steps():
    rng, net = np.random.default_rng(0), SRN(1, 1, 1, hidden="linear", output="linear", spread=0)
    for _ in range(30):
        inputs, targets, w_h = case = srn.one_unit.a_sequence(rng)
        net.weights = [np.array([[1], [w_h]]), np.ones((1, 1))]
        right = bptt.gradients(net, np.c_[inputs], np.array(targets, dtype=float))[0][0, 0]
        assert srn.one_unit.gradient(*case) == pytest.approx(right)
        assert len(inputs) > 5 or srn.one_unit.truncated(*case) == pytest.approx(right)


def test_the_reference_for_learn_action_is_the_societys_rule():
    actions = ACTIONS[::37]
    networks, h = Autoassociators(len(actions), np.random.default_rng(0)), hidden_nodes(actions)
    cases = zip(networks.weights.copy(), actions / 2, h, strict=True)
    ours = [evoc.association.learn_action(W.T, x, nodes, 50).T for W, x, nodes in cases]
    networks.learn(actions, h)
    assert np.allclose(ours, networks.weights)


def test_each_tool_making_bug_is_right_on_over_nine_actions_in_ten():
    for (bug,) in evoc.toolmaking.hunt.bugs.values():
        assert 0.9 < np.mean(tools(ACTIONS) == [bug(action) for action in ACTIONS.tolist()]) < 1
