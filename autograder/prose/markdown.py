"""Jupyter's Markdown as HTML, with no need of MathJax."""

import re
import secrets
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING

import mistune

from autograder.prose.pictures import Attachments, embed

if TYPE_CHECKING:
    from autograder.prose.maths import Maths

PLUGINS = ["strikethrough", "table", "url", "task_lists", "def_list"]
IN_PARAGRAPH = r"(?!\n[ \t]*\n)"
CODE_OR_MATHS = re.compile(
    rf"""
    (?P<code>
        ^[ \t]*(?P<fence>`{{3,}}+(?![^\n]*`)|~{{3,}}+) .*? (?:^[ \t]*(?P=fence)|\Z)
      | (?P<ticks>`++) (?:{IN_PARAGRAPH}.)*? (?<!`)(?P=ticks)(?!`)
      | <(?P<tag>script|style|pre|code)\b .*? </(?P=tag)>
      | \\[$`]
    )
    | \$\$ (?P<block>(?:\\.|[^\\])*?) \$\$
    | \\\\\[ (?P<brackets>.*?) \\\\\]
    | (?P<environment>\\begin\{{(?P<name>[A-Za-z]+\*?)\}} .*? \\end\{{(?P=name)\}})
    | \$ (?P<inline>(?:\\.|{IN_PARAGRAPH}[^\\$])++) \$
    | \\\\\( (?P<parentheses>.*?) \\\\\)
    """,
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)


class Prose(mistune.HTMLRenderer):
    """Renders one notebook's Markdown, cell after cell. The HTML in it is passed on as it is.

    As in JupyterLab, equations are set aside first, so that their `*`, `_` and `|` are not markup.
    """

    def __init__(self) -> None:
        super().__init__(escape=False, allow_harmful_protocols=True)
        self.parse = mistune.create_markdown(renderer=self, plugins=PLUGINS)
        self.mark = f"m{secrets.token_hex(8)}m"
        self.marked = re.compile(rf"{self.mark}(\d+)m")
        self.equations: list[re.Match[str]] = []

    @cached_property
    def maths(self) -> Maths:
        from autograder.prose.maths import Maths  # slow to import, and most answers have none

        return Maths()

    def render(self, text: str, attachments: Attachments | None = None) -> str:
        self.equations = []
        text = CODE_OR_MATHS.sub(self._set_aside, embed(text, attachments or {}))
        html = str(self.parse(text))
        # What is still set aside turned out to be in an address or in code.
        return self.marked.sub(lambda found: escape(self.equations[int(found[1])][0]), html)

    def text(self, text: str) -> str:
        return self.marked.sub(self._typeset, super().text(text))

    def block_html(self, html: str) -> str:
        return self.marked.sub(self._typeset, super().block_html(html))

    def block_code(self, code: str, info: str | None = None) -> str:
        code = self.marked.sub(lambda found: self.equations[int(found[1])][0], code)
        return highlighted(code, (info or "text").split()[0])

    def _set_aside(self, found: re.Match[str]) -> str:
        if found["code"]:
            return found[0]
        self.equations.append(found)
        return f"{self.mark}{len(self.equations) - 1}m"

    def _typeset(self, marked: re.Match[str]) -> str:
        found = self.equations[int(marked[1])]
        kind = str(found.lastgroup)
        if kind in ("inline", "parentheses"):
            return self.maths(found[kind], "inline")
        return f'<span class="equation">{self.maths(found[kind], "block")}</span>'


def highlighted(code: str, language: str) -> str:
    from pygments import formatters, highlight, lexers, util

    try:
        lexer = lexers.get_lexer_by_name(language)
    except util.ClassNotFound:
        lexer = lexers.get_lexer_by_name("text")
    return highlight(code, lexer, formatters.HtmlFormatter())
