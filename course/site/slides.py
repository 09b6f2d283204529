"""Deals a lecture's cells into slides. The browser then fits each one to the screen."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from bs4 import BeautifulSoup
from bs4.element import NavigableString, Tag
from markupsafe import Markup

from course.site.lecture import Part
from course.site.memory import Memory
from course.workspace import is_tagged, slide_type

STARTS = ("slide", "subslide")
CODE_LINES = 12  # of longer code, a slide shows only what it gives
HEADINGS = ("h1", "h2", "h3")
INLINE = ("", "a", "b", "code", "em", "i", "math", "span", "strong", "sub", "sup")
MINUTES = re.compile(r"(\d+(?:\.\d+)?)\s*min(?:ute)?s?\b")
SELF_EXPLAINING = re.compile(r'<img|<svg|<table|<math|class="highlight"')
# A still's layout for a phone. A slide is scaled whole, and must break at the same places in the
# speaker view's small frames as on the projector.
FOR_A_PHONE = re.compile(r"<source [^>]*max-width[^>]*>")


@dataclass
class Slide:
    steps: list[str] = field(default_factory=lambda: [""])  # a press of the clicker shows the next
    notes: list[str] = field(default_factory=list)

    @property
    def minutes(self) -> float:
        """The first time that each of its notes names, added up."""
        times = (MINUTES.search(Markup(note).striptags()) for note in self.notes)
        return sum(float(found[1]) for found in times if found)


def deal(parts: Sequence[Part], memory: Memory) -> list[Slide]:
    """In a notebook that starts no slide itself, each heading does."""
    by_headings = not any(slide_type(part.cell) in STARTS for part in parts)
    texts = memory(_split, [part.given for part in parts if _is_text(part)])
    slides = [Slide()]
    for part in parts:
        kind = slide_type(part.cell)
        if kind == "notes":
            slides[-1].notes.append(part.given)
        elif kind != "skip":
            blocks = texts[part.given] if _is_text(part) else _blocks(part)
            for number, (html, name) in enumerate(blocks):
                starts = name in HEADINGS if by_headings else kind in STARTS and not number
                waits = name == "details" or (kind == "fragment" and not number)
                if starts and any(slides[-1].steps):
                    slides.append(Slide())
                elif waits and slides[-1].steps[-1]:
                    slides[-1].steps.append("")
                slides[-1].steps[-1] += html
    return slides


def _is_text(part: Part) -> bool:
    return part.cell.cell_type == "markdown" and slide_type(part.cell) not in ("notes", "skip")


def _split(texts: list[str]) -> dict[str, list[tuple[str, str]]]:
    return {text: list(_pieces(BeautifulSoup(text, "html.parser"))) for text in texts}


def _blocks(part: Part) -> Iterator[tuple[str, str]]:
    """Each piece of HTML, and the name of its tag. A picture is shown without its code."""
    is_long = part.outputs and part.cell.source.count("\n") >= CODE_LINES
    hidden = (
        is_long
        or is_tagged(part.cell, "hide-input")
        or any(map(SELF_EXPLAINING.search, part.outputs))
    )
    if part.given and (is_tagged(part.cell, "show-input") or not hidden):
        yield part.given, "div"
    yield from ((FOR_A_PHONE.sub("", output), "div") for output in part.outputs)


def _pieces(parent: Tag) -> Iterator[tuple[str, str]]:
    """A clicker cannot unfold an answer, so it is laid open, to appear at a press of its own."""
    words = ""
    for child in [*parent.contents, None]:
        name = child.name if isinstance(child, Tag) else ""
        if child is not None and name in INLINE:
            words += child.output_ready() if isinstance(child, NavigableString) else str(child)
            continue
        if words.strip():
            yield f"<p>{words}</p>", "p"
        words = ""
        if isinstance(child, Tag) and name == "details":
            yield '<hr class="answer">', name
            yield from _pieces(child)
        elif name not in ("", "summary"):
            yield str(child), name
