"""How much of a level's outcome the tiles decide, what skill adds, and which seeds are easy or hard."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from match3np._bots.bot import Bot, as_bot
from match3np._core.arguments import whole_number
from match3np._core.statistics import Interval, Stage, half_width, t_value, wilson, z_value
from match3np._core.text import counted
from match3np._engine.random import BotSeed, as_seed
from match3np._engine.state import WON
from match3np._io.level_sets import LevelLike
from match3np._level.level import IMPORT_NOTES, Level, import_notes
from match3np._play.fixed_seed import level_of_seed
from match3np._play.runs.arguments import BotLike, StudyArguments, bot_for, runner_of, stages_of, study
from match3np._play.runs.job import Job
from match3np._play.runs.runner import Run, Runner
from match3np._studies.results import tables
from match3np._studies.results.comparison import Comparison
from match3np._studies.results.printout import (
    Printout,
    Shown,
    interval_name,
    level_title,
    percent,
    rate_cells,
    rate_with_interval,
    signed_points,
)
from match3np._studies.running import level_with_goals, play, side_seed

if TYPE_CHECKING:
    import pandas as pd

USUAL_SKILLS = ("random", "planner")
TRIES = 20  # of each seed, with other choices by the bot
FEWEST_GAMES, MOST_GAMES = 10 * TRIES, 1_000_000
_ROUGH_TRIES, _AT_ONCE, _VAGUEST = 10, 32, 0.15
_N_SHORTLISTED, _N_LISTED = 25, 5  # at each end
_KINDS = {"easy": 1, "hard": -1}
_COLUMNS = ("seed", "kind", "win_rate", "win_rate_low", "win_rate_high", "n_games")


class SeedWins(NamedTuple):
    """How often each of many seeds was won, in so many tries."""

    wins: NDArray[np.int64]
    n_tries: int

    @property
    def win_rate(self) -> float:
        return float(self.wins.mean() / self.n_tries)

    def win_rate_interval(self, alpha: float) -> Interval:
        """Games on one seed are alike, so they count as fewer."""
        likeness = 1 if math.isnan(self.tiles_share) else self.tiles_share
        n_games = self.wins.size * self.n_tries / (1 + (self.n_tries - 1) * likeness)
        return wilson(self.win_rate * n_games, n_games, alpha)

    @property
    def tiles_share(self) -> float:
        """The correlation between two games on one seed. NaN if all ended alike."""
        return float(np.clip(self._correlation(self._moments().sum(axis=1), self.wins.size), 0, 1))

    def tiles_share_interval(self, alpha: float) -> Interval:
        """By the jackknife over seeds, widened by what one more seed with a sure outcome would add."""
        moments, n = self._moments(), self.wins.size
        if math.isnan(share := float(self._correlation(moments.sum(axis=1), n))):
            return math.nan, math.nan
        without_one = np.nan_to_num(self._correlation(moments.sum(axis=1, keepdims=True) - moments, n - 1))
        of_one_seed = 1 / (n * min(self.win_rate, 1 - self.win_rate))
        reach = math.hypot(t_value(alpha, n - 1) * math.sqrt((n - 1) * without_one.var()), z_value(alpha) * of_one_seed)
        return min(max(share - reach, 0), 1), max(min(share + reach, 1), 0)

    def _moments(self) -> NDArray[np.float64]:
        rates = self.wins / self.n_tries
        return np.array([rates, rates**2, rates * (self.wins - 1) / (self.n_tries - 1)])

    @staticmethod
    def _correlation(sums: NDArray[np.float64], n: int) -> Any:
        """From the chances to win one game, two on different seeds, and two on the same."""
        one, two_apart, two_alike = sums[0] / n, (sums[0] ** 2 - sums[1]) / (n * (n - 1)), sums[2] / n
        return (two_alike - two_apart) / np.where(one - two_apart > 1e-12, one - two_apart, math.nan)


@dataclass(frozen=True, repr=False, eq=False)
class Luck(Shown):
    """The outcome of `luck`."""

    level: Level
    bot: Bot
    seed: int
    """The `rng` that gives this again."""
    _wins: SeedWins
    _skills: Comparison
    _seeds: list[dict[str, Any]]
    _stage: Stage

    @property
    def win_rate(self) -> float:
        """Over all seeds."""
        return self._wins.win_rate

    @property
    def tiles_share(self) -> float:
        """The share of the variance of winning that the tiles decide. The rest is the bot's choices.

        It is NaN if every game was won, or none.
        """
        return self._wins.tiles_share

    def tiles_share_ci(self, confidence: float | None = None) -> Interval:
        """Its interval, as (low, high)."""
        return self._wins.tiles_share_interval(self._stage.alpha(confidence))

    @property
    def skill_gain(self) -> float:
        """The win rate of the stronger of `skills` less that of the weaker, on the same tiles."""
        return self._skills.difference

    def skill_gain_ci(self, confidence: float | None = None) -> Interval:
        """Its paired interval, as (low, high)."""
        return self._skills.difference_ci(confidence)

    @property
    def seeds(self) -> "pd.DataFrame":
        """The seeds that fresh choices confirmed as easier or harder than the level is, the easiest first.

        The columns are seed, kind ("easy" or "hard"), win_rate, win_rate_low, win_rate_high and n_games.
        `Game(level, rng=seed)` plays one.
        """
        return tables.frame(self._seeds, _COLUMNS)

    def level_of(self, seed: int | str) -> Level:
        """A level with that seed's board and first tiles written out. "easy" and "hard" are the most extreme seeds."""
        if not isinstance(seed, str):
            return level_of_seed(self.level, whole_number("seed", seed))
        if seed not in _KINDS:
            raise ValueError(f"seed is {seed!r}, but must be a whole number, 'easy' or 'hard'")
        if not (listed := [row["seed"] for row in self._seeds[:: _KINDS[seed]] if row["kind"] == seed]):
            raise ValueError(f"no seed was confirmed as {seed}. Play more games, or name a seed by its number")
        return level_of_seed(self.level, listed[0])

    def summary(self) -> dict[str, Any]:
        """The main figures as plain values, as `--json` prints them."""
        figures = {"level": self.level.name, "bot": str(self.bot), "seed": self.seed, "n_games": self._stage.n_games}
        figures |= {"confidence": self._stage.confidence, "win_rate": self.win_rate}
        figures |= {"win_rate_ci": self._wins.win_rate_interval(self._stage.alpha())}
        figures |= {"tiles_share": self.tiles_share, "tiles_share_ci": self.tiles_share_ci()}
        figures |= {"skills": [str(side.bot) for side in (self._skills.baseline, self._skills.variant)]}
        figures |= {"skill_gain": self.skill_gain, "skill_gain_ci": self.skill_gain_ci()}
        return tables.json_safe(figures | {"seeds": self._seeds, IMPORT_NOTES: import_notes(self.level)})

    def _printout(self) -> Printout:
        confidence, weak, strong = self._stage.confidence, self._skills.baseline, self._skills.variant
        facts = [
            (
                "Win rate",
                rate_with_interval(self.win_rate, self._wins.win_rate_interval(self._stage.alpha()), confidence),
            )
        ]
        if math.isnan(self.tiles_share):
            title = f"{'Every' if self.win_rate else 'No'} game was won, so luck cannot be measured with this bot"
        else:
            title = f"The tiles decide {percent(self.tiles_share, 0)} of the outcome, and the bot's choices the rest"
            facts.append(
                ("Decided by the tiles", rate_with_interval(self.tiles_share, self.tiles_share_ci(), confidence))
            )
        facts += [
            ("Added by skill", signed_points(self.skill_gain, self.skill_gain_ci(), confidence)),
            ("", f"from {percent(weak.win_rate)} for {weak.bot} to {percent(strong.win_rate)} for {strong.bot}"),
            *([] if self._seeds else [("Seeds", "none was confirmed as easy or hard")]),
            *(("Import note", note) for note in import_notes(self.level)),
        ]
        rows = [[f"{row['kind']}: {row['seed']}", *rate_cells(row)] for row in self._seeds]
        seeds = [[["Seed", "Win rate on fresh choices", interval_name(confidence)], *rows]] if rows else []
        games = f"{counted(self._wins.wins.size, 'seed')} played {TRIES} times each"
        return Printout(
            title, f"{level_title(self.level)}: {games} by the {self.bot} bot, seed {self.seed}", facts, seeds
        )


