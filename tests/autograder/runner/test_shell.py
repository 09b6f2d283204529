"""The shell's short cuts change nothing."""

from hypothesis import given
from hypothesis import strategies as st
from IPython.core.inputtransformer2 import TransformerManager

from autograder.runner.shell import Transformers

PIECES = [*"%!?,;/=\\#'()\n\r\f ", "x", "ls", "    ", "if x:", "'''", " % 2", "!=", "\\\n"]


def transformed(manager, code):
    """None if it is not Python even then."""
    try:
        compile(python := manager.transform_cell(code), "", "exec")
    except SyntaxError, IndexError:  # IPython trips over some open quotes
        return None
    return python


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_a_cell_becomes_the_python_that_ipython_makes_of_it(code):
    assert transformed(Transformers(), code) == transformed(TransformerManager(), code)
