"""Messages between the grader and a child: one JSON object a line."""

import json
from typing import IO

from autograder.checks.host import Message

MAX_BYTES = 64 * 2**20
# What is kept of an output besides its plain text.
FORMS = (
    *("image/png", "image/jpeg", "image/gif", "image/svg+xml"),
    *("text/html", "text/markdown", "text/latex"),
)


class Channel:
    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self.reader, self.writer = reader, writer
        # Our own, so that a notebook that patches the json module does not cut the line.
        self.encode, self.decode = json.JSONEncoder().encode, json.JSONDecoder().decode

    def send(self, message: Message) -> None:
        self.writer.write(self.encode(message).encode() + b"\n")
        self.writer.flush()

    def receive(self) -> Message:
        """The next message. Raises EOFError at the end, and at anything that is not one."""
        try:
            message = self.decode(self.reader.readline(MAX_BYTES).decode())
        except (ValueError, RecursionError) as error:
            raise EOFError from error
        if not isinstance(message, dict):
            raise EOFError
        return message
