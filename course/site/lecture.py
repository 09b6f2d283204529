"""A lecture notebook, run and turned into HTML. Equations become MathML, which browsers draw."""

import re
import subprocess
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from latex2mathml.converter import convert
from markupsafe import Markup
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from autograder.errors import Refusal

CELL_SECONDS = 600
WIDGET = "application/vnd.jupyter.widget-view+json"
CODE_STYLE = Markup(HtmlFormatter().get_style_defs(".highlight"))


class Lecture:
    def __init__(self, file: Path) -> None:
        self.file, self.name = file, file.stem
        try:
            self.book = nbformat.read(file, as_version=4)
        except (ValueError, AttributeError, nbformat.ValidationError) as error:
            raise Refusal(f"{file} is not a notebook: {str(error)[:100]}") from error
        prose = "\n".join(cell.source for cell in self.book.cells if cell.cell_type == "markdown")
        title, question = re.search(r"(?m)^# (.+)", prose), re.search(r"\*\*([^*]+\?)\*\*", prose)
        self.title, self.question = (
            title[1] if title else self.name,
            question[1] if question else "",
        )

    def execute(self) -> None:
        """With this Python, whatever other kernels are installed."""
        kernels = KernelSpecManager(kernel_dirs=[])
        manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=kernels)
        client = NotebookClient(
            self.book,
            manager,
            timeout=CELL_SECONDS,
            store_widget_state=False,
            coalesce_streams=True,
        )
        try:
            client.execute(cwd=self.file.parent, cleanup_kc=True, stderr=subprocess.DEVNULL)
        except CellExecutionError as error:
            raise Refusal(f"{self.file} stopped with {error.ename}: {error.evalue}") from error
        except (CellTimeoutError, DeadKernelError) as error:
            raise Refusal(f"{self.file} stopped: {str(error).splitlines()[0]}") from error

    def parts(self) -> Iterator[Markup]:
        for cell in self.book.cells:
            if cell.cell_type == "markdown":
                yield Markup(self._prose(cell.source, cell.get("attachments")))
            elif cell.cell_type == "code" and cell.source.strip():
                yield Markup(highlight(cell.source, PythonLexer(), HtmlFormatter()))
                for output in cell.outputs:
                    yield Markup(f'<div class="output">{self._output(output)}</div>')

    def _prose(self, text: str, attachments: Any = None) -> str:
        here = str(self.file.parent)
        renderer = Renderer(
            False, embed_images=True, path=here, attachments=attachments, exclude_anchor_links=True
        )
        return MarkdownWithMath(renderer).render(text)

    def _output(self, output: Any) -> str:
        if output.output_type == "stream":
            return f'<pre class="{output.name}">{escape(output.text)}</pre>'
        data = output.get("data", {})
        live = '<p class="live">In the notebook this is live. Here is how it starts.</p>'
        note, plain = live if WIDGET in data else "", escape(data.get("text/plain", ""))
        if "text/html" in data:
            return f"{note}{data['text/html']}"
        if "image/png" in data:
            return f'{note}<img alt="{plain}" src="data:image/png;base64,{data["image/png"]}">'
        if text := data.get("text/markdown") or data.get("text/latex"):
            return self._prose(text)
        return f"<pre>{plain}</pre>"


class Renderer(IPythonRenderer):
    """Jupyter's Markdown, with no need of MathJax."""

    def inline_math(self, body: str) -> str:
        return _mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return f'<span class="equation">{_mathml(body, "block")}</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")


def _mathml(latex: str, display: str) -> str:
    try:
        return convert(latex, display=display)
    except Exception as error:  # latex2mathml's errors have no base class of their own
        raise Refusal(f"The equation {latex[:80]!r} cannot be read.") from error
