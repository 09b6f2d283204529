"""`course site` on a lecturer's own notebooks."""

import json
import re
import zipfile

import nbformat
import pytest
from browsing import PHONE
from click.testing import CliRunner
from helpers import cell, notebook, write, zipped
from lecturing import typed
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect

from autograder.prose.markdown import Prose
from course import workspace
from course.cli import main
from course.views.drawing.page import png

# How many equations have a neighbouring character on another line.
STRANDED = """(all) => all.filter((math) => [math.previousSibling, math.nextSibling].some((text, after) => {
    const range = new Range(), at = after ? 0 : text.length - 1, box = math.getBoundingClientRect();
    range.setStart(text, at), range.setEnd(text, at + 1);
    return Math.abs(range.getBoundingClientRect().bottom - box.bottom) > 15;
})).length"""


def test_your_own_lecture_and_a_failed_rebuild(build, tmp_path, open_page):
    title = new_markdown_cell(
        "```\n# a comment\n```\n# Less <b>than\n\nIf $a<b$ then $\\frac{a}{b} < 1$."
    )
    assert build(title, new_code_cell("print('<i>', 6 * 7)")).exit_code == 0
    failed = build(new_code_cell("1 / 0"))
    assert failed.exit_code == 1 and "week #1.ipynb stopped with ZeroDivisionError" in failed.output
    assert "starts '1 / 0'" in failed.output
    page = open_page(tmp_path / "out/index.html", tmp_path)
    page.get_by_role("link", name="Less than").click()
    expect(page.locator(".output")).to_have_text("<i> 42")
    expect(page.locator("math")).to_have_text(["a<b", "ab<1"])


def test_what_lecturers_write(build, tmp_path, open_page):
    (tmp_path / "mine").mkdir()
    Image.new("RGB", (7, 7)).save(tmp_path / "mine/my fig.png")
    write(tmp_path / "mine/notes.pdf", "notes")
    write(tmp_path / "exam.pdf", "exam")
    pasted = {"a.png": {"image/png": png(Image.new("RGB", (8, 8)))}}
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
    built = build(
        new_markdown_cell(r"$\newcommand{\R}{\mathbb{R}} \text{a<b R\&D}$ x<sub>i</sub>"),
        new_markdown_cell(r"$$\begin{aligned} y &= 1 \label{y} \\ z &\in \R \end{aligned}$$"),
        new_markdown_cell(r"![](my%20fig.png) [notes](notes.pdf) [exam](../exam.pdf) $\nosuch$"),
        new_markdown_cell('<img src="attachment:a.png">', attachments=pasted),
        new_code_cell(f"from IPython.display import SVG\nSVG({svg!r})"),
        new_code_cell("print('\\x1b[31mred'); 1 / 0", metadata={"tags": ["raises-exception"]}),
    )
    assert built.exit_code == 0 and r"cannot show \nosuch, ../exam.pdf" in built.stderr
    assert [file.name for file in (tmp_path / "out").rglob("*.pdf")] == ["notes.pdf"]
    page = open_page(tmp_path / "out/lectures/week #1.html", tmp_path)
    expect(page.locator("mtext")).to_have_text(["a<b R&D", r"\nosuch"])
    expect(page.locator("sub")).to_have_text("i")
    expect(page.locator("mtr")).to_have_text(["y=1", "z∈ℝ"])
    assert page.evaluate("[...document.images].map((image) => image.naturalWidth)") == [7, 8, 9]
    expect(page.locator(".output pre")).to_have_text(["red", "ZeroDivisionError: division by zero"])


def test_on_a_phone_no_panel_is_out_of_sight_and_maths_keeps_its_punctuation(
    build, tmp_path, open_page
):
    robot = """from course.agents import Reactive, simulate
from course.agents.mazes import HALL
from course.views.robot import robot_replay
robot_replay(simulate(HALL, Reactive()), rules=False)"""
    lines = "\n\n".join(f"{'i' * n} (${'x' * 20}$), so" for n in range(10, 50))
    assert not build(new_markdown_cell(lines), new_code_cell(robot)).exit_code
    page = open_page(tmp_path / "out/lectures/week #1.html", tmp_path, PHONE)
    # In one step, since the player draws its shapes anew once it knows its width.
    right = """(scene) => [...scene.querySelectorAll("text")]
        .find((text) => text.textContent === "sensors").getBoundingClientRect().right"""
    assert 0 < page.locator(".scene", has_text="sensors").evaluate(right) < PHONE["width"]
    assert page.locator("math").evaluate_all(STRANDED) == 0


