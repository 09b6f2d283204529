"""Finds what a release would give away."""

from contextlib import suppress

from autograder.notebooks.cells import Unreadable, read_notebook
from autograder.teach.source.assignment import Assignment
from autograder.teach.source.lint import regions

SHORTEST_SECRET = 40  # characters; anything shorter, such as `return total`, recurs by chance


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
