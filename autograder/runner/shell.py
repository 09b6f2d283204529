"""An IPython shell that behaves like a kernel, and keeps its outputs in a bounded list."""

import base64
import importlib.metadata
import io
import locale
import os
import re
import subprocess
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from autograder.runner.channel import FORMS

type Output = dict[str, Any]
MAX_TEXT, MAX_FORMS, MAX_OUTPUTS = 50_000, 5_000_000, 200  # for one cell
INSTALLING = re.compile(r"\b(pip3?|conda|mamba|uv|apt|apt-get)\b[^|;&]*\b(install|add)\b")
NEEDS_LOOP = re.compile(r"^\S.*\b(create_task|ensure_future|get_running_loop)\(", re.MULTILINE)
MAGIC = re.compile(r"^\s*[%!,;/]|=\s*[%!]|\?")
NOT_INSTALLING = "Nothing is installed during grading, so this line was skipped."


class Outputs:
    """One cell's outputs. A kind is stdout, stderr, warning, result or display."""

    def __init__(self) -> None:
        self.items: list[Output] = []
        self.text_room, self.form_room = MAX_TEXT, MAX_FORMS
        self.stderr = False

    def add(self, kind: str, text: str, forms: dict[str, str] | None = None) -> None:
        self.stderr |= kind == "stderr" and bool(text.strip())
        if not (forms or (text and self.text_room > 0)):
            return
        if len(text) >= self.text_room:
            text = text[: max(self.text_room, 0)] + "\n[output cut short]"
        self.text_room -= len(text)
        if self.items and self.items[-1]["kind"] == kind and kind in ("stdout", "stderr"):
            self.items[-1]["text"] += text
        elif len(self.items) < MAX_OUTPUTS:
            self.items.append({"kind": kind, "text": text, "forms": {}})
            for mime, data in (forms or {}).items():
                if len(data) <= self.form_room:
                    self.form_room -= len(data)
                    self.items[-1]["forms"][mime] = data

    def add_bundle(self, kind: str, data: dict[str, Any]) -> None:
        forms = {
            mime: base64.b64encode(form).decode() if isinstance(form, bytes) else str(form)
            for mime in FORMS
            if (form := data.get(mime))
        }
        self.add(kind, str(data.get("text/plain", "")), forms)


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: Shell, kind: str) -> None:
        self.shell, self.kind = shell, kind

    def write(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if os.getpid() == self.shell.pid:
            self.shell.drain()
            self.shell.outputs.add(self.kind, text)
        else:  # a pool's worker
            os.write(self.fileno(), text.encode(errors="replace"))
        return len(text)

    def fileno(self) -> int:
        return 1 if self.kind == "stdout" else 2

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Stay open for the next cell."""


class Results(DisplayHook):
    def write_output_prompt(self) -> None:
        """There is no terminal to prompt."""

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        self.shell.outputs.add_bundle("result", format_dict)  # type: ignore[union-attr]


class Displays(DisplayPublisher):
    def publish(self, data: Any, *args: Any, **kwargs: Any) -> None:
        self.shell.outputs.add_bundle("display", data)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.outputs.items.clear()


class Transformers(TransformerManager):
    def do_token_transforms(self, lines: list[str]) -> list[str]:
        """Most cells have no sign of a magic, and looking closely takes longer than running one."""
        transform: Callable[[list[str]], list[str]] = super().do_token_transforms
        return transform(lines) if any(map(MAGIC.search, lines)) else lines


class Shell(InteractiveShell):
    outputs = Outputs()
    shown_error: BaseException | None = None
    denied: list[str]  # what it has kept the notebook from doing
    pid = os.getpid()
    captured: IO[bytes] | None = None

    @classmethod
    def create(cls) -> Shell:
        config = Config()
        config.HistoryManager.enabled = False
        config.InteractiveShell.colors = "nocolor"
        shell = cls.instance(config=config, displayhook_class=Results, display_pub_class=Displays)
        for name in ("pip", "conda", "mamba", "micromamba", "uv"):
            shell.register_magic_function(lambda line: shell.skip_install(line), "line", name)
        shell.input_transformer_manager, shell.denied = Transformers(), []
        shell.db = {}  # what %cd remembers would go to a shared folder
        warnings.showwarning = shell.show_warning
        return shell

    def capture_descriptors(self, path: Path) -> None:
        """Collect what subprocesses and compiled code print, too."""
        self.pid, self.captured = os.getpid(), path.open("a+b", buffering=0)
        for descriptor in (1, 2):
            os.dup2(self.captured.fileno(), descriptor)

    def drain(self) -> None:
        if self.captured and self.captured.seek(0, os.SEEK_END):
            self.captured.seek(0)
            self.outputs.add("stdout", self.captured.read(MAX_TEXT).decode(errors="replace"))
            self.captured.truncate(0)

    def skip_install(self, command: str) -> None:
        print(NOT_INSTALLING)
        words = re.split(r"\b(?:install|add)\b", command, maxsplit=1)[-1].split()
        for name in (word for word in words if not word.startswith("-")):
            if not any(importlib.metadata.distributions(name=name)):
                self.denied.append(f"was kept from installing {name}")

    def begin(self) -> None:
        """Start collecting a new cell's outputs."""
        self.outputs, self.shown_error = Outputs(), None
        sys.stdout, sys.stderr = Stream(self, "stdout"), Stream(self, "stderr")

    def run(self, source: str) -> BaseException | None:
        """Run a cell, and return the exception that ended it."""
        self.begin()
        result = self.run_cell(source, store_history=True)
        error: BaseException | None = result.error_before_exec or result.error_in_exec
        return error

    def remember_input(self, source: str) -> None:
        """Enter a cell that is run by other means into `In` and `_i`, which some tests read."""
        if self.history_manager:
            self.history_manager.store_inputs(self.execution_count, source, source)
        self.execution_count += 1

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        """A kernel always has an event loop running. We start ours for cells that need it."""
        if NEEDS_LOOP.search(raw_cell):
            return True
        code = options.get("transformed_cell") or raw_cell
        may_await = "await" in code or "async" in code  # to be sure, IPython compiles the cell
        return may_await and super().should_run_async(raw_cell, **options)

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        """Only note the error: IPython's own traceback takes longer than most notebooks."""
        self.shown_error = (exc_tuple or sys.exc_info())[1]

    def _format_exception_for_storage(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        """Nor is one written for the history, which nobody reads here."""
        return {}

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    def show_warning(self, message: object, category: type[Warning], *_: Any, **__: Any) -> None:
        self.outputs.add("warning", f"{category.__name__}: {message}\n")

    def system(self, cmd: str) -> None:
        command = self.var_expand(cmd, depth=1)
        if INSTALLING.search(command):
            self.skip_install(command)
            return
        with subprocess.Popen(
            command,
            shell=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding=locale.getencoding(),
            errors="replace",
        ) as process:
            try:
                while process.stdout and (text := process.stdout.read(8192)):
                    sys.stdout.write(text)
            except KeyboardInterrupt:
                process.kill()
                raise
        self.user_ns["_exit_code"] = process.returncode

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no screen."""

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        return super().enable_matplotlib("inline")  # type: ignore[no-untyped-call]
