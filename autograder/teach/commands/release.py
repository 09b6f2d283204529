"""`autograder release`: writes the student copy, unless it would give something away."""

from contextlib import suppress

from autograder.errors import Refusal
from autograder.notebooks.cells import Unreadable, read_notebook
from autograder.teach.gradebook.sync import sync
from autograder.teach.gradebook.tables import open_gradebook
from autograder.teach.reports.summary import listing
from autograder.teach.source.assignment import Assignment
from autograder.teach.source.lint import regions
from autograder.teach.storage import write_folder

SHORTEST_SECRET = 40  # characters; anything shorter, such as `return total`, recurs by chance


def release(assignment: Assignment) -> list[str]:
    """Returns the closing summary."""
    if found := leaks(assignment):
        raise Refusal(found[0])
    course = assignment.course
    folder = course.path("release", assignment.name)
    with course.locked(), open_gradebook(course) as db:
        sync(db, assignment)
        write_folder(folder, files := assignment.release_files())
    withheld = {*assignment.handout.withheld, *assignment.supplied.keys() - files}
    return [
        f"Wrote {folder}",
        *listing(
            "Kept from students", [f"{p} (sealed)" if p in files else p for p in sorted(withheld)]
        ),
        *listing("Checked at grading only", assignment.handout.deferred),
    ]


def leaks(assignment: Assignment) -> list[str]:
    """Solutions, hidden tests and mark schemes that students could read in their copy."""
    files = assignment.handout.files
    shipped = {}
    for name, data in files.items():
        shipped[name] = data.decode(errors="ignore")  # any file is searched, text or not
        with suppress(Unreadable):  # a notebook under another name, such as ps1.ipynb.bak
            shipped[name] = "\n".join(cell["source"] for cell in read_notebook(data)["cells"])
            if any(begin in shipped[name] for begin, _ in regions(assignment.course.config)):
                return [f"{name} is a notebook with its hidden parts in it, and would be released."]
    for edition in assignment.editions:
        text = "\n".join(cell.source for cell in edition.release.cells)
        shipped[f"{edition.template.name}.ipynb"] = text
    shipped = {name: "".join(text.split()) for name, text in shipped.items()}
    return assignment.handout.exposed + [
        f"{label} of {edition.template.name} hides text that students would find in {name}."
        for edition in assignment.editions
        for label, part in edition.secrets
        if len(secret := "".join(part.split())) >= SHORTEST_SECRET
        for name, text in shipped.items()
        if secret in text
    ]
