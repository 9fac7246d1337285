"""The answers that a level's report leads with, in words and small bar charts."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from match3np._core.text import counted, printable
from match3np._play.runs.totals import NEAR_MISS_PERCENT
from match3np._studies.results.figures import OFFERED_MOVES, STAR_SHARES
from match3np._studies.results.printout import goal_amount, goal_words, interval_name, percent, percent_range
from match3np._studies.results.results import Results
from match3np._views.report.remedies import nearest_limit

# Each word, from the win rate at which it starts.
_GRADES = ((0.9, "Very easy"), (0.65, "Easy"), (0.35, "Medium"), (0.12, "Hard"), (0.0, "Very hard"))
GRADES_NOTE = (
    "The grades go by the win rate: " + ", ".join(f"{word.lower()} from {low:.0%}" for low, word in _GRADES) + "."
)
_PLAYERS = {"human(skill=0.1)": "careless", "human(skill=0.5)": "typical", "expert": "practiced"}
_TARGETS = (0.1, 0.25, 0.5, 0.75, 0.9)
_OFFERS = (1, 3, OFFERED_MOVES, 10)
_EARLY_ENDINGS = {  # each as a cause, and as the way in which a game ends
    "timer": ("The countdown of the {}", "when a countdown runs out"),
    "no_moves": ("A board that gets stuck", "with no legal move"),
    "endless": ("Cascades that do not end", "in an endless cascade"),
}


class Figure(NamedTuple):
    label: str
    value: str
    detail: str


class Bar(NamedTuple):
    label: str
    share: float
    value: str
    stressed: bool
    detail: str = ""


class Insight(NamedTuple):
    question: str
    answer: str
    measure: str = ""
    bars: Sequence[Bar] = ()
    limits: Sequence[Bar] = ()  # every move limit at which the win rate changes


def bot_name(results: Results) -> str:
    return printable(str(results.bot))


def answer(results: Results) -> str:
    """How hard the level is, in a sentence."""
    bot, games = f"the {bot_name(results)} bot", counted(results.n_games, "game")
    if results._job.start:
        bot = f"from the position after {counted(results._job.moves_before, 'move')}, {bot}"
    if not results.level.goals:
        return (
            f"The level has no goals, so it is played for score: {bot} typically gets {results.score.median:,} points."
        )
    low, high = results.win_rate_ci()
    grades = dict.fromkeys(next(word for start, word in _GRADES if rate >= start) for rate in (high, low))
    grade = " to ".join(grades).capitalize()
    if results.n_games == 1:
        return f"One game is too few to tell: {bot} {'won' if results.n_wins else 'lost'} it."
    if results.n_wins in (0, results.n_games):
        return f"{grade}: {bot} won {'all' if results.n_wins else 'none'} of {games}."
    return (
        f"{grade}: {bot} wins {percent(results.win_rate)} of its games within {counted(results.level.moves, 'move')}."
    )


def figures(results: Results) -> list[Figure]:
    """The few numbers that stand beside the answer."""
    score, depth = results.score, results.cascade_depth
    points = Figure(
        "Typical score", f"{score.median:,}", f"8 in 10 get {score.quantile(0.1):,} to {score.quantile(0.9):,}"
    )
    if not results.level.goals:
        return [
            points,
            Figure("Waves in a move", f"{depth.mean:.2f}", f"on average, and {depth.quantile(1):,} at most"),
        ]
    interval = f"{interval_name(results.confidence)}: {percent_range(results.win_rate_ci())}"
    rate = Figure("Win rate", percent(results.win_rate), interval)
    near = Figure(
        "Near misses",
        percent(results.near_miss_rate),
        f"of games are lost with {NEAR_MISS_PERCENT}% of every goal done",
    )
    low, high = results.expected_attempts_ci()
    if not results.n_wins:
        return [rate, Figure("Attempts to win", f"{math.floor(low):,}+", "since no game was won"), near, points]
    attempts = Figure(
        "Attempts to win", f"{results.expected_attempts:,.2f}", f"on average, from {low:,.2f} to {high:,.2f}"
    )
    left = results.moves_left
    spread = f"8 in 10 wins have {left.quantile(0.1):,} to {left.quantile(0.9):,}"
    return [rate, attempts, near, Figure("Moves left on a win", f"{left.median:,}", spread)]


def insights(results: Results, players: Sequence[Results]) -> list[Insight]:
    """`players` are runs of several bots on the level, `results` among them."""
    if not results.level.goals:
        return [_scores_by_player(results, players)] if len(players) > 1 else []
    return [
        _wins_by_player(results, players),
        reasons(results),
        *_rescues(results),
        *_stars(results),
        _move_limits(results),
    ]


def _wins_by_player(results: Results, players: Sequence[Results]) -> Insight:
    ranked = sorted(players, key=lambda run: run.win_rate)
    bars = [
        Bar(_player_name(run), run.win_rate, percent(run.win_rate), run is results, percent_range(run.win_rate_ci()))
        for run in ranked
    ]
    worst, best = ranked[0], ranked[-1]
    if len(ranked) == 1:
        text = f"Only the {bot_name(results)} bot played. A report made from the level itself compares several."
    elif best.win_rate_ci()[0] <= worst.win_rate_ci()[1]:
        text = "These games show no clear difference between the bots."
    elif _PLAYERS.keys() <= (rates := {bot_name(run): percent(run.win_rate, 0) for run in ranked}).keys():
        text = "A careless player wins {}, a typical one {}, and one who has practiced it {}.".format(
            *map(rates.get, _PLAYERS)
        )
    else:
        text = f"From {bars[0].value} for {bars[0].label} to {bars[-1].value} for {bars[-1].label}."
    return Insight("For which player?", text, "Win rate", bars)


def _player_name(results: Results) -> str:
    name = bot_name(results)
    return f"{_PLAYERS[name]}: {name}" if name in _PLAYERS else name


def _scores_by_player(results: Results, players: Sequence[Results]) -> Insight:
    ranked = sorted(players, key=lambda run: run.score.mean)
    top = ranked[-1].score.mean or 1
    bars = [Bar(bot_name(run), run.score.mean / top, f"{run.score.mean:,.0f}", run is results) for run in ranked]
    text = f"From {bars[0].value} points for {bars[0].label} to {bars[-1].value} for {bars[-1].label}."
    return Insight("For which player?", text, "Mean score", bars)


def reasons(results: Results) -> Insight:
    """Why games are lost."""
    goals, lost = results._goal_records(), results.n_games - results.n_wins
    worst = min(goals, key=lambda goal: (goal["met_rate"], goal["progress"]))
    bars = [Bar(_goal_name(g), g["met_rate"], percent(g["met_rate"]), bool(lost) and g is worst) for g in goals]
    if not lost:
        text = (
            f"Nothing: no game was lost, and the longest took {counted(int(results.moves_used.quantile(1)), 'move')}."
        )
    else:
        unmet = round((1 - worst["met_rate"]) * results.n_games) / lost
        done = max(worst["progress"] - worst["met_rate"], 0) / ((1 - worst["met_rate"]) or 1)
        text = (
            f"The goal of {_goal_name(worst)}. {percent(unmet, 0)} of the losses miss it,"
            f" and those do {percent(done, 0)} of it on average."
        )
    early = {reason: count for reason in _EARLY_ENDINGS if (count := results.end_reasons[reason])}
    if early and 2 * early[main := max(early, key=early.__getitem__)] > lost:
        cause, how = _EARLY_ENDINGS[main]
        kinds = " or the ".join(
            goal_words(kind.name) for kind in results.level._layout.obstacles.values() if kind.countdown
        )
        endings = {_EARLY_ENDINGS[reason][1]: count for reason, count in early.items()}
        endings["out of moves"] = results.end_reasons["out_of_moves"]
        bars = [Bar(end, count / lost, percent(count / lost), end == how) for end, count in endings.items()]
        text = f"{cause.format(printable(kinds))}. {percent(early[main] / lost, 0)} of the losses end {how}."
        return Insight("What holds them back?", text, "Losses that end", bars)
    text += "".join(
        f" {percent(n / results.n_games)} of games end {_EARLY_ENDINGS[end][1]}." for end, n in early.items()
    )
    return Insight("What holds them back?", text, "Games that meet the goal", bars)


def _rescues(results: Results) -> Iterator[Insight]:
    if results.extra_moves < OFFERED_MOVES or results.n_wins == results.n_games:
        return
    rates = {n: results.rescue_rate(n) for n in _OFFERS if n <= results.extra_moves}
    bars = [
        Bar(counted(n, "more move"), rate, percent(rate), n == OFFERED_MOVES, percent_range(results.rescue_rate_ci(n)))
        for n, rate in rates.items()
    ]
    rescued, interval = percent(rates[OFFERED_MOVES]), percent_range(results.rescue_rate_ci())
    text = f"{OFFERED_MOVES} more moves would win {rescued} of the losses ({interval})."
    yield Insight("What do more moves rescue?", text, "Losses that are won", bars)


def _stars(results: Results) -> Iterator[Insight]:
    if not results.n_wins or not results._winning_score:
        return
    own, placed = results.level.stars, results.star_thresholds()
    scores, shares = (own, results.star_rates) if own else (placed, STAR_SHARES)
    bars = [
        Bar(f"{'★' * stars} {score:,}", share, percent(share, 1 if own else 0), False)
        for stars, (score, share) in enumerate(zip(scores, shares, strict=False), 1)
    ]
    wanted = " / ".join(percent(share, 0) for share in STAR_SHARES)
    text = f"For {wanted} of the wins, they would go at {' / '.join(f'{score:,}' for score in placed)} points."
    if own:
        yield Insight(
            "Who gets the stars?", f"{bars[-1].value} of the wins get them all. {text}", "Wins that reach it", bars
        )
    else:
        yield Insight("Where could stars go?", f"The level has no stars. {text}", "Wins that reach it", bars)


def _goal_name(goal: dict[str, Any]) -> str:
    return goal_amount(goal["goal"], goal["amount"])


def _move_limits(results: Results) -> Insight:
    curve, own = results.win_rate_by_moves().set_index("moves"), results.level.moves
    rates, last = curve["win_rate"], int(curve.index[-1])
    reaching = {rate: nearest_limit(rates, rate) for rate in _TARGETS if rates[last] >= rate}
    limits = {own, *reaching.values()} | ({last} if len(reaching) < len(_TARGETS) else set())
    if len(limits) < 3:
        limits |= {round(own * share) for share in (0.8, 0.9)} & set(curve.index)
    every = {
        n: Bar(counted(n, "move"), rate, percent(rate), n == own, percent_range((low, high)))
        for n, rate, low, high in curve[["win_rate", "win_rate_low", "win_rate_high"]].itertuples()
    }
    rises = curve.index[(rates.diff().fillna(rates) > 0) | (curve.index == own)]
    if len(curve) == 1 and results.bot._is_policy:
        text = "This bot sees how many moves are left, so each limit needs a run of its own: sweep the moves."
    elif not rates[last]:
        text = f"No game is won within {counted(last, 'move')}."
    else:
        text = f"Within {counted(last, 'move')}, {percent(rates[last])} of the games are won."
    if last > own and rates[last]:
        more = min(5, last - own)
        change = "lifts the win rate to" if rates[own + more] > rates[own] else "leaves the win rate at"
        text += f" Giving {more} more than the level's {own:,} {change} {percent(rates[own + more])}."
    elif last == own and not results.bot._is_policy and results.win_rate < _TARGETS[-1]:
        text += " To see higher limits, simulate with extra moves."
    bars, table = [every[n] for n in sorted(limits)], [every[n] for n in rises] if len(rises) > 1 else []
    return Insight("Which move limit?", text, "Win rate", bars, table)
