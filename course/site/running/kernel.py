"""A job that runs a lecture's code, in a kernel of this Python."""

import asyncio
import os
import sys
from multiprocessing.process import BaseProcess
from multiprocessing.synchronize import Event
from pathlib import Path
from typing import Any, NamedTuple

import nbformat

from autograder.errors import Refusal
from course.site.running.processes import CONTEXT, started, watch
from course.site.running.widgets import record_widgets
from course.workspace import is_private, is_tagged

CELL_SECONDS = 600
INLINE = "module://matplotlib_inline.backend_inline"


class Code(NamedTuple):
    source: str
    tags: list[str]
    is_shown: bool


class LectureRun(NamedTuple):
    file: Path
    cells: list[Code]

    @classmethod
    def of(cls, file: Path, book: Any) -> LectureRun:
        """Its words are no part of it, so a change to them runs nothing again."""
        cells = [
            Code(
                cell.source,
                [t for t in ("raises-exception", "skip-execution") if is_tagged(cell, t)],
                not (is_private(cell) or is_tagged(cell, "remove-output")),
            )
            for cell in book.cells
            if cell.cell_type == "code"
        ]
        return cls(file.absolute(), cells)

    def run(self, scratch: Path) -> list[list[Any]]:
        """The outputs of each code cell. Those that are not shown are not kept."""
        cells = [nbformat.v4.new_code_cell(c.source, metadata={"tags": c.tags}) for c in self.cells]
        if not any(cell.source.strip() for cell in cells):
            (scratch / "read").touch()
            return [[] for _ in cells]
        with started(_kernel, scratch, self.file.parent, ready := CONTEXT.Event()) as kernel:
            while not ready.wait(0.1):
                if not kernel.is_alive():
                    said = (scratch / "said").read_text("utf-8", "replace")
                    raise Refusal(f"No kernel would start for {self.file}: {said[-500:].strip()}")
            # Windows' usual loop cannot wait on the kernel's sockets.
            loop = asyncio.SelectorEventLoop
            asyncio.run(self._execute(cells, kernel, scratch), loop_factory=loop)
        return [cell.outputs * code.is_shown for cell, code in zip(cells, self.cells, strict=True)]

    async def _execute(self, cells: list[Any], kernel: BaseProcess, scratch: Path) -> None:
        from jupyter_client.asynchronous.client import AsyncKernelClient
        from nbclient import NotebookClient, exceptions

        class Line(AsyncKernelClient):
            async def is_alive(self) -> bool:
                return kernel.is_alive()

            _async_is_alive = is_alive

        book = nbformat.v4.new_notebook(cells=cells)
        client = NotebookClient(book, timeout=CELL_SECONDS, coalesce_streams=True)
        client.comm_open_handlers = {}  # so what `interact` shows is the output of its cell
        client.kc = line = Line()
        line.load_connection_file(str(scratch / "kernel.json"))
        line.start_channels(hb=False)
        line.allow_stdin = False
        try:
            await line.wait_for_ready(timeout=CELL_SECONDS)
            for number, cell in enumerate(cells):
                await client.async_execute_cell(cell, number)
        except exceptions.CellExecutionError as error:
            raise Refusal(
                f"{self.file} stopped with {error.ename}: {error.evalue}, in the cell that starts "
                f"{cell.source[:40]!r}. If it is meant to, tag it raises-exception."
            ) from None
        except (exceptions.CellTimeoutError, exceptions.DeadKernelError) as error:
            raise Refusal(f"{self.file} stopped: {str(error).splitlines()[0]}") from None
        finally:
            line.stop_channels()


def _kernel(scratch: Path, folder: Path, ready: Event) -> None:
    import matplotlib
    from ipykernel.kernelapp import IPKernelApp
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Application

    os.chdir(folder)
    sys.argv = ["ipykernel"]
    sys.modules["debugpy"] = None  # type: ignore[assignment]  # a third of a kernel's start
    Application.clear_instance()  # whoever builds the site may have these of their own
    InteractiveShell.clear_instance()
    app: Any = IPKernelApp.instance(parent_handle=os.getppid() * (sys.platform != "win32"))
    app.initialize(["-f", str(scratch / "kernel.json"), "--HistoryManager.enabled=False"])
    matplotlib.rcParams["backend"] = INLINE
    record_widgets(app.shell)
    watch(scratch)
    ready.set()
    app.start()
