"""Networks of simple units: the TLU, the perceptron, the MLP and the SRN."""

from course.networks.logic.boolean import BooleanFunction, all_inputs
from course.networks.logic.separability import Contradiction, separate
from course.networks.logic.two_layer import TwoLayerNetwork, detector, network_for
from course.networks.mlp import MLP
from course.networks.perceptron import error_correction, generalised_delta, train, widrow_hoff
from course.networks.srn import SRN, Forgetful
from course.networks.tlu import TLU, augment

__all__ = [
    "MLP", "SRN", "TLU", "BooleanFunction", "Contradiction", "Forgetful", "TwoLayerNetwork",
    "all_inputs", "augment", "detector", "error_correction", "generalised_delta", "network_for",
    "separate", "train", "widrow_hoff",
]  # fmt: skip
