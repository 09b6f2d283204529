"""Networks of simple units, in the order that the course teaches them."""

from course.networks.logic.boolean import BooleanFunction, all_inputs
from course.networks.logic.separability import Contradiction, separate
from course.networks.logic.two_layer import TwoLayerNetwork, detector, network_for
from course.networks.tlu import TLU, augment

__all__ = [
    "TLU",
    "BooleanFunction",
    "Contradiction",
    "TwoLayerNetwork",
    "all_inputs",
    "augment",
    "detector",
    "network_for",
    "separate",
]
