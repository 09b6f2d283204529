"""What the search page looks through: the words under each heading of the students' pages."""

import re
from urllib.parse import quote

from bs4 import BeautifulSoup

from autograder.prose.words import words

BREAK = "\x1e"
SPANS = re.compile(r"</?span\b[^>]*>")  # half of all tags, which colour code


def entries(name: str, html: str) -> list[tuple[str, str, str, str]]:
    """Each section's address, its page's title, its heading and its text."""
    page = BeautifulSoup(SPANS.sub("", html), "html.parser")
    main, title = page.select("main", limit=1)[0], page.select("title", limit=1)[0].get_text()
    for unread in main.select("script, style, .live, .gallery, .names"):
        unread.decompose()
    for block in main.find_all(["p", "li", "td", "th", "pre", "div", "br"]):
        block.append(" ")
    places = [("", title)]
    for heading in main.find_all(["h1", "h2", "h3"]):
        anchor = heading.get("id") or (heading.parent and heading.parent.get("id"))
        if anchor:
            for aside in heading.select("code") * (not heading.get("id")):
                aside.decompose()
            places.append((f"#{quote(str(anchor))}", words(heading)))
            heading.replace_with(BREAK)
    texts = words(main, keep=BREAK).split(BREAK)
    return [
        (f"{quote(name)}.html{anchor}", title, heading_text, text.strip())
        for (anchor, heading_text), text in zip(places, texts, strict=False)
        if anchor or text.strip()
    ]
