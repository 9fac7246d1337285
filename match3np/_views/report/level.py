"""The report on one level."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from match3np._core.text import counted, printable
from match3np._engine.random import RULES_VERSION
from match3np._level.level import Level, import_notes
from match3np._play.runs.totals import NEAR_MISS_PERCENT
from match3np._studies.designing.suggest import Advice
from match3np._studies.results.printout import level_title, percent, percent_range
from match3np._studies.results.results import Results
from match3np._studies.simulate import simulate
from match3np._views.browser import film
from match3np._views.legend import all_about
from match3np._views.narration import about_game, ending_text
from match3np._views.plots.of_results import distribution, hard_cells, heat_map, win_rate
from match3np._views.report import insights
from match3np._views.report.pages import PLOT_SIZE, Page, marked_board, page, plot_svg
from match3np._views.report.remedies import Remedies

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_GAMES_TO_PICK_FROM = 2_000  # played again, if the run kept no rows


def level_page(results: Results, players: Sequence[Results], remedies: Remedies, refusals: Sequence[str] = ()) -> Page:
    """The page for `results`. `players` are runs of the bots to set it beside, and hold `results` itself."""
    run = f"{counted(results.n_games, 'game')} by the {insights.bot_name(results)} bot"
    notes = [f"{run}, seed {results.seed}, rules version {results.rules_version}."]
    if others := [f"{insights.bot_name(other)} {other.n_games:,}" for other in players if other is not results]:
        notes.append(f"The other bots played the first games of the same seed: {', '.join(others)}.")
    notes += map(printable, refusals)
    replays = _replays(results) if _can_replay(results) else []
    if results.rules_version != RULES_VERSION:
        notes.append(f"There are no replays: this release has rules version {RULES_VERSION}, and plays other games.")
    elif not replays:
        notes.append("There are no replays: the moves were not kept.")
    return page(
        "level.html",
        title=printable(level_title(results.level)),
        answer=insights.answer(results),
        why=insights.reasons(results).answer if results.level.goals else "",
        remedy=_remedy(results, remedies) if results.level.goals else None,
        figures=insights.figures(results),
        picture=results.level._repr_svg_(),
        import_notes=list(map(printable, import_notes(results.level))),
        insights=insights.insights(results, players),
        obstacles=all_about(results.level._layout).items(),
        advice=remedies.advice and _advice(remedies.advice),
        plots=_plots(results),
        replays=replays,
        notes=[*notes, insights.GRADES_NOTE] if results.level.goals else notes,
    )


def _remedy(results: Results, remedies: Remedies) -> dict[str, str]:
    return {
        "target": f"{100 * remedies.target.win_rate:.10g}",
        "by_moves": remedies.by_moves(results),
        "by_edits": remedies.by_edits(),
    }


def _advice(advice: Advice) -> dict[str, Any]:
    edits = [
        {
            "label": printable(edit["edit"][0].upper() + edit["edit"][1:]),
            "detail": f"{100 * edit['effect']:+.1f} points ({100 * edit['effect_low']:+.1f} to "
            f"{100 * edit['effect_high']:+.1f}), which makes {percent(edit['win_rate'])}",
        }
        for edit in advice._records()
    ]
    after = advice.results
    caption = f"With the edits: {percent(after.win_rate)}\n{percent_range(after.win_rate_ci())}, in fresh games"
    pictures = [marked_board(advice.level, advice._changed, caption)] if edits else []
    if np.nan_to_num(advice.cost_map).any():
        pictures.append(plot_svg(partial(hard_cells, advice), _map_size(advice.level, width=3.8)))
    return {"verdict": f"{advice._verdict()}.", "edits": edits, "pictures": pictures}


def _map_size(level: Level, width: float = 4.5) -> tuple[float, float]:
    """With room for a number in every cell."""
    return width, max(2.8, 0.3 * level.rows + 0.7)


def _plots(results: Results) -> list[dict[str, str]]:
    has_goals, has_losses = bool(results.level.goals), bool(results.level.goals and results.lost_percent.n)
    # Each plot's heading, whether it has anything to show, and how it is drawn.
    plots: list[tuple[str, Any, Any]] = [
        ("Win rate at each move limit", has_goals, partial(_win_rate_until_it_settles, results)),
        ("How near the losses came", has_losses, partial(distribution, results, "worst_goal_percent")),
        ("Where the losses left work undone", results.unfinished_map.any(), partial(heat_map, results, "unfinished")),
        ("Where tiles are cleared", True, partial(heat_map, results, "cleared")),
        ("Moves to spare on a win", results.n_wins > 0, partial(distribution, results, "moves_left")),
        ("Score", True, partial(distribution, results, "score")),
    ]
    shown = [(heading, plot) for heading, has_data, plot in plots if has_data]
    if len(shown) % 2:  # they stand in pairs
        shown.append(("How long cascades run", partial(distribution, results, "cascade_depth")))
    sizes = {heat_map: _map_size(results.level)}
    return [{"heading": heading, "svg": plot_svg(plot, sizes.get(plot.func, PLOT_SIZE))} for heading, plot in shown]


def _win_rate_until_it_settles(results: Results, *, ax: "Axes") -> None:
    """Lost games may have been played on for so long that the whole curve would hide its rise."""
    win_rate(results, ax=ax)
    curve = results.win_rate_by_moves()
    settled = curve["moves"][curve["win_rate"] >= 0.99 * curve["win_rate"].max()].min()
    if (last := max(settled, 1.5 * results.level.moves)) < curve["moves"].max():
        ax.set_xlim(0, last)


def _can_replay(results: Results) -> bool:
    can_play_again = not (results.bot._is_policy or results._job.start)
    return results.rules_version == RULES_VERSION and (results.has_games or can_play_again)


def _replays(results: Results) -> list[dict[str, Any]]:
    replays = []
    for heading, number in _picks(results).items():
        game = results.replay(number)
        replays.append(
            {"heading": heading, "ending": ending_text(game), "film": film(game, about_game(game, results.bot))}
        )
    return replays


def _picks(results: Results) -> dict[str, int]:
    """The two games most worth watching, by their headings."""
    if not results.has_games:
        n_games = min(results.n_games, _GAMES_TO_PICK_FROM)
        results = simulate(
            results.level, results.bot, n_games, rng=results.seed, bot_rng=results.bot_seed, progress=False
        )
    games = results.games
    if not results.level.goals:
        return {"A typical game": _median(games, "score"), "The best game": int(games["score"].idxmax())}
    wins, losses = games[games["won"]], games[~games["won"]]
    if losses.empty:
        return {"A typical win": _median(wins, "moves_used"), "The narrowest win": int(wins["moves_used"].idxmax())}
    losses = losses.assign(progress=losses.filter(regex="^progress_").min(axis=1))  # of the worst goal
    near = losses[losses["progress"] >= NEAR_MISS_PERCENT / 100 - 1e-6]
    loss = (
        {"The closest loss": int(losses["progress"].idxmax())}
        if near.empty
        else {"A near miss": _median(near, "progress")}
    )
    if wins.empty:
        return loss | {"A typical loss": _median(losses, "progress")}
    return {"A typical win": _median(wins, "moves_used")} | loss


def _median(games: "pd.DataFrame", column: str) -> int:
    return int(games.sort_values(column, kind="stable")["game"].iloc[len(games) // 2])
