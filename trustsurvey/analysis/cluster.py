"""Sending joblib's work to a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from joblib import parallel_config

from trustsurvey.errors import InputError

CONNECT_SECONDS = 10


@contextmanager
def on_cluster(scheduler: str | None) -> Iterator[None]:
    """With no address, the work stays on this machine."""
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client

        client = Client(scheduler, timeout=CONNECT_SECONDS)  # type: ignore[no-untyped-call]
    except ImportError:
        raise InputError("--scheduler needs Dask: install trustsurvey[cluster].") from None
    except (OSError, ValueError) as error:
        raise InputError(f"There is no Dask scheduler at {scheduler}: {error}") from None
    with client, parallel_config(backend="dask"):
        yield
