"""Shows the package's real code in a lecture, so that the two never drift apart."""

import inspect
import textwrap
from typing import Any

from IPython.display import Code


def source(thing: Any) -> Code:
    return Code(textwrap.dedent(inspect.getsource(thing)), language="python")
