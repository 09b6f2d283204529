"""The replay player, in a real browser."""

import io

import numpy as np
import pytest
from helpers import write
from PIL import Image as Bitmap
from playwright.sync_api import expect

from course.views.drawing.replay import Frame, Replay
from course.views.drawing.shapes import Circle, Group, Image, Line, Rect, Text

MARKUP = '</script><img src="x" onerror="alert(1)">$\\x$'
REPLAY = Replay(
    MARKUP,
    stage=[
        Rect(10, 10, 100, 60, "#0072b2"),
        Image.of(
            200, 10, 80, 80, [[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [0, 0, 0]]], smooth=False
        ),
        Group((Line(((0, 0), (60, 0), (0, 60)), fill="#e69f0080"),), 300, 20),
        Group((Text(10, 180, "secret"),), when="show more"),
        *(
            Group((Circle(x, 120, 15, "#222222"),), chooses=name)
            for x, name in [(30, "a"), (90, "b")]
        ),
    ],
    frames=[
        Frame(
            f"frame {n}",
            [
                Text(390, 150, MARKUP, 6, align="end"),
                *(Group((Text(150, 120, f"chose {c}"),), when=c) for c in "ab"),
            ],
            [Line(((n, 195), (n + 1, 195)))],
        )
        for n in range(200)
    ],
    width=400,
    height=200,
    fps=10,
    switches={"show more": False},
    chosen="a",
    poster=7,
)


@pytest.fixture
def page(open_page, tmp_path):
    REPLAY.save(tmp_path / "run.html")
    page = open_page(tmp_path / "run.html")
    expect(page.locator(".caption")).to_have_text("frame 0")
    return page


def test_step_scrub_and_keyboard(page):
    for act, frame in [
        (lambda: page.keyboard.press("End"), 199),
        (lambda: page.keyboard.press("ArrowRight"), 199),
        (lambda: page.get_by_label("Step back").click(), 198),
        (lambda: page.get_by_label("Frame", exact=True).fill("50"), 50),
        (lambda: page.keyboard.press("ArrowLeft"), 49),
        (lambda: page.keyboard.press("Home"), 0),
        (lambda: page.get_by_label("Step forward").click(), 1),
    ]:
        act()
        expect(page.locator(".caption")).to_have_text(f"frame {frame}")
        expect(page.locator("polyline")).to_have_count(frame + 1)


def test_play_pause_and_speed(page):
    page.clock.install(time=0)
    page.clock.pause_at(100)
    for act, frame in [
        (lambda: page.keyboard.press(" "), 10),
        (lambda: page.keyboard.press("+"), 30),
        (lambda: page.get_by_role("button", name="Pause").click(), 30),
        (lambda: page.get_by_label("Speed").select_option("0.5"), 30),
        (lambda: page.get_by_role("button", name="Play").click(), 35),
    ]:
        act()
        page.clock.run_for(1010)
        expect(page.locator(".caption")).to_have_text(f"frame {frame}")
    page.clock.run_for(60_000)
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_switches_choices_and_markup(page):
    svg = page.locator("svg")
    expect(svg).to_have_text(f"{MARKUP}chose a")
    page.get_by_label("show more").check()
    page.get_by_role("button", name="b", exact=True).click()
    expect(svg).to_have_text(f"secret{MARKUP}chose b")
    page.keyboard.press("n")
    expect(svg).to_contain_text("chose a")


def test_the_browser_and_matplotlib_draw_the_same(page):
    page.locator("svg").evaluate("svg => svg.style = 'width: 400px; height: 200px'")
    shot = Bitmap.open(io.BytesIO(page.locator("svg").screenshot())).convert("RGB")
    still = next(REPLAY.bitmaps([0]))
    for point in [(50, 40), (220, 30), (260, 30), (220, 70), (310, 30), (350, 70), (90, 120)]:
        np.testing.assert_allclose(shot.getpixel(point), still.getpixel(point), atol=3)
    assert still.getpixel((220, 70)) == (0, 0, 255)


def test_inline_players_are_independent_and_have_a_still(open_page, tmp_path):
    html = REPLAY._repr_html_()
    page = open_page(write(tmp_path / "two.html", f'<meta charset="utf-8">{html}{html}'))
    page.get_by_label("Step forward").first.click()
    expect(page.locator(".caption")).to_have_text(["frame 8", "frame 7"])
    untrusted = open_page(write(tmp_path / "untrusted.html", html.partition("<script>")[0]))
    assert untrusted.get_by_alt_text("frame 199").evaluate("image => image.naturalWidth") == 400


def test_a_gif_moves(tmp_path):
    REPLAY.save(tmp_path / "run.gif")
    assert Bitmap.open(tmp_path / "run.gif").n_frames == 150
