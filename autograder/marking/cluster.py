"""Hands the same work as `pool` to a Dask cluster."""

import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from autograder import __version__
from autograder.errors import Refusal
from autograder.marking.pool import Marker, as_completed
from autograder.marking.submission import Job, Result
from autograder.marking.worker import Work, Worker

WAIT_SECONDS = 20
_workers: dict[tuple[str, int], Worker] = {}  # on a Dask worker: one for each run and thread


@contextmanager
def on_cluster(job: Job, address: str) -> Iterator[Marker]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise Refusal('--cluster needs its extra: run `pip install ".[teach,cluster]"`.') from error
    run = uuid.uuid4().hex
    with Client(address, timeout=WAIT_SECONDS) as client:
        try:
            client.wait_for_workers(1, timeout=WAIT_SECONDS)
            shared = client.submit(Parcel.open, Parcel(job), pure=False)  # sent once, not each time
            submit = partial(
                client.get_executor(pure=False).submit, _mark, run, __version__, shared
            )
            yield partial(as_completed, submit, window=3 * sum(client.nthreads().values()))
        except (KilledWorker, TimeoutError) as error:
            raise Refusal(f"The cluster failed: {error}. Run the command again.") from error
        finally:
            with suppress(OSError):
                client.run(_close, run, on_error="ignore")


class Parcel:
    """Keeps Dask from taking a dataclass apart to look for tasks in it."""

    def __init__(self, job: Job) -> None:
        self.job = job

    def open(self) -> Job:
        return self.job


def _mark(run: str, version: str, job: Job, work: Work) -> Result:
    if version != __version__:
        raise Refusal(f"A cluster worker has autograder {__version__}, and this is {version}.")
    key = run, threading.get_ident()
    if key not in _workers:
        _workers[key] = Worker(job)
    return _workers[key].mark(work)


def _close(run: str) -> None:
    for key in [key for key in _workers if key[0] == run]:
        _workers.pop(key).__exit__()
