"""Pictures, XOR and a maze generation, side by side with neat-python, in CPU time.

    pip install neat-python==2.0.0
    python benchmarks/evolution.py [picture] [xor] [maze] [--genome FILE] [--maze FILE] [--seeds 20]

The two sides take turns, so that a busy machine slows both. Pictures and robots' paths must agree.
neat-python gets the settings of its own XOR example, and the same test of a solution as ours.
"""

import argparse
import colorsys
import math
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import neat
import numpy as np

from course import evolution as ours
from course.evolution import robot, xor

MAX_GENERATIONS = 300
PLAIN = {
    "identity": lambda z: z,
    "sin": math.sin,
    "cos": math.cos,
    "gaussian": lambda z: 2 * math.exp(-z * z) - 1,
    "bipolar": lambda z: math.tanh(z / 2),
    "square": lambda z: z * z,
    "exp": math.exp,
}


def timed(work, *args):
    start = time.process_time()
    result = work(*args)
    return time.process_time() - start, result


def report(what, theirs, mine):
    print(f"{what}: neat-python {1000 * theirs:,.1f} ms, ours {1000 * mine:,.1f} ms: ", end="")
    print(f"{theirs / mine:.1f} times as fast")


def config(inputs, outputs, population, feed_forward=True):
    def attribute(name, mean, stdev, power, rate, replace):
        keys = "init_mean init_stdev mutate_power mutate_rate replace_rate min_value max_value"
        values = mean, stdev, power, rate, replace, -30, 30
        return " ".join(f"{name}_{k}={v}" for k, v in zip(keys.split(), values, strict=True))

    text = f"""
        [NEAT] fitness_criterion=max fitness_threshold=1e9 pop_size={population}
        reset_on_extinction=False no_fitness_termination=False
        [DefaultGenome] num_inputs={inputs} num_outputs={outputs} num_hidden=0
        feed_forward={feed_forward} initial_connection=full_direct
        activation_default=sigmoid activation_options=sigmoid activation_mutate_rate=0
        aggregation_default=sum aggregation_options=sum aggregation_mutate_rate=0
        compatibility_disjoint_coefficient=1 compatibility_weight_coefficient=0.5
        conn_add_prob=0.5 conn_delete_prob=0.5 node_add_prob=0.2 node_delete_prob=0.2
        enabled_default=True enabled_mutate_rate=0.01
        enabled_rate_to_true_add=0 enabled_rate_to_false_add=0
        single_structural_mutation=false structural_mutation_surer=default
        bias_init_type=gaussian response_init_type=gaussian weight_init_type=gaussian
        {attribute("bias", 0, 1, 0.5, 0.7, 0.1)} {attribute("response", 1, 0, 0, 0, 0)}
        {attribute("weight", 0, 1, 0.5, 0.8, 0.1)}
        [DefaultSpeciesSet] compatibility_threshold=3
        [DefaultStagnation] species_fitness_func=max max_stagnation=20 species_elitism=2
        [DefaultReproduction] elitism=2 survival_threshold=0.2 min_species_size=2
    """
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "config"
        path.write_text("\n".join(text.split()))
        kinds = neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
        return neat.Config(neat.DefaultGenome, *kinds, str(path))


def their_picture(genome):
    nodes = [
        (node, PLAIN[genome.functions[node]], sum, 0, 1, links)
        for layer in genome.layers()
        for node in layer
        for links in [[(a, w) for a, b, w in genome.enabled if b == node]]
    ]
    network = neat.nn.FeedForwardNetwork(list(genome.given), list(genome.output_nodes), nodes)
    ticks, pixels = np.linspace(-1, 1, 256).tolist(), []
    for y in ticks:
        for x in ticks:
            *tint, level = network.activate((1, x, y, 1.4 * math.hypot(x, y)))
            level = min(abs(level), 1)
            if tint:
                level = colorsys.hsv_to_rgb(tint[0] % 1, min(max(tint[1], 0), 1), level)
            pixels.append(level)
    return (255 * np.array(pixels)).round()


def picture(options):
    breeding = ours.Breeding(colour=True)
    for _ in range(50):
        breeding.breed([-1 % breeding.size])
    for path in options.genome or [None]:
        genome = ours.load_genome(path) if path else breeding.litter[-1].genome
        theirs, mine = [], []
        for _ in range(5):
            seconds, expected = timed(their_picture, genome)
            theirs.append(seconds)
            seconds, pixels = timed(ours.paint, genome, 256)
            mine.append(seconds)
            assert abs(pixels.ravel() - expected.ravel()).max() <= 1
        report(f"256 × 256, {genome}", statistics.median(theirs), statistics.median(mine))


def their_xor(settings, seed):
    rows, solved = list(zip(xor.ROWS.tolist(), xor.TARGETS.tolist(), strict=True)), []

    def score(genomes, settings):
        for _, genome in genomes:
            network = neat.nn.FeedForwardNetwork.create(genome, settings)
            errors = [abs(network.activate(x)[0] - target) for x, target in rows]
            genome.fitness = 4 - sum(error**2 for error in errors)
            if max(errors) < 0.5:
                genome.fitness = 1e9
                solved.append(genome)

    population = neat.Population(settings, seed=seed)
    population.run(score, MAX_GENERATIONS)
    return population.generation + bool(solved), bool(solved)


