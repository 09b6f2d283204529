"""Unit 3: change a network's layers, and watch it learn."""

from course.networks import MLP, problems
from course.views.drawing.replay import Replay
from course.views.live.playground import Button, Choice, Playground, Slider
from course.views.mlp import MAX_DRAWN, mlp_replay

PROBLEMS = {"ring": problems.ring(), "spirals": problems.spirals(), "xor": problems.xor()}
LAYERS = ("first", "second", "third")


class MLPPlayground(Playground):
    """Size the hidden layers, and choose the problem, the units, the rate and the epochs."""

    controls = {
        "first": Slider("layer 1", 2, 0, MAX_DRAWN),
        "second": Slider("layer 2", 0, 0, MAX_DRAWN),
        "third": Slider("layer 3", 0, 0, MAX_DRAWN),
        "problem": Choice("problem", "ring", list(PROBLEMS)),
        "hidden": Choice("units", "tanh", ["tanh", "sigmoid", "relu"]),
        "rate": Slider("rate", 0.2, 0.02, 1, 0.02),
        "epochs": Slider("epochs", 100, 50, 600, 50),
        "seed": Button("New weights"),
    }

    def run(self) -> Replay:
        v = self.values
        X, d = PROBLEMS[v["problem"]]
        sizes = [2, *(v[layer] for layer in LAYERS if v[layer]), 1]
        net = MLP(sizes, v["hidden"], rate=v["rate"], momentum=0.9, seed=v["seed"])
        replay = mlp_replay(net, X, d, net.train(X, d, v["epochs"], batch=20), frames=30)
        self.note = f"Layers {sizes}: {net.accuracy(X, d):.0%} right in the end."
        return replay
