"""The libraries that `forked` imports once for all commands.

Our own modules are not among them, so that each command still has to import what it uses.
"""

import gc
import importlib
import sys

sys.modules["rfc3987_syntax"] = None  # optional, and it takes jsonschema over a second to load

for name in (
    "bs4",
    "click",
    "IPython",
    "jupyter_server.serverapp",
    "matplotlib.backends.backend_agg",
    "matplotlib.figure",
    "nbgrader.apps",
    "numpy.random",
    "sqlalchemy.dialects.sqlite",
    "tqdm",
):
    importlib.import_module(name)
gc.freeze()  # or each command's collector would touch, and so copy, every page
