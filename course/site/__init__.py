"""The course as a folder of pages that need no server and no network."""

import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import jinja2
import nbformat
from markupsafe import Markup
from tqdm import tqdm

from autograder.errors import Refusal
from autograder.prose import MATHS_STYLE
from course import workspace
from course.site import reference
from course.site.gallery import EXHIBITS
from course.site.lecture import CODE_STYLE, Lecture, files_named

MARK = "neural-agents-course"  # in the front page, so that we know a site of our own
MAX_JOBS = 8
PARTS = ("lectures", "assignments", "demos", "reference")
TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader(__name__), autoescape=True)
TEMPLATES.globals |= {"mark": MARK, "code_style": CODE_STYLE, "maths_style": Markup(MATHS_STYLE)}
TEMPLATES.filters |= {"code_html": reference.code_html, "doc_html": reference.doc_html}


def build(folder: Path, notebooks: Path) -> Path:
    """Returns the front page. Nothing is written to `folder` unless the whole site can be made."""
    index, files = folder / "index.html", sorted(notebooks.glob("[!.]*.ipynb"))
    written = [(folder / part).resolve() for part in ("", *PARTS)]
    if any(file.resolve().is_relative_to(place) for file in files for place in written):
        raise Refusal(f"A site in {folder} could overwrite the lectures. Give another folder.")
    is_ours = index.is_file() and f'content="{MARK}"'.encode() in index.read_bytes()
    if not is_ours and any(folder.glob("[!.]*")):
        raise Refusal(
            f"{folder} holds other files. Give a new or empty folder, or an earlier site."
        )
    if not (lectures := [Lecture(file) for file in files]):
        raise Refusal(f"There are no notebooks in {notebooks}.")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="course-site-") as name:
        draft = Path(name, "site")  # copying the folder itself would copy its private permissions
        for part in PARTS:
            (draft / part).mkdir(parents=True)
        _run_everything(lectures, draft / "demos")
        _write_pages(lectures, draft)
        shutil.copytree(draft, folder, copy_function=_replace, dirs_exist_ok=True)
    return index


def _replace(source: str, target: str) -> None:
    Path(target).unlink(missing_ok=True)  # it may be a link to a lecture
    shutil.copy2(source, target)


def _run_everything(lectures: list[Lecture], demos: Path) -> None:
    with ThreadPoolExecutor(min(os.process_cpu_count() or 1, MAX_JOBS)) as pool:
        jobs = [pool.submit(lecture.execute) for lecture in lectures]
        jobs += [pool.submit(exhibit.record, demos) for exhibit in reversed(EXHIBITS)]  # slow first
        try:
            for job in tqdm(as_completed(jobs), total=len(jobs), leave=False, disable=None):
                job.result()
        finally:
            pool.shutdown(cancel_futures=True)


def _write_pages(lectures: list[Lecture], site: Path) -> None:
    def write(name: str, template: str, **facts: object) -> None:
        html = TEMPLATES.get_template(template).render(exhibits=EXHIBITS, **facts)
        (site / name).write_text(html, encoding="utf-8")

    assignments = {file.stem: file for file in workspace.originals()}
    for before, lecture, after in zip(
        [None, *lectures], lectures, [*lectures[1:], None], strict=False
    ):
        body = lecture.html()
        _copy_files(lecture, files_named(body), site / "lectures")
        facts = {"lecture": lecture, "body": body, "before": before, "after": after}
        write(f"lectures/{lecture.name}.html", "lecture.html", **facts)
        nbformat.write(lecture.download, site / "lectures" / lecture.file.name)
        if lecture.name in assignments:
            shutil.copy(assignments[lecture.name], site / "assignments")
    pages = reference.pages()
    for page in pages:
        write(f"reference/{page.package}.html", "reference.html", page=page)
    write("index.html", "index.html", lectures=lectures, assignments=assignments, pages=pages)


def _copy_files(lecture: Lecture, names: set[str], folder: Path) -> None:
    """Copy the files that a lecture names, and warn of whatever will not show."""
    home, faults = lecture.file.parent.resolve(), sorted(lecture.prose.maths.unknown)
    for name in sorted(names):
        file = (home / name).resolve()
        if file.suffix == ".ipynb" and file.parent == home and file.is_file():
            continue  # another lecture, which is written without its private cells
        if file.is_file() and file.is_relative_to(home) and file.suffix != ".ipynb":
            lecture.secrets.check_file(file)
            copy = folder / file.relative_to(home)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
        else:
            faults.append(name)
    if faults:
        print(f"{lecture.file}: the site cannot show {', '.join(faults)}", file=sys.stderr)
