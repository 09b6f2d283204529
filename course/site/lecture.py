"""A lecture notebook, or a page of Markdown beside it, as HTML."""

import re
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

import nbformat
from bs4 import BeautifulSoup, Tag
from markupsafe import Markup, escape

from autograder.errors import Refusal
from autograder.prose.markdown import Prose, highlighted
from autograder.prose.outputs import HTML, output_html, preformatted
from autograder.prose.pictures import usable
from autograder.prose.words import words
from course.site.memory import Memory
from course.site.private import Secrets, download
from course.site.running.widgets import RECORD, VIEW
from course.workspace import is_private, is_tagged, slide_type

LIVE = '<p class="live">In the notebook this is live. Here is how it starts.</p>'
HEADINGS = "h1, h2, h3, h4, h5, h6"

type Enliven = Callable[[dict[str, Any], str], str]  # a widget's record and recording, to HTML


class Title(NamedTuple):
    html: Markup
    text: str  # for where markup cannot go


class Part(NamedTuple):
    """A cell as HTML: its text or code, and then what it gave."""

    cell: Any
    given: str
    outputs: list[str]


class Lecture:
    def __init__(
        self, file: Path, published: Mapping[Path, str], secrets: Secrets, memory: Memory
    ) -> None:
        """`published` names the page of each file that has one."""
        self.file, self.name, self.published = file, published[file.resolve()], published
        self.book, self.secrets, self.memory = read(file), secrets, memory
        self.download = download(self.book)
        self.secrets.check_cells(file, self.download.cells)
        self.files: set[str] = set()  # what its page needs beside it
        self.links: set[Path] = set()  # the published files to which it leads
        self.faults: list[str] = []  # whatever does not show as its author meant
        if any("attachment:" in cell.source for cell in self.book.cells):
            self.outline()  # so that a missing picture is refused before anything is run

    def outline(self) -> None:
        """Find its title, its question, and the files and links in its text."""

        def outline() -> tuple[Title, str]:
            title = next(self._titles("h1"), Title(escape(self.name), self.name))
            return title, next((t.html for t in self._titles("strong") if t.text.endswith("?")), "")

        (html, text), question = self._remembered(outline)
        self.title, self.question = Title(Markup(html), text), Markup(question)

    def take(self, outputs: list[list[Any]]) -> None:
        """Take what each of its code cells gave, and make every cell HTML."""
        code = (cell for cell in self.book.cells if cell.cell_type == "code")
        for cell, given in zip(code, outputs, strict=True):
            cell.outputs = given

        def cells() -> list[tuple[str, list[str]]]:
            texts = self._texts  # first, since a note or an output may use their macros
            return [self._cell(cell, texts.get(n)) for n, cell in enumerate(self.book.cells)]

        self._html = self._remembered(cells)

    @cached_property
    def handed_out(self) -> str:
        """The text of the file that students get."""
        if self.file.suffix != ".ipynb":
            return str(self.download.cells[0].source)
        return str(self.memory(nbformat.writes, self.download))

    def records(self) -> list[dict[str, Any]]:
        """Of each widget on its page that a browser can run."""
        outputs = (output for cell in self.book.cells for output in cell.get("outputs", []))
        return [output["data"][RECORD] for output in outputs if RECORD in output.get("data", {})]

    def parts(self, enliven: Enliven | None = None) -> Iterator[Part]:
        """The cells that students see, and the speaker notes."""
        for cell, (given, outputs) in zip(self.book.cells, self._html, strict=True):
            if not is_tagged(cell, "remove-cell"):
                shown = zip(cell.get("outputs", []), outputs, strict=False)
                yield Part(cell, given, [_framed(*output, enliven) for output in shown])

    def _remembered(self, make: Callable[[], Any]) -> Any:
        """What `make` gives, and all that is noted on the way."""

        def noting() -> tuple[Any, ...]:
            return (
                make(),
                sorted(self.files),
                sorted(map(str, self.links)),
                self._prose.maths.faults,
            )

        cells = [{**cell, "id": None} for cell in self.book.cells]  # one may be made up on reading
        places = self.file.resolve(), self.file.parent.resolve(), [*self.published.items()]
        facts = make.__name__, cells, places, self.secrets.own
        made, files, links, self.faults = self.memory(noting, facts=facts)
        self.files, self.links = set(files), set(map(Path, links))
        return made

    @cached_property
    def _prose(self) -> Prose:
        return Prose()

    @cached_property
    def _texts(self) -> dict[int, BeautifulSoup]:
        return {
            number: self._markdown(cell.source, cell.get("attachments"))
            for number, cell in enumerate(self.book.cells)
            if cell.cell_type == "markdown"
            and not (is_private(cell) or is_tagged(cell, "remove-input"))
        }

    def _cell(self, cell: Any, text: BeautifulSoup | None) -> tuple[str, list[str]]:
        if is_tagged(cell, "remove-cell"):
            return "", []
        if slide_type(cell) == "notes":
            return self._note(cell), []
        return self._input(cell, text), list(map(self._output, cell.get("outputs", [])))

    def _note(self, cell: Any) -> str:
        if cell.cell_type != "markdown":
            return preformatted(cell.source)
        html = self._prose.render(cell.source, usable(cell.get("attachments", {})))
        return str(BeautifulSoup(html, "html.parser"))

    def _input(self, cell: Any, text: BeautifulSoup | None) -> str:
        if is_tagged(cell, "remove-input") or not cell.source.strip():
            return ""
        if cell.cell_type == "markdown":
            return str(text)
        if cell.cell_type == "raw":
            return preformatted(cell.source)
        return highlighted(cell.source, "python")

    def _titles(self, tag: str) -> Iterator[Title]:
        for text in self._texts.values():
            for found in text.select(tag):
                inside = BeautifulSoup(found.decode_contents(), "html.parser")
                for link in inside.select("a"):  # a title is shown inside other links
                    link.unwrap()
                yield Title(Markup(inside), words(found))

    def _markdown(self, text: str, attachments: Any = None) -> BeautifulSoup:
        """Headings get Jupyter's anchors, and a tag that is left open ends with its cell."""
        soup = self._linked(self._prose.render(text, usable(attachments or {})))
        if missing := soup.select_one("img[src^='attachment:']"):
            raise Refusal(f"{self.file}: the picture {missing['src']} is missing.")
        for heading in soup.select(HEADINGS):
            heading["id"] = _anchor(heading)
        return soup

    def _linked(self, html: str) -> BeautifulSoup:
        """A link to a lecture leads to its page. Any other file that is named is noted."""
        soup = BeautifulSoup(html, "html.parser")
        for tag in soup.select("[src]:not([src^='data:']), a[href]:not([href*=':'])"):
            address = str(tag.get("src") or tag.get("href"))
            name, *rest = re.split("(?=[#?])", address, maxsplit=1)
            target = (self.file.parent / unquote(name)).resolve()
            if target in self.published and tag.name == "a" and not tag.has_attr("download"):
                tag["href"] = f"{quote(self.published[target])}.html{''.join(rest)}"
                self.links.add(target)
            elif name:
                self.files.add(unquote(name))
        return soup

    def _output(self, output: Any) -> str:
        def render(mime: str, text: str) -> str:
            return str(self._linked(text) if mime == HTML else self._markdown(text))

        forms = output.get("data", {}).keys()
        html = "" if forms - {RECORD} == {VIEW, "text/plain"} else output_html(output, render)
        self.secrets.check_output(self.file, BeautifulSoup(html, "html.parser").get_text())
        return html


