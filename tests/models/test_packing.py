"""A population's table of nodes, for genomes that evolution seldom makes."""

import numpy as np
import pytest

from course.evolution import Genome, Networks


def genome(*links, hidden=(), recurrent=False):
    functions = dict.fromkeys([2, *hidden], "identity")
    return Genome(("x",), ("y",), functions, dict(enumerate(links)), recurrent)


def test_genomes_may_have_any_node_numbers_and_no_links():
    chain = [(1, 10**12, 2, True), (10**12, 7, 3, True), (7, 2, 5, True), (0, 2, 9, False)]
    genomes = [genome(), genome(*chain, hidden=[7, 10**12]), genome((0, 2, 4, np.True_))]
    assert Networks(genomes)([[1], [2]])[..., 0].tolist() == [[0, 0], [30, 60], [4, 4]]
    assert Networks([genome()])([[1]]).tolist() == [[[0]]]


def test_a_gene_may_be_a_list_of_floats():
    assert Networks([genome([1.0, 2.0, 3.0, 1.0], [0.0, 2.0, 5.0, 0.0])])([[2]]).item() == 6


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ((5, 2, 1, True), "starts at node 5"),  # which only its neighbour has
        ((4, 2, 1, True), "starts at node 4"),
        ((-1, 2, 1, True), "starts at node -1"),
        ((2, 1, 1, True), "ends at 1"),
        ((2, 2, 1, False), "cycle"),
    ],
)
def test_an_unsound_genome_is_named_and_never_run(link, message):
    with pytest.raises(ValueError, match=message):
        Networks([genome(hidden=[5]), genome(link)])
