"""The desk in a real browser: keys, touch, failed saves, and a server that is killed."""

import random
import re
from contextlib import ExitStack
from urllib.parse import urlsplit

import forked
import pytest
from helpers import BIN, PATIENCE, environment, hand_in, solved, sql, write
from instructor import regrade, table
from markers import BLANK, Marker, desk, essay_course, marks
from playwright.sync_api import expect
from rich_work import hand_in_rich_work


@pytest.fixture
def visit(browser):
    """Opens a link. The test fails on a script's error, or a request to anywhere else."""
    faults = []
    with ExitStack() as stack:

        def visit(link, **options):
            context = stack.enter_context(browser.new_context(**options))
            context.set_default_timeout(PATIENCE * 1000)
            page, inside = context.new_page(), ("data:", "blob:", link.rsplit("/", 2)[0])
            page.on("pageerror", faults.append)
            page.on("request", lambda r: r.url.startswith(inside) or faults.append(r.url))
            page.on("dialog", lambda dialog: dialog.accept())
            page.goto(link)
            return press(page)

        yield visit
    assert faults == []


def press(page, *keys):
    page.wait_for_selector("body[aria-busy=false]")
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_selector("body[aria-busy=false]")
    return page


def go_to(page, words):
    for _ in range(10):
        if words in page.inner_text("#work"):
            return page
        press(page, "ArrowRight")
    raise AssertionError(f"no answer has {words!r}")


def test_a_class_is_marked_by_keyboard_alone(essays, visit, tmp_path):
    with desk(essays, "one") as (_, link):
        page = press(visit(link), "ArrowDown", "Enter")
        expect(page.locator("#brief")).to_contain_text(
            re.compile("Explain why.*Model answer.*Mark scheme", re.S)
        )
        go_to(page, "sums and multiples")
        press(page, "Enter")
        expect(page.get_by_role("alert")).to_contain_text("Choose an item")
        press(page, "n")
        expect(page.locator("#work")).to_contain_text(re.compile("ann, bea|bea, ann"))
        press(page, "n", "2", "a", "c")
        page.keyboard.type("Sound, as 1 and 2 say")  # keys that would otherwise tick and undo
        press(page, "Enter")
        press(
            go_to(page, "It keeps sums."), "1", "2", "c", "ArrowDown", "Enter", "Enter", "ArrowLeft"
        )
        expect(page.locator("#work")).to_contain_text("Given 1 by one")
        expect(page.locator("#comment")).to_have_value("Sound, as 1 and 2 say")
        press(go_to(page, "straight line"), "r", "m", "2", ",", "5", "Enter", "Control+z")
        assert marks(essays)["dov"] is None
        press(page, "e", "Shift+Tab", "Space", "Escape")  # a removal that is cancelled
        press(page, "e", "-", "1", "Tab", "v", "Enter", "a", "4", "ArrowRight")
        press(go_to(page, BLANK), "0", "Enter", "w")
        expect(page.locator("#notebook")).to_contain_text("scale = oops")
        press(page, "Escape", "0", "Enter")
        expect(page.locator("#work")).to_contain_text("7 of 7 marked")
        given = {"ann": 3, "bea": 3, "cal": 1, "dov": 2, "eli": 0, "fay": 0, "gus": 0, "torn": None}
        assert marks(essays) == given

        press(page, "Enter")
        if "cut short" not in page.inner_text("#brief"):
            press(page, "ArrowRight")
        with page.expect_download() as download:
            page.locator("[data-file]").press("Enter")
        assert download.value.path().read_bytes() == b"{"
        for content, said in [("{", "cut short"), (solved(), "Replaced and graded")]:
            with page.expect_file_chooser() as chooser:
                press(page).keyboard.press("p")
            chooser.value.set_files(write(tmp_path / "ps.ipynb", content))
            expect(page.locator("footer")).to_contain_text(said)
        assert [p.read_bytes() for p in essays.glob("attempts/torn/ps/*/*")] == [b"{"]
        press(page, "ArrowRight")
        page.locator("li", has_text="2. Scale").get_by_title("Full marks").click()
        press(page, "Enter")
    assert [table(essays)[s][:2] for s in ("gus", "torn")] == [("7.0", "graded")] * 2


def test_the_browsers_back_goes_to_the_last_screen_and_saves(essays, visit):
    def travel(script, words):
        page.evaluate(script)
        expect(page.locator("#work")).to_contain_text(words, use_inner_text=True)
        press(page)

    with desk(essays, "one") as (_, link):
        page = press(visit(link), "ArrowDown", "Enter")
        first = page.inner_text("#work")
        press(page, "ArrowRight", "n", "n", "a", "w")  # only the first is to another screen
        travel("history.back()", first)
        assert 3 in marks(essays).values() and page.locator("dialog[open]").count() == 0
        travel("history.forward()", "Given 3 by one")
        travel("history.back(); setTimeout(() => history.back(), 15)", "to settle")
        travel("history.forward()", first)


