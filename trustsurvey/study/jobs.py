"""The queue of background work. Tasks carry only a row's id."""

from huey import Huey, PostgresHuey, SqliteHuey, crontab
from huey.consumer import Consumer

from trustsurvey.study import imports
from trustsurvey.study.database import purge_deleted
from trustsurvey.study.installation import Installation
from trustsurvey.study.models import now

QUEUE_FILE = "jobs.sqlite"
WORKER_THREADS = 4


class Jobs:
    def __init__(self, installation: Installation) -> None:
        self._installation = installation
        self._huey = _open_queue(installation)
        self._import_task = self._huey.task(name="import")(self._take_import_turn)
        self._huey.periodic_task(crontab(), name="sweep")(self._sweep)

    def enqueue_import(self, import_id: int) -> None:
        """Call this after the import's row is committed."""
        self._import_task(import_id)

    def worker(self) -> Consumer:
        return self._huey.create_consumer(
            workers=WORKER_THREADS, initial_delay=0.05, max_delay=0.5, shutdown_timeout=5
        )

    def close(self) -> None:
        self._huey.storage.close()

    def _take_import_turn(self, import_id: int) -> None:
        due_at = imports.take_turn(self._installation, import_id)
        if due_at:
            self._import_task(import_id, eta=due_at if due_at > now() else None)

    def _sweep(self) -> None:
        """Pick up work whose task was lost with a process. Runs at start, then every minute."""
        with self._installation.transaction() as session:
            due = imports.due_imports(session)
        for import_id in due:
            self.enqueue_import(import_id)
        purge_deleted(self._installation.engine)


def _open_queue(installation: Installation) -> Huey:
    url = installation.engine.url
    if url.get_backend_name() == "sqlite":
        return SqliteHuey(
            "trustsurvey", results=False, filename=str(installation.settings.home / QUEUE_FILE)
        )
    dsn = url.set(drivername="postgresql").render_as_string(hide_password=False)
    return PostgresHuey("trustsurvey", results=False, dsn=dsn)
