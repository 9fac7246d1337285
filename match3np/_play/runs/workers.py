"""Playing chunks on this machine's cores, or on a Dask cluster."""

import pickle
import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from match3np._bots.bot import Bot
from match3np._bots.scratch import Stop
from match3np._core.errors import warn
from match3np._engine.random import RULES_VERSION
from match3np._play.chunks import prepare
from match3np._play.runs.job import Job, PlayedChunk, play_job


class Threads:
    """A pool of threads. Even a single worker gets one, which leaves the calling thread free for Ctrl-C."""

    chunk_seconds = 0.2

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._pool = ThreadPoolExecutor(self._workers, thread_name_prefix="match3np")
        self._stop = Stop()
        self._prepared: Job | None = None

    def width(self) -> int:
        """How many chunks can be played at once."""
        return self._workers

    def takes(self, job: Job) -> bool:
        """A user's function may keep state, and need not be safe on other threads."""
        return not job.runs_python

    def submit(self, job: Job, games: range, keep_games: bool) -> Future[PlayedChunk]:
        """Start a chunk."""
        if job is not self._prepared:
            prepare(job.level, job.bot)  # here, where Ctrl-C can reach a compile
            self._prepared = job
        return self._pool.submit(play_job, job, games, keep_games, self._stop)

    def result(self, future: Future[PlayedChunk]) -> PlayedChunk:
        """What a finished chunk gave."""
        return future.result()

    def close(self) -> None:
        """Give up whatever is not finished."""
        self._stop.set()
        self._pool.shutdown(cancel_futures=True)


PATIENCE_SECONDS = 30.0  # for a cluster without workers
_RECOUNT_SECONDS = 1.0
_PACKAGE = "match3np"


class Cluster:
    """The workers behind a `distributed.Client`. Dask replays the chunks of a worker that is lost."""

    chunk_seconds = 0.5

    def __init__(self, client: Any) -> None:
        if not (hasattr(client, "get_executor") and hasattr(client, "nthreads")):
            raise TypeError(f"client must be a dask.distributed.Client, not {client!r}")
        if client.asynchronous:
            raise TypeError(
                "client is asynchronous, and a study would block the event loop that it needs. "
                "Make one without asynchronous=True, or call the study through asyncio.to_thread"
            )
        if client.status != "running":
            raise ConnectionError(f"the Dask client is {client.status}")
        self._client = client
        _require_installed({"scheduler": client.run_on_scheduler(find_spec, _PACKAGE)})
        self._staffed_by: set[str] = set()
        # Not pure: each task gets a key of its own, so no study can be handed the chunk of another.
        self._executor = client.get_executor(pure=False)
        self._threads = 0
        self._pickled: dict[Bot, bytes | None] = {}
        self._counted_at = self._staffed_at = time.monotonic() - _RECOUNT_SECONDS

    def width(self) -> int:
        """How many chunks can be played at once. Workers may come and go."""
        now = time.monotonic()
        if now - self._counted_at >= _RECOUNT_SECONDS:
            if self._threads:
                self._staffed_at = now
            self._threads, self._counted_at = self._count_threads(), now
            if not self._threads and now - self._staffed_at > PATIENCE_SECONDS:
                raise ConnectionError(
                    f"the Dask cluster has had no worker for {PATIENCE_SECONDS:g} seconds. "
                    "Start some, or wait for them with client.wait_for_workers(1)"
                )
        return max(self._threads, 1)

    def takes(self, job: Job) -> bool:
        """A policy must be one that can be pickled."""
        import cloudpickle

        if job.runs_python and job.bot not in self._pickled:
            try:
                self._pickled[job.bot] = cloudpickle.dumps(job.bot._function)
            except Exception as error:  # each object fails in its own way
                self._pickled[job.bot] = None
                warn(f"{job.bot} cannot be pickled, so it plays here, not on the cluster: {error}")
        return not job.runs_python or self._pickled[job.bot] is not None

    def submit(self, job: Job, games: range, keep_games: bool) -> Future[PlayedChunk]:
        """Start a chunk."""
        task = RULES_VERSION, job.to_dict(), games, keep_games, self._pickled.get(job.bot)
        return self._executor.submit(play_on_worker, *task)

    def result(self, future: Future[PlayedChunk]) -> PlayedChunk:
        """What a finished chunk gave."""
        from distributed import CancelledError, KilledWorker

        try:
            return future.result()
        except CancelledError as error:
            raise ConnectionError("the Dask cluster gave up a chunk: it was closed, restarted or lost") from error
        except KilledWorker as error:
            raise ConnectionError("several Dask workers in a row died on one chunk; see their logs") from error

    def close(self) -> None:
        """Give up whatever is not finished. The client stays open."""
        if self._client.status == "running":
            self._executor.shutdown(wait=False)

    def _count_threads(self) -> int:
        if self._client.status != "running":
            raise ConnectionError("the connection to the Dask scheduler was lost")
        threads = self._client.nthreads()
        if joined := list(threads.keys() - self._staffed_by):
            found = self._client.run(find_spec, _PACKAGE, workers=joined, on_error="ignore")
            _require_installed({f"worker at {address}": spec for address, spec in found.items()})
            self._staffed_by.update(joined)
        return sum(threads.values())


def _require_installed(found: dict[str, object]) -> None:
    """Dask itself would lose the worker, or fail in unpickling."""
    for machine in (machine for machine in found if found[machine] is None):
        raise ConnectionError(f"the Dask {machine} does not have match3np. Install the same release there")


def play_on_worker(
    rules_version: int, stored_job: dict[str, Any], games: range, keep_games: bool, policy: bytes | None = None
) -> PlayedChunk:
    """A Dask task. Each checks the version, since a worker may join at any time."""
    if rules_version != RULES_VERSION:
        raise ValueError(
            f"a Dask worker plays by rules version {RULES_VERSION}, and this machine by {rules_version}. "
            "Install the same release of match3np on both"
        )
    job = Job.from_dict(stored_job)
    try:
        job = replace(job, bot=replace(job.bot, _function=pickle.loads(policy) if policy else None))
    except (ImportError, AttributeError) as error:
        raise ValueError(f"a Dask worker cannot load the policy {job.bot}: {error}. Install that there too") from None
    prepare(job.level, job.bot)  # so that a compile does not pass for slow play
    return play_job(job, games, keep_games)
