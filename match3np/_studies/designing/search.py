"""What every search for a win rate shares: the games of its drafts, and the fresh games that confirm it.

A search is a generator that asks for games. Many take turns, so that all threads or a whole cluster stay busy.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from match3np._bots.bot import Bot, for_variants_of
from match3np._core.statistics import Stage
from match3np._engine.random import as_seed
from match3np._io.rewriting import Holder
from match3np._level.level import Level
from match3np._play.runs.arguments import StudyArguments, bot_for, stages_of
from match3np._play.runs.job import Job
from match3np._play.runs.runner import Run, Runner
from match3np._studies.results.results import Results
from match3np._studies.running import results_of, side_seed
from match3np._studies.target import Target

Answer = TypeVar("Answer")

_LOOKS = (64, 16, 8, 4, 2, 1)  # so many times fewer games are played first, since they may already decide
_BRIEF = 4  # the same, of the last look that only has to tell the side
_CLOSE_CALL = 3  # times as many games
_SURE, _LIKELY = 3, 1.5  # standard errors
_AT_ONCE = 32  # searches; more would only put off the first that ends


class Request(NamedTuple):
    runs: Sequence[Run]
    stages: Sequence[Stage]
    is_final: bool = False


Search: TypeAlias = Generator[Request, list[Stage], Answer]


class Sampling(NamedTuple):
    """Who plays, on which seed, and how many fresh games."""

    bot: Bot
    seed: int
    stages: tuple[Stage, ...]

    @classmethod
    def of(cls, shared: StudyArguments, levels: Iterable[Level]) -> "Sampling":
        return cls(bot_for(shared["bot"], levels), as_seed(shared["rng"]), tuple(stages_of(shared["n_games"], shared)))


@dataclass
class Trials:
    """The games of a level's drafts, on common random numbers. Each is played only as far as a question needs."""

    level: Level
    target: Target
    sampling: Sampling
    horizon: int = 0  # the move to which lost games go on, if the bot allows. One run then covers every lower limit
    holder: Holder | None = None  # of the level's file, unless that holds any draft
    is_one_of_many: bool = False  # then any draft will do that is likely to be confirmed, and not only the nearest
    is_second_try: bool = False  # of a search that chance misled: it has another seed, and more games

    def __post_init__(self) -> None:
        self.seed = side_seed(self.sampling.seed, 2) if self.is_second_try else self.sampling.seed
        self.n_games = self.sampling.stages[-1].n_games * (1 + self.is_second_try)  # of a promising draft
        self._sees_limit = self.sampling.bot._is_policy
        self._runs: dict[Level, list[Run]] = defaultdict(list)

    def held(self, draft: Level) -> Level | None:
        """As the level's file would give it, or None if that cannot hold it."""
        return self.holder(draft) if self.holder and draft != self.level else draft

    def run(self, draft: Level) -> Run:
        runs = self._runs[draft if self._sees_limit else draft.replace(moves=1)]
        for run in runs:
            if draft.moves <= run.job.level.moves + run.job.extra_moves:
                return run
        extra_moves = 0 if self._sees_limit else max(self.horizon - draft.moves, 0)
        runs.append(
            Run(Job(draft, for_variants_of(self.level, self.sampling.bot), self.seed, extra_moves), keep_games=False)
        )
        return runs[-1]

    def original(self) -> Search[Run]:
        """The games of the level itself. It raises LevelError if that has no win rate."""
        run = self.run(self.level)
        for n_games in self._looks() if self.is_one_of_many else [self.n_games]:
            yield from played([run], n_games)
            if run.refusal:
                raise run.refusal
            # Its rate is reported, and so must be as precise as all the games would make one of 50%.
            rate = (rate_within(run, self.level.moves) * n_games + 2) / (n_games + 4)
            if 4 * rate * (1 - rate) <= n_games / self.n_games:
                break
        return run

    def rough_rate(self, draft: Level, margin: float = 0, *, is_brief: bool = False) -> Search[float]:
        """It is played only until its rate clearly lies beyond that margin of the target. NaN if it has none."""
        run = self.run(draft)
        for n_games in self._looks(_BRIEF if is_brief else 1):
            yield from played([run], n_games)
            rate = math.nan if run.refusal else rate_within(run, draft.moves)
            if self.target.miss(rate) >= margin + self.noise(n_games) or self._will_do(rate, n_games):
                break
        return rate

    def rate(self, draft: Level) -> Search[float]:
        """If that is near enough but only just, it is played on to be sure."""
        rate = yield from self.rough_rate(draft, self.target.aim)
        is_close = self.target.tolerance - self.noise(self.n_games) < self.target.miss(rate) <= self.target.aim
        if is_close and not self._will_do(rate, self.n_games):
            yield from played([self.run(draft)], _CLOSE_CALL * self.n_games)
            rate = yield from self.rough_rate(draft)
        return rate

    def _looks(self, last: int = 1) -> list[int]:
        return [max(self.n_games // fewer, 1) for fewer in _LOOKS if fewer >= last]

    def _will_do(self, rate: float, n_games: int) -> bool:
        """A second try takes no such chance."""
        slack = self.target.tolerance - self.target.miss(rate)
        is_enough = 2 * n_games >= self.n_games - 1 and slack >= _LIKELY * self.target.error(n_games)
        return self.is_one_of_many and not self.is_second_try and is_enough

    def noise(self, n_games: int) -> float:
        """How far so many games may well be off."""
        return _SURE * self.target.error(n_games)

    def confirm(self, levels: Sequence[Level], label: str = "", *, keep_games: bool = False) -> Search[list[Results]]:
        """Play on a seed that no search sees, all as often as the last needs. It raises LevelError for a bad deal."""
        jobs = (Job(level, self.sampling.bot, side_seed(self.seed), label=label) for level in levels)
        runs = [Run(job, keep_games=keep_games) for job in jobs]
        (stop,) = yield Request(runs[-1:], self.sampling.stages, is_final=True)
        yield from played(runs[:-1], stop.n_games)
        if refusal := next((run.refusal for run in runs if run.refusal), None):
            raise refusal
        return [results_of(run, stop) for run in runs]


class Found(NamedTuple, Generic[Answer]):
    """What a search came to on its own seed."""

    levels: list[Level]  # the steps to the answer, which is the last
    is_near: bool
    details: Answer


def reach(
    trials: Trials, search: Callable[[Trials], Search[Found[Answer]]], label: str = "", *, keep_games: bool = False
) -> Search[tuple[Answer, list[Results]]]:
    """Search, and play fresh games of what was found. If those disagree with the search, do both once more."""
    for attempt in (trials, replace(trials, is_second_try=True)):
        levels, is_near, details = yield from search(attempt)
        fresh = yield from attempt.confirm(levels, label, keep_games=keep_games)
        if not is_near or trials.target.is_reached_by(fresh[-1].win_rate):
            break
    return details, fresh


def played(runs: Sequence[Run], n_games: int) -> Search[None]:
    """See to it that each run has that many games, or a refusal."""
    if wanting := [run for run in runs if run.missing(n_games)]:
        yield Request(wanting, (Stage(n_games, 0.95),))


def is_sound(run: Run, like: Run) -> bool:
    """Whether a draft was dealt, and its moves end as surely as those of the other run."""
    return bool(run.totals and like.totals and not run.refusal and run.totals.has_cut_offs <= like.totals.has_cut_offs)


def rate_within(run: Run, moves: int) -> float:
    """The share of the run's games that were won in so many moves."""
    assert run.totals is not None
    to_win = run.totals.moves_to_win
    return int(to_win.counts[to_win.values <= moves].sum()) / run.totals.n_games


def carry_out(runner: Runner, searches: Iterable[Search[Answer]]) -> Iterator[tuple[int, Answer]]:
    """Each search's place and answer, in the order in which they end."""
    runner.skips_undealable = True
    waiting = enumerate(searches)
    live: dict[int, Search[Answer]] = {}
    replies: dict[int, list[Stage]] = {}
    while live := live | dict(islice(waiting, _AT_ONCE - len(live))):
        alike: dict[tuple[Sequence[Stage], bool], dict[int, Sequence[Run]]] = defaultdict(dict)
        for number, search in list(live.items()):
            try:
                runs, stages, is_final = search.send(replies.pop(number)) if number in replies else next(search)
                alike[stages, is_final][number] = runs
            except StopIteration as end:
                del live[number]
                yield number, end.value
        for (stages, is_final), asked in alike.items():
            runner.warns_of_cut_offs = is_final  # and not of drafts that are thrown away
            stops = iter(runner.play_stages([run for runs in asked.values() for run in runs], stages))
            replies |= {number: list(islice(stops, len(runs))) for number, runs in asked.items()}


def carry_out_one(runner: Runner, search: Search[Answer]) -> Answer:
    ((_, answer),) = carry_out(runner, [search])
    return answer
