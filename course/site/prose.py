"""Jupyter's Markdown as HTML, with no need of MathJax."""

from collections.abc import Mapping
from urllib.parse import quote

from bs4 import BeautifulSoup
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from course.site.maths import Maths


class Prose(IPythonRenderer):
    def __init__(self) -> None:
        super().__init__(escape=False, exclude_anchor_links=True)
        self.maths = Maths()

    def render(self, text: str, attachments: Mapping[str, Mapping[str, str]]) -> BeautifulSoup:
        """Headings get Jupyter's anchors, and a tag that is left open ends with its cell."""
        for name in sorted(attachments, key=len, reverse=True):
            for kind, data in attachments[name].items():
                for typed in (name, quote(name)):
                    text = text.replace(f"attachment:{typed}", f"data:{kind};base64,{data}")
        soup = BeautifulSoup(MarkdownWithMath(self).render(text), "html.parser")
        for heading in soup.select("h1, h2, h3, h4"):
            heading["id"] = heading.get_text().replace(" ", "-")
        return soup

    def inline_math(self, body: str) -> str:
        return self.maths(body, "inline")

    def block_math(self, body: str) -> str:
        return f'<span class="equation">{self.maths(body, "block")}</span>'

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")
