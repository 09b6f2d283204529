"""Unit 7: change how NEAT mutates and divides its population."""

from course.evolution import XOR, NEATSettings, search
from course.views.drawing.replay import Replay
from course.views.live.playground import Button, Playground, Slider
from course.views.neat import replay_run

GENERATIONS = 60


class NEATPlayground(Playground):
    """Set the rates of mutation, the species' threshold and the population, for XOR."""

    controls = {
        "add_node": Slider("add a node", NEATSettings.add_node, 0, 0.3, 0.01),
        "add_link": Slider("add a link", NEATSettings.add_link, 0, 1, 0.05),
        "threshold": Slider("species threshold", NEATSettings.threshold, 2, 20),
        "population": Slider("population", NEATSettings.population, 10, 300, 10),
        "seed": Button("New run"),
    }

    def run(self) -> Replay:
        chosen = dict(self.values)
        seed, settings = chosen.pop("seed"), NEATSettings(**chosen)
        run = search(XOR, settings, GENERATIONS * settings.population, seed)
        self.note = f"XOR. {run}. The champion's hidden nodes: {len(run.champion.hidden)}."
        return replay_run(run)
