"""The error that users are meant to read."""


class InputError(ValueError):
    """Something the user supplied is wrong. The message names the cause and is safe to show."""