def test_a_failed_save_says_so_and_keeps_what_was_typed(essays, visit):
    with desk(essays, "one", "two") as (_, link, other):
        page = go_to(press(visit(link), "ArrowDown", "Enter"), "straight line")
    press(page, "3", "c")
    page.keyboard.type("Which line?")
    press(page, "Enter")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    with desk(essays, "one", "two", port=urlsplit(link).port):
        page.reload()
        expect(page.locator("#comment")).to_have_value("Which line?")
        Marker(other).open("straight line").save(1)
        press(page, "Enter", "1", "Enter", "Enter")  # a marker in a hurry goes on typing
        expect(page.get_by_role("alertdialog")).to_contain_text("two gave this 2")
        press(page, "Escape", "ArrowRight", "ArrowLeft")
        assert marks(essays)["dov"] == 2
        expect(page.locator("#kept")).to_contain_text("items 3; “Which line?”")
        press(page, "k", "Enter")
    assert marks(essays)["dov"] == 1
    assert sql(essays, "SELECT manual_comment FROM comment WHERE manual_comment > ''") == [
        ("Which line?",)
    ]


def test_rich_work_shows_on_a_dark_tablet_and_no_markup_runs(tmp_path, visit, open_page):
    course = essay_course(tmp_path / "course")
    hand_in_rich_work(course)
    evil = '<img src=x onerror="evil()"><script>evil()</script><button data-key=a>Wrong</button>'
    hand_in(course, evil[:28], solved(why=f"{evil} https://example.invalid/{'x' * 300}"))
    regrade(course)
    with desk(course, "<b>one") as (_, link):
        tablet = {"viewport": {"width": 768, "height": 1024}, "has_touch": True, "is_mobile": True}
        page = visit(link, color_scheme="dark", **tablet)
        page.get_by_text("4. Explain").tap()
        press(go_to(press(page), "Wrong"), "n")
        expect(page.locator("#work")).to_contain_text("<img src=x onerror=")
        expect(page.locator("#work :is(script, button, [onerror]), header b")).to_have_count(0)
        expect(page.locator("body")).to_have_css("background-color", "rgb(23, 25, 28)")
        assert page.evaluate(
            "[work, panel, document.body].every((e) => e.scrollWidth <= e.clientWidth)"
        )
        page.locator(".items label").first.tap()
        page.locator("#comment").fill(f"See https://example.invalid/{'y' * 300}")
        page.get_by_role("button", name="Save and go on").tap()
        expect(press(page).locator("#work img")).to_have_count(2)
        page.get_by_role("button", name="Notebook").tap()
        expect(press(page).locator("#notebook img")).to_have_count(5)
    assert table(course)[evil[:28]][0] == "9.0"
    phone = open_page(course / "feedback" / evil[:28] / "ps/ps.html")
    phone.set_viewport_size({"width": 360, "height": 700})
    assert phone.evaluate("document.documentElement.scrollWidth") == 360


def test_four_markers_a_regrade_and_a_killed_server_lose_no_acknowledged_mark(tmp_path, visit):
    course, rng, size = essay_course(tmp_path / "course"), random.Random(0), 32
    for number in range(size):
        hand_in(course, f"s{number}", solved(why=f"Answer s{number} first."))
    regrade(course)
    names, acknowledged, tried = ["one", "two", "three", "four"], {}, {}

    def finish(page, saving):
        """Only what the page tells its marker counts as acknowledged."""
        if re.match("Saved|That was saved", press(page).inner_text("#told")):
            acknowledged[saving[0]] = saving[1:]
        if page.locator("#conflict[open]").count():
            press(page, "Escape")

    def begin(page):
        if not page.locator("#mark").count():
            press(page, "q", "End")
            page.locator("a[href^='#question']").click()
        if not (found := re.search(r"Answer (s\d+) (\w+)", press(page).inner_text("#work"))):
            return None
        page.locator("[name=typed]").fill(str(score := rng.randrange(301) / 100))
        tried.setdefault(found[1], set()).add((found[2], score))
        page.keyboard.press("Enter")
        return found[1], found[2], score

    with desk(course, *names) as (_, *links):
        pages = [press(visit(link), "Enter") for link in links]
    changed = [f"s{number}" for number in range(0, size, 4)]
    for student in changed:
        hand_in(course, student, solved(why=f"Answer {student} second."))
    command = [BIN / "autograder", "grade", "ps", "--force", "--jobs", 1]
    with forked.started(command, course, environment()) as regrading:
        for _ in range(5):
            with desk(course, *names, port=urlsplit(links[0]).port) as (server, *_):
                turns = [rng.choice(pages) for _ in range(rng.randrange(4, 12))]
                saving = {}
                for page in turns:
                    if saving.get(page):
                        finish(page, saving[page])
                    saving[page] = begin(page)
                pages[0].wait_for_timeout(rng.uniform(0, 15))
                server.kill()
                for page in filter(saving.get, saving):
                    finish(page, saving[page])
        regrading.join(PATIENCE)
        assert regrading.exitcode == 0
    assert len(acknowledged) >= 10 and sql(course, "PRAGMA integrity_check") == [("ok",)]
    stored, exported = marks(course), table(course)
    for student, (version, score) in acknowledged.items():
        # A later try may have been stored in the instant before a kill.
        [(version, score)] = [t for t in tried[student] if t[1] == stored[student]]
        assert float(exported[student][0]) == pytest.approx(7 + score)
        is_stale = student in changed and version == "first"
        assert exported[student][1] == ("needs review" if is_stale else "graded"), student
    lines = "SELECT student_id, after FROM autograder_change WHERE cell = 'why' AND who > ''"
    assert {(s, score) for s, (_, score) in acknowledged.items()} <= set(sql(course, lines))
    assert all(score is None or score in {t[1] for t in tried[s]} for s, score in stored.items())
