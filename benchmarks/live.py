"""Visits each playground of a live site in Chromium: what it fetches, and how it answers.

    course site public --live && python benchmarks/live.py public [NAME]...

Each visit is a first one, over loopback. Times are by the clock, so use a quiet machine.
"""

import argparse
import random
import threading
import time
from pathlib import Path
from statistics import median
from urllib.parse import unquote

from playwright.sync_api import expect
from timing import chromium

from course.site.server import Server

# From each of the pointer's events to each frame that it changes; and the page's longest task.
WATCH = """(svg) => {
  let since;
  window.answers = [], window.longest = 0;
  const note = (event) => { if (event.buttons) since = event.timeStamp, answers.push([]); };
  for (const type of ["pointerdown", "pointermove"]) addEventListener(type, note, true);
  new MutationObserver(() => requestAnimationFrame(() => {
    setTimeout(() => answers.at(-1)?.push(performance.now() - since));
  })).observe(svg, { childList: true, subtree: true });
  new PerformanceObserver((list) => {
    longest = Math.max(longest, ...list.getEntries().map((task) => task.duration));
  }).observe({ type: "longtask" });
}"""


def touch(page, count, dragging):
    """The median and the longest time to a first answer, and the median to the whole of it."""
    box, rng = page.locator(".scene svg").bounding_box(), random.Random(0)
    page.evaluate("answers.length = 0")
    for number in range(1, count + 1):
        across, down = rng.uniform(0.2, 0.42), rng.uniform(0.15, 0.75)
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
        if number == 1 or not dragging:
            page.mouse.down()
        if number == count or not dragging:
            page.mouse.up()
        settle(page)
        page.wait_for_timeout(100)
    first, last = zip(*((t[0], t[-1]) for t in page.evaluate("answers") if t), strict=True)
    return f"{median(first):.0f} ms (longest {max(first):.0f}, finished {median(last):.0f})"


def settle(page):
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def act(page, name):
    """Something that its user would do, and how it was answered."""
    if page.locator(".scene svg").count():
        page.locator(".scene svg").evaluate(WATCH)
    if name == "tlu":
        return f"a drag {touch(page, 30, True)}"
    if name == "perceptron":
        return f"a point {touch(page, 20, False)}; then 80 more {touch(page, 80, False)}"
    start = time.perf_counter()
    if name == "breeder":
        page.get_by_alt_text("Picture 1", exact=True).click()
        page.get_by_role("button", name="Next generation").click()
    elif page.locator("input[name=typed]").count():
        page.get_by_role("button", name="Show the working").click()
    else:
        page.locator("fieldset :is(input[type=range], select)").first.press("ArrowDown")
    settle(page)
    blocked = page.evaluate("window.longest ?? 0")
    return f"a change {time.perf_counter() - start:.1f} s (longest task {blocked:.0f} ms)"


def visit(browser, server, site, file):
    with browser.new_context(viewport={"width": 1280, "height": 900}) as context:
        page, asked = context.new_page(), []
        context.on("request", lambda request: asked.append(request.url))
        start = time.perf_counter()
        page.goto(server.address + file.relative_to(site).as_posix())
        expect(page.locator(".life")).not_to_contain_text("A recording")
        ready = time.perf_counter() - start
        assert "● Live" in (said := page.locator(".life").inner_text()), said
        answer = act(page, file.stem)
        assert not (faults := page.locator(".fault").all_inner_texts()), faults
        urls = [url for url in asked if not url.startswith(("data:", "blob:"))]
        assert all(url.startswith(server.address) for url in urls), urls
        files = (site / unquote(url.removeprefix(server.address)) for url in urls)
        size = sum(file.stat().st_size for file in files)
        print(f"{file.stem:12} {size / 1e6:4.1f} MB, live in {ready:4.1f} s; {answer}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("site", type=Path)
    parser.add_argument("names", nargs="*", help="only these playgrounds; index is the practice")
    given = parser.parse_args()
    pages = [*sorted(given.site.glob("play/*.html")), given.site / "practice" / "index.html"]
    expect.set_options(timeout=300_000)
    with Server(given.site, 0) as server, chromium() as browser:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for file in pages:
            if file.stem in given.names or not given.names:
                visit(browser, server, given.site, file)


if __name__ == "__main__":
    main()
