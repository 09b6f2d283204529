"""Shows the package's real code in a lecture, so that the two never drift apart."""

import inspect
import textwrap
from typing import Any

from IPython.display import Code


def source(thing: Any) -> Code:
    """The source of a function or class, coloured for a notebook."""
    return Code(textwrap.dedent(inspect.getsource(thing)), language="python")
