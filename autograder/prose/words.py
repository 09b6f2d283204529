"""HTML as one line of text, for a window's title and for search. A fraction stays a fraction."""

import re
import unicodedata

from bs4.element import NavigableString, PageElement, Tag

FORMS = {"mfrac": "{}/{}", "msup": "{}^{}", "msub": "{}_{}", "msubsup": "{}_{}^{}"}
FORMS |= {"munder": "{}_{}", "munderover": "{}_{}^{}", "mroot": "{}^(1/{})", "mover": "{}{}"}


def words(element: PageElement, keep: str = "") -> str:
    """Runs of white space become one space, but for the characters in `keep`."""
    return re.sub(rf"[^\S{keep}]+", " ", _text(element)).strip(" ")


def _text(element: PageElement) -> str:
    if not isinstance(element, Tag):
        return str(element) if type(element) is NavigableString else ""
    parts = [_text(child) for child in element.children]
    form = FORMS.get(element.name, "")
    if form and form.count("{}") == len(parts):
        return form.format(*map(_grouped, parts))
    text = "".join(parts)
    if element.name == "mi":  # a bold w is a letter of its own, which nobody would type
        return unicodedata.normalize("NFKC", text)
    return f"√{_grouped(text)}" if element.name == "msqrt" else text


def _grouped(text: str) -> str:
    return text if len(text) < 2 or text.isalnum() else f"({text})"
