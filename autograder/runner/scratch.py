"""The folders that students' code runs in: filling, measuring and removing them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ENTRY_BYTES = 32 * 1024  # the least that a file counts for, which caps their number too


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
        if data.startswith((b"#!", b"\x7fELF")):  # zips and uploads lose a file's mode
            (folder / name).chmod(0o755)


def exceeds(folder: Path, limit: int) -> bool:
    """Whether a folder holds `limit` bytes or more. One that cannot be measured counts as full."""
    total, pending = 0, [str(folder)]
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    total += max(entry.stat(follow_symlinks=False).st_size, ENTRY_BYTES)
                    if total >= limit:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except FileNotFoundError, NotADirectoryError:  # removed while we looked
            continue
        except OSError:
            return True
    return False


def remove_tree(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except FileNotFoundError:
        pass
    except OSError, RecursionError:  # unreadable folders, or thousands inside one another
        if sys.platform != "win32":
            for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
                subprocess.run([*command, folder], capture_output=True, check=False)
