"""How many players get how far through a run of levels, in a model whose inputs the user supplies."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from match3np._core.arguments import real_number
from match3np._core.errors import warn
from match3np._core.statistics import GAMES_AMONG_MANY, Floats, half_width
from match3np._engine.random import as_seed
from match3np._io.level_sets import LeftOut, Levels, level_set, require_goals
from match3np._level.level import IMPORT_NOTES, import_notes
from match3np._play.runs.arguments import StudyArguments, bot_for, runner_of, stages_of, study
from match3np._play.runs.job import Job
from match3np._play.runs.runner import Run
from match3np._studies.results import tables
from match3np._studies.running import at_skill, report_refusals, results_of, side_seed, warn_if_imprecise

if TYPE_CHECKING:
    import pandas as pd


DEFAULT_QUIT_CHANCE = 0.05
MOST_PLAYED_SKILLS = 11
CAUTION = "This is a model: the skills and the chance to quit are inputs, not measurements."
_DRAWS = 2000
_MOST_GROUPS = 200


@study(GAMES_AMONG_MANY)
def funnel(
    levels: Levels,
    *,
    skill: float | Iterable[float] | Mapping[float, float] | None = None,
    quit_chance: float = DEFAULT_QUIT_CHANCE,
    **shared: Unpack[StudyArguments],
) -> "pd.DataFrame":
    """Model who is left after each level, if players retry until they win or quit. It is as good as its inputs.

    The table has a row for each level: order, level, file, win_rate (of all attempts there), attempts (the mean of a
    player who gets there), players_left (the share of all who began that win it), players_left_low, players_left_high,
    mean_skill (of those left) and import_notes. The interval allows only for the number of games. `attrs` hold the
    inputs, and "left_out" as a sweep's do.

    Args:
        levels: The levels in the order that they are played, given as to `sweep`.
        skill: The players' skills: one, a list with equal shares, or a mapping of skills to shares. By default all
            play as `bot` does.
        quit_chance: The chance that a player quits for good after a lost attempt.
        n_games: For each level and skill, 2,000 by default.
        precision: Of each of those win rates.

    The other arguments are those of `simulate`.
    """
    seed, quit_chance = as_seed(shared["rng"]), real_number("quit_chance", quit_chance, 0, 1)
    entries, left_out, _ = level_set(levels, shared["use"])
    bot = bot_for(shared["bot"], (entry.level for entry in entries))
    skills, shares = (np.array([bot.settings.get("skill", np.nan)]), np.ones(1)) if skill is None else _groups(skill)
    played = skills if len(skills) <= MOST_PLAYED_SKILLS else np.linspace(skills[0], skills[-1], MOST_PLAYED_SKILLS)
    bots = [bot] if skill is None else [at_skill(bot, each) for each in played]
    stages = stages_of(shared["n_games"], shared)
    require_goals(entries)
    # A seed for each, so that the errors of the win rates do not pile up from level to level.
    runs = [
        Run(Job(entry.level, each, side_seed(seed, order, place), label=entry.label), keep_games=False)
        for order, entry in enumerate(entries)
        for place, each in enumerate(bots)
    ]
    with runner_of(shared) as runner:
        runner.skips_undealable = True
        stops = runner.play_stages(runs, stages)
    report_refusals(runs)
    places = np.arange(len(runs)).reshape(len(entries), -1)
    refusals = {place // len(bots): str(run.refusal) for place, run in enumerate(runs) if run.refusal}
    left_out += [LeftOut(entries[order].name, entries[order].file, reason) for order, reason in refusals.items()]
    orders = [order for order in range(len(entries)) if order not in refusals]
    entries = [entries[order] for order in orders]
    all_results = [results_of(runs[place], stops[place]) for place in places[orders].flat]
    widest = max(all_results, key=lambda results: half_width(results.win_rate_ci()))
    warn_if_imprecise(widest._stage, widest.win_rate_ci())
    counts = np.array([(results.n_wins, results.n_games) for results in all_results]).reshape(len(entries), -1, 2)
    blend = np.eye(len(played)) if played is skills else _blend(played, skills)
    crowd = _Crowd(skills, shares, quit_chance, blend, np.random.default_rng(side_seed(seed)))
    table = tables.frame(
        [
            {"order": order + 1, "level": entry.name, "file": entry.file, **crowd.play(count, stages[0].confidence)}
            | {IMPORT_NOTES: "\n".join(import_notes(entry.level))}
            for order, entry, count in zip(orders, entries, counts, strict=True)
        ]
    )
    if (unwon := np.flatnonzero(counts[..., 0].sum(axis=1) == 0)).size:
        warn(f"no game of {entries[unwon[0]].label!r} was won, so nobody gets past it. Try more games or a better bot")
    table.attrs = {"bot": str(bot), "skills": skills.tolist(), "shares": shares.tolist(), "quit_chance": quit_chance}
    table.attrs = tables.json_safe(table.attrs | {"seed": seed, "confidence": stages[0].confidence, "caution": CAUTION})
    table.attrs["left_out"] = [each._asdict() for each in left_out]
    return table


def _groups(skill: Any) -> tuple[Floats, Floats]:
    """The skills, rising, and each one's share of the players."""
    is_several = isinstance(skill, Iterable) and not isinstance(skill, str)
    pairs = skill.items() if isinstance(skill, Mapping) else ((each, 1) for each in (skill if is_several else [skill]))
    weights: Any = Counter()
    for each, share in pairs:
        weights[real_number("skill", each, 0, 1)] += real_number(f"the share of skill {each}", share, 0)
    if not 0 < weights.total() < np.inf:
        raise ValueError(f"skill is {skill!r}, but must give some players a skill")
    skills, shares = np.array(sorted((+weights).items())).T
    if len(skills) > _MOST_GROUPS:  # a sample of players
        skills, groups = np.unique(np.round(skills * _MOST_GROUPS) / _MOST_GROUPS, return_inverse=True)
        shares = np.bincount(groups, shares)
    return skills, shares / shares.sum()


