"""Finding the few edits that bring one level to a target."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import NDArray

from match3np._core.arguments import whole_number
from match3np._core.errors import warn
from match3np._core.files import AnyPath
from match3np._core.statistics import GAMES_AMONG_MANY, tango
from match3np._core.text import counted
from match3np._engine.state import WON
from match3np._io.level_sets import LevelLike
from match3np._io.lookup import origin_of
from match3np._io.rewriting import Saver, holder_of
from match3np._level.level import IMPORT_NOTES, Level, import_notes
from match3np._play.runs.arguments import StudyArguments, runner_of, study
from match3np._studies.designing.drafts import goal_changes
from match3np._studies.designing.edit_search import HORIZON, EditSearch
from match3np._studies.designing.edits import Edit
from match3np._studies.designing.hard_cells import find_hard_cells
from match3np._studies.designing.pins import Pins, as_pins
from match3np._studies.designing.search import Found, Sampling, Search, Trials, carry_out_one, reach
from match3np._studies.results import tables
from match3np._studies.results.printout import (
    Printout,
    Shown,
    TextTable,
    interval_name,
    level_title,
    percent,
    rate_with_interval,
)
from match3np._studies.results.results import Results
from match3np._studies.running import level_with_goals
from match3np._studies.target import Target

if TYPE_CHECKING:
    import pandas as pd
USUAL_EDITS, MAX_EDITS = 5, 50

_COLUMNS = ("edit", "cells", "win_rate", "win_rate_low", "win_rate_high", "effect", "effect_low", "effect_high")


@dataclass(frozen=True, repr=False, eq=False)
class Advice(Shown):
    """The outcome of `suggest`. Its win rates and effects are of fresh games, which the search never saw."""

    target: float
    reached: bool
    """Whether the edited level is within the tolerance of the target."""
    cost_map: NDArray[np.float64]
    """For each cell of the original, the moves that a game would save if it, and the cells that mirror it, held only
    a tile. It is 0 where the games cannot tell, and NaN where there is nothing to take away."""
    seed: int
    """The `rng` that gives this advice again."""
    _edits: list[Edit]
    _chain: list[Results]  # of the original, and after each edit
    _is_at_limit: bool  # of edits

    @property
    def baseline(self) -> Results:
        """The original level's games."""
        return self._chain[0]

    @property
    def results(self) -> Results:
        """The edited level's games."""
        return self._chain[-1]

    @property
    def level(self) -> Level:
        """The level with all the edits."""
        return self.results.level

    @property
    def edits(self) -> "pd.DataFrame":
        """A row for each edit: edit, cells, and the win_rate after it and its effect, each with _low and _high.

        The effect is the change in the win rate that the edit adds to those before it.
        """
        return tables.frame(self._records(), _COLUMNS)

    def summary(self) -> dict[str, Any]:
        """The main figures as plain values, as `--json` prints them."""
        figures = {"target": self.target, "reached": self.reached, "bot": str(self.results.bot), "seed": self.seed}
        figures |= {
            "n_games": self.results.n_games,
            "before": self.baseline.win_rate,
            "win_rate": self.results.win_rate,
        }
        figures |= {"win_rate_ci": self.results.win_rate_ci(), "edits": self._records()}
        figures[IMPORT_NOTES] = import_notes(self.level)
        return tables.json_safe(figures | {"cost_map": self.cost_map.tolist(), "level": self.level.to_dict()})

    @property
    def _changed(self) -> NDArray[np.bool_]:
        mask = np.zeros(self.level.shape, bool)
        for cell in (cell for edit in self._edits for cell in edit.cells):
            mask[cell] = True
        return mask

    def _records(self) -> list[dict[str, Any]]:
        records = []
        for edit, (old, new) in zip(self._edits, pairwise(self._chain), strict=True):
            was, now = _wins(old), _wins(new)
            interval = tango(int((now & ~was).sum()), int((was & ~now).sum()), new.n_games, new._stage.alpha())
            followed = goal_changes(old.level, new.level) if edit.cells else []
            text = edit.text + "".join(f", and change the goal {goal}" for goal in followed)
            values = (text, edit.cells, new.win_rate, *new.win_rate_ci(), new.win_rate - old.win_rate, *interval)
            records.append(dict(zip(_COLUMNS, values, strict=True)))
        return records

    def _verdict(self) -> str:
        target, edits = f"{100 * self.target:.10g}%", counted(len(self._edits), "edit")
        was, now = percent(self.baseline.win_rate), percent(self.results.win_rate)
        if self.reached:
            return f"For a win rate of {target}, make {edits}" if self._edits else f"The level is at {target} already"
        if not self._edits:
            return f"A win rate of {target} was not reached: no edit was found that brings the level nearer than {was}"
        more = "; allow more edits" if self._is_at_limit else ""
        return f"A win rate of {target} was not reached: with {edits} the level goes from {was} to {now}{more}"

    def _printout(self) -> Printout:
        results = self.results
        runs = {"Before": self.baseline, "After": results} if self._edits else {"Win rate": results}
        facts = [(label, rate_with_interval(r.win_rate, r.win_rate_ci(), r.confidence)) for label, r in runs.items()]
        rows = [
            [
                row["edit"],
                percent(row["win_rate"]),
                f"{100 * row['effect']:+.1f}",
                f"{100 * row['effect_low']:+.1f} to {100 * row['effect_high']:+.1f}",
            ]
            for row in self._records()
        ]
        sheets: list[TextTable] = (
            [[["Edit", "Win rate", "Points", interval_name(results.confidence)], *rows]] if rows else []
        )
        if np.nan_to_num(self.cost_map).any():
            sheets.append(self._map_table())
            facts.append(("In the map", "a dot is a cost too small to tell, and a blank has nothing to take away"))
        games = counted(results.n_games, "fresh game")
        subtitle = f"{level_title(self.level)}, played by the {results.bot} bot in {games}, seed {self.seed}"
        return Printout(self._verdict(), subtitle, facts, sheets)

    def _map_table(self) -> TextTable:
        header = ["Moves that a cell costs", *map(str, range(self.level.cols))]
        rows = enumerate(self.cost_map.tolist())
        return [
            header,
            *(
                [f"row {row}", *("" if math.isnan(n) else f"{n:.1f}" if n else "." for n in moves)]
                for row, moves in rows
            ),
        ]