class Shelf:
    """The lectures, and the Markdown files beside them."""

    def __init__(self, files: list[Path], folder: Path, memory: Memory) -> None:
        self.texts = {file.resolve(): file for file in sorted(folder.glob("[!.]*.md"))}
        published = {file.resolve(): file.stem for file in files}
        taken = {file.stem for file in files}
        published |= {key: f.name if f.stem in taken else f.stem for key, f in self.texts.items()}
        self.read = partial(Lecture, published=published, secrets=Secrets(folder), memory=memory)
        self.lectures = list(map(self.read, files))

    def handouts(self) -> list[Lecture]:
        """Outlines the lectures, and gives the Markdown files to which they lead."""
        pages, unread = list(self.lectures), dict(self.texts)
        for page in pages:  # which grows as we go
            page.outline()
            pages += [self.read(unread.pop(key)) for key in sorted(page.links & unread.keys())]
        return pages[len(self.lectures) :]


def _framed(output: Any, html: str, enliven: Enliven | None) -> str:
    forms = output.get("data", {})
    if enliven and RECORD in forms:
        return enliven(forms[RECORD], html)
    return f'<div class="output">{LIVE * (VIEW in forms)}{html}</div>'


def read(file: Path) -> Any:
    if file.suffix == ".md":
        text = file.read_text(encoding="utf-8-sig", errors="replace")
        return nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text)])
    try:
        return nbformat.read(file, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise Refusal(f"{file} is not a notebook: {str(error)[:100]}") from error


def _anchor(heading: Tag) -> str:
    """JupyterLab makes it from the heading before its maths is set."""
    typed = copy(heading)
    for equation in typed.select("math[alttext]"):
        equation.replace_with(f"${equation['alttext']}$")
    return typed.get_text().replace(" ", "-")