def our_xor(seed):
    run = ours.search(ours.XOR, ours.NEATSettings(), 150 * MAX_GENERATIONS, seed)
    return len(run.history), run.solved


def our_xor_one_by_one(seed):
    def fitness(network):
        errors = abs(network(xor.ROWS)[:, 0] - xor.TARGETS)
        return 17 if errors.max() < 0.5 else (4 - errors.sum()) ** 2

    run = ours.evolve(fitness, 2, 1, goal=17, evaluations=150 * MAX_GENERATIONS, seed=seed)
    return len(run.history), run.solved


def exclusive_or(options):
    settings = config(2, 1, 150)
    sides = {
        "neat-python": lambda seed: their_xor(settings, seed),
        "search": our_xor,
        "evolve": our_xor_one_by_one,
    }
    runs = [[timed(side, seed) for side in sides.values()] for seed in range(options.seeds)]
    table = np.array([[(seconds, *rest) for seconds, rest in row] for row in runs])
    seconds, generations, solved = table.sum(axis=0).T
    medians = np.median(table[..., 0], axis=0)
    for k, name in enumerate(sides):
        print(f"XOR, {name}: {solved[k]:.0f} of {options.seeds} runs solved, ", end="")
        print(f"in a mean of {150 * generations[k] / options.seeds:,.0f} evaluations")
        if k:
            report("  a generation", *(seconds / generations)[[0, k]])
            report("  a run, mean", *seconds[[0, k]] / options.seeds)
            report("  a run, median", *medians[[0, k]])


def plain_robot(maze, activate):
    """Where one robot ends: the same rules as `robot.drive`, in plain Python."""
    walls = [(x1, y1, x2 - x1, y2 - y1) for x1, y1, x2, y2 in maze.walls.tolist()]
    (x, y), (gx, gy), heading, turn, speed = maze.start, maze.goal, maze.heading, 0, 0
    for _ in range(maze.steps):
        senses = []
        for ray in robot.RAYS:
            angle, nearest = math.radians(heading + ray), 100
            dx, dy = math.cos(angle), math.sin(angle)
            for ax, ay, ex, ey in walls:
                if cross := dx * ey - dy * ex:
                    t = ((ax - x) * ey - (ay - y) * ex) / cross
                    if 0 <= t < nearest and 0 <= ((ax - x) * dy - (ay - y) * dx) / cross <= 1:
                        nearest = t
            senses.append(nearest / 100)
        quarter = round((math.degrees(math.atan2(gy - y, gx - x)) - heading) / 90) % 4
        left_right, faster = activate(senses + [float(quarter == k) for k in range(4)])
        turn, speed = (
            max(-3, min(3, turn + left_right - 0.5)),
            max(-3, min(3, speed + faster - 0.5)),
        )
        heading += turn
        px = x + speed * math.cos(math.radians(heading))
        py = y + speed * math.sin(math.radians(heading))
        for ax, ay, ex, ey in walls:
            u = ((px - ax) * ex + (py - ay) * ey) / (ex * ex + ey * ey)
            u = 0 if u < 0 else 1 if u > 1 else u
            if math.hypot(ax + u * ex - px, ay + u * ey - py) < 8:
                break
        else:
            x, y = px, py
        if math.hypot(gx - x, gy - y) < 5:
            break
    return x, y


def maze(options):
    world = ours.WallMaze.read(options.maze) if options.maze else ours.MAZES["hook"]
    task, count = ours.maze_task(world, ours.closeness(world)), 3
    short = replace(world, steps=50)  # longer paths magnify rounding errors
    pilot = ours.search(task, ours.MAZE_SETTINGS, 250).network
    end = plain_robot(short, pilot)
    pilot.reset()
    assert abs(robot.drive(short, pilot, 1)[-1, 0] - complex(*end)) < 1e-6

    def score(genomes, settings):
        for _, genome in genomes:
            network = neat.nn.RecurrentNetwork.create(genome, settings)
            genome.fitness = 1000 - math.dist(plain_robot(world, network.activate), world.goal)

    settings, theirs, mine = config(10, 2, 250, feed_forward=False), [], []
    for seed in range(3):
        theirs.append(timed(neat.Population(settings, seed=seed).run, score, count)[0] / count)
        seconds, run = timed(ours.search, task, ours.MAZE_SETTINGS, 250 * count, seed)
        mine.append(seconds / len(run.history))
    what = f"a generation of 250 robots, {world.steps} steps, {len(world.walls)} walls"
    report(what, statistics.median(theirs), statistics.median(mine))


if __name__ == "__main__":
    parts = {"picture": picture, "xor": exclusive_or, "maze": maze}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(parts)}")
    parser.add_argument("--genome", action="append", help="in place of a randomly bred one")
    parser.add_argument("--maze", help="in place of our hook maze")
    parser.add_argument("--seeds", type=int, default=20)
    options = parser.parse_args()
    for name in options.parts or parts:
        parts[name](options)
