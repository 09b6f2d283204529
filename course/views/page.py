"""The page that a saved picture or replay sits in."""

from html import escape


def page(title: str, body: str) -> str:
    return (
        f'<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>{escape(title)}</title>'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<link rel="icon" href="data:,">'
        f'<body class="course-page" style="margin:8px;text-align:center">{body}</body></html>'
    )
