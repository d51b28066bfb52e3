"""Backups. One is a gzipped SQLite file, whichever engine it came from, and never holds the key.

gzip's checksum notices damage that SQLite's own check would pass.
"""

import gzip
import os
import shutil
import tempfile
import zlib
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
            copy, draft = Path(folder) / "copy", Path(folder) / "packed"
            copy_to_file(engine, copy)
            draft.touch(mode=0o600)
            with copy.open("rb") as plain, draft.open("wb") as file:
                with gzip.GzipFile("", "wb", 1, file) as packed:
                    shutil.copyfileobj(plain, packed)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
    except DBAPIError as error:
        raise InputError(f"{path}: cannot be written: {error.orig}") from None


def unpack_backup(path: Path, target: Path) -> None:
    try:
        with gzip.open(path) as packed, target.open("wb") as plain:
            shutil.copyfileobj(packed, plain)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path}: this is not a whole trustsurvey backup.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be unpacked: {error.strerror}") from None


def keep_safety_copy(engine: Engine, home: Path, occasion: str) -> Path:
    (home / SAFETY_FOLDER).mkdir(mode=0o700, exist_ok=True)
    path = home / SAFETY_FOLDER / f"before-{occasion}-{now():%Y%m%dT%H%M%S.%fZ}.sqlite.gz"
    write_backup(engine, path)
    return path


def prune_safety_copies(home: Path) -> None:
    for path in (home / SAFETY_FOLDER).glob("before-*.sqlite.gz"):
        if path.stat().st_mtime <= (now() - SAFETY_COPY_LIFETIME).timestamp():
            path.unlink(missing_ok=True)
