"""LaTeX as MathML, which browsers draw with no script and no font from the network."""

import html
import re
from xml.etree.ElementTree import tostring

from latex2mathml.converter import Converter

REWRITES = {  # what Jupyter understands and latex2mathml does not, in a form that it does
    r"\\(begin|end)\{aligned\}": r"\\\1{split}",
    r"\\begin\{gather(ed|\*)?\}": r"\\begin{array}{c}",
    r"\\begin\{eqnarray\*?\}": r"\\begin{array}{rcl}",
    r"\\end\{(gather|eqnarray)(ed|\*)?\}": r"\\end{array}",
    r"\\renewcommand": r"\\newcommand",
    r"\\label\{[^{}]*\}": "",
}


class Maths:
    """One notebook's equations. A macro lasts from where it is defined, as in Jupyter."""

    def __init__(self) -> None:
        self.converter = Converter()
        self.unknown: set[str] = set()  # commands that are shown as they were typed
        self.unreadable: list[str] = []  # and whole equations that are

    def __call__(self, latex: str, display: str) -> str:
        source, self.converter.display = latex, display
        for pattern, replacement in REWRITES.items():
            source = re.sub(pattern, replacement, source)
        try:
            tree = self.converter.convert_to_element(source)
        except Exception:  # latex2mathml's errors have no base class of their own
            self.unreadable.append(latex)
            return f"<code>{html.escape(latex)}</code>"
        for element in tree.iter():  # it writes entities as text, and leaves a typed < as it is
            element.text = re.sub(r"\\([&%$#_])", r"\1", html.unescape(element.text or ""))
            self.unknown.update(re.findall(r"\\[A-Za-z]+", element.text))
        return tostring(tree, encoding="unicode")
