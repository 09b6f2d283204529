"""An IPython shell that behaves like a kernel, and keeps its outputs in a bounded list."""

import base64
import io
import locale
import re
import subprocess
import sys
import warnings
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from autograder.runner.channel import FORMS

type Output = dict[str, Any]
MAX_TEXT, MAX_FORMS, MAX_OUTPUTS = 50_000, 5_000_000, 200  # for one cell
INSTALLING = re.compile(r"\b(pip3?|conda|mamba|uv|apt|apt-get)\b[^|;&]*\b(install|add)\b")
NEEDS_LOOP = re.compile(r"^\S.*\b(create_task|ensure_future|get_running_loop)\(", re.MULTILINE)
NOT_INSTALLING = "Nothing is installed during grading, so this line was skipped."


class Outputs:
    """One cell's outputs. A kind is stdout, stderr, warning, result or display."""

    def __init__(self) -> None:
        self.items: list[Output] = []
        self.text_room, self.form_room = MAX_TEXT, MAX_FORMS
        self.stderr = False

    def add(self, kind: str, text: str, forms: dict[str, str] | None = None) -> None:
        self.stderr |= kind == "stderr" and bool(text.strip())
        if self.text_room <= 0 and not forms:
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
        self.shell.outputs.add(self.kind, text)
        return len(text)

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


class Shell(InteractiveShell):
    outputs = Outputs()
    shown_error: BaseException | None = None

    @classmethod
    def create(cls) -> Shell:
        config = Config()
        config.HistoryManager.enabled = False
        config.InteractiveShell.colors = "nocolor"
        shell = cls.instance(config=config, displayhook_class=Results, display_pub_class=Displays)
        for name in ("pip", "conda", "mamba", "micromamba", "uv"):
            shell.register_magic_function(lambda line: print(NOT_INSTALLING), "line", name)
        shell.db = {}  # what %cd remembers would go to a shared folder
        warnings.showwarning = shell.show_warning
        return shell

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
        return bool(NEEDS_LOOP.search(raw_cell) or super().should_run_async(raw_cell, **options))

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        """Only note the error: IPython's own traceback takes longer than most notebooks."""
        self.shown_error = (exc_tuple or sys.exc_info())[1]

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    def show_warning(self, message: object, category: type[Warning], *_: Any, **__: Any) -> None:
        self.outputs.add("warning", f"{category.__name__}: {message}\n")

    def system(self, cmd: str) -> None:
        command = self.var_expand(cmd, depth=1)
        if INSTALLING.search(command):
            print(NOT_INSTALLING)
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
