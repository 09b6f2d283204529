"""The process that renders students' markup: a JSON request a line in, a reply a line out.

Parsers take quadratic time or worse on some input, and a LaTeX macro can double itself for ever.
Here the system ends any of that, even inside compiled code, and only this process is lost.
"""

import json
import signal
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from autograder.prose.markdown import Prose
from autograder.prose.outputs import HTML
from autograder.prose.pictures import Attachments
from autograder.prose.sanitise import sanitise, with_other_tags_as_text, with_svg_as_pictures

MEMORY = 2**30


@lru_cache(maxsize=8)
def _prose(scope: str) -> Prose:
    return Prose()


def render(
    mime: str, text: str, scope: str, attachments: Attachments, files: Mapping[str, str]
) -> str:
    """Texts of one `scope` share their LaTeX macros. With none, a text keeps its own."""
    if mime == HTML:
        return sanitise(with_svg_as_pictures(text), files)
    html = (_prose(scope) if scope else Prose()).render(text, attachments)
    return sanitise(with_other_tags_as_text(with_svg_as_pictures(html)), files)


def _limit(seconds: float) -> None:
    if sys.platform != "win32":
        import resource

        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError, OSError):  # macOS has no such limit
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


def main() -> None:
    for line in sys.stdin.buffer:
        start, request = time.process_time(), json.loads(line)
        _limit(request.pop("seconds"))
        html = render(**request)
        print(json.dumps([html, time.process_time() - start]), flush=True)


if __name__ == "__main__":
    main()
