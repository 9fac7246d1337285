"""Results in words for people, and as a summary for programs."""

import math
from typing import TYPE_CHECKING, Any

from match3np._results.printout import Printout, Table
from match3np._results.wording import (
    counted,
    goal_amount,
    interval_name,
    level_title,
    percent,
    rate_cells,
    rate_with_interval,
)
from match3np._statistics.distribution import Distribution

if TYPE_CHECKING:
    from match3np._results.results import Results

_ENDINGS = {
    "won": "won",
    "out_of_moves": "out of moves",
    "completed": "completed",
    "no_moves": "stuck with no legal move",
}


def printout(results: "Results") -> Printout:
    """The answer first, then what lies behind it."""
    level = results.level
    title = f"{level_title(level)}: {level.rows}x{level.cols}, {counted(level.moves, 'move')}"
    subtitle = f"{counted(results.n_games, 'game')} by the {results.bot} bot, seed {results.seed}"
    if not level.goals:
        facts = [("Win rate", "none: the level has no goals, so every game is played for score"), *_play_facts(results)]
        return Printout(title, subtitle, facts)
    tables = [_goal_table(results), _limit_table(results)]
    return Printout(title, subtitle, [*_win_facts(results), *_play_facts(results)], [t for t in tables if t])


def _win_facts(results: "Results") -> list[tuple[str, str]]:
    facts = [("Win rate", rate_with_interval(results.win_rate, results.win_rate_ci(), results.confidence))]
    low, high = results.expected_attempts_ci()
    if results.n_wins:
        facts.append(("Attempts to win", f"{results.expected_attempts:,.2f} on average  ({low:,.2f} to {high:,.2f})"))
        facts.append(("Moves left on a win", _typical(results.moves_left)))
    else:
        facts.append(("Attempts to win", f"no game was won, so {math.floor(low):,} or more"))
    if results.lost_percent.n:
        facts.append(("Goals done on a loss", _typical(results.lost_percent, "%")))
        facts.append(("Near misses", f"{percent(results.near_miss_rate)} of games were lost with 90% or more done"))
    best = results.best_runs()
    if best.win_rate == 1:
        return [*facts, ("Best 5% of games", f"won with {best.moves_left:.1f} moves left on average")]
    return [*facts, ("Best 5% of games", f"did {percent(best.progress)} of the goals on average")]


def _play_facts(results: "Results") -> list[tuple[str, str]]:
    depth, shuffles = results.cascade_depth, results.shuffles
    shuffled = int(shuffles.counts[shuffles.values > 0].sum()) / results.n_games
    endings = (f"{n:,} {_ENDINGS.get(reason, reason)}" for reason, n in results.end_reasons.items() if n)
    return [
        ("Score", _typical(results.score)),
        ("Cascades", f"{depth.mean:.2f} waves a move on average, {depth.quantile(1):,} at most"),
        ("Shuffles", f"in {percent(shuffled)} of games" if shuffled else "none"),
        ("Endings", ", ".join(endings)),
    ]


def _typical(distribution: Distribution, unit: str = "") -> str:
    median, low, high = (f"{distribution.quantile(q):,}{unit}" for q in (0.5, 0.1, 0.9))
    if distribution.quantile(0) == distribution.quantile(1):
        return median if distribution.n == 1 else f"always {median}"
    if low == high:
        return f"typically {median}  (at least 8 in 10 have just that)"
    return f"typically {median}  (8 in 10 have {low} to {high})"


def _goal_table(results: "Results") -> Table:
    rows = [
        [goal_amount(goal["goal"], goal["amount"]), percent(goal["met_rate"]), percent(goal["lost_progress"], 0)]
        for goal in results._goal_records()
    ]
    return [["Goal", "Met in", "Done on a loss"], *rows]


def _limit_table(results: "Results") -> Table:
    own, limits = results.level.moves, results._limits()
    step = max(round(own / 10), 1)
    extra_step = max(step, math.ceil(results.extra_moves / 4))
    shown = {own - 3 * step, own - 2 * step, own - step, limits[-1], *range(own, limits[-1], extra_step)}
    points = [results._at_limit(moves) for moves in sorted(shown) if moves in limits]
    if points[0]["win_rate"] == points[-1]["win_rate"] and not (results.extra_moves and results.n_wins):
        return []
    rows = [
        [
            f"{point['moves']:,}{' (this level)' if point['moves'] == own else ''}",
            *rate_cells(point),
        ]
        for point in points
    ]
    return [["Move limit", "Win rate", interval_name(results.confidence)], *rows]


def summary(results: "Results") -> dict[str, Any]:
    """The keys are public."""
    run = ("seed", "rules_version", "n_games", "confidence", "precision", "extra_moves", "n_wins")
    spreads = ("moves_used", "moves_left", "lost_percent", "score", "cascade_depth", "shuffles")
    return {
        "level": results.level.name,
        "moves": results.level.moves,
        "bot": str(results.bot),
        **{name: getattr(results, name) for name in run},
        "win_rate": results.win_rate,
        "win_rate_ci": results.win_rate_ci(),
        "expected_attempts": results.expected_attempts,
        "expected_attempts_ci": results.expected_attempts_ci(),
        "near_miss_rate": results.near_miss_rate,
        "near_miss_rate_ci": results.near_miss_rate_ci(),
        "end_reasons": results.end_reasons,
        "best_runs": results.best_runs()._asdict(),
        **{name: _spread(getattr(results, name)) for name in spreads},
        "goals": {goal.pop("goal"): goal for goal in results._goal_records()},
        "win_rate_by_moves": [results._at_limit(moves) for moves in results._limits() if results.level.goals],
    }


def _spread(distribution: Distribution) -> dict[str, float]:
    marks = {"min": 0, "p10": 0.1, "median": 0.5, "p90": 0.9, "max": 1}
    return {"mean": distribution.mean, **{name: distribution.quantile(q) for name, q in marks.items()}}
