"""The error that users are meant to read."""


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
