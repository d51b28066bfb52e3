"""Running the pages, and by default the background worker, in one process."""

import threading
import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, cast

from waitress.server import TcpWSGIServer

from trustsurvey.errors import InputError
from trustsurvey.study.installation import Installation
from trustsurvey.study.jobs import Jobs, catch_stop_signals
from trustsurvey.trust.algorithms import compile_algorithms
from trustsurvey.web.app import create_app
from trustsurvey.web.hardening import check_listening
from trustsurvey.web.sources.archive import MAX_UPLOAD_BYTES

THREADS = 8
# Browsers keep connections open. Windows can watch 512.
CONNECTIONS = 480
DRAIN_SECONDS = 20


def serve(
    installation: Installation,
    host: str,
    port: int,
    front_study: str | None,
    announce: Callable[[str], None],
    *,
    with_worker: bool = True,
) -> None:
    """Serve until SIGINT or SIGTERM. `announce` gets the address once pages can be had."""
    check_listening(installation.settings, host)
    jobs = Jobs(installation)
    app = create_app(installation, jobs, front_study)
    try:
        server = TcpWSGIServer(
            app,
            host=host,
            port=port,
            threads=THREADS,
            connection_limit=CONNECTIONS,
            asyncore_use_poll=True,
            max_request_body_size=MAX_UPLOAD_BYTES + 1_000_000,
            clear_untrusted_proxy_headers=False,  # the app decides whom to believe
            ident="",
        )
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot listen on {host}:{port}: {error}. Try another --port.") from None
    compile_algorithms()
    wait_for_signal = catch_stop_signals()
    threading.Thread(target=server.run, name="web", daemon=True).start()
    announce(installation.settings.base_url or f"http://{host}:{server.getsockname()[1]}")
    try:
        with jobs.working() if with_worker else nullcontext():
            wait_for_signal()
            _drain(server)
    finally:
        server.task_dispatcher.shutdown()


def _drain(server: TcpWSGIServer) -> None:
    """Take no new connections, and let the requests under way get their replies."""
    server.accepting, deadline = False, time.monotonic() + DRAIN_SECONDS
    while time.monotonic() < deadline and any(
        channel.request or channel.requests or channel.total_outbufs_len
        for channel in list(cast(Any, server).active_channels.values())
    ):
        time.sleep(0.02)
