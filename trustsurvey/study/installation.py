"""One home folder, with its settings, database and key."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from sqlalchemy import Engine, insert, select
from sqlalchemy.exc import DBAPIError, IntegrityError
from sqlalchemy.orm import Session, sessionmaker

from trustsurvey.errors import InputError
from trustsurvey.sources.guarded_http import ServerGuard
from trustsurvey.study.backups import keep_safety_copy
from trustsurvey.study.database import DATABASE_FILE, connect, database_url
from trustsurvey.study.keys import Key, check_private, create_key_file, read_key_file
from trustsurvey.study.migrating import migrate
from trustsurvey.study.models import KeyCheck
from trustsurvey.study.settings import Settings, load_settings

KEY_FILE = "secret.key"


class Installation:
    """Opening one creates or migrates the database, and makes the key on the first run."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or load_settings()
        self.guard, home = ServerGuard(self.settings.allowed_servers), self.settings.home
        with ExitStack() as opening:
            self.engine = opening.enter_context(open_database(self.settings))
            migrate(self.engine, before=lambda: keep_safety_copy(self.engine, home, "migration"))
            self.key = self._open_key()
            self.close = opening.pop_all().close
        self.new_session = sessionmaker(self.engine, expire_on_commit=False, info={"key": self.key})

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        """A session that commits at the end, or stores nothing if there is an error."""
        with self.new_session() as session:
            yield session
            session.commit()

    def _open_key(self) -> Key:
        """A database belongs to the first key that opens it."""
        path = self.settings.home / KEY_FILE
        if _key_digest(self.engine) is None:
            create_key_file(path)
            with suppress(IntegrityError), self.engine.begin() as connection:
                digest = read_key_file(path).check_digest
                connection.execute(insert(KeyCheck).values(id=1, digest=digest))
        key = read_key_file(path)
        if not key_fits(self.engine, key):
            raise InputError(f"{path} is not the key of this database.")
        check_private(path)
        return key


@contextmanager
def open_database(settings: Settings) -> Iterator[Engine]:
    try:
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (settings.database_url or (settings.home / DATABASE_FILE).exists()):
            (settings.home / DATABASE_FILE).touch(mode=0o600)
    except OSError as error:
        raise InputError(f"TRUSTSURVEY_HOME cannot be used: {error}") from None
    engine = connect(database_url(settings))
    try:
        yield engine
    except DBAPIError as error:
        raise InputError(f"The database cannot be used: {error.orig}") from None
    finally:
        engine.dispose()


def key_fits(engine: Engine, key: Key) -> bool:
    return _key_digest(engine) == key.check_digest


def _key_digest(engine: Engine) -> bytes | None:
    with engine.connect() as connection:
        return connection.scalar(select(KeyCheck.digest))
