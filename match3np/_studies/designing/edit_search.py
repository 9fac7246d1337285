"""Choosing one edit after another: a few games of each, more of the better ones, and most of the best.

Edits have no order in which to bisect, so they race. A draft is judged by the moves that its games need, which tells
drafts apart with far fewer games than wins do.
"""

import math
from typing import NamedTuple

import numpy as np

from match3np._level.level import Level
from match3np._play.runs.runner import Run
from match3np._play.runs.totals import Totals
from match3np._studies.designing.drafts import draft, problems
from match3np._studies.designing.edits import Edit, board_edits, goal_edits, setting_edits
from match3np._studies.designing.pins import Pins
from match3np._studies.designing.search import Search, Trials, is_sound, played, rate_within

HORIZON = 2  # times the move limit
_BEYOND = 0.2  # how much longer than that, in logarithms, a game that is still not won is taken to need
_MOST_NEW, _MOST_KNOWN = 100, 24  # edits in a round
_FIRST_GAMES = 1 / 12  # of a confirmation's
_HEATS = ((12, 1 / 5), (4, 1))  # how many edits go on, and with what part of a confirmation's games
_COST_OF_A_CELL = 0.002  # beside the logarithm of the moves by which an edit misses
_COST_OF_OVERSHOOTING = 1.5
_LEAST_GAIN = 0.01
_MOST_RESORTS = 4  # further races, when the first finds nothing


class TakenEdit(NamedTuple):
    edit: Edit
    level: Level


class EditSearch:
    def __init__(self, trials: Trials, pins: Pins) -> None:
        self._trials, self._pins, self._target = trials, pins, trials.target.win_rate
        self._own, self._problems = trials.level, problems(trials.level)
        self._steps: list[TakenEdit] = []
        self._shifts: dict[object, float] = {}  # what each edit did to the effort when it was last tried
        self._unsound: set[object] = set()
        self._tried: dict[Edit, Run] = {}  # for the step at hand
        self._finalists: set[object] = set()  # the same

    def steps(self, most: int) -> Search[list[TakenEdit]]:
        """Edits, until the level is at the target or none brings it nearer."""
        run = yield from self._trials.original()
        yield from self._trials.rate(self._own)
        while len(self._steps) < most and not self.is_near(run):
            self._tried, self._finalists = {}, set()
            level, easier = run.job.level, excess(run, self._target) > 0
            edits = [*setting_edits(level, easier=easier), *board_edits(level, easier=easier)]
            step = yield from self._best(run, edits)
            is_last = len(self._steps) + 1 == most
            if step is None or (is_last and not self.is_near(self._trials.run(step.level))):
                resort = yield from self._best(run, list(goal_edits(level, easier=easier)))
                step = resort if step is None or (resort and self.is_near(self._trials.run(resort.level))) else step
            if step is None and not (step := (yield from self._last_resort(run, edits, may_overshoot=not is_last))):
                break
            self._steps.append(step)
            run = self._trials.run(step.level)
        levels = [self._own, *(step.level for step in self._steps)]
        misses = [self._miss(self._trials.run(level)) for level in levels]
        return self._steps[: misses.index(min(misses))]

    def _last_resort(self, run: Run, edits: list[Edit], *, may_overshoot: bool) -> Search[TakenEdit | None]:
        """Any edit that helps, however large. Else the one that goes least too far, for later ones to make up for."""
        for _ in range(_MOST_RESORTS):
            edits = [edit for edit in edits if edit.identity not in self._finalists]
            if step := (yield from self._best(run, edits, cost_of_a_cell=0)):
                return step
        needed = excess(run, self._target)
        beyond = [(edit, tried) for edit, tried in self._tried.items() if may_overshoot and is_sound(tried, run)]
        beyond = [(edit, tried) for edit, tried in beyond if excess(tried, self._target) * needed < 0]
        runs = dict(sorted(beyond, key=lambda pair: abs(excess(pair[1], self._target))))
        for edit in self._first_fit(list(runs), runs, 1):
            yield from self._trials.rate(runs[edit].job.level)
            return TakenEdit(edit, runs[edit].job.level) if is_sound(runs[edit], run) else None
        return None

    def _miss(self, run: Run) -> tuple[float, float]:
        return abs(rate_within(run, run.job.level.moves) - self._target), abs(excess(run, self._target))

    def is_near(self, run: Run) -> bool:
        return self._miss(run)[0] <= self._trials.target.aim

    def _best(self, run: Run, edits: list[Edit], cost_of_a_cell: float = _COST_OF_A_CELL) -> Search[TakenEdit | None]:
        needed, n_games = excess(run, self._target), self._trials.n_games

        def cost(edit: Edit, left: float) -> float:
            return abs(left) * (_COST_OF_OVERSHOOTING if left * needed < 0 else 1) + cost_of_a_cell * edit.size

        edits = [edit for edit in edits if self._is_allowed(edit)]
        known = [edit for edit in edits if edit.identity in self._shifts]
        known.sort(key=lambda edit: cost(edit, needed + self._shifts[edit.identity]))
        new = _most_promising([edit for edit in edits if edit.identity not in self._shifts], run)
        runs = {edit: tried for edit in known[:_MOST_KNOWN] + new if (tried := self._run_of(edit, run))}
        yield from played(list(runs.values()), max(int(_FIRST_GAMES * n_games), 1))
        runs = {edit: tried for edit, tried in runs.items() if is_sound(tried, run)}
        self._tried |= runs
        self._shifts |= {edit.identity: effort(tried)[0] - effort(run)[0] for edit, tried in runs.items()}
        ranked = sorted(runs, key=lambda edit: cost(edit, needed + self._shifts[edit.identity]))
        for count, part in _HEATS:
            ranked = self._first_fit(ranked, runs, count)
            yield from played([runs[edit] for edit in ranked], max(int(part * n_games), 1))
            self._finalists |= {edit.identity for edit in ranked if part == 1 or not is_sound(runs[edit], run)}
            ranked = [edit for edit in ranked if is_sound(runs[edit], run)]
            ranked.sort(key=lambda edit: cost(edit, excess(runs[edit], self._target)))
        for edit in ranked:
            yield from self._trials.rate(runs[edit].job.level)
            if self.is_near(runs[edit]):
                return TakenEdit(edit, runs[edit].job.level)
        return next(
            (TakenEdit(edit, runs[edit].job.level) for edit in ranked if self._is_nearer(runs[edit], run)), None
        )

    def _run_of(self, edit: Edit, run: Run) -> Run | None:
        """Of the level as its file would give it. None if that cannot hold the edit, or derives what it changes."""
        level = draft(edit.keys(), self._own)
        level = level and self._trials.held(level)
        # A file may have portals that lead into holes. Opening one would then do more than the edit says.
        is_as_said = level and level != run.job.level and set(level._layout.portals) == set(self._own._layout.portals)
        return self._trials.run(level) if level and is_as_said else None

    def _is_nearer(self, tried: Run, run: Run) -> bool:
        """By the moves that it needs or, since games can be lost in other ways too, clearly by the win rate."""
        was, now = (abs(rate_within(each, self._own.moves) - self._target) for each in (run, tried))
        is_clear = was - now > self._trials.noise(self._trials.n_games) / 2
        return is_clear or abs(excess(tried, self._target)) < abs(excess(run, self._target)) - _LEAST_GAIN

    def _is_allowed(self, edit: Edit) -> bool:
        """No edit undoes an earlier one, or makes it needless."""
        is_again = any(
            step.edit.topic == edit.topic and (set(step.edit.cells) & set(edit.cells) or edit.topic == "colors")
            for step in self._steps
            if edit.text.split()[0] != step.edit.text.split()[0]
        )
        return self._pins.allow(edit.topic, edit.cells) and not is_again and edit.identity not in self._unsound

    def _first_fit(self, ranked: list[Edit], runs: dict[Edit, Run], count: int) -> list[Edit]:
        """The best edits that bring no new problem. Checks cost as much as games, so only these get them."""
        fit: list[Edit] = []
        for edit in ranked:
            if len(fit) == count:
                break
            level = runs[edit].job.level
            keeps_goals = "goals" not in self._pins.topics or level.goals == self._own.goals
            if keeps_goals and problems(level) <= self._problems:
                fit.append(edit)
            else:
                self._unsound.add(edit.identity)
        return fit