@study(without="precision")
def luck(level: LevelLike, *, skills: Sequence[BotLike] = USUAL_SKILLS, **shared: Unpack[StudyArguments]) -> Luck:
    """Play many seeds many times each, with other choices by the bot, and tell luck from skill.

    Args:
        skills: A weak and a strong bot, whose difference is what skill adds.
        n_games: In all, with 20 on each seed; 10,000 by default. The skills and the listed seeds take as many again
            a few times.

    The other arguments are those of `simulate`.
    """
    own, seed = level_with_goals(level, shared["use"]), as_seed(shared["rng"])
    if isinstance(skills, str) or not isinstance(skills, Sequence) or len(skills) != 2:
        raise TypeError(f"skills is {skills!r}, but must be a weak and a strong bot, such as ('random', 'planner')")
    bot, players = bot_for(shared["bot"], [own]), list(map(as_bot, skills))
    n_seeds = whole_number("n_games", shared["n_games"], FEWEST_GAMES, MOST_GAMES) // TRIES
    (stage,) = stages_of(n_seeds * TRIES, shared)
    seeds = np.array([side_seed(seed, 0, number) for number in range(n_seeds)])
    with runner_of(shared) as runner:

        def wins_of(tried: NDArray[np.int64], n_tries: int, heat: int) -> NDArray[np.int64]:
            apart = (BotSeed(side_seed(tiles, heat), repeats_tiles=True) for tiles in tried.tolist())
            jobs = [Job(own, bot, tiles, bot_seed=each) for tiles, each in zip(tried.tolist(), apart, strict=True)]
            return _wins(runner, jobs, n_tries)

        first = SeedWins(wins_of(seeds, TRIES, 0), TRIES)
        if not math.isnan(first.tiles_share):
            seeds = _at_both_ends(seeds, first.wins, _N_SHORTLISTED)
            seeds = _at_both_ends(seeds, wins_of(seeds, max(n_seeds // 4, TRIES), 1), _N_LISTED)
        fresh = replace(stage, n_games=max(2 * n_seeds, 5 * TRIES))
        listed = (
            [] if math.isnan(first.tiles_share) else _confirmed(seeds, wins_of(seeds, fresh.n_games, 2), fresh, first)
        )
        paired = replace(stage, n_games=max(stage.n_games // 5, FEWEST_GAMES))
        sides = play(runner, [Job(own, player, seed) for player in players], [paired], keep_games=True)
    return Luck(own, bot, seed, first, Comparison(*sides), listed, stage)


def _wins(runner: Runner, jobs: Sequence[Job], n_games: int) -> NDArray[np.int64]:
    runs = [Run(job, keep_games=False) for job in jobs]
    runner.play(runs, n_games)
    return np.array([run.totals.n_wins for run in runs if run.totals])


def _at_both_ends(seeds: NDArray[np.int64], wins: NDArray[np.int64], n: int) -> NDArray[np.int64]:
    ranked = seeds[wins.argsort(kind="stable")]
    return np.unique([*ranked[:n], *ranked[-n:]])


def _confirmed(
    seeds: NDArray[np.int64], wins: NDArray[np.int64], fresh: Stage, usual: SeedWins
) -> list[dict[str, Any]]:
    """Those whose interval is clear of the level's."""
    least, most = usual.win_rate_interval(fresh.alpha())
    rows = []
    for n_wins, seed in sorted(zip(wins.tolist(), seeds.tolist(), strict=True), reverse=True):
        low, high = fresh.rate_interval(n_wins)
        if kind := "easy" if low > most else "hard" if high < least else "":
            rows.append(
                dict(zip(_COLUMNS, (seed, kind, n_wins / fresh.n_games, low, high, fresh.n_games), strict=True))
            )
    return rows


def tiles_shares(runner: Runner, jobs: Sequence[Job], n_games: int) -> Iterator[float]:
    """Of many levels, more roughly than `luck` tells it. NaN where too few games were won, or lost."""
    n_seeds, alpha = max(n_games // _ROUGH_TRIES, _ROUGH_TRIES), 0.05
    for batch in (jobs[first : first + _AT_ONCE] for first in range(0, len(jobs), _AT_ONCE)):
        tries = ([replace(job, bot_seed=BotSeed(side_seed(job.seed, n))) for n in range(_ROUGH_TRIES)] for job in batch)
        levels = [[Run(job, keep_games=True) for job in own] for own in tries]
        runner.play([run for runs in levels for run in runs if run.job.level.goals], n_seeds)
        for runs in levels:
            won = [run.table.columns["end_reason"] == WON for run in runs if run.table and not run.refusal]
            wins = SeedWins(np.sum(won, axis=0), _ROUGH_TRIES) if len(won) == _ROUGH_TRIES else None
            yield wins.tiles_share if wins and half_width(wins.tiles_share_interval(alpha)) <= _VAGUEST else math.nan
