"""A lecture notebook, run and turned into HTML."""

import re
import subprocess
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import nbformat
from bs4 import BeautifulSoup
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from markupsafe import Markup
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbconvert.filters.ansi import strip_ansi
from nbconvert.filters.markdown_mistune import InvalidNotebook
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from autograder.errors import Refusal
from course.site.prose import Prose

CELL_SECONDS = 600
WIDGET = "application/vnd.jupyter.widget-view+json"
CODE_STYLE = Markup(HtmlFormatter().get_style_defs(".highlight"))
HIDDEN_PART = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")


def is_private(cell: Any) -> bool:
    """A speaker's note, or a cell that is tagged for removal as in nbconvert and Jupyter Book."""
    is_note = cell.metadata.get("slideshow", {}).get("slide_type") == "notes"
    return is_note or not {"remove-cell", "remove_cell"}.isdisjoint(cell.metadata.get("tags", []))


class Lecture:
    def __init__(self, file: Path) -> None:
        self.file, self.name, self.prose = file, file.stem, Prose()
        try:
            self.book = nbformat.read(file, as_version=4)
        except (ValueError, AttributeError, nbformat.ValidationError) as error:
            raise Refusal(f"{file} is not a notebook: {str(error)[:100]}") from error
        self.cells = [cell for cell in self.book.cells if not is_private(cell)]
        self.download = nbformat.from_dict({**self.book, "cells": self.cells})  # a copy, not run
        for cell in self.cells:
            if hidden := HIDDEN_PART.search(cell.source):
                advice = "Tag that cell remove-cell, or move the notebook."
                raise Refusal(f"{file} has {hidden[0]}, which would be published. {advice}")
        self.texts = {  # made now, so that a bad equation is refused before anything is run
            number: self._markdown(cell.source, cell.get("attachments"))
            for number, cell in enumerate(self.cells)
            if cell.cell_type == "markdown"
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
            if cell.cell_type == "markdown":
                parts.append(str(self.texts[number]))
            elif cell.cell_type == "raw":
                parts.append(f"<pre>{escape(cell.source)}</pre>")
            elif cell.source.strip():
                parts.append(highlight(cell.source, PythonLexer(), HtmlFormatter()))
                parts += [f'<div class="output">{self._output(out)}</div>' for out in cell.outputs]
        return Markup("\n".join(parts))

    def _words(self, tag: str) -> Iterator[str]:
        return (found.get_text() for text in self.texts.values() for found in text.select(tag))

    def _markdown(self, text: str, attachments: Any = None) -> BeautifulSoup:
        try:
            return self.prose.render(text, attachments or {})
        except (ValueError, InvalidNotebook) as error:
            raise Refusal(f"{self.file}: {error}.") from error

    def _output(self, output: Any) -> str:
        if output.output_type == "stream":
            return f'<pre class="{output.name}">{escape(strip_ansi(output.text))}</pre>'
        if output.output_type == "error":
            return f'<pre class="stderr">{escape(f"{output.ename}: {output.evalue}")}</pre>'
        data = output.data
        live = '<p class="live">In the notebook this is live. Here is how it starts.</p>'
        note, plain = live if WIDGET in data else "", escape(strip_ansi(data.get("text/plain", "")))
        if "text/html" in data:
            return f"{note}{data['text/html']}"
        if text := data.get("text/markdown") or data.get("text/latex"):
            return str(self._markdown(text))
        if kind := next((kind for kind in data if kind.startswith("image/")), None):
            picture = f",{quote(data[kind])}" if "svg" in kind else f";base64,{data[kind]}"
            return f'{note}<img alt="{plain}" src="data:{kind}{picture}">'
        return f"<pre>{plain}</pre>"


def files_named(html: str) -> set[str]:
    """What a page needs beside it: every picture that is not inside it, and each local link."""
    soup = BeautifulSoup(html, "html.parser")
    pictures = {str(tag["src"]) for tag in soup.select("[src]:not([src^='data:'])")}
    links = {str(tag["href"]) for tag in soup.select("a[href]:not([href*=':'])")}
    return {unquote(re.split("[#?]", address)[0]) for address in pictures | links} - {""}
