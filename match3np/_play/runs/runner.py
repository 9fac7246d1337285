"""Cuts runs into chunks, keeps the workers busy, hands the finished chunks back to their runs, and shows progress."""

import math
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from typing import Any, NamedTuple

from match3np._bots.bot import Bot, practices
from match3np._core.arguments import flag, worker_count
from match3np._core.errors import LevelError, first_names, warn
from match3np._core.statistics import Stage
from match3np._play.ledger import Chunk
from match3np._play.runs.job import GameTable, Job, PlayedChunk, play_job
from match3np._play.runs.totals import Totals
from match3np._play.runs.workers import Cluster, Threads

MOST_ENDLESS_PERCENT = 1  # so that they move a win rate by a point at most
FEWEST_TO_REFUSE = 3  # in a short run, one or two may be bad luck
ADVICE = "Look for a spawner or a conveyor that keeps making matches"


def require_games_to_end(job: Job, so_far: Totals, n_games: int) -> None:
    """It goes by all the games that were asked for, so the order in which chunks finish does not change the verdict."""
    if so_far.n_endless >= FEWEST_TO_REFUSE and 100 * so_far.n_endless > MOST_ENDLESS_PERCENT * n_games:
        name = f"the level {job.level.name!r}" if job.level.name else "the level"
        raise LevelError(
            f"{name} has no win rate: with a move limit of {job.level.moves:,}, more than {MOST_ENDLESS_PERCENT}% of "
            f"the {job.bot} bot's games run into an endless cascade. {ADVICE}"
        )


class Opening(NamedTuple):
    """The first chunk that a run finished, by which a policy is known again."""

    n_games: int
    score: int


class Run:
    """Gathers a job's chunks, which may finish in any order."""

    def __init__(self, job: Job, *, keep_games: bool) -> None:
        self.job = job
        self.table = GameTable.empty(job) if keep_games else None
        self.totals: Totals | None = None
        self.opening: Opening | None = None
        self.n_wanted = 0  # the games that it is being played to
        self.games_a_second: float | None = None  # on one thread
        self.refusal: LevelError | None = None  # why it has no figures: a bad deal, or endless cascades

    def aim_for(self, n_games: int) -> None:
        """Get ready to be played to that many games."""
        self.n_wanted = n_games
        if self.table is not None:
            self.table.grow(n_games)

    def missing(self, n_games: int) -> list[range]:
        """Those of the first `n_games` that are still to be played."""
        if self.refusal:
            return []
        spans = self.totals.spans if self.totals else ()
        starts, stops = [0, *(span.stop for span in spans)], [*(span.start for span in spans), n_games]
        gaps = (range(start, min(stop, n_games)) for start, stop in zip(starts, stops, strict=True))
        return [gap for gap in gaps if gap]

    def stop_among(self, stages: Sequence[Stage]) -> Stage | None:
        """The stage that the run stands at, if its win rate is precise enough there. Without goals, none tells that."""
        for stage in stages if self.job.level._layout.goals else ():
            if self.totals and self.totals.spans == (range(stage.n_games),) and stage.suffices(self.totals.n_wins):
                return stage
        return None

    def add(self, totals: Totals, chunk: Chunk | None, seconds: float) -> None:
        """Take in a finished chunk. It raises LevelError once too many games were endless."""
        if self.table is not None and chunk is not None:
            self.table.put(chunk)
        self.opening = self.opening or Opening(totals.n_games, int(totals.score.total))
        self.totals = self.totals + totals if self.totals else totals
        self.games_a_second = totals.n_games / seconds
        require_games_to_end(self.job, self.totals, self.n_wanted)


DELAY_SECONDS = 0.5


