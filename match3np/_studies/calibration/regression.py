"""The method "regression": a ridge regression of the players' log-odds on all that is known of a level.

That is its ease for several bots, its mechanics, its size and its place in the game. Levels are held out in blocks,
since those of one episode are alike, and would vouch for each other.
"""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from match3np._bots.bot import Bot, greedy, planner, random
from match3np._core.cells import COLOR_NAMES, HOLE
from match3np._core.statistics import Floats
from match3np._level.level import Level
from match3np._studies.calibration.fits import ease_of, log_odds_of, rates_of
from match3np._studies.results.results import Results

FEWEST_LEVELS = 20
FEWEST_WITH_MECHANIC = 3  # and without it
HAS = "has "  # before the name of a mechanic, among the features
_MULTIPLES = (4, 10, 15, 21)  # places in `fits.MULTIPLES`: about 0.6, 1, 1.6 and 2.8 times the move limit
_PENALTIES = np.geomspace(1, 3000, 15)  # in levels
_N_FOLDS, _EPISODE = 10, 15

Features = dict[str, float]


def other_bots(bot: Bot) -> list[Bot]:
    """Those whose games it reads beside that bot's."""
    return [each for each in (random(), greedy(), planner()) if each != bot]


def mechanics_of(level: Level) -> set[str]:
    layout = level._layout
    drops = [drop for spawner in layout.spawners for drop in (*spawner.timed_drops, *spawner.chance_drops)]
    routes = {"conveyors": layout.conveyors, "portals": layout.portals, "drops": drops}
    goals = {f"goal: {'a color' if name in COLOR_NAMES else name}" for name in level.goals}
    names = {*layout.obstacles, *layout.specials.declared, *goals, *(name for name in routes if routes[name])}
    return {re.sub(r"_\d.*", "_N", name) for name in names}  # numbered kinds are one mechanic


def features_of(runs: Sequence[Results], place: int) -> Features:
    """The runs are those of `map_job`, for each bot. `place` counts from 0."""
    level, layout = runs[0].level, runs[0].level._layout
    n_layers = sum(int(sheet.layers.sum()) for sheet in layout.start._sheets)
    sizes = {"moves": level.moves, "layers": n_layers, "kinds": len(layout.obstacles), "goals": len(level.goals)}
    sizes |= {"colors": sum(map(bool, layout.weights)), "cells": int((layout.start.board != HOLE).sum())}
    features = {name: math.log1p(size) for name, size in sizes.items()} | {"place": place, "early": math.log1p(place)}
    for number, results in enumerate(runs):
        ease = ease_of(results)
        features |= {f"ease {number} {multiple}": float(ease[multiple]) for multiple in _MULTIPLES}
        features |= {f"wins {number}": math.sqrt(results.win_rate), f"waves {number}": results.cascade_depth.mean}
    return features | {HAS + name: 1.0 for name in mechanics_of(level)}


class Ridge(NamedTuple):
    names: list[str]
    means: Floats
    bounds: Floats  # the least and greatest of each feature. Beyond those, a line would be guesswork
    intercept: float
    slopes: Floats
    errors: Floats  # of the slopes
    fitted: Floats
    held_out: Floats

    def predict(self, features: Features) -> float:
        row = np.clip([features.get(name, 0.0) for name in self.names], *self.bounds)
        return float(self.intercept + (row - self.means) @ self.slopes)


def fit_ridge(levels: Sequence[Features], targets: Floats, weights: Floats, blocks: Sequence[int]) -> Ridge:
    """The penalty is the one that errs least on held-out blocks."""
    names = sorted({name for features in levels for name in features})
    table = np.array([[features.get(name, 0.0) for name in names] for features in levels])
    is_mechanic, n_with = np.char.startswith(names, HAS), table.sum(axis=0)
    is_rare = is_mechanic & (np.minimum(n_with, len(table) - n_with) < FEWEST_WITH_MECHANIC)
    kept = np.flatnonzero(~is_rare & (np.ptp(table, axis=0) > 0))
    table, weights = table[:, kept], weights / weights.mean()
    means = np.average(table, axis=0, weights=weights)
    scales = np.where(is_mechanic[kept], 0.5, table.std(axis=0))  # so that a rare mechanic is shrunk the most
    design = np.column_stack([np.ones(len(table)), (table - means) / scales])
    penalties = _PENALTIES[:, None, None] * np.diag(np.arange(design.shape[1]) > 0)

    def solved(part: np.ndarray) -> tuple[Floats, Floats]:
        """For each penalty."""
        weighted = design[part].T * weights[part]
        inverses = np.linalg.inv(weighted @ design[part] + penalties)
        return inverses @ (weighted @ targets[part]), inverses

    folds, held_out = np.unique(blocks, return_inverse=True)[1] % _N_FOLDS, np.empty((len(_PENALTIES), len(table)))
    for fold in np.unique(folds):
        held_out[:, folds == fold] = solved(folds != fold)[0] @ design[folds == fold].T
    squares = np.average((held_out - targets) ** 2, axis=1, weights=weights)
    best = squares.argmin()
    line, inverse = (each[best] for each in solved(folds >= 0))
    errors, bounds = np.sqrt(squares[best] * np.diag(inverse))[1:] / scales, np.array([table.min(0), table.max(0)])
    kept_names = [names[place] for place in kept]
    return Ridge(kept_names, means, bounds, float(line[0]), line[1:] / scales, errors, design @ line, held_out[best])


class RegressionFit(NamedTuple):
    ridge: Ridge
    fitted: Floats  # each level's win rate
    held_out: Floats
    n_with: Mapping[str, int]  # the levels that have each mechanic

    def win_rate(self, features: Features) -> float:
        return float(rates_of(np.array(self.ridge.predict(features))))

    def mechanics(self, n_errors: float) -> list[dict[str, str | float]]:
        """What each does to the players' win rate on the typical level, beyond all that the bots' games show."""
        ridge, records = self.ridge, []
        for name, slope, error in zip(ridge.names, ridge.slopes, ridge.errors, strict=True):
            if name.startswith(HAS):
                halves = (slope + n_errors * error * np.array([0, -1, 1])) / 2
                effects = rates_of(ridge.intercept + halves) - rates_of(ridge.intercept - halves)
                figures = dict(zip(("effect", "effect_low", "effect_high"), effects.tolist(), strict=True))
                records.append({"mechanic": name.removeprefix(HAS), "levels": self.n_with[name], **figures})
        return sorted(records, key=lambda record: record["effect"])


def fit_regression(attempts: Floats, wins: Floats, levels: Sequence[Features]) -> RegressionFit:
    """The levels are in the order of the game."""
    block = min(len(levels) // _N_FOLDS, _EPISODE)
    ridge = fit_ridge(levels, *log_odds_of(attempts, wins), [number // block for number in range(len(levels))])
    n_with = {name: sum(name in features for features in levels) for name in ridge.names}
    return RegressionFit(ridge, rates_of(ridge.fitted), rates_of(ridge.held_out), n_with)
