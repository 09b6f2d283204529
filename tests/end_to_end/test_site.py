"""`course site` on a lecturer's own notebooks."""

import nbformat
import pytest
from click.testing import CliRunner
from helpers import cell, notebook, write, zipped
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image
from playwright.sync_api import expect

from course import site
from course.cli import main
from course.views.drawing.page import png


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Builds a site from one lecture of these cells, with no demos."""
    monkeypatch.setattr(site, "EXHIBITS", [])

    def build(*cells):
        write(tmp_path / "mine/week #1.ipynb", nbformat.writes(new_notebook(cells=list(cells))))
        arguments = ["site", str(tmp_path / "out"), "--lectures", str(tmp_path / "mine")]
        return CliRunner().invoke(main, arguments)

    return build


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
    expect(page.locator("mtext")).to_have_text("a<b R&D")
    expect(page.locator("sub")).to_have_text("i")
    expect(page.locator("mtr")).to_have_text(["y=1", "z∈ℝ"])
    assert page.evaluate("[...document.images].map((image) => image.naturalWidth)") == [7, 8, 9]
    expect(page.locator(".output pre")).to_have_text(["red", "ZeroDivisionError: division by zero"])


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
