"""Pictures that are carried inside a page, as `data:` addresses."""

import base64
import re
from collections.abc import Mapping
from html import escape
from typing import Any
from urllib.parse import quote

type Attachments = Mapping[str, Mapping[str, str]]  # name → MIME type → base64

SVG = "image/svg+xml"  # as an <img>, a browser lets it run no script and fetch nothing
KINDS = ("image/png", "image/jpeg", "image/gif", SVG, "image/webp", "image/bmp", "image/avif")


def encoded(data: bytes) -> str:
    return base64.b64encode(data).decode()


def checked(mime: str, data: Any) -> str:
    """A picture from a notebook as clean base64, or "" if it cannot be one."""
    text = "".join(map(str, data)) if isinstance(data, list) else data
    if mime not in KINDS or not isinstance(text, str):
        return ""
    if mime == SVG and "<" in text:  # outputs hold it as text, and attachments either way
        return encoded(_standalone(text).encode(errors="replace"))
    try:
        return encoded(base64.b64decode(text))
    except ValueError:
        return ""


def address(mime: str, data: str) -> str:
    return f"data:{mime};base64,{data}"


def img(mime: str, data: str, alt: str) -> str:
    return f'<img alt="{escape(alt)}" src="{address(mime, data)}">'


def usable(attachments: Mapping[str, Any]) -> Attachments:
    """The attachments that are pictures, each in one form."""
    return {
        name: {mime: picture}
        for name, bundle in attachments.items()
        if isinstance(bundle, dict)
        for mime, data in bundle.items()
        if (picture := checked(mime, data))
    }


def spellings(name: str) -> list[str]:
    """The ways in which Markdown can refer to an attachment."""
    quoted = (quote(name, safe, errors="replace") for safe in ("/", "/()'!*,&+=@"))
    return [f"attachment:{typed}" for typed in (name, *quoted)]


def embed(text: str, attachments: Attachments) -> str:
    """Markdown with each attachment in place of its name, which may hold spaces."""
    addresses = {
        typed: address(mime, data)
        for name, bundle in attachments.items()
        for mime, data in bundle.items()
        for typed in spellings(name)
    }
    names = "|".join(map(re.escape, sorted(addresses, key=len, reverse=True)))
    return re.sub(names, lambda found: addresses[found[0]], text) if names else text


def _standalone(svg: str) -> str:
    """SVG that was written for the middle of a page lacks the namespace that a picture needs."""
    if re.search(r"\sxmlns\s*=", svg):
        return svg
    return svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
