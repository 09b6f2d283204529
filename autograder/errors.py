"""The one error that commands show to people."""


class Refusal(Exception):
    """Something the user can put right. The message is one line that names the cause."""
