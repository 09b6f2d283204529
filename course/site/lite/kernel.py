"""A notebook's Python in the browser. Every library is loaded at the start, and from the site."""

import hashlib
import json
import os
import sys
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from packaging.utils import parse_wheel_filename
from tqdm import tqdm

from autograder.notebooks.cells import cells_of, read_notebook
from autograder.notebooks.names import imported
from course.site.runtime import Runtime, fetch_wheels

EXTENSION = "jupyterlite-pyodide-kernel==0.9.0"  # it names the Pyodide that it can run
ITS_OWN = ("ipykernel", "piplite", "pyodide_kernel")  # wheels inside that one
ANYWIDGET = "anywidget==0.11.0"
LIBRARIES = (
    *("micropip==0.11.1", "comm==0.2.3", "ipython==9.19.1", "ipython-pygments-lexers==1.2.0"),
    *("jedi==0.20.2", "parso==0.8.8", "prompt-toolkit==3.0.53", "wcwidth==0.9.7"),
    *("pygments==2.21.1", "stack-data==0.6.3", "asttokens==3.0.2", "executing==2.3.0"),
    *("pure-eval==0.2.4", "typing-extensions==4.16.0"),
    *(ANYWIDGET, "ipywidgets==8.1.9", "psygnal==0.17.0"),
    *("tqdm==4.70.2", "beautifulsoup4==4.15.0", "soupsieve==4.2"),
)
BUILT_IN = {"js", "pyodide", "pyodide_js", *sys.stdlib_module_names}


class Kernel:
    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.wheels = [runtime.numpy, runtime.package, *runtime.libraries]
        self.wheels += [*runtime.wheels(*LIBRARIES), *self._unwrapped()]

    def write(self, root: Path) -> dict[str, Any]:
        """Writes Pyodide's list of packages, and returns the settings of JupyterLite's kernel."""
        packages = {one["name"]: one for one in (_locked(wheel, root) for wheel in self.wheels)}
        about = json.loads((self.runtime.pyodide / "pyodide-lock.json").read_bytes())["info"]
        lock = json.dumps({"info": about, "packages": packages}).encode()
        (root / "packages.json").write_bytes(lock)
        return {
            "pyodideUrl": f"./{_way(root, self.runtime.pyodide)}/pyodide.mjs",
            "disablePyPIFallback": True,
            "loadPyodideOptions": {
                "lockFileURL": f"packages.json?{hashlib.sha256(lock).hexdigest()[:12]}",
                "packages": list(packages),
                "env": {"PYTHONWARNINGS": "ignore:tqdm"},  # which would like a thread
            },
        }

    def warn_of_missing_libraries(self, files: Mapping[str, bytes]) -> None:
        memory, wheels = self.runtime.memory, [wheel.name for wheel in self.wheels]
        there = BUILT_IN | set(memory(self._modules, facts=wheels))
        there |= {part.removesuffix(".py") for path in files for part in PurePosixPath(path).parts}
        for path, data in files.items():
            wanted = memory(_imported, data) if path.endswith(".ipynb") else []
            if missing := ", ".join(sorted(set(wanted) - there)):
                tqdm.write(f"{path}: in the browser there is no {missing}", file=sys.stderr)

    def _modules(self) -> list[str]:
        paths = (path for wheel in self.wheels for path in _members(wheel))
        return sorted({path.partition("/")[0].removesuffix(".py") for path in paths})

    def _unwrapped(self) -> Iterator[Path]:
        [outer] = fetch_wheels(EXTENSION)
        with zipfile.ZipFile(outer) as pack:
            for path in map(PurePosixPath, pack.namelist()):
                if path.suffix == ".whl" and path.name.startswith(ITS_OWN):
                    wheel = self.runtime.folder / path.name
                    wheel.write_bytes(pack.read(str(path)))
                    yield wheel


def _locked(wheel: Path, root: Path) -> dict[str, Any]:
    name, version, *_ = parse_wheel_filename(wheel.name)
    return {
        "name": name,
        "version": str(version),
        "file_name": _way(root, wheel),
        "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
        "install_dir": "site",
        "package_type": "package",
        "imports": [],
        "depends": [],
    }


def _way(start: Path, end: Path) -> str:
    return Path(os.path.relpath(end, start)).as_posix()


def _members(wheel: Path) -> list[str]:
    with zipfile.ZipFile(wheel) as pack:
        return pack.namelist()


def _imported(notebook: bytes) -> list[str]:
    code = (cell.source for cell in cells_of(read_notebook(notebook)) if cell.type == "code")
    return [name.partition(".")[0] for source in code for name in imported(source)]
