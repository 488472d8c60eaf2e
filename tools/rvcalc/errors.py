"""The two exceptions that the package raises."""

from typing import Optional


class Failure(Exception):
    """The board cannot be reached, or the text cannot be sent. Its text is one line, for a user."""


class Error(Failure):
    """The console has replied with an error, and is ready for more."""

    def __init__(self, message: str, place: str = "", job: Optional[int] = None) -> None:
        super().__init__(message)
        self.place, self.job = place, job
