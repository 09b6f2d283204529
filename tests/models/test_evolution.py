"""The models of units 6 and 7, against formulas, plain loops and other people's files."""

import colorsys
import json
import math
import zipfile
from copy import deepcopy
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner
from helpers import FIXTURES
from PIL import Image

from course import evolution as evo
from course.cli import main
from course.evolution import boxes, hyperneat, robot
from course.evolution.batching import repeats
from course.evolution.batching.walls import Walls
from course.evolution.genome import minimal
from course.evolution.neat.cohort import Cohort
from course.evolution.neat.offspring import Nursery
from course.evolution.neat.species import Population
from course.evolution.novelty import at_random, coverage, novelty, roam
from course.evolution.operators import distance
from course.evolution.pictures import to_pixels
from course.views.hyperneat import replay_boxes
from course.views.live.evolution import ArchivePlayground, EyePlayground

PLAIN = {
    "identity": lambda z: z,
    "sin": math.sin,
    "gaussian": lambda z: 2 * math.exp(-z * z) - 1,
    "bipolar": lambda z: 2 / (1 + math.exp(-z)) - 1,
    "logistic": lambda z: 1 / (1 + math.exp(min(-4.9 * z, 700))),
}
MAZE = "0\n50\n2\n20 30\n0\n90 30\n90 30\n60 0 60 80\n0 0 100 0\n"


def family(recurrent):
    settings = evo.NEATSettings(add_node=0.4, add_link=0.8, functions=tuple(PLAIN), nudge=0.5)
    nursery = Nursery(minimal("ab", "fg", "sin", recurrent), settings, rng := Random(0))
    genomes = [nursery.founder()]
    for _ in range(150):
        genomes.append(nursery.child(rng.choice(genomes[-8:]), rng.choice(genomes)))
    return genomes


def node_value(genome, node, read):
    z = sum(w * read(a) for a, b, w, on in genome.links.values() if on and b == node)
    return PLAIN[genome.functions[node]](z)


def test_a_population_computes_what_recursion_does():
    genomes = family(recurrent=False)
    for genome, [outputs] in zip(genomes, evo.Networks(genomes)([[0.3, -0.7]]), strict=True):
        known = {0: 1, 1: 0.3, 2: -0.7}

        def read(node, genome=genome, known=known):
            if node not in known:
                known[node] = node_value(genome, node, read)
            return known[node]

        assert outputs == pytest.approx([read(3), read(4)])


def test_a_cohort_answers_as_each_network_would_alone():
    genomes, rng = family(recurrent=False), np.random.default_rng(0)
    table, large = rng.normal(size=(3, 4, 2)), rng.normal(size=(3000, 2))
    for member, genome in zip(Cohort(genomes), genomes, strict=True):
        alone = evo.Network(genome)
        for x in (table, rng.normal(size=2), large, table.reshape(12, 2), table, [1, 0]):
            outputs = member(x)
            np.testing.assert_allclose(outputs, alone(x), atol=1e-12, strict=True)
            outputs[:] = 9  # which must not reach the next answer
        assert member.values()[3] == pytest.approx(alone.values()[3])
    assert len(member.cohort.answers) == 3  # the large input is not kept


def test_a_cohort_runs_an_expected_question_at_once_and_only_that():
    genomes, shared, own = family(recurrent=False)[-9:], [[1, 0], [0, 1]], [[2, 3]]
    for member in (before := Cohort(genomes[::-1])):
        member(shared)
    first = next(iter(cohort := Cohort(genomes, expected=before.answers)))
    for x in (shared, own):
        np.testing.assert_allclose(first(x), evo.Network(genomes[0])(x), atol=1e-12)
        assert len(cohort.answers) == 1


def test_a_genome_is_scored_again_only_if_it_has_changed_or_was_forgotten(monkeypatch):
    monkeypatch.setattr(repeats, "REMEMBERED", 2)
    kinds = ("sin", 1), ("sin", 2), ("cos", 1)
    a, b, c = (evo.compose(ink=(name, {"x": w})) for name, w in kinds)
    scored = []
    score = repeats.once_each(lambda genome: scored.append(genome) or len(scored))
    assert [score(g) for g in (a, b, deepcopy(a), c, a, b)] == [1, 2, 1, 3, 1, 4]


