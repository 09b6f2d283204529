"""What the search page looks through: the words under each heading of the students' pages."""

from urllib.parse import quote

from bs4 import BeautifulSoup

from course.site.words import words

BREAK = "\x1e"


def entries(name: str, html: str) -> list[tuple[str, str, str, str]]:
    """Each section's address, its page's title, its heading and its text."""
    page = BeautifulSoup(html, "html.parser")
    main, title = page.select("main")[0], page.select("title")[0].get_text()
    for unread in main.select("script, style, .live, .gallery, .names"):
        unread.decompose()
    for block in main.select("p, li, td, th, pre, div, br"):
        block.insert_after(" ")
    places = [("", title)]
    for heading in main.select("h1, h2, h3"):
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
