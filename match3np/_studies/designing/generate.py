"""Making new levels at a target, in the style of given ones."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from itertools import islice
from typing import Unpack

import numpy as np

from match3np._core.arguments import whole_number
from match3np._core.cells import Cell
from match3np._core.errors import LevelError, first_names, warn
from match3np._core.statistics import GAMES_AMONG_MANY
from match3np._core.text import counted
from match3np._io.level_sets import Entry, Levels, gather_levels
from match3np._io.rewriting import Holder, board_holder_of
from match3np._level.editing import EditableBoard
from match3np._level.level import IMPORT_KEYS, Level, has_unscored_bonus
from match3np._play.runs.arguments import StudyArguments, runner_of, study
from match3np._play.runs.runner import Progress
from match3np._studies.designing.drafts import draft, problems, round_amount, within_palette
from match3np._studies.designing.fitter import fit
from match3np._studies.designing.levers import USUAL_MOVES, as_moves
from match3np._studies.designing.search import Sampling, Search, Trials, carry_out
from match3np._studies.designing.sketching import ModelStyle
from match3np._studies.designing.symmetry import frame_of
from match3np._studies.results.results import Results
from match3np._studies.running import side_seed
from match3np._studies.target import Target

_Outline = dict[Cell, frozenset[str]]  # the kinds in each cell, counted from the middle in half cells

MAX_LEVELS = 1000
_FITS_FOR_EACH = 8  # sketches that are played, for each level that is asked for
_MOST_VAIN_SKETCHES = 400  # in a row
# Two boards differ visibly in half of the cells that hold anything, within these shares of all cells.
_LEAST_DIFFERENCE, _AMPLE_DIFFERENCE = 0.15, 0.25


@study(GAMES_AMONG_MANY)
def generate(
    like: Levels,
    target: float,
    n: int = 10,
    *,
    moves: tuple[int, int] = USUAL_MOVES,
    tolerance: float | None = None,
    **shared: Unpack[StudyArguments],
) -> list[Level]:
    """Make levels with the obstacles, density and symmetry of given ones, each at a win rate on fresh games.

    Each passes `check`, and differs visibly from the models and from the others. Its `meta` tells its model, the
    target and the win rate. It holds only what a copy of its model's file can, if that can hold another board.
    A warning tells if fewer than `n` are found, and which models gave none.

    Args:
        like: The models: a level, a folder, or anything else that `sweep` takes.
        target: The win rate to reach, such as 0.4.
        n: How many levels to make.
        moves: The least and the most moves that a level may have.
        tolerance: How far from the target a level may be. By default 0.05, or half the way to 0 or 1 if that is less.
        n_games: For each level's confirmation, 2,000 by default.

    The other arguments are those of `simulate`.
    """
    wanted, n = Target.of(target, tolerance), whole_number("n", n, 1, MAX_LEVELS)
    moves, levers = as_moves(moves), ["goals", "layers"]
    entries = within_palette(gather_levels(like, shared["use"]))
    sampling = Sampling.of(shared, (entry.level for entry in entries))
    holders = {entry: board_holder_of(entry.origin) for entry in entries if entry.level.goals}
    if not (models := [(entry, ModelStyle(entry.level, keeps_size=bool(holders[entry]))) for entry in holders]):
        raise ValueError("no model has goals, so no level like them has a win rate")
    n_played, most_played = 0, _FITS_FOR_EACH * max(n, 3)
    setbacks = {entry: "it has no goals" for entry in entries if not entry.level.goals}
    sketches = islice(
        _sketches(models, holders, setbacks, np.random.default_rng(side_seed(sampling.seed, 1))), most_played
    )
    found: list[tuple[Entry, Results]] = []
    with runner_of(shared, has_own_bar=True) as runner, closing(Progress(shared["progress"], unit="levels")) as bar:
        bar.expect(n)
        while batch := list(islice(sketches, n - len(found))):
            trials = (Trials(level, wanted, sampling, moves[1], holders[model]) for model, level in batch)
            searches = (_fitted(each, moves, levers) for each in trials)
            fitted = dict(carry_out(runner, searches))
            more = [(model, results) for at, (model, _) in enumerate(batch) if (results := fitted[at])]
            found += more
            setbacks |= {model: "no sketch of it came to the target" for model, _ in batch}
            bar.advance(len(more))
            n_played += len(batch)
            if n_played >= most_played / 3:  # the number of colors is part of a style, so it gives way last
                levers = ["goals", "layers", "colors"]
    advice = "Give more models, or ones nearer the target, or a wider range of moves"
    if not found:
        raise ValueError(f"no new level like these could be brought to a win rate of {wanted}. {advice}")
    if len(found) < n:
        warn(f"only {len(found)} of {counted(n, 'level')} could be made. {advice}")
    fruitful = {model for model, _ in found}
    _warn_of_barren([entry for entry in entries if entry not in fruitful], setbacks)
    return [
        _finished(results, f"Generated {at}", model, wanted.win_rate, holders[model])
        for at, (model, results) in enumerate(found, 1)
    ]


def _warn_of_barren(models: list[Entry], setbacks: dict[Entry, str]) -> None:
    by_cause = defaultdict(list)
    for model in models:
        by_cause[setbacks.get(model, "there were enough levels before its turn")].append(model.label)
    for cause, labels in by_cause.items():
        warn(f"no level was made like {first_names(labels)}: {cause}")


def _sketches(
    models: list[tuple[Entry, ModelStyle]],
    holders: Mapping[Entry, Holder | None],
    setbacks: dict[Entry, str],
    rng: np.random.Generator,
) -> Iterator[tuple[Entry, Level]]:
    """Sound levels that look new, each with its model. The models take turns, and a vain turn goes into `setbacks`."""
    seen = [_outline(style.model) for _, style in models]
    order, turns, in_vain = rng.permutation(len(models)).tolist(), Counter[int](), 0
    while in_vain < _MOST_VAIN_SKETCHES:
        at = min(order, key=turns.__getitem__)
        sketch = models[at][1].sketch(rng)
        level = (
            sketch
            and all(_differs(_outline(sketch[0]), other) for other in seen)
            and draft(sketch[1], models[at][0].level)
        )
        if level and (holder := holders[models[at][0]]):
            level = holder(level)
        if sketch and level and not problems(level):
            seen.append(_outline(sketch[0]))
            turns[at], in_vain = turns[at] + 20, 0
            yield models[at][0], level
        else:
            turns[at], in_vain = turns[at] + 1, in_vain + 1
            setbacks.setdefault(models[at][0], "no sketch of it was both sound and unlike the others")


def _outline(board: EditableBoard) -> _Outline:
    top, left, bottom, right = frame_of(board)
    return {
        (row - (top + bottom) // 2, col - (left + right) // 2): frozenset(instance.part.name for instance in instances)
        for (row, col), instances in board.contents.items()
        if (row, col) not in board.holes
    }


def _differs(one: _Outline, other: _Outline) -> bool:
    cells = one.keys() | other.keys()
    n_marked = sum(one.get(cell) != frozenset() or other.get(cell) != frozenset() for cell in cells)
    needed = min(max(n_marked / 2, _LEAST_DIFFERENCE * len(cells)), _AMPLE_DIFFERENCE * len(cells))
    return sum(one.get(cell) != other.get(cell) for cell in cells) >= needed


def _fitted(trials: Trials, moves: tuple[int, int], levers: Sequence[str]) -> Search[Results | None]:
    """There is no second try, since the next sketch has as good a chance."""
    try:
        levels, is_near, _ = yield from fit(trials, moves, levers)
        if not is_near or problems(levels[0]):
            return None
        (fresh,) = yield from trials.confirm(levels, "a generated level")
    except LevelError:  # it cannot be dealt
        return None
    return fresh if trials.target.is_reached_by(fresh.win_rate) else None


def _finished(results: Results, name: str, model: Entry, target: float, holder: Holder | None) -> Level:
    """The model's stars would not fit, so they are placed by the new level's own scores."""
    level = results.level
    has_stars = level.stars and results.n_wins and not has_unscored_bonus(model.level)
    stars = [round_amount(score) for score in results.star_thresholds()] if has_stars else []
    meta = {"like": model.name, "target": target, "win_rate": round(results.win_rate, 4)}
    meta |= {key: model.level.meta[key] for key in IMPORT_KEYS if key in model.level.meta}  # it has the same mechanics
    starred = level.replace(stars=stars if len(set(stars)) == 3 else None)
    is_held = not holder or ((held := holder(starred)) and (held.stars, held.goals) == (starred.stars, starred.goals))
    return (starred if is_held else level).replace(name=name, meta=meta)
