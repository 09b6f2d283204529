"""A hint is true of the answer that it is given for."""

import numpy as np
import pytest

from autograder.checks.local import LocalLink
from autograder.checks.proxy import Student
from course.exercises import robots, srn

RULES = [("0-", "south"), ("1-", "east"), ("--", "north")]
BACKWARD = """
def through_time(h, delta_y, W_h, W_y):
    d, g, later = np.zeros(h.shape), np.zeros(W_h.shape), np.zeros(len(W_h))
    for t in reversed(range(len(h))):
        now = delta_y[t] @ W_y.T
        d[t] = (now + later) * h[t] * (1 - h[t])
        later = d[t] @ W_h.T
        if t > 0:
            g += np.outer(h[t - 1], d[t])
    return d, g
"""


def hint(unit, name, answer):
    link = LocalLink({name: answer}, 10)
    return unit.check.exercises[name].mark(Student(link), explain=False).hint


@pytest.mark.parametrize(
    ("expected", "told"),
    [
        ("north", "so does an earlier one"),
        ("south", "No rule with your action matches"),
        ("west", "None of that test's rules"),
        ("East", "spelt as in a rule"),
        (["1-", "east"], "spelt as in a rule"),
    ],
)
def test_a_wrong_move_in_a_test_of_rules(expected, told):
    assert told in hint(robots, "match_tests", [(RULES, [1, 0], expected)])


@pytest.mark.parametrize(
    ("right", "wrong", "told"),
    [
        ("range(len(h))", "range(1, len(h))", "stops before row 0"),
        ("range(len(h))", "range(len(h) - 1)", "leaves out the last step"),
        ("    return", "        return", "inside the loop"),
        ("t > 0", "t > 1", "signals are right. You leave out the share of row 1"),
        ("g +=", "g -=", "signals are right. Your gradient has the wrong sign"),
        ("np.outer(h[t - 1], d[t])", "h[t - 1] * d[t]", "signals are right. `*`"),
        ("h[t - 1], d[t]", "h[t], d[t - 1]", "look at item [1]"),
        ("d[t] @ W_h.T", "d[t]", "come back through the weights"),
        ("d[t] @ W_h.T", "now @ W_h.T", "not from its `delta_y`"),
        ("d[t] @ W_h.T", "(now + later) @ W_h.T", "after its slope"),
        ("d[t] @ W_h.T", "d[t - 1] @ W_h.T", "or always 0"),
        ("+ later", "- later", "You subtract it"),
        ("h[t] * (1 - h[t])", "(1 - h[t] ** 2)", "slope of tanh"),
        ("* h[t] *", "@ h[t] *", "and not `@`"),
        ("np.zeros(h.shape)", "np.zeros(h.shape, int)", "whole numbers"),
    ],
)
def test_a_slip_in_backpropagation_through_time(right, wrong, told):
    exec(BACKWARD.replace(right, wrong), names := {"np": np})
    assert told in hint(srn, "through_time", names["through_time"])