def test_private_cells_are_not_published(build, tmp_path):
    refused = build(new_code_cell("### BEGIN SOLUTION\nx = 1\n### END SOLUTION"))
    assert "BEGIN SOLUTION" in refused.output and not (tmp_path / "out").exists()
    assert not build(
        new_code_cell("x = len('PRIVATE')", metadata={"tags": ["remove-cell"]}),
        new_markdown_cell("PRIVATE", metadata={"slideshow": {"slide_type": "notes"}}),
        new_code_cell("print(x * 111)"),
    ).exit_code
    published = "".join(file.read_text() for file in tmp_path.glob("out/lectures/*"))
    assert "PRIVATE" not in published and ">777" in published


def test_other_files_are_never_overwritten(build, tmp_path):
    write(tmp_path / "out/index.html", "mine")
    assert "holds other files" in build(new_code_cell("1")).output
    assert (tmp_path / "out/index.html").read_text() == "mine"


SOLVED = "def f():\n    ### BEGIN SOLUTION\n    return 1\n    ### END SOLUTION\n"
CUSTOM = "c.ClearSolutions.begin_solution_delimeter = 'DEBUT REPONSE'"


@pytest.mark.parametrize(
    "secret",
    [
        new_code_cell("x = 1", metadata={"nbgrader": {"solution": True}}),
        new_markdown_cell("Because.", metadata={"nbgrader": {"solution": True}}),
        new_code_cell("x = 1", metadata={"tags": ["solution"]}),
        new_code_cell("assert True", metadata={"nbgrader": {"grade": True}}),
        new_code_cell("x = 1  # begin solution"),
        new_code_cell("### Begin Hidden Test\nassert True"),
        new_markdown_cell("=== begin mark scheme ===\n2 points"),
        new_code_cell("# debut reponse\nx = 1"),
        new_code_cell("print(open('solved.py').read())"),
    ],
    ids=lambda secret: secret.source[:20],
)
def test_a_secret_cell_is_refused(build, tmp_path, secret):
    write(tmp_path / "nbgrader_config.py", CUSTOM)
    write(tmp_path / "mine/solved.py", SOLVED)
    assert "would be published" in build(secret).output
    assert not list(tmp_path.glob("out/*"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("f.py", SOLVED),
        ("f.R", "# DEBUT REPONSE"),
        ("f.txt", SOLVED.lower().encode("utf-16")),
        ("f.zip", zipped({"f.py": SOLVED})),
        ("f.ipynb.bak", notebook(cell("x = 1", "x", solution=True))),
    ],
    ids=lambda value: value if str(value).startswith("f.") else "",
)
def test_a_linked_secret_is_refused(build, tmp_path, name, content):
    write(tmp_path / "mine/nbgrader_config.py", CUSTOM)
    write(tmp_path / "mine" / name, content)
    assert f"{name} has" in build(new_markdown_cell(f"[file]({name})")).output
    assert not list(tmp_path.glob("out/*"))


def test_the_download_holds_only_what_the_page_shows(build, tmp_path):
    pasted = {
        name: {"image/png": data} for name, data in [("a", "PRIVATE0"), ("a.png", "SHOWN000")]
    }
    book = new_notebook(metadata={"widgets": {"state": "PRIVATE"}})
    book.cells = [
        new_markdown_cell("We begin solutions so: ![](attachment:a.png)", attachments=pasted),
        new_code_cell("1", outputs=[nbformat.v4.new_output("stream", text="PRIVATE")]),
        new_code_cell("len('PRIVATE') * 111", metadata={"tags": ["remove-input"]}),
        new_code_cell("'private'.upper()", metadata={"tags": ["remove_output"]}),
    ]
    write(tmp_path / "mine/old.ipynb", nbformat.writes(book))
    assert build().exit_code == 0
    page, download = (
        (tmp_path / f"out/lectures/old.{kind}").read_text() for kind in ("html", "ipynb")
    )
    assert "PRIVATE" not in page + download and "SHOWN000" in download and ">777" in page


def test_the_lectures_are_never_overwritten(build, tmp_path):
    note = new_markdown_cell("Mine", metadata={"tags": ["remove-cell"]})
    assert build(note).exit_code == 0
    lecture, published = tmp_path / "mine/week #1.ipynb", tmp_path / "out/lectures/week #1.ipynb"
    write(published, lecture.read_text())
    arguments = ["site", str(tmp_path / "out"), "--lectures", str(published.parent)]
    assert "overwrite the lectures" in CliRunner().invoke(main, arguments).output
    assert "Mine" in published.read_text()
    published.unlink()
    published.symlink_to(lecture)
    assert build(note).exit_code == 0
    assert "Mine" in lecture.read_text() and "Mine" not in published.read_text()


