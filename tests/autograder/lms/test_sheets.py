"""Rosters and worksheets as a spreadsheet leaves them, and the names that they bring."""

import pytest
from campus import Moodle, Teacher, Upload, Week, table, work
from helpers import write

from autograder.errors import Refusal
from autograder.lms.groups import read_groups
from autograder.lms.marks import find_column
from autograder.lms.sheet import Sheet
from autograder.lms.worksheet import Worksheet
from autograder.teach.gradebook.book import open_gradebook

GERMAN = [
    line.split(";")
    for line in [
        "ID;Vollständiger Name;E-Mail-Adresse;Zustand;Bewertung;Bestwertung;Änderbar;Zuletzt;Feedback",
        "Teilnehmer/in17;Ann Sample;ann@example.invalid;Abgegeben;;{};Ja;-;",
        "Teilnehmer/in18;Bob Sample;bob@example.invalid;Entwurf (nicht abgegeben);3,5;{};Ja;-;",
    ]
]
WIDE = str.maketrans("0123456789,", "０１２３４５６７８９，")


@pytest.mark.parametrize("most", ["20,00", "20"])
@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("digits", [{}, WIDE])
def test_a_translated_worksheet_either_way_round_and_in_any_digits(tmp_path, most, way, digits):
    rows = [[cell.format(most).translate(digits) for cell in row[::way]] for row in GERMAN]
    sheet = Sheet(write(tmp_path / "w.csv", table(rows)))
    column, status = find_column(sheet, "ps", None), Worksheet(sheet).status
    assert (column.heading, column.out_of, sheet.headings[status]) == ("Bewertung", 20, "Zustand")
    people = [(line.person.key, line.person.name) for line in sheet.lines]
    assert people == [("17", "Ann Sample"), ("18", "Bob Sample")]
    column.write(sheet.lines[1], 7.5)
    rows[2][column.index] = "7,5"
    assert sheet.table.to_bytes().decode() == table(rows)


def test_marks_never_go_into_a_column_of_words(tmp_path):
    rows = [[cell.format("20,00") for cell in [*r[:4], r[5], r[4], *r[6:]]] for r in GERMAN]
    with pytest.raises(Refusal, match="Give --column"):
        find_column(Sheet(write(tmp_path / "w.csv", table(rows))), "ps", None)


@pytest.mark.parametrize("last", ["Total,", "TOTAL:,2", "Grand Total,1.5", "Summe,2", ",Total"])
def test_a_row_of_totals_is_nobody(tmp_path, last):
    file = write(tmp_path / "g.csv", f"id,group\nann,1\ntotal,Red\n{last}\n")
    assert [(who.login, group) for who, group in read_groups(file)] == [
        ("ann", "1"),
        ("total", "Red"),
    ]


@pytest.mark.parametrize(
    ("whole", "split"),
    [
        ("Ann Sample", ("Ann", "Sample")),
        ("Sample Ann", ("Ann", "Sample")),
        ("Ann Maria Sample", ("Ann Maria", "Sample")),
        ("Ann von Other", ("Ann", "von Other")),
        ("Wholly Other", (None, "Wholly Other")),
    ],
)
def test_a_whole_name_is_split_as_the_known_one_was(tmp_path, whole, split):
    teacher, week = Teacher(tmp_path, Moodle), Week("ps", ["ann"], [Upload("ann", work(7))])
    teacher.collect(week, roster="id,first,last,email\nann,Ann,Sample,ann@example.invalid\n")
    teacher.collect(week, roster=Moodle().sheet(week).replace("Ann Sample", whole))
    with open_gradebook(teacher.course) as book:
        [row] = book.directory("ps").students.values()
        assert (row.first_name, row.last_name) == split