def _wins(results: Results) -> NDArray[np.bool_]:
    assert results._table is not None
    return results._table.columns["end_reason"] == WON


@study(GAMES_AMONG_MANY)
def suggest(
    level: LevelLike,
    target: float,
    *,
    pin: Any = None,
    max_edits: int = USUAL_EDITS,
    tolerance: float | None = None,
    path: AnyPath | None = None,
    force: bool = False,
    **shared: Unpack[StudyArguments],
) -> Advice:
    """Find the few edits that bring a level to a win rate, with its move limit, symmetry and kinds of goal kept.

    If the target is out of reach, the edits that come nearest are given, with `reached` false and a warning.

    Args:
        target: The win rate to reach, such as 0.4.
        pin: What to leave alone: cells as (row, col), obstacles by name, "board", "holes", "colors", "drops", "goals".
        max_edits: The most edits to make.
        tolerance: How far from the target the level may be. By default 0.05, or half the way to 0 or 1 if that is less.
        path: Where to write the edited level, if the target is reached. It may be the level's own file.
        force: Replace another file that is at `path`.
        n_games: Fresh games after each edit, 2,000 by default. The search plays some thirty times as many.

    The other arguments are those of `simulate`.
    """
    own, wanted = level_with_goals(level, shared["use"]), Target.of(target, tolerance)
    pins, most = as_pins(pin, [own]), whole_number("max_edits", max_edits, 0, MAX_EDITS)
    sampling, origin = Sampling.of(shared, [own]), origin_of(level, shared["use"])
    saver = None if path is None else Saver(origin, own, path, force=force)
    # Advice is for the level's own file, unless it is to be written in another format.
    holder = holder_of(saver.model if saver else origin)
    trials = Trials(own, wanted, sampling, HORIZON * own.moves, holder)

    with runner_of(shared) as runner:
        advice = carry_out_one(runner, _advise(trials, pins, most))
    if not advice.reached:
        warn(advice._verdict() + ("" if path is None else f". {path} was not written"))
    elif saver:
        saver.save(advice.level)
    return advice


def edited(trials: Trials, pins: Pins, most: int) -> Search[tuple[list[Edit], list[Results]]]:
    """The edits, and fresh games of the level before them and after each."""

    def search(attempt: Trials) -> Search[Found[list[Edit]]]:
        edit_search = EditSearch(attempt, pins)
        steps = yield from edit_search.steps(most)
        levels = [trials.level, *(step.level for step in steps)]
        return Found(levels, edit_search.is_near(attempt.run(levels[-1])), [step.edit for step in steps])

    edits, chain = yield from reach(trials, search, keep_games=True)
    is_needless = trials.target.is_reached_by(chain[0].win_rate)  # the search was stricter than it had to be
    return ([], chain[:1]) if is_needless else (edits, chain)


def _advise(trials: Trials, pins: Pins, most: int) -> Search[Advice]:
    edits, chain = yield from edited(trials, pins, most)
    reached, cost_map = trials.target.is_reached_by(chain[-1].win_rate), (yield from find_hard_cells(trials))
    return Advice(trials.target.win_rate, reached, cost_map, trials.seed, edits, chain, len(edits) == most)