def test_a_recurrent_signal_crosses_one_link_a_call():
    genome = family(recurrent=True)[-1]
    with pytest.raises(ValueError, match="cycle"):
        genome.layers()
    network, state = evo.Network(genome), dict.fromkeys(genome.functions, 0)
    for x in np.random.default_rng(0).normal(size=(6, 2)):
        seen = state | {0: 1, 1: x[0], 2: x[1]}
        state = {node: node_value(genome, node, seen.get) for node in state}
        assert network(x) == pytest.approx([state[3], state[4]])


@pytest.mark.parametrize("recurrent", [False, True])
def test_descendants_are_sound_and_their_genes_line_up(recurrent, tmp_path):
    genomes = family(recurrent)
    genes = {(n, gene[:2]) for genome in genomes for n, gene in genome.checked().links.items()}
    assert len(genes) == len({n for n, _ in genes}) == len({ends for _, ends in genes}) > 50
    evo.save_genome(genomes[-1], tmp_path / "g.json")
    assert evo.load_genome(tmp_path / "g.json") == genomes[-1]


def test_distance_and_novelty_by_hand():
    a, b = (
        {n: (0, n, w, True) for n, w in ws.items()}
        for ws in ({1: 1, 2: 2, 4: 1}, {1: 2, 2: -1, 3: 1, 5: 1})
    )
    assert distance(a, b, 100, 10, 1) == distance(b, a, 100, 10, 1) == 122
    assert distance(a, b, 10, 10, 1) == 32 and distance(a, {}, 100, 10, 1) == 300
    points = np.array([[0.0, 0], [0, 0], [3, 4]])
    assert novelty(points, np.array([[3.0, 0]]), 2).tolist() == [1.5, 1.5, 4.5]


@pytest.mark.parametrize(("normalise", "Δ"), [(False, 3 + 0.4), (True, 3 / 5 + 0.4)])
def test_species_part_at_the_distance_with_or_without_the_size(normalise, Δ):
    small = minimal("a", "f", "sin")
    links = {0: (0, 2, 1, True), 1: (1, 2, -1, True)} | dict.fromkeys([2, 3, 4], (1, 2, 0, False))
    for threshold, species in (Δ - 0.01, 2), (Δ + 0.01, 1):
        settings = evo.NEATSettings(population=2, normalise=normalise, threshold=threshold)
        population = Population(Nursery(small, settings, Random(0)))
        population.genomes, population.species = [replace(small, links=links), small], []
        population.speciate([])
        assert len(population.species) == species


def test_nodes_with_one_link_or_none():
    assert evo.Network(evo.compose(ink=("cos", {})))([1, 2, 3]) == 1
    lone = evo.compose(idle=("exp", {}), ink=("identity", {"idle": -2}))
    assert evo.Network(lone)([[1, 2, 3]] * 2).tolist() == [[-2], [-2]]


def test_the_pattern_is_its_formula(tmp_path):
    h, w = np.mgrid[1:33, 1:33]
    v = np.sin((h**2 + w**2) * np.pi / 100) + np.exp(((h - 16) ** 2 + (w - 16) ** 2) / 800)
    CliRunner().invoke(main, ["demo", "cppn", "--size=32", f"--save={tmp_path / 'p.png'}"])
    pixels = np.array(Image.open(tmp_path / "p.png"))
    assert (pixels == (255 * (v - v.min()) / np.ptp(v)).round()).all() and pixels.sum() == 114735


def test_axes_and_colours():
    down = evo.paint(evo.compose(ink=("identity", {"y": 0.5, "bias": 0.5})), 256)
    assert (down == np.arange(256)[:, None]).all()
    outputs = np.random.default_rng(0).uniform(-2, 2, (500, 3))
    rgb = [colorsys.hsv_to_rgb(h % 1, min(max(s, 0), 1), min(abs(v), 1)) for h, s, v in outputs]
    assert abs(to_pixels(outputs) - 255 * np.array(rgb)).max() < 0.501


