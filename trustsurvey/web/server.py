"""Running the pages and the background worker in one process."""

import threading
from collections.abc import Callable

from waitress.server import TcpWSGIServer

from trustsurvey.errors import InputError
from trustsurvey.study.installation import Installation
from trustsurvey.study.jobs import Jobs
from trustsurvey.trust.algorithms import compile_algorithms
from trustsurvey.web.app import create_app
from trustsurvey.web.sources.archive import MAX_UPLOAD_BYTES

THREADS = 8


def serve(
    installation: Installation,
    host: str,
    port: int,
    front_study: str | None,
    announce: Callable[[str], None],
) -> None:
    """Serve until interrupted. `announce` gets the address once pages can be had."""
    jobs = Jobs(installation)
    app = create_app(installation, jobs, front_study)
    try:
        server = TcpWSGIServer(
            app, host=host, port=port, threads=THREADS, max_request_body_size=2 * MAX_UPLOAD_BYTES
        )
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot listen on {host}:{port}: {error}. Try another --port.") from None
    compile_algorithms()
    threading.Thread(target=server.run, name="web", daemon=True).start()
    announce(installation.settings.base_url or f"http://{host}:{server.getsockname()[1]}")
    try:
        jobs.work()
    finally:
        server.task_dispatcher.shutdown(cancel_pending=False)
