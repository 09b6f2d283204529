"""Why a mark changed, in the journal's words."""

from collections.abc import Mapping
from typing import Any

from autograder.teach.gradebook.tables import OUTDATED, Record
from autograder.teach.source.fingerprint import Basis

FIRST, LATE = "first grading", "late penalty"
ADDED, REMOVED, RENAMED = "question added", "question removed", "notebook renamed"
DELETED = "work deleted from submitted/"
BY_HAND = "by hand in the formgrader, noticed afterwards"
OUTSIDE = "in the formgrader or by nbgrader, noticed afterwards"
FOUND = "found in the gradebook"  # from before there was a journal, or by stock nbgrader
NO_NEWS = (FIRST, RENAMED, BY_HAND, OUTSIDE, FOUND)  # to someone who has just asked for a regrade
BASIS = {
    "source": "changed test or source",
    "settings": "changed settings",
    "timeout": "changed time limit",
    "secret": "new secret",
    "version": "another version of the grader",
}


def of_regrade(record: Record, stamp: str, work: str) -> str:
    """Why a submission that has marks is being graded under `stamp`. `work` is its digest."""
    if not record.outcomes:
        return "taken over from nbgrader"
    causes = ["resubmission"] if record.work != work else []
    old, new = Basis.of(record.stamp), Basis.of(stamp)
    if old and new:
        causes += [text for part, text in BASIS.items() if getattr(old, part) != getattr(new, part)]
    elif record.stamp == OUTDATED:
        causes.append("changed source or settings")
    else:
        causes.append(BASIS["version"] if record.stamp else "another try after a fault")
    return " and ".join(causes) or "graded again"


def of_test(old: Mapping[str, Any], new: Mapping[str, Any], name: str) -> str:
    """What a notebook's outcomes, before and after, show of why one test's score changed."""
    if old and name in new and name not in old:
        return ADDED
    if name in old and name in new and old[name]["credit"] == new[name]["credit"] > 0:
        return "re-weighting"
    return ""
