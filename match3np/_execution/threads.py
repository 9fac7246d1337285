"""Playing chunks on this machine's cores."""

from concurrent.futures import Future, ThreadPoolExecutor

from match3np._bots.chunks import Stop, prepare
from match3np._execution.job import Job, Outcome, play_games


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

    def submit(self, job: Job, games: range, keep_games: bool) -> Future[Outcome]:
        """Start a chunk."""
        if job is not self._prepared:
            prepare(job.level, job.bot)  # here, where Ctrl-C can reach a compile
            self._prepared = job
        return self._pool.submit(play_games, job, games, keep_games, self._stop)

    def result(self, future: Future[Outcome]) -> Outcome:
        """What a finished chunk gave."""
        return future.result()

    def close(self) -> None:
        """Give up whatever is not finished."""
        self._stop.set()
        self._pool.shutdown(cancel_futures=True)