class Progress:
    """A bar on stderr that appears only once a study has proved long, and is wiped at its end."""

    def __init__(self, wanted: bool | None, unit: str = "games") -> None:
        self._unit = unit
        self._wanted = sys.stderr is not None and (sys.stderr.isatty() if wanted is None else wanted)
        self._bar: Any = None
        self._done = self._total = 0
        self._first_at: float | None = None

    def expect(self, n_games: int) -> None:
        """That many more games are to come."""
        self._total += n_games

    def advance(self, n_games: int) -> None:
        """That many more are finished."""
        self._done += n_games
        if self._bar is not None:
            self._bar.total = self._total
            self._bar.update(n_games)
        elif self._wanted and self._is_due():
            from tqdm import tqdm

            style = {"unit": f" {self._unit}", "unit_scale": self._unit == "games", "leave": False, "ncols": _width()}
            self._bar = tqdm(total=self._total, initial=self._done, **style)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def _is_due(self) -> bool:
        # Timed from the first chunk, so that a compile alone brings no bar.
        self._first_at = self._first_at or time.monotonic()
        return time.monotonic() - self._first_at >= DELAY_SECONDS


def _width() -> int | None:
    """With room for the ^C that a terminal echoes. If that wraps to a new line, the bar is not wiped."""
    try:
        columns = os.get_terminal_size(sys.stderr.fileno()).columns
    except (OSError, ValueError, AttributeError):
        return None
    return columns - 3 if columns > 3 else None


FIRST_CHUNK = 64  # games, before their cost is known
MAX_CHUNK = 65_536
POLICY_CHUNK = 2048  # fixed, so that a policy with state sees the same batches on every machine
_SHORTEST_SHARE = 0.03  # of the usual time of a chunk: below this, splitting costs more than it gains
_WAKE_SECONDS = 0.1
_TINY_GAMES, _TINY_SECONDS = 256, 0.05

# Of each built-in bot on the last level that it played, as if every game used all its moves. It outlasts a study, so
# that a small one can be told to be small.
_moves_a_second: dict[Bot, float] = {}


