"""The type that every model uses for a NumPy array. Docstrings give the shapes."""

from typing import Any

from numpy.typing import NDArray

type Array = NDArray[Any]
