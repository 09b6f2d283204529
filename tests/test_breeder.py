"""Breeding, in a real JupyterLab in a real browser."""

import json
import os
import secrets
import subprocess
import sys
import time

import nbformat
import numpy as np
import pytest
from helpers import BIN
from PIL import Image
from playwright.sync_api import expect

from course.evolution import Breeding, load_genome, paint

CELL = """from course.evolution import Breeding
from course.views.breeder import Breeder
Breeder(Breeding(colour=True, seed=1))"""


@pytest.fixture
def lab(tmp_path):
    """The address of a notebook that holds CELL, on a server of its own."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)], metadata=kernel)
    nbformat.write(book, tmp_path / "breed.ipynb")
    folders = {f"JUPYTER_{k}_DIR": str(tmp_path / k) for k in ("CONFIG", "RUNTIME", "DATA")}
    path, token = f"{BIN}{os.pathsep}{os.environ['PATH']}", secrets.token_hex()
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--LabApp.news_url=None"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    options += ["--LabApp.extension_manager=readonly"]
    environment = os.environ | folders | {"PATH": path, "JUPYTER_TOKEN": token}
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as server:
        try:
            while not list(tmp_path.glob("RUNTIME/jpserver-*.html")):
                assert server.poll() is None
                time.sleep(0.2)
            time.sleep(1)
            url = json.loads(next(tmp_path.glob("RUNTIME/jpserver-*.json")).read_text())["url"]
            yield f"{url}lab/tree/breed.ipynb?token={token}"
        finally:
            server.terminate()


def test_choose_breed_undo_and_save(browser, lab, tmp_path):
    page = browser.new_page(viewport={"width": 1300, "height": 1000})
    page.set_default_timeout(90_000)
    page.goto(lab)
    page.get_by_text("| Idle").wait_for()
    page.locator(".jp-Cell .cm-content").first.click()
    page.keyboard.press("Control+Enter")

    def press(name, status=None):
        page.get_by_role("button", name=name, exact=True).click()
        if status:
            page.get_by_text(status).wait_for()

    def tiles():
        return page.locator(".grid img").evaluate_all("images => images.map(image => image.src)")

    press("Picture 2")
    first = tiles()
    press("Picture 7")
    press("Next generation", "Generation 1.")
    assert tiles()[:2] == [first[2], first[7]] and len(set(tiles()) - set(first)) > 8
    press("Picture 9")
    expect(page.locator(".family img")).to_have_count(2, timeout=30_000)
    (tmp_path / "picture-1.png").write_text("mine")
    press("Save", "Saved picture-2.png")
    page.screenshot(path=tmp_path / "lab.png")
    press("Undo", "Generation 0.")
    assert tiles() == first and (tmp_path / "picture-1.png").read_text() == "mine"

    twin = Breeding(colour=True, seed=1)
    twin.breed([2, 7])
    saved = load_genome(tmp_path / "picture-2.json")
    assert saved == twin.litter[9].genome
    assert (np.array(Image.open(tmp_path / "picture-2.png")) == paint(saved, 1024)).all()
