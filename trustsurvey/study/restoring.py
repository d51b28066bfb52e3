"""Putting a backup in place, and moving an installation to PostgreSQL."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Engine, delete, select, update
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from trustsurvey.errors import InputError
from trustsurvey.study import models
from trustsurvey.study.backups import keep_safety_copy, unpack_backup
from trustsurvey.study.copying import opened_file, replace_rows
from trustsurvey.study.database import DATABASE_FILE, connect, purge_deleted
from trustsurvey.study.installation import KEY_FILE, key_fits, open_database
from trustsurvey.study.keys import Key, create_key_file, read_key_file
from trustsurvey.study.migrating import migrate, stored_revision
from trustsurvey.study.settings import Settings, store_setting


def restore(
    settings: Settings, backup: Path, key_file: Path | None, *, replace: bool, key_is_lost: bool
) -> Path | None:
    """Returns the copy that was kept of the studies that it replaced, if there were any."""
    own_key, kept = settings.home / KEY_FILE, None
    with open_database(settings) as target, _working_copy(backup, settings.home) as source:
        migrate(target, before=lambda: keep_safety_copy(target, settings.home, "migration"))
        in_use = _has_studies(target)
        if in_use and not replace:
            raise InputError("This installation has studies. Use an empty home, or add --replace.")
        if key_is_lost:
            create_key_file(own_key)
            _change_key(source, read_key_file(own_key))
        if not (key_file or own_key.exists()):
            raise InputError(
                f"A backup does not hold the key. Name its {KEY_FILE} with --key. If the key is "
                "gone for good, --key-is-lost restores the counts and answers without it."
            )
        key = read_key_file(key_file or own_key)
        if not key_fits(source, key):
            raise InputError(f"{key_file or own_key} is not the key of this backup. Use --key.")
        if in_use and not key_fits(target, key):
            raise InputError("The studies here have another key. Restore into an empty home.")
        if in_use:
            kept = keep_safety_copy(target, settings.home, "restore")
        if key_file and not (own_key.exists() and own_key.samefile(key_file)):
            own_key.unlink(missing_ok=True)
            create_key_file(own_key, key_file.read_text())
        replace_rows(source, target)
        purge_deleted(target)
    return kept


def move_to_postgresql(settings: Settings, url: str) -> Path:
    """Returns a backup of the old database. The home's settings then name the new one."""
    path = settings.home / DATABASE_FILE
    if settings.database_url:
        raise InputError("Only the home's own SQLite database can move. Use backup and restore.")
    target = connect(url)
    try:
        if target.dialect.name != "postgresql":
            raise InputError("Give a URL that starts with postgresql://.")
        migrate(target)
        if _has_studies(target):
            raise InputError("That database already has studies.")
        _check_nobody_uses(path)
        with opened_file(path) as source:
            kept = keep_safety_copy(source, settings.home, "move")
            replace_rows(source, target)
        _check_nobody_uses(path)
    except DBAPIError as error:
        raise InputError(f"Nothing has moved: {error.orig}") from None
    finally:
        target.dispose()
    store_setting(settings.home, "database_url", url)
    path.unlink()
    return kept


def _check_nobody_uses(path: Path) -> None:
    """A server that went on writing to the old file would lose those answers."""
    with closing(sqlite3.connect(path, timeout=0)) as file:
        try:
            # SQLite leaves WAL mode only if no other connection is open.
            file.execute("PRAGMA journal_mode=DELETE")
        except sqlite3.OperationalError:
            raise InputError("The database is in use. Stop the server and workers first.") from None


def _has_studies(engine: Engine) -> bool:
    with engine.connect() as connection:
        return connection.scalar(select(models.Study.id).limit(1)) is not None


@contextmanager
def _working_copy(backup: Path, home: Path) -> Iterator[Engine]:
    """Checked and migrated. The backup itself is never changed."""
    with tempfile.TemporaryDirectory(dir=home, prefix=".restoring-") as folder:
        unpack_backup(backup, Path(folder) / "copy")
        with opened_file(Path(folder) / "copy") as engine:
            try:
                revision = stored_revision(engine)
            except DBAPIError:
                revision = None
            if revision is None:
                raise InputError(f"{backup}: this is not a whole trustsurvey backup.")
            migrate(engine)
            yield engine


def _change_key(engine: Engine, key: Key) -> None:
    """Drop all that the lost key sealed. Without names nobody can go on, so the studies end."""
    with Session(engine) as session:
        for model in (models.Study, models.Participant):
            ids = session.scalars(select(model.id)).all()
            session.execute(
                update(model), [{"id": x, "sealed_key": key.new_sealed_key()} for x in ids]
            )
        for table in models.Base.metadata.sorted_tables:
            for column in table.columns:
                if column.name.startswith("sealed_") and column.name != "sealed_key":
                    emptied = table.update().values({column: None})
                    session.execute(emptied if column.nullable else table.delete())
        session.execute(delete(models.Import).where(models.Import.given_at.is_(None)))
        session.execute(delete(models.Task))
        session.execute(update(models.KeyCheck).values(digest=key.check_digest))
        under_way = update(models.Study).where(models.Study.state != models.StudyState.DELETED)
        session.execute(under_way.values(state=models.StudyState.ENDED))
        session.commit()
