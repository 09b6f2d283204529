"""Jupyter servers on loopback, each on a port that the system picks."""

import json
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import forked
from helpers import BIN, PATIENCE, environment

TOKEN = "t"


def get(address):
    with build_opener(ProxyHandler({})).open(address, timeout=PATIENCE) as response:
        return response.read().decode()


@contextmanager
def jupyter(program, folder, *options):
    """Gives the server's address, once it answers."""
    options += ("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        home, deadline = Path(name), time.monotonic() + PATIENCE
        own = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "RUNTIME", "DATA")}
        env = environment(activated=True) | own | {"HOME": name, "JUPYTER_TOKEN": TOKEN}
        log = home / "log"
        with forked.started([BIN / program, *options], folder, env, log, log) as server:
            while not (address := _answering(home / "RUNTIME")):
                assert server.is_alive() and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            try:
                yield address
            finally:
                server.terminate()  # which stops its kernels too
                server.join(PATIENCE)
                print(log.read_text())  # pytest shows it if the test failed


def _answering(runtime):
    for file in runtime.glob("jpserver-*.json"):
        with suppress(ValueError, OSError):
            address = json.loads(file.read_text())["url"]
            get(f"{address}api")
            return address
    return None


@contextmanager
def formgrader(course):
    """Serves a course. Gives a function from a formgrader path to its address."""
    with jupyter("jupyter-server", course) as address:
        yield lambda path: f"{address}formgrader/{path}?token={TOKEN}"
