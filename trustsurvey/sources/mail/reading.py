"""Reading mail, whichever way it is stored."""

from collections.abc import Sequence
from pathlib import Path

from trustsurvey.sources.mail.folders import is_mailbox
from trustsurvey.sources.mail.log import is_log, read_log
from trustsurvey.sources.mail.mailbox import read_mailbox
from trustsurvey.sources.mail.messages import Mail


def is_mail(path: Path) -> bool:
    """Whether this is an mbox, a folder (a Maildir, or one of mbox files) or a log."""
    return is_mailbox(path) or is_log(path)


def read_mail(path: Path, owners: Sequence[str] = ()) -> Mail:
    """`owners` are one person's addresses. The first of them becomes her id."""
    return (read_mailbox if is_mailbox(path) else read_log)(path, owners)
