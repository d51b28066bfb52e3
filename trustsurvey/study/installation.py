"""One home folder, with its settings, database and key."""

from collections.abc import Iterator
from contextlib import contextmanager

from cryptography.exceptions import InvalidTag
from sqlalchemy import select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session, sessionmaker

from trustsurvey.errors import InputError
from trustsurvey.sources.guarded_http import ServerGuard
from trustsurvey.study.database import DATABASE_FILE, connect, database_url
from trustsurvey.study.keys import Key, create_key_file, read_key_file
from trustsurvey.study.migrating import migrate
from trustsurvey.study.models import Study
from trustsurvey.study.settings import Settings, load_settings

KEY_FILE = "secret.key"


class Installation:
    """Opening one creates or migrates the database, and makes the key on the first run."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or load_settings()
        self.guard = ServerGuard(self.settings.allowed_servers)
        home = self.settings.home
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self.settings.database_url:
                (home / DATABASE_FILE).touch(mode=0o600)
        except OSError as error:
            raise InputError(f"TRUSTSURVEY_HOME cannot be used: {error}") from None
        self.engine = connect(database_url(self.settings))
        try:
            migrate(self.engine)
            self.key = self._open_key()
        except BaseException as error:
            self.close()
            if isinstance(error, DBAPIError):
                raise InputError(f"The database cannot be opened: {error.orig}") from None
            raise
        self.new_session = sessionmaker(self.engine, expire_on_commit=False, info={"key": self.key})

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        """A session that commits at the end, or stores nothing if there is an error."""
        with self.new_session() as session:
            yield session
            session.commit()

    def close(self) -> None:
        self.engine.dispose()

    def _open_key(self) -> Key:
        path = self.settings.home / KEY_FILE
        with self.engine.connect() as connection:
            sealed = connection.scalar(select(Study.sealed_key).limit(1))
        if sealed is None and not path.exists():
            create_key_file(path)
        key = read_key_file(path)
        try:
            if sealed is not None:
                key.unseal(sealed)
        except InvalidTag:
            raise InputError(f"{path} is not the key of this database.") from None
        return key
