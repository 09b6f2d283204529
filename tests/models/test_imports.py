"""What a student can import from `course`, and what it prints."""

import ast
import re
import subprocess
import sys
from collections import Counter
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import course
from course import agents, culture, evolution, networks, views

ROOT = Path(course.__file__).parent
MODELS = {
    networks: "TLU TwoLayerNetwork train MLP SRN Forgetful",
    agents: "Maze ProductionSystem Reactive PerceptronRobot StateMachine Iconic ElmanRobot Wren",
    evolution: "Genome Network Networks Breeding Novelty WallMaze evolve search through_substrate",
    culture: "Society Autoassociators sweep",
}
RELEASED = """
agents.elman_robot ElmanRobot taught_network
agents.grid Maze SIDES
agents.iconic Iconic
agents.mazes CORRIDORS HALL OPEN_ROOM PILLAR
agents.productions ProductionSystem
agents.robots PerceptronRobot Reactive StateMachine patrol remembered_features
agents.simulation simulate
agents.wrens live one_hot
culture Autoassociators NODES PARTS Settings Society band describe hidden_nodes invent mating optima sweep update_biases
evolution Breeding Genome MAZES MAZE_SETTINGS Maze Networks Novelty Operators Settings Task XOR closeness compose evolve load_genome maze_task paint save_genome search sine_and_exponential wire
evolution.boxes attempt boxes_task draw_trials
evolution.genome FUNCTIONS in_order
evolution.hyperneat HYPERNEAT_SETTINGS INPUTS OUTPUTS through_substrate
evolution.novelty novelty
evolution.operators crossover distance mutate_weights split_link
exercises.cppn check
exercises.evoc check
exercises.mlp check
exercises.neat check
exercises.perceptron check
exercises.robots answers check
exercises.srn check
exercises.tlu check
experiments.elman VERBS predict word_tree
networks BooleanFunction TLU all_inputs augment network_for separate sequences
networks.activations HIDDEN sigmoid softmax
networks.mlp MLP numerical_gradient
networks.perceptron Update error_correction generalised_delta train widrow_hoff
networks.problems parity ring spirals two_sides xor
networks.srn Forgetful SRN
networks.tlu reaches
views.breeder Breeder
views.cppn draw_cppn gallery
views.curves draw_curves
views.digits TRUE_ROWS draw_digits
views.hyperneat replay_boxes
views.live MLPPlayground NEATPlayground PerceptronPlayground RobotPlayground SocietyPlayground TLUPlayground WrensPlayground
views.mlp mlp_replay
views.neat draw_genome replay_run
views.novelty replay_search
views.perceptron perceptron_replay
views.poses draw_poses
views.robot robot_replay
views.shapes Circle
views.society watch
views.source source
views.sweeps draw_effect draw_histories
views.tlu draw_line draw_network draw_unit
views.tree draw_tree
views.wrens draw_visit wrens_replay
"""


@pytest.mark.parametrize("package", MODELS, ids=lambda package: package.__name__)
def test_each_model_comes_from_its_package_with_a_docstring(package):
    assert set(MODELS[package].split()) <= set(package.__all__)
    assert all(getattr(package, name).__doc__ for name in package.__all__)


def test_no_two_public_things_share_a_name():
    exported = Counter(name for package in MODELS for name in package.__all__)
    defined = Counter(
        node.name
        for package in [*MODELS, views]
        for file in Path(package.__file__).parent.rglob("*.py")
        for node in ast.parse(file.read_text(encoding="utf-8")).body
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and not node.name.startswith("_")
    )
    assert [name for name, count in (exported | defined).items() if count > 1] == []


@pytest.mark.parametrize("line", RELEASED.strip().splitlines(), ids=lambda line: line.split()[0])
def test_what_released_lectures_and_docs_import_is_still_there(line):
    module, *names = line.split()
    assert [name for name in names if not hasattr(import_module(f"course.{module}"), name)] == []


def test_a_short_path_is_the_same_module_as_its_long_one():
    for short, long in views.SHORT_PATHS.items():
        assert import_module(short) is import_module(long)
        assert import_module(short).__spec__.name == long
    with pytest.raises(ModuleNotFoundError):
        import_module("course.views.replay")


def test_models_and_demos_load_no_drawing_until_it_is_used():
    code = """
import sys
import course.agents, course.culture, course.evolution, course.networks
assert not {"matplotlib", "tqdm"} & set(sys.modules)
from course.experiments import tlu
demo = tlu.demo([1, 1], 2)
assert "matplotlib" not in sys.modules
assert demo.view().alt.endswith("x1 ∧ x2")
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_models_print_what_they_are():
    net, genome = networks.SRN(4, 8, 4), evolution.sine_and_exponential()
    assert repr(net) == "SRN(4, 8, 4, hidden='sigmoid', output='sigmoid')"
    assert "x4 ¬x1 → north" in repr(agents.Reactive())
    for model in [
        networks.MLP([2, 1]),
        *(robot() for robot in (agents.PerceptronRobot, agents.patrol, agents.Iconic)),
        agents.ElmanRobot(net),
        agents.Wren(net),
        evolution.Network(genome),
        evolution.Networks([genome]),
        evolution.Breeding(),
        evolution.Novelty(),
        evolution.XOR,
        evolution.MAZES["cup"],
        evolution.NEATSettings(),
        culture.Society(),
        culture.Autoassociators(2, np.random.default_rng(0)),
    ]:
        assert not re.search(r" at 0x|array\(", repr(model))


def test_no_folder_holds_more_than_a_dozen_modules():
    modules = Counter(file.parent for file in ROOT.rglob("[!_]*.py"))
    assert [folder.name for folder, count in modules.items() if count > 12] == []
