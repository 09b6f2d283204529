"""Python for the browser: Pyodide and the wheels that it loads, from their makers' packages.

They come through the user's own npm and pip, and are kept, so only a first build needs a network.
"""

import base64
import hashlib
import io
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

import platformdirs
from packaging.utils import canonicalize_name, parse_wheel_filename
from tqdm import tqdm

from autograder import __version__
from autograder.errors import Refusal
from autograder.prose.maths import mathjax
from autograder.prose.pictures import encoded
from course.site.memory import Memory, files_of

PYODIDE, PYTHON, PLATFORM = "314.0.8", "3.14", "pyemscripten_2026_0_wasm32"
NUMPY = "numpy==2.6.0"
PINS = (NUMPY, "traitlets==5.16.1", "mistune==3.4.0", "jinja2==3.1.6", "click==8.5.1")
OF_PYODIDE = ("pyodide.mjs", "pyodide.asm.*", "python_stdlib.zip", "pyodide-lock.json")
NOT_FOR_BROWSERS = ("course/materials/", "course/site/", "autograder/sample/", "autograder/teach/")


class Runtime:
    """The one copy of Python in a site, which its pages and its notebooks share."""

    def __init__(self, site: Path, memory: Memory | None = None) -> None:
        self.memory = memory or Memory()
        self.pyodide, self.folder = site / "live" / "pyodide", site / "live" / "wheels"
        source = fetch_npm(f"pyodide@{PYODIDE}")
        for folder in (self.pyodide, self.folder):
            folder.mkdir(parents=True, exist_ok=True)
        for file in (file for pattern in OF_PYODIDE for file in source.glob(pattern)):
            shutil.copyfile(file, self.pyodide / file.name)
        self.numpy, *self.libraries = self.wheels(*PINS)
        self.libraries.append(self._put(*_markupsafe_wheel()))
        self.package = self._put(*self.memory(_own_wheel))

    def wheels(self, *pins: str) -> list[Path]:
        """Puts them in the site."""
        return [shutil.copyfile(file, self.folder / file.name) for file in fetch_wheels(*pins)]

    def _put(self, name: str, content: str) -> Path:
        (self.folder / name).write_bytes(base64.b64decode(content))
        return self.folder / name


def cache() -> Path:
    usual = platformdirs.user_cache_path("neural-agents-course", appauthor=False)
    folder = Path(os.environ.get("COURSE_CACHE") or usual).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def fetch_wheels(*pins: str) -> list[Path]:
    """The wheel for Pyodide of each `name==version`, without what it depends on."""
    kept = cache() / PLATFORM

    def find(pin: str) -> Path | None:
        name, _, version = pin.partition("==")
        for file in kept.glob("*.whl"):
            found, number, *_ = parse_wheel_filename(file.name)
            if (found, str(number)) == (canonicalize_name(name), version):
                return file
        return None

    if missing := [pin for pin in pins if not find(pin)]:
        pip = [sys.executable, "-m", "pip"] if find_spec("pip") else [_tool("pip", "Python")]
        options = f"--no-deps --only-binary :all: --platform {PLATFORM} --python-version {PYTHON}"
        kept.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache()) as scratch:
            _run([*pip, "download", *options.split(), "--dest", scratch], missing)
            for file in Path(scratch).glob("*.whl"):
                file.replace(kept / file.name)  # whole or not at all
    return [find(pin) or _refuse([pin], "pip gave another version") for pin in pins]


def fetch_npm(pin: str) -> Path:
    """The folder of the package `name@version`. None of its scripts is run."""

    def fetch(scratch: Path) -> Path:
        npm = _tool("npm", "Node.js")
        _run([npm, "pack", "--ignore-scripts", "--pack-destination", str(scratch)], [pin])
        with tarfile.open(next(scratch.glob("*.tgz"))) as pack:
            pack.extractall(scratch, filter="data")
        return scratch / "package"

    return kept_folder(pin.replace("/", "-"), fetch)


def kept_folder(name: str, make: Callable[[Path], Path]) -> Path:
    """A folder of the cache, whole or not at all. `make` gives it, inside a scratch folder."""
    kept = cache() / name
    if not kept.is_dir():
        with tempfile.TemporaryDirectory(dir=cache()) as scratch:
            made = make(Path(scratch))
            if not kept.is_dir():  # another build may have been quicker
                made.replace(kept)
    return kept


def _tool(name: str, home: str) -> str:
    if found := shutil.which(name):
        return found
    raise Refusal(
        f"--live fetches Python for the browser with {name}. Install {home}, with {name}."
    )


def _run(command: list[str], pins: list[str]) -> None:
    tqdm.write(f"Fetching {', '.join(pins)}, once…", file=sys.stderr)
    done = subprocess.run(
        [*command, *pins], stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
    )
    if done.returncode:
        said = [line for line in done.stderr.splitlines() if "error" in line.lower()]
        _refuse(pins, said[0] if said else f"exit code {done.returncode}")


def _refuse(pins: list[str], cause: str) -> NoReturn:
    raise Refusal(f"Could not fetch {', '.join(pins)}. A first --live needs a network: {cause}")


def _own_wheel() -> tuple[str, str]:
    """Of the code that is running."""
    members = {
        key: data
        for key, data in [*files_of("course"), *files_of("autograder")]
        if not key.startswith(NOT_FOR_BROWSERS)
    }
    with suppress(ValueError, StopIteration):  # equations then show as typed, there as here
        members[f"autograder/prose/maths/{mathjax.PORTABLE.name}"] = mathjax.portable().encode()
    return _wheel("neural_agents_course", __version__, members)


def _markupsafe_wheel() -> tuple[str, str]:
    """Its makers have none for Pyodide, but it works without its compiled part."""
    members = {key: data for key, data in files_of("markupsafe") if key.endswith(".py")}
    installed = distribution("markupsafe")
    members["markupsafe/LICENSE.txt"] = (installed.read_text("licenses/LICENSE.txt") or "").encode()
    return _wheel("markupsafe", installed.version, members)


def _wheel(name: str, version: str, members: dict[str, bytes]) -> tuple[str, str]:
    """Its name, and its bytes in base64. It names no dependency, since few of ours exist there."""
    info = f"{name}-{version}.dist-info"
    about = {
        "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    members = members | {f"{info}/{key}": text.encode() for key, text in about.items()}
    lines = [f"{key},sha256={_hash(data)},{len(data)}\n" for key, data in members.items()]
    members[f"{info}/RECORD"] = record = "".join([*lines, f"{info}/RECORD,,\n"]).encode()
    build = hashlib.sha256(record).hexdigest()[:10]  # or a browser would keep an old one
    with zipfile.ZipFile(wheel := io.BytesIO(), "w") as pack:
        for key, data in members.items():  # undated, so that the same code makes the same file
            pack.writestr(zipfile.ZipInfo(key), data, zipfile.ZIP_DEFLATED)
    return f"{name}-{version}-0{build}-py3-none-any.whl", encoded(wheel.getvalue())


def _hash(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
