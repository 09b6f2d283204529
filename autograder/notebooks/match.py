"""Works out which of the instructor's cells each of a student's cells is.

The evidence is taken from strongest to weakest: grade id, cell id, the same text, the same
definitions, similar text, and last the position between recognised neighbours.
"""

from collections import defaultdict
from dataclasses import dataclass
from difflib import SequenceMatcher

from autograder.notebooks import names
from autograder.notebooks.cells import Cell, squeezed
from autograder.notebooks.template import Slot, Template

SIMILAR = 0.6  # the share of a supplied cell's words that an edited copy keeps
DOUBTFUL = 0.3  # a likeness that is worth running, but not worth a zero
MAX_WORDS = 400  # of each text, which bounds the time for comparing them


@dataclass
class Match:
    slots: dict[int, int]  # a cell's index → its slot's; several cells may claim one slot
    guessed: set[int]  # the cells that were placed by position or similarity alone
    likeness: float  # 0 for another notebook altogether, 1 for this one


def match(template: Template, cells: list[Cell]) -> Match:
    slots = template.slots
    found: dict[int, int] = {}
    for key in ("grade_id", "id"):
        known = {getattr(slot, key): s for s, slot in enumerate(slots) if getattr(slot, key)}
        for c, cell in enumerate(cells):
            s = known.get(getattr(cell, key))
            if c not in found and s is not None and (key == "grade_id" or _id_fits(slots[s], cell)):
                found[c] = s
    _by_text(slots, cells, found)
    _by_definitions(slots, cells, found)
    certain = set(found)
    _by_similarity(slots, cells, found)
    likeness = _likeness(slots, cells, found)
    _by_position(slots, cells, found)
    return Match(dict(sorted(found.items())), set(found) - certain, likeness)


def _id_fits(slot: Slot, cell: Cell) -> bool:
    """Some editors number cells afresh, so an id such as `3` proves nothing."""
    serial = cell.id.removeprefix("cell-").isdigit() and len(cell.id) < 8
    return not serial or slot.untouched(cell.source)


def _open(slots: list[Slot], found: dict[int, int]) -> list[int]:
    taken = set(found.values())
    return [s for s in range(len(slots)) if s not in taken]


def _by_text(slots: list[Slot], cells: list[Cell], found: dict[int, int]) -> None:
    """A text that the instructor uses once identifies its cell, and any copies of it."""
    with_text: dict[str, list[int]] = defaultdict(list)
    for s, slot in enumerate(slots):
        for text in slot.handed_out:
            with_text[text].append(s)
    texts = {c: squeezed(cell.source) for c, cell in enumerate(cells) if c not in found}
    taken = set(found.values())
    for c, text in texts.items():
        if text and len(with_text[text]) == 1:
            s = with_text[text][0]
            if s not in taken or slots[s].is_locked or slots[s].skipped:
                found[c] = s
                taken.add(s)
    for c, text in texts.items():  # repeated texts, such as stubs, go by their neighbours
        if c not in found and len(with_text[text]) > 1:
            above = max((k for k in found if k < c), default=None)
            after = -1 if above is None else found[above]
            below = min((k for k in found if k > c), default=None)
            before = len(slots) if below is None else found[below]
            fitting = (s for s in with_text[text] if after < s < before and s not in taken)
            if (place := next(fitting, None)) is not None:
                found[c] = place
                taken.add(place)


def _by_definitions(slots: list[Slot], cells: list[Cell], found: dict[int, int]) -> None:
    for s in _open(slots, found):
        wanted = names.defined(slots[s].shown)
        if slots[s].is_answer and slots[s].type == "code" and wanted:
            fitting = [
                c
                for c, cell in enumerate(cells)
                if c not in found and wanted & names.defined(cell.source)
            ]
            if fitting:
                found[min(fitting, key=lambda c: _misfit(wanted, cells[c]))] = s


def _misfit(wanted: frozenset[str], cell: Cell) -> tuple[bool, int]:
    return cell.type != "code", len(wanted - names.defined(cell.source))