def test_titles_links_and_search(build, tmp_path, open_page):
    write(
        tmp_path / "mine/signs.md",
        "# Signs\n\n## The rate\n\nWe write $\\eta$, as in [a](a.ipynb).",
    )
    write(tmp_path / "mine/diary.md", "PRIVATE")
    build(
        new_markdown_cell("# Half is $\\frac{1}{2}$\n\n## Gödel's $x^2$\n\nA wren sings."), name="a"
    )
    links = "# B\n\n[half](./a.ipynb#Gödel's-$x^2$) [signs](signs.md) <script>zebra</script> `</script>`"
    assert not build(new_markdown_cell(links.replace("zebra", "'zebra'")), name="b").stderr
    assert not list(tmp_path.glob("out/**/diary*"))
    page = open_page(tmp_path / "out/index.html", tmp_path)
    expect(page.locator(".syllabus mfrac")).to_have_count(1)
    page.get_by_role("link", name="B", exact=True).click()
    page.get_by_role("link", name="half", exact=True).click()
    expect(page).to_have_title("Half is 1/2")
    expect(page.locator("h2:target")).to_be_visible()
    page.get_by_role("searchbox").fill("WRENS godel")
    page.keyboard.press("Enter")
    expect(page.locator(".found a")).to_have_text(["Gödel's x^2"])
    expect(page.locator("mark")).to_have_text("wren")
    for nothing in ("zebra", "wren <img src=x> ("):
        page.get_by_role("searchbox").fill(nothing)
        expect(page.get_by_role("status")).to_contain_text("No section")
    page.get_by_role("searchbox").fill("η write")
    page.get_by_role("link", name="The rate").click()
    expect(page).to_have_title("Signs")


def test_what_is_withdrawn_goes_and_what_is_not_ours_stays(build, tmp_path):
    write(tmp_path / "mine/exam.txt", "WITHDRAWN")
    build(
        new_markdown_cell("# WITHDRAWN [x](exam.txt)"), typed("notes", "WITHDRAWN"), name="01-tlu"
    )
    build(new_markdown_cell("# More"), name="01b-more")
    assert "assignments/01-tlu.ipynb" in (tmp_path / "out/lectures/01b-more.html").read_text()
    write(tmp_path / "out/lectures/own.html", "mine")
    (tmp_path / "mine/01-tlu.ipynb").unlink()
    assert build(name=None).exit_code == 0
    files = [file for file in (tmp_path / "out").rglob("*") if file.is_file()]
    assert not [f for f in files if "01-tlu" in f.name or b"WITHDRAWN" in f.read_bytes()]
    assert (tmp_path / "out/lectures/own.html").read_text() == "mine"
    assert "no notebook 02*" in build(name=None, options=["--only", "02"]).output


def test_a_site_of_every_unit_offers_the_project(build, tmp_path, monkeypatch):
    originals = workspace.originals()
    monkeypatch.setattr(workspace, "originals", lambda: [originals[0], originals[-1]])
    build(new_markdown_cell("# Mine"))
    assert "09-project" not in (tmp_path / "out/index.html").read_text()
    build(new_markdown_cell("# Units"), name="01-tlu")
    assert 'href="assignments/09-project.zip"' in (tmp_path / "out/index.html").read_text()
    with zipfile.ZipFile(tmp_path / "out/assignments/09-project.zip") as pack:
        assert pack.namelist() == ["09-project/09-project.ipynb", "09-project/agent.py"]
        assert pack.read("09-project/agent.py") == originals[-1].with_name("agent.py").read_bytes()


def test_interact_and_plots_show_how_they_start(build, tmp_path):
    code = """import ipywidgets, matplotlib.pyplot as plt
@ipywidgets.interact(x=(0, 222))
def show(x):
    print(x * 7)
    plt.plot([0, x])"""
    assert build(new_code_cell(code)).exit_code == 0
    page = (tmp_path / "out/lectures/week #1.html").read_text()
    assert ">777" in page and "data:image/png" in page and "interactive(children" not in page


def test_a_kernel_that_dies_stops_the_build(build):
    assert "stopped: Kernel died" in build(new_code_cell("import os; os._exit(1)")).output


