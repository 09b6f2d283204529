"""The lectures and assignments that come with the package, and a student's copy of them."""

import shutil
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
IN_A_CLONE = (PACKAGE.parent / "assignments" / "release").is_dir()
MATERIALS = PACKAGE.parent if IN_A_CLONE else PACKAGE / "materials"
FOLDERS = {
    "lectures": MATERIALS / "notebooks",
    "assignments": MATERIALS / "assignments" / "release",
}


def originals() -> list[Path]:
    """The student copy of every assignment."""
    return sorted(FOLDERS["assignments"].glob("*/*.ipynb"))


def copy_materials(folder: Path) -> tuple[int, int]:
    """Copy what `folder` lacks. Returns how many files were copied, and how many left alone."""
    copied = kept = 0
    for name, source in FOLDERS.items():
        for file in sorted(source.rglob("*")):
            relative = file.relative_to(source)
            if file.is_dir() or any(part.startswith((".", "__")) for part in relative.parts):
                continue
            target = folder / name / relative
            if target.exists() or target.is_symlink():
                kept += 1
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, target)
                copied += 1
    return copied, kept
