"""Marks the one submission in Gradescope's folder layout, and writes its results.json."""

import json
import os
import pickle
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.errors import Refusal
from autograder.marking.submission import Job, Result, unmarked
from autograder.marking.worker import Work, Worker
from autograder.notebooks.cells import Unreadable
from autograder.notebooks.files import read_files
from autograder.notes import Kind

NOBODY = 65534


def main(root: Path) -> None:
    private, results = root / "source/private", root / "results"
    results.mkdir(exist_ok=True)
    for path in (private, results, root / "submission_metadata.json"):
        if path.exists():
            path.chmod(0o700)
    job: Job = pickle.loads((private / "job.pickle").read_bytes())
    job = replace(job, settings=replace(job.settings, private=[str(private), str(results)]))
    try:
        result = _mark(job, Work("student", read_files(root / "submission")))
    except Unreadable as error:
        result = unmarked(job, "", Kind.UNREADABLE, str(error))
    (results / "results.json").write_text(json.dumps(_results(job, result), indent=1))


def _mark(job: Job, work: Work) -> Result:
    """A container may lack Landlock. Then another user runs the code, and modes keep it out."""
    try:
        with Worker(job) as worker:
            return worker.mark(work)
    except Refusal as refusal:
        if os.geteuid() != 0:
            raise
        print(f"{refusal} Running it as an unprivileged user instead.", file=sys.stderr)
    with Worker(replace(job, settings=replace(job.settings, sandbox=False, user=NOBODY))) as worker:
        return worker.mark(work)


def _results(job: Job, result: Result) -> dict[str, Any]:
    tests = [
        {
            "name": test.grade_id
            if len(job.templates) == 1
            else f"{template.name}: {test.grade_id}",
            "score": mark.score or 0.0,
            "max_score": test.points,
            "status": "passed" if mark.outcome.state == "passed" else "failed",
            "output": str(mark.outcome),
            "output_format": "text",
            "visibility": "visible",
        }
        for template in job.templates
        for test in template.tests
        if (mark := result.notebooks[template.name].marks.get(test.grade_id))
    ]
    reviews = result.notes.texts(Kind.REVIEW, Kind.FAULT, Kind.VERSION)
    status = "unreadable" if result.unreadable else "needs review" if reviews else "graded"
    advice = {
        "unreadable": "This could not be marked, so the score is not a mark. Hand it in again.",
        "needs review": "This score may not be right. Hand in again, or ask your instructor.",
    }
    return {
        "score": sum(test["score"] for test in tests),
        "output": "\n".join([advice.get(status, ""), *result.unreadable, *result.repairs]).strip(),
        "output_format": "text",
        "extra_data": {"status": status, "reviews": reviews},
        "tests": tests,
    }


if __name__ == "__main__":
    main(Path(sys.argv[1]))
