"""A code cell's outputs as HTML."""

import re
from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import Any

from autograder.prose.pictures import KINDS, checked, img

type Render = Callable[[str, str], str]  # from the MIME type and the text of some markup to HTML

HTML, MARKDOWN, LATEX = MARKUP = ("text/html", "text/markdown", "text/latex")
COLOURS = re.compile(r"\x1b\[[0-?]*[@-~]")


def output_html(output: Mapping[str, Any], render: Render) -> str:
    """An output in nbformat's shape, in the form that Jupyter would choose."""
    match output["output_type"]:
        case "stream":
            return preformatted(output["text"], output["name"])
        case "error":
            return preformatted(f"{output['ename']}: {output['evalue']}", "stderr")
    data = output["data"]
    return first_form(data, (*MARKUP, *KINDS), render) or preformatted(data.get("text/plain", ""))


def first_form(data: Mapping[str, Any], order: Iterable[str], render: Render) -> str:
    """The first of an output's forms that has something to show, or ""."""
    for mime in filter(data.get, order):
        if mime in MARKUP and (html := render(mime, data[mime])):
            return html
        if picture := checked(mime, data[mime]):
            return img(mime, picture, COLOURS.sub("", data.get("text/plain", "")))
    return ""


def preformatted(text: str, kind: str = "plain") -> str:
    return f'<pre class="{escape(kind)}">{escape(COLOURS.sub("", text))}</pre>'
