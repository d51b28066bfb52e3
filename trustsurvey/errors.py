"""The error that users are meant to read, and what may be logged of any other."""

import traceback


class InputError(ValueError):
    """Something the user supplied is wrong. The message names the cause and is safe to show.

    A message for participants is a `phrase` with its `values` apart, so that it can be translated.
    """

    def __init__(self, message: str, **values: str | int) -> None:
        super().__init__(message % values if values else message)
        self.message, self.values = message, values


def phrase(text: str) -> str:
    """Mark a text for the catalogue of translations. The page that shows it translates it."""
    return text


def describe_failure(error: BaseException) -> str:
    """Its type and where it happened. Its own text could quote a name, a token or a link."""
    cause = getattr(error, "orig", None) or error  # a database driver's, under SQLAlchemy's
    codes = [getattr(cause, name, None) for name in ("sqlite_errorname", "sqlstate", "errno")]
    places = traceback.extract_tb(error.__traceback__)
    lines = "".join(f"\n  {place.filename}:{place.lineno} in {place.name}" for place in places)
    return " ".join(map(str, filter(None, [type(cause).__name__, *codes]))) + lines
