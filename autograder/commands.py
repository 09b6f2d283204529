"""What the `course` and `autograder` command lines share."""

import atexit
import gc
import sys
from typing import Any

import click

from autograder.errors import Refusal


class Commands(click.Group):
    """A group of commands that turns bad input into one clear line and a non-zero exit."""

    def invoke(self, ctx: click.Context) -> Any:
        # jsonschema, which nbformat imports, spends over a second building a grammar for
        # internationalised URLs if this optional package is there. No notebook schema uses it.
        sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
        # Searching the imported modules for garbage, as they load and at exit, takes half a second.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (Refusal, OSError) as error:
            raise click.ClickException(str(error)) from error
