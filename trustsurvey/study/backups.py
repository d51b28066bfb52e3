"""Backups. One is an SQLite file, whichever engine it came from, and never holds the key."""

import os
import tempfile
from datetime import timedelta
from pathlib import Path

from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError

from trustsurvey.errors import InputError
from trustsurvey.study.copying import copy_to_file
from trustsurvey.study.models import now

SAFETY_FOLDER = "backups"
# They hold the data of people who withdraw later, so they must not stay.
SAFETY_COPY_LIFETIME = timedelta(days=14)


def write_backup(engine: Engine, path: Path, *, replace: bool = False) -> None:
    """The file appears only when it is whole and on the disk. Only its owner can read it."""
    if path.exists() and not replace:
        raise InputError(f"{path} exists. Choose another name, or add --force.")
    if (
        engine.url.database
        and path.exists()
        and path.resolve() == Path(engine.url.database).resolve()
    ):
        raise InputError(f"{path} is the database itself.")
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as folder:
            draft = Path(folder) / "backup"
            draft.touch(mode=0o600)
            copy_to_file(engine, draft)
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
    except DBAPIError as error:
        raise InputError(f"{path}: cannot be written: {error.orig}") from None


def keep_safety_copy(engine: Engine, home: Path, occasion: str) -> Path:
    (home / SAFETY_FOLDER).mkdir(mode=0o700, exist_ok=True)
    path = home / SAFETY_FOLDER / f"before-{occasion}-{now():%Y%m%dT%H%M%S.%fZ}.sqlite"
    write_backup(engine, path)
    return path


def prune_safety_copies(home: Path, lifetime: timedelta = SAFETY_COPY_LIFETIME) -> None:
    for path in (home / SAFETY_FOLDER).glob("before-*.sqlite"):
        if path.stat().st_mtime <= (now() - lifetime).timestamp():
            path.unlink(missing_ok=True)
