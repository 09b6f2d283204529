"""A lecture notebook, run and turned into HTML."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from bs4 import BeautifulSoup
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from markupsafe import Markup
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from pygments.formatters import HtmlFormatter

from autograder.errors import Refusal
from autograder.prose.markdown import Prose, highlighted
from autograder.prose.outputs import HTML, output_html, preformatted
from autograder.prose.pictures import usable
from course.site.private import Secrets, download, is_private, is_tagged

CELL_SECONDS = 600
WIDGET = "application/vnd.jupyter.widget-view+json"
CODE_STYLE = Markup(HtmlFormatter().get_style_defs(".highlight"))
LIVE = '<p class="live">In the notebook this is live. Here is how it starts.</p>'


class Lecture:
    def __init__(self, file: Path) -> None:
        self.file, self.name, self.prose = file, file.stem, Prose()
        try:
            self.book = nbformat.read(file, as_version=4)
        except (ValueError, AttributeError, nbformat.ValidationError) as error:
            raise Refusal(f"{file} is not a notebook: {str(error)[:100]}") from error
        self.cells = [cell for cell in self.book.cells if not is_private(cell)]
        self.download = download(self.book)
        self.secrets = Secrets(file.parent)
        self.secrets.check_cells(file, self.download.cells)
        self.texts = {  # made now, so that a bad equation is refused before anything is run
            number: self._markdown(cell.source, cell.get("attachments"))
            for number, cell in enumerate(self.cells)
            if cell.cell_type == "markdown" and not is_tagged(cell, "remove-input")
        }
        self.title = next(self._words("h1"), self.name)
        self.question = next((text for text in self._words("strong") if text.endswith("?")), "")

    def execute(self) -> None:
        """With this Python, whatever other kernels are installed."""
        kernels = KernelSpecManager(kernel_dirs=[])
        manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=kernels)
        started: list[str] = []
        client = NotebookClient(
            self.book,
            manager,
            timeout=CELL_SECONDS,
            store_widget_state=False,
            coalesce_streams=True,
            on_cell_execute=lambda cell, cell_index: started.append(cell.source),
        )
        try:
            client.execute(cwd=self.file.parent, cleanup_kc=True, stderr=subprocess.DEVNULL)
        except CellExecutionError as error:
            raise Refusal(
                f"{self.file} stopped with {error.ename}: {error.evalue}, in the cell that starts "
                f"{started[-1][:40]!r}. If it is meant to, tag it raises-exception."
            ) from error
        except (CellTimeoutError, DeadKernelError) as error:
            raise Refusal(f"{self.file} stopped: {str(error).splitlines()[0]}") from error

    def html(self) -> Markup:
        parts = []
        for number, cell in enumerate(self.cells):
            if not is_tagged(cell, "remove-input"):
                parts.append(self._input(number, cell))
            if not is_tagged(cell, "remove-output"):
                parts += map(self._output, cell.get("outputs", []))
        return Markup("\n".join(parts))

    def _input(self, number: int, cell: Any) -> str:
        if cell.cell_type == "markdown":
            return str(self.texts[number])
        if cell.cell_type == "raw":
            return preformatted(cell.source)
        return highlighted(cell.source, "python") if cell.source.strip() else ""

    def _words(self, tag: str) -> Iterator[str]:
        return (found.get_text() for text in self.texts.values() for found in text.select(tag))

    def _markdown(self, text: str, attachments: Any = None) -> BeautifulSoup:
        """Headings get Jupyter's anchors, and a tag that is left open ends with its cell."""
        soup = BeautifulSoup(self.prose.render(text, usable(attachments or {})), "html.parser")
        if unreadable := self.prose.maths.unreadable:
            raise Refusal(f"{self.file}: the equation {unreadable[0][:80]!r} cannot be read.")
        if missing := soup.select_one("img[src^='attachment:']"):
            raise Refusal(f"{self.file}: the picture {missing['src']} is missing.")
        for heading in soup.select("h1, h2, h3, h4"):
            heading["id"] = heading.get_text().replace(" ", "-")
        return soup

    def _output(self, output: Any) -> str:
        html = output_html(
            output, lambda mime, text: text if mime == HTML else str(self._markdown(text))
        )
        self.secrets.check_output(self.file, BeautifulSoup(html, "html.parser").get_text())
        return f'<div class="output">{LIVE * (WIDGET in output.get("data", {}))}{html}</div>'


def files_named(html: str) -> set[str]:
    """What a page needs beside it: every picture that is not inside it, and each local link."""
    soup = BeautifulSoup(html, "html.parser")
    pictures = {str(tag["src"]) for tag in soup.select("[src]:not([src^='data:'])")}
    links = {str(tag["href"]) for tag in soup.select("a[href]:not([href*=':'])")}
    return {unquote(re.split("[#?]", address)[0]) for address in pictures | links} - {""}
