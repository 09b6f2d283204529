"""`autograder collect`: from a download to submitted/, keeping every attempt."""

from collections import Counter
from pathlib import Path

from tqdm import tqdm

from autograder.errors import Refusal
from autograder.lms.archive import open_download
from autograder.lms.people import FOLDER, MOODLE
from autograder.lms.sheet import Sheet
from autograder.lms.uploads import Attempt, sort_out
from autograder.notebooks import files as submissions
from autograder.notebooks.files import Files, digest, overlay, read_files
from autograder.teach.course import Course
from autograder.teach.gradebook import open_gradebook, record_of
from autograder.teach.identity import Directory
from autograder.teach.storage import write_folder
from autograder.teach.summary import listing
from autograder.teach.timestamps import LOCAL, TIMESTAMP

ATTEMPTS = "attempts"


def collect(course: Course, name: str, download: Path, roster: Path | None) -> list[str]:
    """Returns the closing summary."""
    name = course.require(name)
    own_names = {name, *(path.stem for path in course.path("source", name).glob("*.ipynb"))}
    sheet = Sheet(roster) if roster else None
    with open_download(download) as entries, course.locked(), open_gradebook(course) as db:
        platform, attempts, unplaced = sort_out(entries, own_names)
        if not attempts:
            raise Refusal(
                f"{download.name} is not a Canvas, Moodle or Blackboard download, and has no "
                "folder or notebook named after a student."
            )
        times = (
            _moodle_times(sheet, attempts) if sheet and sheet.platform == platform == MOODLE else {}
        )
        directory = Directory(db, name)
        listed = directory.enrol_all(line.person for line in (sheet.lines if sheet else []))
        known = set(directory.students)
        owners = directory.enrol_all(attempt.person for attempt in attempts)
        db.commit()
        outcomes, latest = Counter[str](), {}
        for attempt in tqdm(attempts, name, unit=" attempts", leave=False, disable=None):
            student = owners[attempt.person]
            attempt.time = attempt.time or times.get(attempt.person.key, "")
            if problem := _problem(attempt):
                unplaced.append(f"{attempt.person}: {problem}")
                continue
            outcome = _store(course, name, student, attempt, _files(attempt, platform))
            outcomes[outcome] += 1
            if _is_latest(course, name, student, attempt):
                latest[student] = attempt
        for student, attempt in latest.items():
            record = record_of(db, name, student)
            record.reply_as, record.marked_late = attempt.reply_as[:300], attempt.late
        db.commit()
    students = set(owners.values())
    counts = ", ".join(f"{count} {outcome}" for outcome, count in sorted(outcomes.items()))
    strangers = students - (set(listed.values()) if sheet else known)
    namesakes = Counter(person.name for person in owners if platform == MOODLE and not sheet)
    return [
        f"{name}: {len(students)} students from {platform}. Attempts: {counts or 'none'}.",
        *listing("Could not place", unplaced),
        *listing("New to this course", sorted(strangers) if known else []),
        *listing("Handed nothing in", sorted(known - set(course.students(name)))),
        *listing(
            "Shared names, which need the worksheet as --roster to follow from week to week",
            [shared for shared, count in namesakes.items() if count > 1],
        ),
    ]


def _moodle_times(sheet: Sheet, attempts: list[Attempt]) -> dict[str, str]:
    """The zip has no times, but the worksheet has."""
    if not {line.person.key for line in sheet.lines} & {a.person.key for a in attempts}:
        raise Refusal(
            f"{sheet.table.name} is another assignment's worksheet: no participant matches."
        )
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


def _history(course: Course, name: str, student: str) -> list[tuple[int, str]]:
    """The order and digest of each attempt that has been kept, the latest last."""
    found = (course.root / ATTEMPTS / student / name).glob("[0-9]*-*")
    return sorted((int(order), rest) for order, _, rest in (p.name.partition("-") for p in found))


def _is_latest(course: Course, name: str, student: str, attempt: Attempt) -> bool:
    history = _history(course, name, student)
    return not history or attempt.order >= history[-1][0]


def _store(course: Course, name: str, student: str, attempt: Attempt, files: Files) -> str:
    """Only a new attempt that is also the latest touches submitted/, so a fix made there lasts."""
    history, submitted = _history(course, name, student), course.path("submitted", name, student)
    work = digest({path: data for path, data in files.items() if path != TIMESTAMP})[:12]
    label = f"{work}-{digest(files)[:6]}"
    same_as_last = history and history[-1][1].startswith(label if TIMESTAMP in files else work)
    if (attempt.order, label) in history or same_as_last:
        if not submitted.exists() and _is_latest(course, name, student, attempt):
            write_folder(submitted, files)
        return "seen before"

    def keep(order: int, label: str, files: Files) -> None:
        folder = course.root / ATTEMPTS / student / name
        write_folder(partial := folder / ".autograder-partial", files)
        partial.mkdir(parents=True, exist_ok=True)
        partial.rename(folder / f"{order}-{label}")

    is_latest = _is_latest(course, name, student, attempt)
    if is_latest:
        there = read_files(submitted, limited=False)
        if (
            there
            and there != files
            and not any(kept.endswith(digest(there)[:6]) for _, kept in history)
        ):
            keep(0, f"by-hand-{digest(there)[:6]}", there)
        write_folder(submitted, files)
    keep(attempt.order, label, files)  # last, so that after a kill this attempt is still new
    return "new" if is_latest else "older"
