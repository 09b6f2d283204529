"""Messages between the grader and a child.

A request goes as `marshal` data, which is the quickest to read. A reply may be forged, and
`marshal` is not safe against that, so it comes back as a line of JSON.
"""

import json
import marshal
from typing import IO

from autograder.checks.host import Message

MAX_BYTES = 64 * 2**20
# What is kept of an output besides its plain text.
FORMS = (
    *("image/png", "image/jpeg", "image/gif", "image/svg+xml"),
    *("text/html", "text/markdown", "text/latex"),
)


class Channel:
    """The grader's end."""

    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.reader, self.writer = reader, writer

    def send(self, request: Message) -> None:
        data = marshal.dumps(request)
        self.writer.write(len(data).to_bytes(4) + data)
        self.writer.flush()

    def receive(self) -> Message:
        """The next reply. Raises EOFError at the end, and at anything that is not one."""
        try:
            reply = json.loads(self.reader.readline(MAX_BYTES).decode())
        except (ValueError, RecursionError) as error:
            raise EOFError from error
        if not isinstance(reply, dict):
            raise EOFError
        return reply


class ChildsEnd:
    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.reader, self.writer = reader, writer
        # Our own, so that a notebook that patches these modules does not cut the line.
        self.encode, self.load = json.JSONEncoder(check_circular=False).encode, marshal.loads

    def send(self, reply: Message) -> None:
        self.writer.write(self.encode(reply).encode() + b"\n")
        self.writer.flush()

    def receive(self) -> Message:
        """The next request. Raises EOFError at the end."""
        request: Message = self.load(self.reader.read(int.from_bytes(self.reader.read(4))))
        return request