def _by_similarity(slots: list[Slot], cells: list[Cell], found: dict[int, int]) -> None:
    for s in _open(slots, found):
        if not slots[s].is_answer:
            scores = {
                c: max(similarity(slots[s].shown, cells[c].source), _fills_in(slots[s], cells[c]))
                for c in _gap(s, len(cells), found)
                if cells[c].type == slots[s].type
            }
            if scores and scores[best := max(scores, key=scores.__getitem__)] >= SIMILAR:
                found[best] = s


def _fills_in(slot: Slot, cell: Cell) -> float:
    """A header's `NAME = ""` defines the same names once it is filled in."""
    wanted = names.defined(slot.shown)
    return SIMILAR if wanted and not slot.is_locked and wanted == names.defined(cell.source) else 0


def _by_position(slots: list[Slot], cells: list[Cell], found: dict[int, int]) -> None:
    for s in _open(slots, found):
        if slots[s].is_answer:
            gap = [c for c in _gap(s, len(cells), found) if cells[c].source.strip()]
            fitting = [c for c in gap if cells[c].type == slots[s].type]
            fitting = fitting or [c for c in gap if _could_answer(slots[s], cells[c])]
            if fitting:
                found[fitting[0]] = s


def _could_answer(slot: Slot, cell: Cell) -> bool:
    """Whether a cell of the wrong type could be the answer all the same."""
    is_code = bool(names.defined(cell.source) and names.statements(cell.source))
    return is_code == (slot.type == "code")


def _gap(s: int, count: int, found: dict[int, int]) -> list[int]:
    """The unrecognised cells that follow the nearest recognised slot above slot `s`."""
    _, start = max(((slot, c) for c, slot in found.items() if slot < s), default=(-1, -1))
    end = min((c for c in found if c > start), default=count)
    return list(range(start + 1, end))


def similarity(a: str, b: str) -> float:
    matcher = SequenceMatcher(None, a.split()[:MAX_WORDS], b.split()[:MAX_WORDS], autojunk=False)
    if matcher.quick_ratio() < SIMILAR / 2:
        return 0.0
    return matcher.ratio()


def _likeness(slots: list[Slot], cells: list[Cell], found: dict[int, int]) -> float:
    """The share of the tests, of the answers or of all the text that is recognisably there.

    Ids alone do not count, since courses reuse `q1` and copy last week's notebook to start on.
    """
    present = set()
    for c, s in found.items():
        slot, source = slots[s], cells[c].source
        if slot.is_answer:
            if names.defined(slot.shown) & names.defined(source):
                present.add(s)
        elif slot.untouched(source) or similarity(slot.shown, source) >= SIMILAR:
            present.add(s)
    # A test that shows only "this cell has hidden tests" is the same in every assignment.
    supplied = [
        s
        for s, slot in enumerate(slots)
        if not slot.is_answer and (not slot.is_test or names.statements(slot.shown))
    ]
    tests = [s for s in supplied if slots[s].is_test]
    answers = [s for s, slot in enumerate(slots) if slot.is_answer and names.defined(slot.shown)]
    shares = [len(present.intersection(g)) / len(g) for g in (tests, answers) if g]
    if supplied:
        size = [len(slot.shown) + 1 for slot in slots]
        share = sum(size[s] for s in supplied if s in present) / sum(size[s] for s in supplied)
        shares.append(share / 2 if tests else share)  # a header is shared by every assignment
    if not answers:  # stubs that name nothing: look for the names that the tests ask about
        asked = set().union(*(names.mentioned(slot.source) for slot in slots if slot.is_test))
        asked -= set().union(*(names.defined(slot.shown) for slot in slots))
        shares += [0.25 for cell in cells if asked & names.defined(cell.source)]
    likeness = max(shares, default=float(bool(found)))
    # With none of its names defined it may be another week's, unless all else is as handed out.
    fixed = {s for s in supplied if slots[s].is_locked or slots[s].type != "code"}
    intact = fixed <= {s for c, s in found.items() if slots[s].untouched(cells[c].source)}
    other_work = any(names.defined(cells[c].source) for c, s in found.items() if s in answers)
    if answers and present.isdisjoint(answers) and not (intact and (tests or not other_work)):
        return min(likeness, DOUBTFUL)
    return likeness
