"""Results in words for people, and as a summary for programs."""

import math
from typing import Any

from match3np._core.statistics import Distribution
from match3np._core.text import counted
from match3np._engine.random import RULES_VERSION
from match3np._level.level import IMPORT_NOTES, import_notes
from match3np._play.runs.totals import NEAR_MISS_PERCENT
from match3np._studies.results.figures import OFFERED_MOVES, STAR_SHARES, Figures
from match3np._studies.results.printout import (
    Printout,
    TextTable,
    goal_amount,
    interval_name,
    level_title,
    percent,
    rate_cells,
    rate_with_interval,
)

_ENDINGS = {"out_of_moves": "out of moves", "no_moves": "stuck with no legal move", "timer": "lost to a countdown"}


def printout(results: Figures) -> Printout:
    """The answer first, then what lies behind it."""
    level = results.level
    title = f"{level_title(level)}: {level.rows}x{level.cols}, {counted(level.moves, 'move')}"
    subtitle = f"{counted(results.n_games, 'game')} by the {results.bot} bot, seed {results.seed}"
    subtitle += f", bot seed {results.bot_seed}" if results._job.bot_seed else ""
    notes = [("Game file", level._game.label)] if level._game and not level._game.is_bundled else []
    notes += [("Import note", note) for note in import_notes(level)]
    if results.rules_version != RULES_VERSION:
        subtitle += f", by rules version {results.rules_version}, which this release cannot replay"
    if results._job.start:
        title += f", from the position after {counted(results._job.moves_before, 'move')}"
    if not level.goals:
        facts = [("Win rate", "none: the level has no goals, so every game is played for score"), *_play_facts(results)]
        return Printout(title, subtitle, facts + notes)
    tables = [_goal_table(results), _limit_table(results), _star_table(results)]
    return Printout(title, subtitle, [*_win_facts(results), *_play_facts(results), *notes], [t for t in tables if t])


def _win_facts(results: Figures) -> list[tuple[str, str]]:
    facts = [("Win rate", rate_with_interval(results.win_rate, results.win_rate_ci(), results.confidence))]
    low, high = results.expected_attempts_ci()
    if results.n_wins:
        facts.append(("Attempts to win", f"{results.expected_attempts:,.2f} on average  ({low:,.2f} to {high:,.2f})"))
        facts.append(("Moves left on a win", _typical(results.moves_left)))
    else:
        facts.append(("Attempts to win", f"no game was won, so {math.floor(low):,} or more"))
    if results.lost_percent.n:
        facts += _loss_facts(results)
    best = results.best_runs()
    if best.win_rate == 1:
        return [*facts, ("Best 5% of games", f"won with {best.moves_left:.1f} moves left on average")]
    return [*facts, ("Best 5% of games", f"did {percent(best.progress)} of the goals on average")]


def _loss_facts(results: Figures) -> list[tuple[str, str]]:
    by_worst = len(results.level.goals) > 1 and results._totals.worst_goal_percent is not None
    near = f"{percent(results.near_miss_rate)} of games were lost with {NEAR_MISS_PERCENT}% or more"
    facts = [
        (f"{'Worst goal' if by_worst else 'Goals done'} on a loss", _typical(results.worst_goal_percent, "%")),
        ("Near misses", f"{near}{' of every goal' if by_worst else ''} done"),
    ]
    if moves := min(results.extra_moves, OFFERED_MOVES):
        rescued = rate_with_interval(results.rescue_rate(moves), results.rescue_rate_ci(moves), results.confidence)
        return [*facts, (f"Losses won with {counted(moves, 'more move')}", rescued)]
    unknown = f"not played; give extra_moves={OFFERED_MOVES}, or --extra-moves {OFFERED_MOVES}"
    return facts if results._job.runs_python else [*facts, (f"Losses won with {OFFERED_MOVES} more moves", unknown)]


def _play_facts(results: Figures) -> list[tuple[str, str]]:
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


def _goal_table(results: Figures) -> TextTable:
    rows = [
        [goal_amount(goal["goal"], goal["amount"]), percent(goal["met_rate"]), percent(goal["lost_progress"], 0)]
        for goal in results._goal_records()
    ]
    return [["Goal", "Met in", "Done on a loss"], *rows]


def _limit_table(results: Figures) -> TextTable:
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


def _star_table(results: Figures) -> TextTable:
    """The level's own stars or, if it has none, where they might go."""
    stars = results.level.stars
    if not results._winning_score or not results.n_wins:
        return []
    scores, shares = (stars, results.star_rates) if stars else (results.star_thresholds(), STAR_SHARES)
    pairs = enumerate(zip(scores, shares, strict=True), 1)
    rows = [[counted(n, "star"), f"{score:,}", percent(share, 1 if stars else 0)] for n, (score, share) in pairs]
    return [["Stars" if stars else "Stars could go at", "Score", "Share of wins"], *rows]


def summary(results: Figures) -> dict[str, Any]:
    """The keys are public."""
    run = ("seed", "bot_seed", "rules_version", "n_games", "confidence", "precision", "extra_moves", "n_wins")
    spreads = (
        "moves_used",
        "moves_left",
        "lost_percent",
        "worst_goal_percent",
        "score",
        "cascade_depth",
        "shuffles",
    )
    has_offer = results.extra_moves >= OFFERED_MOVES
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
        "rescue_rate": results.rescue_rate() if has_offer else None,
        "rescue_rate_ci": results.rescue_rate_ci() if has_offer else (None, None),
        "star_thresholds": results.star_thresholds() if results._winning_score and results.n_wins else [],
        "star_rates": results.star_rates,
        "end_reasons": results.end_reasons,
        "best_runs": results.best_runs()._asdict(),
        **{name: _spread(getattr(results, name)) for name in spreads},
        "goals": {goal.pop("goal"): goal for goal in results._goal_records()},
        "win_rate_by_moves": [results._at_limit(moves) for moves in results._limits() if results.level.goals],
        IMPORT_NOTES: import_notes(results.level),
    }


def _spread(distribution: Distribution) -> dict[str, float]:
    marks = {"min": 0, "p10": 0.1, "median": 0.5, "p90": 0.9, "max": 1}
    return {"mean": distribution.mean, **{name: distribution.quantile(q) for name, q in marks.items()}}
