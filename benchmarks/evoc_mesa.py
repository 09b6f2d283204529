"""The default EVOC society in Mesa, written plainly, an agent at a time.

It shares no code with `course.culture`. An agent keeps its fitness, trains only on an idea that it
adopts, and stops as soon as it knows it, so this does no needless work.
"""

import math

import mesa
import numpy as np
from mesa.discrete_space import FixedAgent, OrthogonalMooreGrid

PARTNER = {0: 1, 1: 0, 2: 3, 3: 2}


def moving(action):
    return 6 - action.count(0)


def opposed(action):
    return (action[0] * action[1] == -1) + (action[2] * action[3] == -1)


def mating(action):
    return moving(action) + 1.5 * opposed(action) + 2 * (action[4] == 0)


def hidden(action):
    a = action
    totals = [a[0] + a[2], a[1] + a[3], a[0] + a[1], a[2] + a[3], opposed(a), moving(a)]
    return [1 / (1 + math.exp(-total / 2)) - 0.5 for total in totals]


def stepped(bias, old, new):
    return min(0.9, max(0.1, bias + 0.1 * ((new > old) - (new < old))))


class Dancer(FixedAgent):
    def __init__(self, model, cell):
        super().__init__(model)
        self.cell = cell
        self.action = self.idea = (0,) * 6
        self.fitness = mating(self.action)
        self.movement = self.symmetry = 0.5
        self.weights = model.rng.uniform(-0.1, 0.1, (6, 12))

    def think(self):
        self.idea = self.invent() if self.random.random() < 0.5 else self.imitate()

    def invent(self):
        idea = list(self.action)
        for part, now in enumerate(self.action):
            if self.random.random() < 1 / 6:
                partner = self.action[PARTNER[part]] if part in PARTNER else 0
                options = [position for position in (-1, 0, 1) if position != now]
                appeal = [
                    (self.movement if position else 1 - self.movement)
                    * (self.symmetry if position * partner == -1 else 1 - self.symmetry)
                    for position in options
                ]
                idea[part] = self.random.choices(options, appeal)[0]
        return tuple(idea)

    def imitate(self):
        neighbours = list(self.cell.neighborhood.agents)
        self.random.shuffle(neighbours)
        for neighbour in neighbours:
            if neighbour.fitness > self.fitness:
                return neighbour.action
        return self.action

    def act(self):
        if self.idea != self.action and mating(self.idea) > self.fitness:
            old, new = hidden(self.action), hidden(self.idea)
            self.symmetry = stepped(self.symmetry, old[4], new[4])
            self.movement = stepped(self.movement, old[5], new[5])
            self.action = self.learn(self.idea, new)
            self.fitness = mating(self.action)

    def learn(self, idea, h):
        x = np.array(idea) / 2
        u = np.concatenate([x, h])
        for passes in range(51):
            y = 1 / (1 + np.exp(-self.weights @ u)) - 0.5
            output = tuple((v > 0.25) - (v < -0.25) for v in y.tolist())
            if output == idea or passes == 50:
                break
            self.weights += np.outer(2 * (x - y), u)
        return output


class Culture(mesa.Model):
    def __init__(self, seed):
        super().__init__(rng=seed)
        self.grid = OrthogonalMooreGrid((10, 10), torus=True, random=self.random)
        for cell in self.grid.all_cells:
            Dancer(self, cell)
        self.datacollector = mesa.DataCollector(
            {
                "mean_fitness": lambda m: sum(a.fitness for a in m.agents) / len(m.agents),
                "diversity": lambda m: len({a.action for a in m.agents}),
            }
        )
        self.datacollector.collect(self)

    def step(self):
        self.agents.do("think")
        self.agents.do("act")
        self.datacollector.collect(self)


def run(seed, iterations):
    """One run: each measure at every iteration, and the agents' mean biases at the end."""
    model = Culture(seed)
    for _ in range(iterations):
        model.step()
    biases = np.mean([(agent.movement, agent.symmetry) for agent in model.agents], axis=0)
    return model.datacollector.model_vars | {"biases": biases}
