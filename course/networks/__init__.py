"""Networks of simple units, in the order that the course teaches them."""

from course.networks.boolean import BooleanFunction, all_inputs
from course.networks.separability import Contradiction, separate
from course.networks.tlu import TLU, augment
from course.networks.two_layer import TwoLayerNetwork, detector, network_for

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