@pytest.mark.parametrize("name", ["skull", "butterfly"])
def test_picbreeder_genomes(samples, name):
    pixels = evo.paint(evo.load_genome(samples / f"picbreeder/{name}.zip"))
    reference = Image.open(samples / f"picbreeder/{name}_ref256.png").convert("RGB")
    assert abs(np.atleast_3d(pixels) - np.array(reference, dtype=float)).mean() < 1


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda g: g["links"][0].update(source=4), "cycle"),
        (lambda g: g["links"][0].update(source=99), "does not exist"),
        (lambda g: g["links"][0].update(target=1), "not at an output"),
        (lambda g: g["links"][0].update(weight=math.nan), "weight nan"),
        (lambda g: g["links"][0].update(weight="1"), '"weight" is missing or'),
        (lambda g: g["links"][0].update(innovation=1), "same number"),
        (lambda g: g["nodes"][0].update(function="tan"), "'tan' is not one of"),
        (lambda g: g["nodes"].append({"node": 2**63, "function": "sin"}), "number is more than"),
        (lambda g: g["nodes"].pop(), "has no function"),
        (
            lambda g: g["nodes"].extend({"node": n, "function": "sin"} for n in range(20, 600)),
            "500 nodes",
        ),
        (lambda g: g.update(version=3), "version 3"),
        (lambda g: g.update(outputs=["f"]), "not a picture"),
        (lambda g: g.update(note=" " * 2_000_000), "larger than"),
    ],
)
def test_a_bad_genome_is_refused(tmp_path, damage, cause):
    evo.save_genome(evo.sine_and_exponential(), file := tmp_path / "g.json")
    damage(data := json.loads(file.read_text()))
    file.write_text(json.dumps(data))
    result = CliRunner().invoke(main, ["demo", "cppn", "--json", f"--genome={file}"])
    assert result.exit_code == 1 and cause in result.output and result.output.count("\n") == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" " * 3_000_000, "unpacks to more"),
        ("<genome>", "damaged"),
        ("<!DOCTYPE a><genome/>", "DOCTYPE"),
        ("<genome/>", "no node labelled bias"),
        ("[" * 100_000, "neither JSON"),
    ],
    ids=range(5),
)
def test_a_bad_zip_is_refused(tmp_path, text, cause):
    with zipfile.ZipFile(file := tmp_path / "g.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a", text)
    with pytest.raises(ValueError, match=cause):
        evo.load_genome(file)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("\n2\n", "\n3\n", "announces 3 walls, but lists 2"),
        ("\n2\n", "\n999\n", "from 1 to 200"),
        ("\n50\n", "\n99999\n", "steps"),
        ("20 30", "20", "line 4 should be the start"),
        ("20 30", "nan 30", "line 4 has a number"),
        ("20 30", "58 30", "closer to a wall"),
        ("60 0 60 80", "60 0 60 0", "no length"),
        (MAZE, "", "ends before the collision flag"),
    ],
)
def test_a_bad_maze_is_refused(tmp_path, old, new, cause):
    (file := tmp_path / "m.txt").write_text(MAZE.replace(old, new))
    result = CliRunner().invoke(main, ["demo", "novelty", "--json", f"--maze={file}"])
    assert result.exit_code == 1 and cause in result.output


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_a_maze_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "m").write_text("# mine\n" + MAZE.replace(" ", "\t"), encoding, newline="\r\n")
    assert evo.Maze.read(tmp_path / "m").walls.tolist() == [[60, 0, 60, 80], [0, 0, 100, 0]]


def test_a_robot_senses_and_stops_at_a_wall():
    maze, senses = evo.Maze.parse(MAZE), []
    path = robot.drive(maze, lambda s: senses.append(s) or [0.5, 1.5], 1)[:, 0]
    diagonal = math.sqrt(2)
    expected = [0.3, 0.3 * diagonal, 0.4, 0.4 * diagonal, 1, 1, 1, 0, 0, 0]
    assert senses[0].ravel() == pytest.approx(expected)
    assert path[:5].real.tolist() == [20, 21, 23, 26, 29] and path[-1] == 50 + 30j


def test_a_robot_moves_by_its_equations():
    outputs = np.random.default_rng(0).uniform([0.2, 0], [1, 0.8], (60, 2))
    maze = evo.WallMaze(np.array([[900.0, 0, 900, 1]]), (0, 0), (500, 500), heading=30, steps=60)
    script, (x, y, φ, turn, speed) = iter(outputs), (0, 0, 30, 0, 0)
    for y1, y2 in outputs:
        turn, speed = (min(max(rate, -3), 3) for rate in (turn + y1 - 0.5, speed + y2 - 0.5))
        φ += turn
        x, y = x + speed * math.cos(math.radians(φ)), y + speed * math.sin(math.radians(φ))
    assert robot.drive(maze, lambda senses: next(script), 1)[-1, 0] == pytest.approx(complex(x, y))


