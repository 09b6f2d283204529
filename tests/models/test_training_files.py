"""Which column of a training set is the label, and which rows and columns count."""

import json
import tracemalloc
from contextlib import suppress

import pytest
from click.testing import CliRunner
from helpers import write

from course.cli import main
from course.files import read_examples

BITS = "0,0,1\n0,1,1\n1,0,0\n1,1,1\n"
NAMES = ["Sample A", "Sample B", "Sample C", "Sample D"]


@pytest.fixture
def read(tmp_path):
    return lambda text, label=None: read_examples(write(tmp_path / "a.csv", text), label)


@pytest.mark.parametrize(
    ("text", "column", "labels"),
    [
        ("a,b,c,d,y\n0,0,0,1,0\n1,1,1,0,1", "column 5 'y'", [0, 1]),
        ("a,b,c,d,e\n0,0,0,1,0\n1,1,1,0,1", "column 5 'e'", [0, 1]),
        ("Class,Age,Survived\n1,30,1\n2,40,0\n3,22,0", "column 3 'Survived'", [1, 0, 0]),
        ("class,a,b\n1,3,1\n0,4,2\n0,2,3", "column 1 'class'", [1, 0, 0]),
        ("label,x,y\n" + BITS, "column 1 'label'", [0, 0, 1, 1]),
        ("x,y,class\n" + BITS, "column 3 'class'", [1, 1, 0, 1]),
        ("ham,1,5\nspam,2,6\nham,3,7", "column 1", [0, 1, 0]),
        ("a,b,y,notes\n0,1,1\n1,0,0", "column 3 'y'", [1, 0]),
        ("a,b,y,notes\n0,1,1,seen\n1,0,0,seen", "column 3 'y'", [1, 0]),
        ("0,1,2\n1,0,1\n1,1,2", "column 3", [1, 0, 1]),
        ("0,1,+\n1,0,-", "column 3", [1, 0]),
        ("a,b,label\ncm,kg,kind\n0,1,1\n1,0,0", "column 3 'label'", [1, 0]),
    ],
)
def test_the_label_is_found_and_named(read, text, column, labels):
    (_, d), read_as = read(text)
    assert d.tolist() == labels and str(read_as).startswith(f"The label is {column}, ")


@pytest.mark.parametrize("headings", ["Class,Age,Survived", "class,x,y", "target,a,class", "d,a,b"])
def test_it_asks_where_two_columns_could_be_the_label(read, headings):
    text = f"{headings}\n{BITS}"
    with pytest.raises(ValueError, match=r"could be column 1 .* or column 3 .*--label"):
        read(text)
    for label in (headings.partition(",")[0].upper(), 1, "1"):
        (X, d), _ = read(text, label)
        assert (X.tolist(), d.tolist()) == ([[0, 1], [1, 1], [0, 0], [1, 1]], [0, 0, 1, 1])


@pytest.mark.parametrize("label", ["z", 0, 4, "a"])
def test_a_name_that_fits_no_one_column(read, label):
    with pytest.raises(ValueError, match="there are column 1 'a', column 2 'a', column 3 'y'"):
        read("a,a,y\n" + BITS, label)


@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize("heading", [None, "name", "who"])
def test_a_column_of_names_is_left_out(read, place, heading):
    rows = [line.split(",") for line in ["a,b,y", *BITS.split()]]
    for row, name in zip(rows, [heading, *NAMES], strict=True):
        row.insert(place, name)
    (X, d), read_as = read("\n".join(map(",".join, rows if heading else rows[1:])))
    assert (X.tolist(), d.tolist()) == ([[0, 0], [0, 1], [1, 0], [1, 1]], [1, 1, 0, 1])
    assert f"Left out: column {place + 1}" in str(read_as)


@pytest.mark.parametrize(
    "first", ["NA,NA,1", "NaN,1,1", "NaN,NaN,NaN", "?,?,yes", ",,1", "0,1,NA", "x,x,1", "1,0"]
)
@pytest.mark.parametrize("headings", ["", "a,b,y\n"])
def test_a_first_row_with_gaps_is_not_passed_over(read, first, headings):
    with pytest.raises(ValueError, match=f"line {1 + bool(headings)}, column"):
        read(f"{headings}{first}\n{BITS}")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0.5,NaN,spam\n1,2,ham\n3,4,spam", "line 1, column 2 has 'NaN'"),
        ("1,red,1\n2,blue,0\n3,green,0\n4,red,1\n5,red,1", "'red', which is not a number"),
        ("1,0,cat\n0,1,dog\n1,1,bird", "two labels"),
        ("1,1,1\n1_0,1,0", "not a number"),
        (BITS + "1,1,1,1", "line 5 should have 3 values, not 4"),
    ],
)
def test_what_is_not_guessed(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


@pytest.mark.parametrize(
    "text",
    [BITS * 500 + "1," * 10_000, "1," * 10_000 + "\n" + BITS * 500, BITS * 25_000],
    ids=range(3),
)
def test_memory_stays_in_proportion(read, text):
    read(BITS)  # so that no import is counted
    tracemalloc.start()
    with suppress(ValueError):
        read(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 25 * 2**20


def test_the_demo_takes_a_label_and_says_which_it_used(tmp_path):
    data = write(tmp_path / "a.csv", "Class,Age,Survived\n" + BITS)
    command = ["demo", "perceptron", f"--data={data}", "--label=survived"]
    said = CliRunner().invoke(main, [*command, f"--save={tmp_path}/a.png"]).output
    assert "The label is column 3 'Survived', and 1 stands for 1." in said
    figures = json.loads(CliRunner().invoke(main, [*command, "--json"]).output)
    assert (figures["label"], figures["label_column"]) == ("Survived", 3)
