"""The code in the page on writing checks works, and the manual's links lead somewhere."""

import re

from helpers import ROOT, write

from autograder.marking.judge import load_checks

RIGHT = """
clip = min
twice = lambda f, x: f(f(x))
class Counter:
    def __init__(self, start): self.total = start
    def add(self, x): self.total += x
"""


def test_the_checks_in_the_manual_tell_right_from_wrong(tmp_path, monkeypatch):
    blocks = re.findall(
        r"```python\n(from autograder.*?)```", (ROOT / "docs/checks.md").read_text(), re.DOTALL
    )
    assert len(blocks) == 2
    monkeypatch.syspath_prepend(tmp_path)
    for number, block in enumerate(blocks):
        write(tmp_path / f"manual{number}.py", block)
        check = load_checks(f"manual{number}", tmp_path)
        wrong = RIGHT.replace("min", "max").replace("f(f(x))", "f(x)").replace("+=", "=")
        for name in check.exercises:
            for code, expected in [(RIGHT, 1), (wrong, 0)]:
                exec(f"{code}\nscore = check({name!r})", namespace := {"check": check})
                assert namespace["score"] == expected


def test_links():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
