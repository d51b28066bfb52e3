"""An import from a network, as state that can be stored between requests and taken up again."""

from abc import abstractmethod
from datetime import datetime

from pydantic import BaseModel

from trustsurvey.errors import InputError
from trustsurvey.sources.guarded_http import ServerGuard
from trustsurvey.sources.record import FriendRecord


class PassingFaultError(InputError):
    """The server failed in a way that may pass."""


class RateLimitError(PassingFaultError):
    def __init__(self, until: datetime) -> None:
        super().__init__("The server has asked us to slow down. Try again in a few minutes.")
        self.until = until


class Reading(BaseModel):
    """A request that raises leaves the state as it was, so that it can be made again."""

    token: str
    finished: bool = False
    requests: int = 0

    @abstractmethod
    def read(self, guard: ServerGuard, seconds: float) -> None:
        """Make requests until `finished`, or for about this long."""

    @abstractmethod
    def progress(self) -> dict[str, int]:
        """How many of each thing have been read, for the participant."""

    @abstractmethod
    def record(self) -> FriendRecord: ...

    @abstractmethod
    def revoke(self, guard: ServerGuard) -> None:
        """Give up the token. A server that is down does not stop the import from ending."""
