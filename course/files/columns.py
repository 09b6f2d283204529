"""What each column of a training set is for: an input, the label, or a name."""

from dataclasses import dataclass, field

from course.files.cells import is_word, number
from course.files.table import LABEL_HEADINGS, LIKELY_LABEL_HEADINGS, NAME_HEADINGS, Table

ENOUGH = 40  # different cells, to tell what a column is for
LETTERS = {"t": 1.0, "y": 1.0, "f": 0.0, "n": 0.0}
NAME_IT = "name the label's column with --label, or with label= in Python"


@dataclass(eq=False)
class Column:
    index: int
    heading: str | None  # None in a file without headings
    cells: dict[str, None] = field(default_factory=dict)  # the first ENOUGH that differ, in order
    filled: int = 0

    def __str__(self) -> str:
        return f"column {self.index + 1}" + (f" {self.heading[:40]!r}" if self.heading else "")

    @property
    def key(self) -> str:
        return (self.heading or "").casefold()

    @property
    def classes(self) -> dict[str, float | str]:
        """What each cell would stand for as a label: 1 and 1.0 are the same, and NA is none."""
        if sorted(self.cells) == ["+", "-"]:
            return {"+": 1.0, "-": 0.0}
        cells = [cell for cell in self.cells if is_word(cell) or number(cell) is not None]
        values = {cell: LETTERS.get(cell.lower(), number(cell)) for cell in cells}
        numbers: dict[str, float | str] = {c: v for c, v in values.items() if v is not None}
        return numbers if len(numbers) == len(cells) else {cell: cell.casefold() for cell in cells}

    @property
    def kinds(self) -> int:
        return len(set(self.classes.values()))

    @property
    def is_words(self) -> bool:
        return 2 * sum(cell[0].isalpha() and is_word(cell) for cell in self.cells) > len(self.cells)

    @property
    def is_headed_as_names(self) -> bool:
        return self.key in NAME_HEADINGS or (self.index == 0 and self.heading == "")

    @property
    def is_names(self) -> bool:
        """Row numbers, or words that seldom repeat. Words that do repeat were meant to count."""
        seldom_repeat = 4 * len(self.cells) > 3 * min(self.filled, ENOUGH)
        return self.is_headed_as_names or (self.is_words and seldom_repeat)


def survey(table: Table) -> list[Column]:
    """The columns that have a heading or a value."""
    columns = [Column(j, table.headings[j] if table.headings else None) for j in range(table.width)]
    for _, block in table.blocks():
        for column, cells in zip(columns, block, strict=True):
            column.filled += len(cells) - cells.count("")
            for cell in dict.fromkeys(cells):
                if len(column.cells) == ENOUGH:
                    break
                if cell:
                    column.cells[cell] = None
    return [column for column in columns if column.filled or column.heading]


def named_label(columns: list[Column], name: str | int) -> Column:
    """By its heading, or else by its number, counting from 1."""
    wanted = str(name).strip().casefold()
    headed = [column for column in columns if column.key == wanted and number(wanted) is None]
    found = headed or [column for column in columns if str(column.index + 1) == wanted]
    if len(found) != 1:
        raise ValueError(f"{name!r} does not name one column; there are {listed(columns)}")
    return found[0]


def likely_label(columns: list[Column]) -> Column:
    """The last column, unless the file points to another. Where it points both ways, this asks."""
    keys = {column.key for column in columns}
    # After c or x, a d or a y is just the next letter.
    letters = {letter for before, letter in ("cd", "xy") if before in keys}
    headed = [c for c in columns if c.key in (LABEL_HEADINGS | LIKELY_LABEL_HEADINGS) - letters]
    # Three different words are too few to tell names from classes.
    others = [c for c in columns if not (c.is_headed_as_names or (c.is_names and c.kinds > 3))]
    last = [c for c in columns if c in others or c in headed or c is columns[0]][-1]
    binary = [column for column in others if column.kinds == 2]
    outright = [c for c in headed if c.key in LABEL_HEADINGS and not (c.is_names and c.kinds > 3)]
    rivals = [c for c in binary if c in headed or (c.is_words and not c.is_names)]
    if last in headed and last.key != "y":
        choices = list(dict.fromkeys([*outright, last]))
    elif outright:
        choices = outright
    elif last.kinds == 2:
        choices = [last] if last in headed else list(dict.fromkeys([*rivals, last]))
    else:
        choices = rivals or [last]
    if len(choices) > 1:
        raise ValueError(f"the label could be {listed(choices, ' or ')}; {NAME_IT}")
    return choices[0]


def is_aside(column: Column, label: Column) -> bool:
    """Empty, or names, or remarks: words that come after the inputs and their label."""
    is_remarks = column.is_words and 0 < label.index < column.index
    return not column.filled or column.is_names or is_remarks


def listed(columns: list[Column], between: str = ", ") -> str:
    return between.join([*map(str, columns[:12]), *["…"] * (len(columns) > 12)])