class Runner:
    """Plays runs on threads or a cluster. Use it in a `with` block, at whose end it warns of cut-off moves."""

    def __init__(self, workers: int | None, client: Any, progress: bool | None) -> None:
        workers = worker_count(workers)
        self._progress = Progress(None if progress is None else flag("progress", progress))
        self._pool: Threads | Cluster = Threads(workers) if client is None else Cluster(client)
        self._in_flight: dict[Future[PlayedChunk], Run] = {}
        self._cut_off: dict[str, None] = {}  # the levels' names, in order
        self.skips_undealable = False  # and endless runs too, and leaves the error in the run's `refusal`
        self.warns_of_cut_offs = True
        self.after_chunk: Callable[[Run], None] = lambda run: None

    def __enter__(self) -> "Runner":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._pool.close()
        self._progress.close()
        if kind is KeyboardInterrupt:
            for future in self._awaited():
                if future.done() and not future.cancelled() and future.exception() is None:
                    self._collect(future)
        elif kind is None and self._cut_off:
            warn(
                f"some moves of {first_names(list(self._cut_off))} would not end, and were cut off. Such a game "
                f"counts as won if its goals were met by then, and else as 'endless'. {ADVICE}"
            )

    def play_stages(self, runs: Sequence[Run], stages: Sequence[Stage]) -> list[Stage]:
        """Play each run until its win rate is precise enough, and tell where each stopped. Runs may be part played."""
        stops = {run: run.stop_among(stages) for run in runs}
        for stage in stages:
            unfinished = [run for run in runs if stops[run] is None]
            self.play(unfinished, stage.n_games)
            stops |= {run: run.stop_among(stages) for run in unfinished}
        self._note_cut_offs(runs)
        return [stops[run] or stages[-1] for run in runs]

    def play(self, runs: Sequence[Run], n_games: int) -> None:
        """Play until each run has its first `n_games`."""
        for run in runs:
            run.aim_for(n_games)
        work = [(run, gap) for run in runs for gap in run.missing(n_games)]
        self._progress.expect(sum(len(gap) for _, gap in work))
        sent = set() if self._is_tiny(work) else {run for run, _ in work if self._pool.takes(run.job)}
        self._play_in_pool(deque((run, gap) for run, gap in work if run in sent))
        for run, gap in work:
            if run not in sent:
                self._play_here(run, gap)
        self._note_cut_offs(runs)

    def _is_tiny(self, work: list[tuple[Run, range]]) -> bool:
        """Whether a thread would cost more than it gains. Ctrl-C waits for a kernel here, so the games must be few."""
        if any(practices(run.job.bot) for run, _ in work):
            return False
        if isinstance(self._pool, Cluster) or sum(len(gap) for _, gap in work) > _TINY_GAMES:
            return False
        return sum(len(gap) / (self._speed_of(run) or 1) for run, gap in work) < _TINY_SECONDS

    def _note_cut_offs(self, runs: Sequence[Run]) -> None:
        for run in runs:
            if self.warns_of_cut_offs and run.totals and run.totals.has_cut_offs and not run.refusal:
                self._cut_off[run.job.label or run.job.level.name or "Unnamed level"] = None

    def _play_in_pool(self, work: deque[tuple[Run, range]]) -> None:
        unsent = sum(len(gap) for _, gap in work)
        while work or self._in_flight:
            width = self._pool.width()
            while work and len(self._in_flight) < 2 * width:
                run, gap = work.popleft()
                if run.refusal:
                    continue
                size = _chunk_size(self._speed_of(run), self._pool.chunk_seconds, math.ceil(unsent / width))
                size = POLICY_CHUNK if run.job.runs_python else size
                if gap[size:]:  # while one thread practices this level, the others had better start on the next
                    is_practicing = practices(run.job.bot) and run.totals is None
                    work.insert(min(len(work), 2 * width) * is_practicing, (run, gap[size:]))
                self._in_flight[self._pool.submit(run.job, gap[:size], run.table is not None)] = run
                unsent -= len(gap[:size])
            for future in wait(self._awaited(), _WAKE_SECONDS, FIRST_COMPLETED).done:
                self._collect(future)

    def _awaited(self) -> list[Future[PlayedChunk]]:
        """A policy's chunks are taken in order, since its moves are kept end to end."""
        in_turn = reversed(self._in_flight.items())
        return list({run if run.job.runs_python else future: future for future, run in in_turn}.values())

    def _speed_of(self, run: Run) -> float | None:
        """Games a second on one thread: as measured, or a cautious guess from the bot's speed on another level."""
        if run.games_a_second is None and run.job.bot in _moves_a_second:
            return _moves_a_second[run.job.bot] / run.job.level.moves / 4
        return run.games_a_second

    def _play_here(self, run: Run, games: range) -> None:
        with self._refusing(run):
            for start in range(0, len(games), POLICY_CHUNK):
                self._add(run, play_job(run.job, games[start : start + POLICY_CHUNK], run.table is not None))

    def _collect(self, future: Future[PlayedChunk]) -> None:
        run = self._in_flight.pop(future)
        with self._refusing(run):
            self._add(run, self._pool.result(future))

    @contextmanager
    def _refusing(self, run: Run) -> Iterator[None]:
        try:
            yield
        except LevelError as error:
            if not self.skips_undealable:
                raise
            run.refusal = error

    def _add(self, run: Run, outcome: PlayedChunk) -> None:
        run.add(*outcome)  # first, so that a sweep stores no chunk that it refuses, and refuses again if it resumes
        self.after_chunk(run)
        totals, _, seconds = outcome
        if not run.job.runs_python:
            _moves_a_second[run.job.bot] = totals.n_games / seconds * run.job.level.moves
        self._progress.advance(totals.n_games)


def _chunk_size(games_a_second: float | None, seconds: float, fair_share: int) -> int:
    """Games that take about `seconds`, or fewer toward the end, so that the workers finish together."""
    if games_a_second is None:
        return min(FIRST_CHUNK, fair_share)
    usual = games_a_second * seconds
    return math.ceil(min(usual, MAX_CHUNK, max(fair_share, usual * _SHORTEST_SHARE)))
