"""Unit 5's network, wrens and experiments. `course reproduce` runs them on more seeds."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage

from course.agents import mazes, wrens
from course.agents.elman_robot import ElmanRobot, taught_network
from course.agents.simulation import simulate
from course.experiments import elman
from course.experiments.robot import unseen_rooms
from course.networks import sequences
from course.networks.clustering import cluster
from course.networks.srn import SRN, Forgetful
from course.views.wrens import draw_visit


def test_the_context_by_hand():
    net = SRN(1, 1, 1, hidden="linear", output="linear", spread=0)
    net.weights = [np.array([[1.0], [0.5]]), np.array([[2.0]])]
    assert [net.step([x])[0] for x in (4, 0, 1)] == [8, 4, 4]


def test_calling_an_srn_reads_a_sequence_and_keeps_nothing():
    net = SRN(1, 1, 1, hidden="linear", output="linear", spread=0)
    net.weights = [np.array([[1.0], [0.5]]), np.array([[2.0]])]
    assert net([[4], [0], [1]]).tolist() == net([[4], [0], [1]]).tolist() == [[8], [4], [4]]
    net.step([4])
    assert net([0]).tolist() == [4] and net.context.tolist() == [4]
    with pytest.raises(ValueError, match="has 1 inputs"):
        net([4, 0])


def test_fitting_an_srn_is_stepping_through_the_sequence():
    X = np.eye(3)[[0, 1, 0, 2] * 10]
    fitted, stepped, D = SRN(3, 4, 3), SRN(3, 4, 3), np.roll(X, -1, axis=0)
    losses = fitted.fit(X, D, epochs=2)
    for _ in range(2):
        for x, d in zip(X, D, strict=True):
            stepped.step(x, d)
        stepped.clear()
    assert losses[-1] == pytest.approx(stepped.loss(X, D))
    np.testing.assert_allclose(fitted.weights[0], stepped.weights[0])


@pytest.mark.parametrize("batch", [1, 3])
def test_an_srn_fits_what_needs_a_memory(batch):
    X = np.eye(3)[[0, 0, 1] * 12]
    D, net, control = np.roll(X, -1, axis=0), SRN(3, 6, 3, rate=2), Forgetful(3, 6, 3, rate=2)
    for each in (net, control):
        each.fit(X, D, epochs=100, batch=batch)
    assert net.accuracy(X, D) > 0.95 and control.accuracy(X, D) <= 0.75


def test_a_wren_trains_a_step_later_and_never_in_or_across_silence():
    class Log:
        def step(self, x, target):
            return "abcd"[x.argmax()] + "abcd"[target.argmax()]

    wren = wrens.Wren(Log())
    assert [wren.hear(s) for s in ("a", "b", None, "d", "b", "a")] == [
        None,
        "ab",
        None,
        None,
        "db",
        "ba",
    ]


def test_she_hears_the_nearest_male_in_range():
    world = wrens.wander(300, wrens.SONGS, radius=130, seed=0)
    shifts = wrens.SIZE * np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])
    for step, female in np.ndindex(world.heard.shape):
        gaps = [
            np.hypot(*(male + shifts - world.positions[step, female]).T).min()
            for male in wrens.MALES
        ]
        song = wrens.SONGS[int(np.argmin(gaps)) % 2]
        assert world.heard[step, female] == (
            "abcd".index(song[step % 3]) if min(gaps) <= 130 else -1
        )


@pytest.fixture(scope="module")
def lives():
    return [wrens.live(seed=seed) for seed in range(3)]


def test_wrens_learn_only_with_context(lives):
    assert all(0.09 < life.mean_error() < 0.17 for life in lives)
    assert all(wrens.live(network=Forgetful, seed=seed).mean_error() > 0.19 for seed in range(3))


def test_a_visits_first_trial_is_its_worst(lives):
    for life in lives:
        first, *rest = life.error_by_position()
        assert first > 1.5 * max(rest)
    assert np.ptp(draw_visit(lives[0]).bitmap(dpi=20)) > 200


def test_the_elman_robot_drives_in_mazes_that_it_has_not_seen():
    rooms = [*unseen_rooms(10), mazes.HALL, mazes.PILLAR]
    for net in map(taught_network, range(3)):
        assert [simulate(room, ElmanRobot(net)).dots_left for room in rooms] == [0] * len(rooms)
    assert any(simulate(room, ElmanRobot(taught_network(steps=0))).dots_left for room in rooms)


def test_errors_are_high_on_consonants():
    for seed in range(3):
        consonants, vowels = elman.predict(sequences.syllables, 20, 5, seed).first_and_rest()
        assert consonants > 5 * vowels


def test_clustering_agrees_with_scipy():
    def heights(tree):
        return (
            [tree.distance, *heights(tree.branches[0]), *heights(tree.branches[1])]
            if tree.branches
            else []
        )

    points = np.random.default_rng(0).normal(size=(12, 3))
    tree = cluster({str(i): point for i, point in enumerate(points)})
    np.testing.assert_allclose(sorted(heights(tree)), linkage(points, "average")[:, 2])