def test_novelty_spreads_further_than_chance_and_further_with_an_archive():
    assert coverage(np.array([[[0, 0], [9, 9], [200, 200], [15, 0]]])) == 3 / 400
    chance, living, both = (
        np.mean([coverage(roam(reward(), seed)) for seed in range(10, 16)])
        for reward in (at_random, lambda: evo.Novelty(5, keep=0), lambda: evo.Novelty(5))
    )
    assert 1.3 * chance < living < both / 1.3


def test_the_playgrounds_follow_their_controls():
    eye = EyePlayground(height=0.5, steepness=2, shift=0.3)
    assert evo.Network(eye.cppn())([0, 0, 0, 0, 0.8, 1]) == pytest.approx(0.5 - 2 * (0.25 + 1))
    titles = [s.text for s in ArchivePlayground(keep=0).replay.stage if hasattr(s, "text")]
    assert len(titles) == 2 and titles[0].split(":")[1] == titles[1].split(":")[1]


def test_rangefinders_agree_with_solving_for_each_crossing():
    maze, rng = evo.MAZES["hook"], np.random.default_rng(0)
    p, facing = rng.uniform(1, 199, (40, 2)) @ [1, 1j], np.exp(1j * rng.uniform(0, 7, 40))
    for at, ahead, seen in zip(
        p,
        facing,
        robot.sense(Walls(maze.walls, robot.RAYS, robot.RANGE), 0, p, facing),
        strict=True,
    ):
        for angle, reading in zip(robot.RAYS, seen, strict=False):
            d, hits = ahead * np.exp(1j * math.radians(angle)), [100]
            for x1, y1, x2, y2 in maze.walls:
                t, u = np.linalg.solve(
                    [[d.real, x1 - x2], [d.imag, y1 - y2]], [x1 - at.real, y1 - at.imag]
                )
                hits += [t] if t >= 0 and 0 <= u <= 1 else []
            assert 100 * reading == pytest.approx(min(hits))


@pytest.mark.parametrize("heading", range(0, 360, 45))
def test_a_wall_seen_edge_on_is_never_nearer_than_it_is(heading):
    facing = robot.direction([heading])
    step = (1.2 * facing[0]).round()
    for p in np.arange(0, 200, 7) + 100j:
        wall = np.array([[p + 20 * step, p + 60 * step]]).view(float)
        assert Walls(wall, robot.RAYS, robot.RANGE).ranges(np.array([p]), facing).min() >= 0.2


def test_clearance_is_the_distance_to_the_nearest_point_of_any_wall():
    walls, rng = evo.MAZES["hook"].walls, np.random.default_rng(0)
    p, (a, b) = rng.uniform(-20, 220, (60, 2)) @ [1, 1j], walls.view(complex).T
    nearest = abs(p[:, None] - np.linspace(a, b, 2001).ravel()).min(axis=1)
    assert Walls(walls, robot.RAYS, robot.RANGE).clearance(p) == pytest.approx(nearest, abs=0.05)


@pytest.mark.parametrize(("heading", "quarter"), [(40, 0), (-50, 1), (170, 2), (-170, 2), (50, 3)])
def test_the_compass_points_to_the_goal(heading, quarter):
    walls = Walls(evo.MAZES["cup"].walls, robot.RAYS, robot.RANGE)
    [seen] = robot.sense(walls, 90 + 20j, np.array([20 + 20j]), robot.direction([heading]))
    assert seen[6:].tolist() == [k == quarter for k in range(4)]


def test_novelty_beats_fitness_and_its_champion_arrives_alone():
    cup, settings = evo.MAZES["cup"], replace(evo.MAZE_SETTINGS, population=100)
    novel, fit = (
        [evo.search(evo.maze_task(cup, reward()), settings, 2000, seed) for seed in range(4)]
        for reward in (evo.Novelty, lambda: evo.closeness(cup))
    )
    assert sum(run.solved for run in novel) >= max(3, 1 + sum(run.solved for run in fit))
    for run in (run for run in novel if run.solved):
        assert abs(robot.drive(cup, run.network, 1)[-1, 0] - complex(*cup.goal)) < 5


