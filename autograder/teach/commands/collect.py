"""`autograder collect`: from a download to submitted/, keeping every attempt."""

from collections import Counter, defaultdict
from pathlib import Path

from tqdm import tqdm

from autograder.errors import Refusal
from autograder.lms.archive import open_download
from autograder.lms.people import FOLDER, MOODLE
from autograder.lms.sheet import Sheet
from autograder.lms.uploads import Attempt, sort_out
from autograder.notebooks import files as submissions
from autograder.notebooks.files import TIMESTAMP, Files, overlay
from autograder.teach.attempts import OTHER_SOURCE, History
from autograder.teach.course import Course
from autograder.teach.gradebook.book import open_gradebook
from autograder.teach.reports.summary import listing
from autograder.teach.timestamps import LOCAL


def collect(
    course: Course,
    name: str,
    download: Path,
    roster: Path | None = None,
    title: str | None = None,
    replace: bool = False,
) -> list[str]:
    """Returns the closing summary."""
    name = course.require(name)
    own_names = {name, *(path.stem for path in course.path("source", name).glob("*.ipynb"))}
    sheet = Sheet(roster) if roster else None
    with open_download(download) as entries, open_gradebook(course) as book:
        directory = book.directory(name)
        listed = directory.enrol_all(line.person for line in (sheet.lines if sheet else []))
        known = set(directory.students)
        usernames = {value for kind, value in directory.owner if kind in ("id", "login")}
        platform, attempts, unplaced = sort_out(entries, own_names, usernames, title)
        if not attempts:
            raise Refusal(
                f"{download.name} is not a Canvas, Moodle or Blackboard download, and has no "
                "folder or notebook named after a student."
            )
        times = (
            _moodle_times(sheet, attempts) if sheet and sheet.platform == platform == MOODLE else {}
        )
        owners = directory.enrol_all(attempt.person for attempt in attempts)
        book.save()
        histories = {student: History(course, name, student) for student in owners.values()}
        for history in histories.values() if replace else []:
            history.set_aside()
        outcomes, current = defaultdict[str, list[str]](list), {}
        for attempt in tqdm(attempts, name, unit=" attempts", leave=False, disable=None):
            student = owners[attempt.person]
            attempt.time = attempt.time or times.get(attempt.person.key, "")
            if problem := _problem(attempt):
                unplaced.append(f"{attempt.person}: {problem}")
            if attempt.files:
                # A note in place of the work, or an earlier attempt would pass for the latest.
                files = (
                    {f"not collected - {problem}.txt": b""}
                    if problem
                    else _files(attempt, platform)
                )
                outcomes[histories[student].add(platform, attempt.order, files)].append(student)
                if histories[student].is_current(files):
                    current[student] = attempt
        for student, attempt in current.items():
            book.note_arrival(name, student, platform, attempt)
    counts = ", ".join(f"{len(who)} {outcome}" for outcome, who in sorted(outcomes.items()))
    strangers = set(histories) - (set(listed.values()) if sheet else known)
    namesakes = Counter(person.name for person in owners if platform == MOODLE and not sheet)
    return [
        f"{name}: {len(histories)} students from {platform}. Attempts: {counts or 'none'}.",
        *listing("Could not place", unplaced),
        *listing(
            "A later attempt is here already (--replace overrules it)",
            sorted(set(histories) - set(current)),
        ),
        *listing("This replaces work that came another way", outcomes[OTHER_SOURCE]),
        *listing("New to this course", sorted(strangers) if known else []),
        *listing("Handed nothing in", sorted(known - set(course.students(name)))),
        *listing(
            "Shared names, which need the worksheet as --roster to follow from week to week",
            [shared for shared, count in namesakes.items() if count > 1],
        ),
    ]


def _moodle_times(sheet: Sheet, attempts: list[Attempt]) -> dict[str, str]:
    """The zip has no times, but the worksheet has."""
    sheet.require_participant({attempt.person.key for attempt in attempts})
    column = sheet.column("lastmodifiedsubmission")
    return {line.person.key: line[column].strip("-") for line in sheet.lines}


def _problem(attempt: Attempt) -> str:
    size = sum(entry.size for entry in attempt.files.values())
    if size > submissions.MAX_BYTES or len(attempt.files) > submissions.MAX_FILES:
        return f"their work {submissions.TOO_BIG}"
    if not all(map(submissions.is_safe, attempt.files)):
        return "a file's name is too long or cannot be used"
    return "" if attempt.files else "an attempt with no file"


def _files(attempt: Attempt, platform: str) -> Files:
    files = overlay({name: entry.read() for name, entry in attempt.files.items()}, {})
    if platform != FOLDER:  # a student does not get to say when they handed in
        files = {
            name: data for name, data in files.items() if name.split("/")[0].lower() != TIMESTAMP
        }
    return files | ({TIMESTAMP: f"{attempt.time} {LOCAL}\n".encode()} if attempt.time else {})
