"""What goes into JupyterLite, without a browser."""

import json
import subprocess
from urllib.parse import parse_qs, urlsplit

import nbformat
import pytest
from helpers import write
from lecturing import typed
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course import workspace
from course.site import lite
from course.site.lecture import Shelf
from course.site.lite import app, contents, kernel
from course.site.memory import Memory
from course.site.runtime import Runtime


def gathered(folder, *cells):
    """The files for one lecture, of which the site has passed only `data/` for publishing."""
    lecture = write(folder / "mine/week #1.ipynb", nbformat.writes(new_notebook(cells=[*cells])))
    write(folder / "vetted/data/a b.csv", "café".encode("cp1252"))
    shelf = Shelf([lecture], lecture.parent, Memory())
    return contents.gather(folder / "vetted", shelf.lectures + shelf.handouts(), [])


def test_only_what_the_site_publishes_goes_in(tmp_path):
    for name in ("data/a b.csv", "unlinked.txt", "refused.txt", "../outside.txt"):
        write(tmp_path / "mine" / name, "SECRET")
    write(tmp_path / "mine/notation.md", "# Symbols: θ")
    links = "[a](data/a%20b.csv) [b](refused.txt) [c](../outside.txt) [d](notation.md) [e](.)"
    files = gathered(
        tmp_path,
        new_markdown_cell(links),
        typed("notes", "SECRET"),
        typed("", "SECRET", new_code_cell, "remove-cell"),
    )
    assert sorted(files) == [
        f"lectures/{n}" for n in ("data/a b.csv", "notation.md", "week #1.ipynb")
    ]
    assert files["lectures/notation.md"].decode() == "# Symbols: θ"
    assert not any(b"SECRET" in data for data in files.values())


def test_an_assignment_comes_with_its_files(tmp_path):
    for name in ("ps.ipynb", "agent.py", "mazes/a.txt", ".secret", "__pycache__/agent.pyc"):
        write(tmp_path / "release/ps" / name, name)
    files = contents.gather(tmp_path, [], [tmp_path / "release/ps/ps.ipynb"])
    names = "agent.py", "mazes/a.txt", "ps.ipynb"
    assert files == {f"assignments/ps/{name}": name.encode() for name in names}


def test_the_listings_lead_to_every_file(tmp_path):
    files = {"a/b/c/x.csv": "é".encode("cp1252"), "a/y.py": "é".encode(), "d/z.ipynb": b"{}"}
    contents.write(tmp_path, files)

    def walk(path):
        listing = json.loads((tmp_path / "api/contents" / path / "all.json").read_bytes())
        for entry in listing["content"]:
            yield from walk(entry["path"]) if entry["type"] == "directory" else [entry]

    found = list(walk(""))
    assert {e["path"]: (tmp_path / "files" / e["path"]).read_bytes() for e in found} == files
    assert [(e["type"], e["mimetype"].startswith("text")) for e in found] == [
        ("file", False),
        ("file", True),
        ("notebook", True),
    ]


def test_an_address_carries_any_name():
    path = "lectures/week #1 & 2+3?.ipynb"
    assert parse_qs(urlsplit(lite.address(path)).query) == {"path": [path]}


@pytest.mark.slow  # the first time, it fetches the libraries
def test_a_library_that_the_browser_lacks_is_named(tmp_path, capsys):
    python, ours = kernel.Kernel(Runtime(tmp_path)), workspace.FOLDERS["lectures"]
    lectures = Shelf(sorted(ours.glob("01*.ipynb")), ours, Memory()).lectures
    python.warn_of_missing_libraries(contents.gather(tmp_path, lectures, workspace.originals()))
    assert "in the browser" not in capsys.readouterr().err
    code = "%time 1\nimport math, numpy, helper, pandas\nfrom matplotlib.pyplot import plot"
    files = gathered(tmp_path, new_code_cell(code), new_code_cell("not ( Python"))
    python.warn_of_missing_libraries(files | {"lectures/helper.py": b""})
    assert capsys.readouterr().err.endswith(
        "#1.ipynb: in the browser there is no matplotlib, pandas\n"
    )


RECOVER = """const [module, files, draft] = process.argv.slice(1).map(JSON.parse);
globalThis.location = "http://site.invalid/lite/lab/index.html";
const storage = {"draft http://site.invalid/lite/lab/ a/b": JSON.stringify(draft), "draft elsewhere": ""};
Object.setPrototypeOf(storage, {getItem: (key) => storage[key], removeItem: (key) => delete storage[key]});
Object.defineProperty(globalThis, "localStorage", {value: storage});
await (await import(module)).recover({
  get: async (path) => ({content: files[path], last_modified: "1970-01-01T00:00:05Z"}),
  copy: async (path, folder) => (files[`${folder}/copy`] = files[path], {path: `${folder}/copy`}),
  save: async (path, {content}) => (files[path] = content),
});
console.log(JSON.stringify([files, Object.keys(storage)]));"""


def recovered(stored, text, second, basis="1970-01-01T00:00:05Z"):
    """The files, once a draft from this `second` meets a file that was saved at the fifth."""
    module = (app.OURS / "keep.js").as_uri()
    facts = module, {"a/b": stored}, {"at": 1000 * second, "basis": basis, "text": text}
    command = ["node", "--input-type=module", "-e", RECOVER, *map(json.dumps, facts)]
    files, left = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert left == ["draft elsewhere"]
    return files


@pytest.mark.slow
def test_a_draft_never_costs_the_work_of_another_tab():
    assert recovered("saved", "draft", 9) == {"a/b": "draft"}
    assert recovered("saved", "draft", 9, "before") == {"a/b": "draft", "a/copy": "saved"}
    assert recovered("saved", "draft", 1, "before") == {"a/b": "saved", "a/copy": "draft"}
    assert recovered("same", "same", 1, "before") == {"a/b": "same"}


@pytest.mark.slow
def test_a_draft_gets_back_its_outputs_and_pictures():
    code, text = ({"cell_type": kind, "id": kind, "source": "x"} for kind in ("code", "markdown"))
    new, kept = code | {"id": "new"}, [text | {"attachments": {"a": 1}}, code | {"outputs": [1]}]
    book = {"metadata": {"m": 1}, "cells": [*kept[::-1], code | {"id": "deleted"}]}
    after = book | {"cells": [*kept, new | {"outputs": []}]}
    assert recovered(book, [text, code, new], 9) == {"a/b": after}
