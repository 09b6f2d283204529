"""The one error that commands show to people."""

import click


class Refusal(click.ClickException):
    """Something the user can put right. The message is one line that names the cause."""
