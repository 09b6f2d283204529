"""Every reader decodes text and opens zips in the same way."""

import io
import struct
import zipfile
import zlib
from datetime import datetime

import pytest
from helpers import run, write, zipped

from autograder.lms.archive import open_download
from autograder.lms.sheet import Sheet
from autograder.notebooks.files import unpack
from autograder.teach.timestamps import read_timestamp
from autograder.userfiles.spreadsheet import escape_formula
from course.agents.grid import Maze
from course.evolution import load_genome, paint
from course.files import read_examples

PICBREEDER = """<genome><!-- é -->{}<node label="ink"><marking id="ink"/><activation>identity(x)</activation></node>
<link><source id="bias"/><target id="ink"/><weight>1</weight></link></genome>""".format(
    "".join(f'<node label="{n}"><marking id="{n}"/></node>' for n in ("bias", "x", "y", "d"))
)


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("", "cp1252"), *(("\ufeff", f"utf-{n}") for n in ("8", "16-le", "16-be"))],
)
def test_one_policy_for_text(tmp_path, mark, encoding):
    def saved(text):
        return write(tmp_path / "file", (mark + text).encode(encoding))

    assert read_examples(saved("1,thé\n0,café"))[1].positive == "thé"
    assert Maze.read(saved("Entrée\n%P.%")) == Maze.parse("%P.%")
    assert paint(load_genome(saved(PICBREEDER)), 1).tolist() == [[255]]
    assert read_timestamp(saved("2027-03-01\xa010:00").read_bytes()) == datetime(2027, 3, 1, 10)
    sheet = Sheet(path := saved("id,name\ns1,Zoë Sample"))
    assert (sheet.lines[0].person.name, sheet.table.to_bytes()) == ("Zoë Sample", path.read_bytes())


def unflagged(name, extra=b""):
    """A zip whose one name has these bytes, and no flag to say what they mean."""
    member = zipfile.ZipInfo("X" * len(name))
    member.extra = extra
    return zipped({member: "work"}).replace(b"X" * len(name), name)


def unicode_field(stored, name):
    return struct.pack("<HHBL", 0x7075, 5 + len(name), 1, zlib.crc32(stored)) + name


@pytest.mark.parametrize(
    "data",
    [
        zipped({"Øé/ü.ipynb": "work"}),
        unflagged("Øé/ü.ipynb".encode()),
        unflagged("Øe\u0301/u\u0308.ipynb".encode()),
        unflagged("Øé\\ü.ipynb".encode("cp850")),
        unflagged(b"__/_.ipynb", unicode_field(b"__/_.ipynb", "Øé/ü.ipynb".encode())),
    ],
    ids=["flagged", "Linux", "macOS", "Windows", "extra field"],
)
def test_accented_names_in_a_zip(tmp_path, data):
    assert unpack({"a.zip": data}) == ({"a.zip/Øé/ü.ipynb": b"work"}, [])
    with open_download(write(tmp_path / "a.zip", data)) as entries:
        assert [(str(entry.path), entry.read()) for entry in entries] == [("Øé/ü.ipynb", b"work")]


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA, zipfile.ZIP_ZSTANDARD])
def test_damage_is_reported_whatever_the_compression(method):
    with zipfile.ZipFile(file := io.BytesIO(), "w", method) as archive:
        archive.writestr("a.ipynb", str(list(range(999))))
    data = file.getvalue()
    assert unpack({"a.zip": data[:41] + b"\xff" * 30 + data[71:]})[1] == [
        "a.zip is a damaged or locked archive."
    ]


def test_formulas_are_escaped_and_numbers_are_not():
    assert [*map(escape_formula, [" =A1", "@x", "a=b", -1])] == ["' =A1", "'@x", "a=b", -1]


def test_the_models_load_no_decoder_until_they_read():
    models = "course.networks, course.agents.grid, course.evolution, course.culture"
    code = f"import sys, {models}; print({{'bs4', 'click'}} & set(sys.modules))"
    assert run("python", "-c", code) == "set()\n"