def test_a_rebuild_runs_only_what_has_changed(build, tmp_path):
    data, module = write(tmp_path / "data.txt", "1"), write(tmp_path / "mine/own.py", "x = 1")
    source = "import own, uuid; open('../data.txt').read(); print(uuid.uuid4())"
    seen = set()

    def has_run(words="", code=source, **how):
        assert not build(new_markdown_cell(words), new_code_cell(code), **how).exit_code
        page = (tmp_path / "out/lectures/week #1.html").read_text()
        assert words in page
        token = page.partition('class="stdout">')[2][:36]
        is_new = token not in seen
        seen.add(token)
        return is_new

    assert has_run() and not has_run("New words")
    for file in (data, module):
        write(file, "x = 22")
        assert has_run()
    assert has_run(options=["--fresh"])
    shell = f"{source}\n!echo"  # there is no telling what that reads
    assert has_run(code=shell) and has_run(code=shell)


def published(folder):
    files = (f for f in folder.rglob("*") if f.is_file() and f.name != "files.json")
    named = {re.sub(r"speaker-\w+", "speaker", str(f.relative_to(folder))): f for f in files}
    return {name: f.read_bytes() for name, f in named.items() if f.parent.name != "runs"}


def test_a_rebuild_sets_only_changed_text_and_gives_the_same_site(build, tmp_path, monkeypatch):
    set_now, render = [], Prose.render
    monkeypatch.setattr(Prose, "render", lambda *given: set_now.append(given[1]) or render(*given))

    def rebuild(*cells, **how):
        set_now.clear()
        done, texts = build(*cells, **how), sorted(set_now)
        after = published(tmp_path / "out")
        fresh = build(name=None, options=["--fresh", *how.get("options", [])])
        assert not done.exit_code and done.output == fresh.output
        assert after == published(tmp_path / "out")
        return texts, done.output

    first = r"# One $\newcommand{\w}{7}$ $\nope$ [two](b.ipynb) [it](sheet.md) ![a](a.svg)"
    write(tmp_path / "mine/sheet.md", "A sheet")
    write(tmp_path / "mine/a.svg", "<svg/>")
    build(new_markdown_cell(first), typed("notes", r"2 min $\w$"), name="a")
    texts, said = rebuild(name=None)
    assert not texts and "cannot show \\nope, b.ipynb" in said
    assert "b.ipynb" not in rebuild(new_markdown_cell("# Two"), name="b")[1]
    assert rebuild(new_markdown_cell("# Deux"), name="b")[0] == ["# Deux"]
    assert "Deux" in (tmp_path / "out/lectures/a.html").read_text()  # as the next lecture
    write(tmp_path / "mine/a.svg", "<svg></svg>")
    (tmp_path / "out/slides/a.html").unlink()
    assert not rebuild(name=None, options=["--title", "Mine"])[0]
    for record in tmp_path.glob("out/speaker-*/runs/*"):
        record.write_bytes(record.read_bytes()[:-1])
    assert first in rebuild(name=None)[0]


def test_a_rebuild_refuses_what_has_become_a_secret(build, tmp_path):
    assert not build(new_code_cell("print('PSS' + 'T')")).exit_code
    write(tmp_path / "nbgrader_config.py", "c.ClearSolutions.begin_solution_delimeter = 'PSST'")
    assert "would be published" in build(name=None).output


def test_a_missing_picture_is_refused_before_anything_runs(build, tmp_path):
    done = build(new_code_cell("open('ran', 'w')"), new_markdown_cell("![a](attachment:a.png)"))
    assert "a.png is missing" in done.output and not (tmp_path / "mine/ran").exists()


def test_a_course_of_your_own_has_its_own_title(build, tmp_path):
    def front(**how):
        build(new_markdown_cell("# Rivers"), **how)
        return (tmp_path / "out/index.html").read_text()

    assert "<h1>Mine</h1>" in (page := front()) and "one neuron" not in page
    assert "<h1>R&amp;D &lt;1&gt;</h1>" in front(options=["--title", "R&D <1>"])
    assert not any(b"Neural agents" in data for data in published(tmp_path / "out").values())
    assert "<h1>Neural agents</h1>" in (page := front(name="01-tlu")) and "one neuron" in page


@pytest.mark.parametrize("options", [[], ["--lecturer"]])
def test_only_a_lecturers_copies_hold_the_notes(tmp_path, monkeypatch, options):
    cells = [typed("slide", "é"), typed("notes", "b"), typed("", "c", new_code_cell, "remove-cell")]
    write(tmp_path / "ours/a.ipynb", nbformat.writes(new_notebook(cells=cells)))
    monkeypatch.setattr(workspace, "FOLDERS", {"lectures": tmp_path / "ours"})
    CliRunner().invoke(main, ["start", str(tmp_path / "copy"), "--no-open", *options])
    copy = json.loads((tmp_path / "copy/lectures/a.ipynb").read_bytes())
    assert [cell["source"][0] for cell in copy["cells"]] == (["é", "b", "c"] if options else ["é"])
