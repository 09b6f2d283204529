"""Time for one online trial: our SRN against the same network in PyTorch, on one CPU thread.

    pip install torch && python benchmarks/srn.py

Both start from the same weights and see the same sequence, and must end with the same weights.
"""

import time

import numpy as np
import torch

from course.networks.srn import SRN

TRIALS, RATE = 3000, 0.5


def compare(n: int, hidden: int) -> tuple[float, float]:
    codes = np.eye(n)[np.random.default_rng(0).integers(n, size=TRIALS + 1)]
    net = SRN(n, hidden, n, rate=RATE, spread=0.25)
    layers = [torch.nn.Linear(*W.shape, dtype=torch.float64) for W in net.weights]
    for layer, W, b in zip(layers, net.weights, net.biases, strict=True):
        layer.weight.data, layer.bias.data = torch.tensor(W.T.copy()), torch.tensor(b)
    optimiser = torch.optim.SGD([p for layer in layers for p in layer.parameters()], lr=RATE)
    context, tensors = torch.zeros(hidden, dtype=torch.float64), list(torch.tensor(codes))

    start = time.process_time()
    for t in range(TRIALS):
        net.step(codes[t], codes[t + 1])
    middle = time.process_time()
    for t in range(TRIALS):
        h = torch.sigmoid(layers[0](torch.cat([tensors[t], context])))
        loss = torch.nn.functional.mse_loss(
            torch.sigmoid(layers[1](h)), tensors[t + 1], reduction="sum"
        )
        optimiser.zero_grad()
        (loss / 2).backward()
        optimiser.step()
        context = h.detach()
    end = time.process_time()

    np.testing.assert_allclose(layers[0].weight.detach().numpy().T, net.weights[0], atol=1e-6)
    return 1e6 * (middle - start) / TRIALS, 1e6 * (end - middle) / TRIALS


if __name__ == "__main__":
    torch.set_num_threads(1)
    for n, hidden in [(4, 8), (6, 20), (31, 150)]:
        ours, theirs = np.median([compare(n, hidden) for _ in range(5)], axis=0)
        print(
            f"{n}-{hidden}-{n}: ours {ours:.0f} µs, PyTorch {theirs:.0f} µs, {theirs / ours:.1f} ×"
        )
