"""What a whole command costs, and how long a page takes to open."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import sync_playwright

BROWSERS = ("chromium-headless-shell", "chromium", "google-chrome")
NO_NETWORK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
# In a small process, since a command's peak memory starts at that of the one that starts it.
WATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print([time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024])
sys.exit(code)
"""
DRAWN = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


class Cost(NamedTuple):
    seconds: float
    cpu: float  # with that of the processes that it waited for
    megabytes: float  # at the peak of its largest process

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s {self.cpu:6.2f} s CPU {self.megabytes:4.0f} MB"


def cost(folder: Path, program: str, *arguments: object, typed: str = "") -> Cost:
    command = [Path(sys.executable).with_name(program), *map(str, arguments)]
    env = os.environ | {"TMPDIR": str(folder)}  # so that whatever it leaves is removed too
    watched = [sys.executable, "-c", WATCH, *command]
    done = subprocess.run(watched, cwd=folder, env=env, input=typed, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{program} {' '.join(command[1:])} failed: {done.stderr}")
    return Cost(*json.loads(done.stdout))


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        program = next(filter(None, map(shutil.which, BROWSERS)))
        yield playwright.chromium.launch(executable_path=program, args=[NO_NETWORK])


def opening(browser, file: Path) -> str:
    """The time until a page is loaded and drawn, and its size."""
    with browser.new_page() as page:
        start = time.perf_counter()
        page.goto(file.as_uri(), timeout=300_000)
        page.evaluate(DRAWN)
        return f"{time.perf_counter() - start:6.2f} s to open {file.stat().st_size / 1e6:5.2f} MB"
