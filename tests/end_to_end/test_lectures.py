"""`course site` on our own course, which runs every lecture and every demo."""

import re
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
from bs4 import BeautifulSoup
from helpers import ROOT, run
from playwright.sync_api import expect

from course import site
from course.cli.demos import demo

PHONE, PROJECTOR = {"width": 375, "height": 700}, {"width": 1920, "height": 1080}
PROSE = """() => {
    const copy = document.querySelector("main").cloneNode(true);
    copy.querySelectorAll("pre, code, script, style").forEach((part) => part.remove());
    return copy.textContent;
}"""


@pytest.fixture(scope="module")
def whole_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    run("course", "site", folder)
    return folder


def test_every_lecture_and_every_demo_runs(whole_site):
    lectures = sorted(whole_site.glob("lectures/*.html"))
    assert [p.stem for p in lectures] == sorted(p.stem for p in ROOT.glob("notebooks/*.ipynb"))
    assert {exhibit.command.split()[0] for exhibit in site.EXHIBITS} == set(demo.commands)
    for file in lectures:
        page = BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")
        assert page.select("math") and not page.select(".stderr"), file
        assert page.select(".live"), f"{file} has nothing to play with"


def test_every_page_works_in_a_browser(open_page, whole_site):
    linked = set()
    for file in whole_site.rglob("*.html"):
        page = open_page(file, whole_site)
        expect(page.locator(".player")).to_have_count(page.locator(".course-replay").count())
        assert page.evaluate(
            "[...document.images].every((i) => i.naturalWidth && i.hasAttribute('alt'))"
        )
        for size in (PHONE, PROJECTOR):
            page.set_viewport_size(size)
            assert page.evaluate("document.documentElement.scrollWidth") <= size["width"], file
        links = page.locator("a").evaluate_all("links => links.map((link) => link.href)")
        linked |= {Path(unquote(urlparse(link).path)) for link in links if link.startswith("file")}
        if file.parent.name == "lectures":
            assert not re.findall(r"\$.{0,20}|\\[a-z]+", page.evaluate(PROSE)), file
        page.close()
    assert linked == {*whole_site.rglob("*.html"), *whole_site.rglob("*.ipynb")}
