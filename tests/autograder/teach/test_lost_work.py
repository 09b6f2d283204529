"""No command writes over what would be missed, and the gradebook can be brought back."""

import os
import shutil

import pytest
from click.testing import CliRunner
from helpers import hand_in, plain_course, solved, sql, write, zipped
from instructor import BY_HAND, regrade, table

from autograder.cli import main
from autograder.errors import Refusal
from autograder.teach.gradebook.backups import back_up, copies

pytestmark = pytest.mark.slow


def autograder(course, command):
    words = [str(course / word) if "." in word else word for word in command.split()]
    return CliRunner().invoke(main, [*words, "--course", str(course)])


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    course = plain_course(tmp_path_factory.mktemp("busy"))
    shutil.copytree(course / "source/ps", course / "source/two")
    hand_in(course, "a", solved())
    regrade(course)
    write(course / "canvas.csv", "Student,ID,SIS Login ID,Section,ps (1)\nA,1,a,A,\n")
    write(course / "submissions.zip", zipped({"a_1_1_ps.ipynb": solved()}))
    write(course / "roster.csv", "id\na\n")
    write(course / "index.html", "<h1>Mine</h1>")
    write(course / "header.ipynb", solved())
    (course / "link.csv").symlink_to(course / "gradebook.db")
    for _ in range(2):  # each may replace its own kind
        for command in (
            "export ps --out marks.csv --feedback feedback.zip",
            "export ps --into canvas.csv --out upload.csv",
            "gradescope ps --out g.zip",
            "report ps",
        ):
            done = autograder(course, command)
            assert done.exit_code == 0, done.output
    return course


@pytest.mark.parametrize(
    "command",
    [
        "export ps --out gradebook.db",
        "export ps --out link.csv",
        "export ps --out source/../.autograder-secret",
        "export ps --out nbgrader_config.py",
        "export ps --out header.ipynb",
        "export ps --out source/ps/data.txt",
        "export ps --out submitted/a/ps/timestamp.txt",
        "export ps --out reports/ps.html",
        "export ps --out canvas.csv",
        "export ps --out roster.csv",
        "report ps --out index.html",
        "export ps --into canvas.csv --out canvas.csv",
        "export ps --out new.zip --feedback new.zip",
        "export ps --out new.csv --feedback submissions.zip",
        "export ps --out new.csv --feedback g.zip",
        "report ps --out source/ps/ps.ipynb",
        "report ps --out feedback/a/ps/ps.html",
        "report ps --out reports/two.html",
        "report ps --out marks.csv",
        "gradescope ps --out release/ps/g.zip",
        "gradescope ps --out feedback.zip",
    ],
)
def test_an_output_replaces_nothing_else(busy, command):
    def files():
        return {path: path.read_bytes() for path in busy.rglob("*") if path.is_file()}

    before, done = files(), autograder(busy, command)
    assert done.exit_code == 1 and "nothing was written" in done.output
    assert files() == before


@pytest.mark.parametrize("damage", [b"id,mark\n" * 99, b"", None])
def test_a_lost_gradebook_names_the_copy_that_has_the_marks(course, damage):
    hand_in(course, "a", solved())
    regrade(course)
    sql(course, BY_HAND, 3, "why")
    marks = table(course)
    (course / "gradebook.db").unlink() if damage is None else write(course / "gradebook.db", damage)
    with pytest.raises(Refusal) as refusal:
        table(course)
    latest = copies(course / "backups")[-1]
    assert str(latest) in str(refusal.value)
    shutil.copy(latest, course / "gradebook.db")
    assert table(course) == marks and marks["a"][0] == "10.0"


def test_a_few_copies_are_kept(tmp_path):
    sql(tmp_path, "CREATE TABLE t (a)")
    for day in range(1, 10):
        for hour in ("09", "17"):
            os.utime(write(tmp_path / f"b/gradebook-2020-01-0{day}-{hour}0000.db", ""), (0, 0))
    for _ in range(2):
        back_up(tmp_path / "gradebook.db", tmp_path / "b")
    old = ["04-17", "05-17", "06-17", "07-17", "08-09", "08-17", "09-09", "09-17"]
    assert [copy.name[18:23] for copy in copies(tmp_path / "b")[:-1]] == old