def _blend(played: Floats, skills: Floats) -> Floats:
    """The matrix that interpolates the win rates of the played skills to all."""
    return np.array([np.interp(skills, played, one) for one in np.eye(len(played))])


class _Crowd:
    """The players who are left, by skill. Row 0 goes by the measured win rates, and each other by a plausible draw."""

    def __init__(self, skills: Floats, shares: Floats, quit: float, blend: Floats, rng: np.random.Generator) -> None:
        self._skills, self._quit, self._blend, self._rng = skills, quit, blend, rng
        self._left = np.tile(shares, (1 + _DRAWS, 1))

    def play(self, counts: Floats, confidence: float) -> dict[str, float]:
        """Take them through a level, of which `counts` has the wins and games at each skill that was played."""
        (wins, games), alpha = counts.T, 1 - confidence
        draws = self._rng.beta(wins + 0.5, games - wins + 0.5, (_DRAWS, len(wins)))
        rates = np.vstack([wins / games, draws]) @ self._blend
        last_chance = rates + (1 - rates) * self._quit  # that an attempt is the player's last on this level
        arrived = self._left[0]
        self._left = self._left * np.divide(rates, last_chance, out=np.zeros_like(rates), where=rates > 0)
        left, (low, high) = self._left[0].sum(), np.quantile(self._left[1:].sum(axis=1), [alpha / 2, 1 - alpha / 2])
        with np.errstate(divide="ignore", invalid="ignore"):
            attempts = (arrived / last_chance[0])[arrived > 0].sum()
            return {
                "win_rate": left / attempts,
                "attempts": attempts / arrived.sum(),
                "players_left": min(left, 1),
                "players_left_low": min(low, left, 1),
                "players_left_high": min(max(high, left), 1),
                "mean_skill": self._left[0] @ self._skills / left,
            }
