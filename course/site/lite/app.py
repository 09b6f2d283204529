"""JupyterLite itself, unpacked from its makers' wheels, with its extensions and settings.

`jupyter lite build` would need installing, and would publish whichever extensions it found beside
it. With the versions fixed, all that is left of its work is to unpack them and to list them.
"""

import hashlib
import json
import re
import shutil
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from course.site.lite import kernel
from course.site.lite.contents import LISTING, put
from course.site.runtime import fetch_wheels, kept_folder

CORE = "jupyterlite-core==0.9.1"
EXTENSIONS = (kernel.EXTENSION, kernel.ANYWIDGET, "jupyterlab-widgets==3.0.17")
OURS = Path(__file__).with_name("extension")
# Source maps are three quarters of it. Its other applications would not keep work as ours does.
UNUSED = re.compile(r".*\.map|rspack.*|(build/)?(consoles|doc|edit|notebooks|repl|tree)/.*")
SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {
        "autosave": False,  # our extension saves at once
        "defaultViewers": {"markdown": "Markdown Preview"},
    },
    "@jupyterlab/notebook-extension:tracker": {"autoStartDefaultKernel": True},  # whatever it names
    "@jupyterlab/filebrowser-extension:browser": {"showLastModifiedColumn": False},
}


def write(root: Path, kernel_settings: dict[str, Any]) -> None:
    core, *wheels = fetch_wheels(CORE, *EXTENSIONS)
    shutil.copytree(_unpacked(core), root, copy_function=shutil.copyfile, dirs_exist_ok=True)
    for name, data in (file for wheel in wheels for file in _extension(wheel)):
        put(root / "extensions" / name, data)
    extensions = [_add_ours(root / "extensions")]
    schemas: list[dict[str, Any]] = []
    for file in sorted((root / "extensions").rglob("package.json")):
        package = json.loads(file.read_bytes())
        extensions.append({"name": package["name"], **package["jupyterlab"]["_build"]})
        schemas += _schemas(file.parent, package)
    put(root / "build/schemas/all_federated.json", json.dumps(schemas).encode())
    config = json.loads((root / "jupyter-lite.json").read_bytes())
    config["jupyter-config-data"] |= {
        "federated_extensions": extensions,
        "contentsAllJsonFile": LISTING,
        "exposeAppInBrowser": True,  # as `jupyterapp`, for scripts that try the site
        "settingsOverrides": SETTINGS,
        "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel_settings},
        # A tab opens what its address names, and not a term's notebooks with a Python each.
        "enableMemoryStorage": True,
        "workspacesStorageDrivers": ["memoryStorageDriver"],
        "contentsStorageDrivers": ["asyncStorage"],  # IndexedDB, and never memory
    }
    put(root / "jupyter-lite.json", json.dumps(config, indent=1).encode())


def _unpacked(wheel: Path) -> Path:
    """Kept, since it is slow to unpack."""

    def unpack(scratch: Path) -> Path:
        for name, data in _application(wheel):
            put(scratch / "package" / name, data)
        return scratch / "package"

    return kept_folder(
        f"{wheel.stem}-{hashlib.sha256(UNUSED.pattern.encode()).hexdigest()[:8]}", unpack
    )


def _application(wheel: Path) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(wheel) as outer:
        [archive] = (name for name in outer.namelist() if name.endswith(".tgz"))
        with tarfile.open(fileobj=outer.open(archive), mode="r|gz") as inner:
            for member in inner:
                name = member.name.removeprefix("package/")
                if not UNUSED.fullmatch(name) and (file := inner.extractfile(member)):
                    yield name, file.read()


def _extension(wheel: Path) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(wheel) as pack:
        for member in pack.namelist():
            name = member.partition("/share/jupyter/labextensions/")[2]
            if name and not name.endswith((".map", "/")):
                yield name, pack.read(member)


def _add_ours(extensions: Path) -> dict[str, str]:
    """Its folder is named for its content, so that no browser mixes old scripts with new."""
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in sorted(OURS.iterdir())))
    version = digest.hexdigest()[:12]
    shutil.copytree(OURS, extensions / "course" / version)
    return {"name": "course", "load": f"{version}/entry.js", "extension": "./extension"}


def _schemas(folder: Path, package: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for file in sorted(folder.glob("schemas/**/*.json")):
        about = {"id": f"{package['name']}:{file.stem}", "version": package["version"]}
        yield about | {"schema": json.loads(file.read_bytes()), "raw": "{}", "settings": {}}
