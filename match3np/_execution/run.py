"""A job while it is being played."""

from dataclasses import dataclass

from match3np._execution.job import Job, Part
from match3np._execution.rows import Rows
from match3np._execution.tally import Tally


@dataclass(frozen=True)
class Played:
    """Which games are finished, and their tally. One value, so that Ctrl-C cannot part the two."""

    spans: tuple[range, ...]  # rising, with a gap between any two
    tally: Tally

    def plus(self, games: range, tally: Tally) -> "Played":
        """With a further chunk."""
        spans: list[range] = []
        for span in sorted([*self.spans, games], key=lambda span: span.start):
            touches = spans and spans[-1].stop == span.start
            spans.append(range(spans.pop().start, span.stop) if touches else span)
        return Played(tuple(spans), self.tally + tally)


class Run:
    """Gathers a job's chunks, which may finish in any order."""

    def __init__(self, job: Job, *, keep_games: bool) -> None:
        self.job = job
        self.rows = Rows.empty(tuple(job.level.goals)) if keep_games else None
        self.played: Played | None = None
        self.games_a_second: float | None = None  # on one thread

    @property
    def tally(self) -> Tally:
        assert self.played is not None, "no game is played yet"
        return self.played.tally

    def has_exactly(self, n_games: int) -> bool:
        """Whether the first `n_games` are played, and no others."""
        return self.played is not None and self.played.spans == (range(n_games),)

    def missing(self, n_games: int) -> list[range]:
        """Those of the first `n_games` that are still to be played."""
        spans = self.played.spans if self.played else ()
        starts, stops = [0, *(span.stop for span in spans)], [*(span.start for span in spans), n_games]
        gaps = (range(start, min(stop, n_games)) for start, stop in zip(starts, stops, strict=True))
        return [gap for gap in gaps if gap]

    def add(self, part: Part) -> None:
        """Take in a finished chunk."""
        if self.rows is not None and part.chunk is not None:
            self.rows.put(part.games, part.chunk)
        self.played = self.played.plus(part.games, part.tally) if self.played else Played((part.games,), part.tally)
        self.games_a_second = part.games_a_second
