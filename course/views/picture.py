"""A matplotlib figure with alt text, which shows itself in a notebook and saves as a page."""

import base64
import io
from html import escape
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from course.views.page import page
from course.views.style import FONT_SIZE


class Picture(Figure):
    def __init__(self, alt: str, width: float = 5, height: float = 4.5) -> None:
        super().__init__(figsize=(width, height), layout="constrained")
        self.alt = alt

    def png(self, dpi: int = 90) -> str:
        """The picture in base64."""
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=dpi)
        return base64.b64encode(image.getvalue()).decode()

    def save(self, path: Path) -> None:
        """As .png, .gif, or an .html page that needs no other file."""
        if path.suffix.lower() == ".html":
            image = (
                f'<img alt="{escape(self.alt)}" style="max-width:100%;max-height:97vh" '
                f'src="data:image/png;base64,{self.png(dpi=150)}">'
            )
            path.write_text(page(self.alt, image), encoding="utf-8")
        else:
            self.savefig(path, dpi=120)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        return {"image/png": self.png(), "text/plain": self.alt}, {"image/png": {"alt": self.alt}}


def label(axes: Axes, x: str, y: str, title: str = "") -> None:
    axes.set_xlabel(x, size=FONT_SIZE)
    axes.set_ylabel(y, size=FONT_SIZE)
    axes.set_title(title, size=FONT_SIZE)
    axes.tick_params(labelsize=FONT_SIZE - 2)