def test_xor_over_seeds():
    runs = [evo.search(evo.XOR, evo.NEATSettings(), 30_000, seed) for seed in range(10)]
    for run in runs:
        outputs = run.network([[0, 0], [0, 1], [1, 0], [1, 1]])
        assert outputs.round().ravel().tolist() == [0, 1, 1, 0]
        assert {sum(generation.species.values()) for generation in run.history} == {150}
    assert evo.search(evo.XOR, evo.NEATSettings(), 30_000, 0).champion == runs[0].champion
    with pytest.raises(ValueError, match="one finite number"):
        evo.evolve(lambda network: None, 1, 1)


def test_the_substrate():
    W = hyperneat.query(
        lambda x1, y1, x2, y2: x1 - y2, np.array([[0.6, 0], [0.1, 0]]), np.array([[0, 0], [0, 2]])
    )
    assert W.ravel() == pytest.approx([1.5, 0, -3, -3])
    blind = minimal(hyperneat.INPUTS, hyperneat.OUTPUTS, "bipolar")
    assert boxes.attempt(blind, boxes.draw_trials()).score == 0
    assert "no links" in repr(replay_boxes(blind, [11]))


def test_a_task_scores_the_network_that_a_cppn_expresses():
    nodes = {"weight": ("identity", {"x1": 1, "y2": 0.1})}
    cppn = evo.wire(hyperneat.INPUTS, hyperneat.OUTPUTS, nodes)
    places = [(-0.7, 0), (0.5, 0), (0, 0)], [(0, 1)]  # so v is −0.6, 0.6 and 0.1
    network = hyperneat.express(cppn, evo.XOR, *places)
    assert np.array(network.enabled) == pytest.approx(np.array([(0, 3, -1.5), (1, 3, 1.5)]))
    off = 1 / (1 + math.exp(4.9 * 1.5))
    [score] = evo.through_substrate(evo.XOR, *places).score([cppn]).values
    assert score == pytest.approx((4 - (off + (1 - off) + 0.5 + 0.5)) ** 2)
    with pytest.raises(ValueError, match="give a place"):
        hyperneat.express(cppn, evo.XOR, places[0][:2], places[1])


def test_a_guess_is_judged_in_cells_of_the_smallest_sheet():
    trials, activity = boxes.Trials(np.zeros((2, 33, 33)), np.ones((2, 2))), np.zeros((2, 33**2))
    activity[0, 4 * 33 + 7] = activity[1, -1] = 1  # one cell down and two across, and far off
    guesses, score = boxes.judge(activity, trials)
    assert guesses.tolist() == [[4, 7], [32, 32]] and score == pytest.approx((1 - 5 / 30) / 2)


def test_hyperneat_scales():
    runs = [
        evo.search(boxes.boxes_task(s), hyperneat.HYPERNEAT_SETTINGS, 15_000, s) for s in range(2)
    ]
    assert all(boxes.attempt(run.champion, boxes.draw_trials(33)).score > 0.9 for run in runs)


@pytest.mark.parametrize("demo", [["neat"], ["novelty", "--evaluations=250"]])
def test_demos(demo, tmp_path):
    result = CliRunner().invoke(main, ["demo", *demo, "--json", f"--save={tmp_path / 'd.html'}"])
    assert json.loads(result.stdout).keys() >= {"solved", "evaluations"}
    assert "course-replay" in (tmp_path / "d.html").read_text(encoding="utf-8")


def test_a_genome_of_format_1_opens_with_the_same_outputs(tmp_path):
    genome = evo.load_genome(FIXTURES / "genome-format-1.json")
    assert sorted(genome.functions.values()) == ["bipolar", "bipolar", "gaussian", "logistic"]
    outputs = evo.Network(genome)([[0, 0, 0], [0.5, -0.25, 0.8], [-1, 1, 2]]).ravel()
    before = [0.9066502600878481, -0.9159155345023063, 0.7002780690322005]  # as 0.2.0 gave them
    assert outputs == pytest.approx(before, abs=1e-12)
    evo.save_genome(genome, file := tmp_path / "g.json")
    assert json.loads(file.read_text())["version"] == 2 and "sigmoid" not in file.read_text()
    assert evo.load_genome(file) == genome


def test_code_may_still_call_the_bipolar_function_sigmoid():
    assert evo.compose(ink=("sigmoid", {"x": 1})) == evo.compose(ink=("bipolar", {"x": 1}))
    old, new = (
        evo.evolve(lambda net: net([1])[0], 1, 1, evaluations=300, functions=(name,)).champion
        for name in ("sigmoid", "bipolar")
    )
    assert old == new