def _most_promising(edits: list[Edit], run: Run) -> list[Edit]:
    """Of very many, those on the cells that games leave unfinished or seldom reach."""
    assert run.totals is not None
    unfinished, cleared = run.totals.unfinished, run.totals.cleared

    def promise(edit: Edit) -> tuple[float, ...]:
        if not edit.cells:
            return (float("inf"),)
        return sum(unfinished[cell] for cell in edit.cells), sum(1 / (1 + cleared[cell]) for cell in edit.cells)

    return sorted(edits, key=promise, reverse=True)[:_MOST_NEW]


def effort(run: Run) -> tuple[float, float]:
    """The mean logarithm of the moves to a win, and its standard error."""
    totals, to_win = _totals(run), _totals(run).moves_to_win
    logs = np.append(np.log(to_win.values), math.log(_last_move(run)) + _BEYOND + _undone(totals))
    counts = np.append(to_win.counts, totals.n_games - to_win.n)
    mean = float(np.average(logs, weights=counts))
    return mean, math.sqrt(np.average((logs - mean) ** 2, weights=counts) / totals.n_games)


def excess(run: Run, target: float) -> float:
    """The logarithm of the moves that the target needs over those that there are. Above 0 is too hard."""
    totals, last, limit = _totals(run), _last_move(run), run.job.level.moves
    rates = np.bincount(totals.moves_to_win.values, totals.moves_to_win.counts, last + 1).cumsum() / totals.n_games
    if rates[-1] < target:
        return math.log(last / limit) + (1 - rates[-1] / target) * (1 + _undone(totals))
    enough = int(rates.searchsorted(target))
    return math.log((enough - (rates[enough] - target) / (rates[enough] - rates[enough - 1])) / limit)


def _undone(totals: Totals) -> float:
    return 1 - totals.nearness.mean / 100 if totals.nearness.n else 0.0


def _last_move(run: Run) -> int:
    return run.job.level.moves + run.job.extra_moves


def _totals(run: Run) -> Totals:
    assert run.totals is not None
    return run.totals
