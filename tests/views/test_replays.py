"""Each model's replay, in a real browser."""

from helpers import run
from playwright.sync_api import expect

from course import culture
from course.agents import simulate, wrens
from course.agents.grid import Maze
from course.culture import (
    Society,
    SocietySettings,
)
from course.game import Level
from course.views.game import Garden
from course.views.robot import Board, robot_replay
from course.views.society import watch
from course.views.wrens import wrens_replay


def test_the_demo_in_a_browser(open_page, tmp_path):
    run("course", "demo", "robot", "--agent", "state-machine", "--save", tmp_path / "robot.html")
    page = open_page(tmp_path / "robot.html")
    expect(page.locator(".caption")).to_contain_text("Step 1: north")
    expect(page.locator("svg")).to_contain_text("w2 ¬w4 → east")
    page.keyboard.press("End")
    expect(page.locator(".caption")).to_contain_text("ate every dot")


def test_a_still_of_a_robot_claims_no_dot_that_it_shows():
    replay = robot_replay(simulate(Maze.parse("P.."), lambda percept: "east"))
    assert "Step 2: east. The last dot is next." in replay.svg()
    assert "ate every dot" not in replay.svg() and "ate every dot" in replay.frames[-1].caption


def test_a_huge_maze_is_one_image_with_each_cell_in_its_place():
    text = "\n".join(["%" * 120, "%P" + " " * 115 + ".%%", *["%" + " " * 118 + "%"] * 3, "%" * 120])
    level = Level.parse(text)
    board, garden = Board(level.maze), Garden(level)

    def colour(image, point):
        scale = image.columns / image.width
        return (
            "#"
            + image.pixels[int((point[1] - image.y) * scale), int((point[0] - image.x) * scale)]
            .tobytes()
            .hex()
        )

    [image] = board.whole()
    seen = [colour(image, board.centre((x, 1))) for x in (116, 117, 118)]
    assert seen == ["#ffffff", "#e69f00", "#3b4252"]
    for food, wanted in ([(117, 1)], "#e69f00"), ([], "#fbf5e6"):
        assert colour(garden.stage(food)[0], garden.centre((117, 1))) == wanted


def test_clicking_a_wren_and_the_senses_switch(open_page, tmp_path):
    wrens_replay(wrens.live(seed=0)).save(path := tmp_path / "wrens.html")
    assert path.stat().st_size < 300_000
    page = open_page(path)
    for number in (3, 1):
        page.get_by_role("button", name=f"wren {number}").click()
        expect(page.locator("svg")).to_contain_text(f"Wren {number}:")
    target, output = (
        page.get_by_text(word, exact=True).bounding_box()["y"] for word in ("target", "output")
    )
    assert target < output
    expect(page.locator("circle[r='50']")).to_have_count(0)
    page.get_by_label("show senses").check()
    expect(page.locator("circle[r='50']")).to_have_count(4)
    page.get_by_label("Frame", exact=True).fill("299")
    expect(page.locator(".caption")).to_have_text("Late: step 25,000 of 25,000")


def test_clicking_an_agent_shows_its_mind(open_page, tmp_path):
    society = Society(SocietySettings(size=4), seed=1)
    watch(society, 6).save(tmp_path / "society.html")
    page = open_page(tmp_path / "society.html")
    expect(page.locator(".caption")).to_contain_text("Iteration 0")
    page.keyboard.press("End")
    page.get_by_role("button", name="row 2, column 3").click()
    expect(page.locator("svg")).not_to_contain_text("row 1, column 1")
    mind = page.locator("svg g g g", has_text="The agent in row 2, column 3").last
    expect(mind).to_contain_text(culture.describe(society.actions[6]))
    expect(mind).to_contain_text("".join(f"{bias:.2g}" for bias in society.biases[6]))
    expect(mind.locator("circle")).to_have_count(18)
