"""How well the bots rank a game's levels, compared with labels of their difficulty."""

import warnings
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np
import pandas as pd
from scipy import stats
from tqdm import tqdm

import match3np as m3
from benchmarks.tables import print_table
from match3np._core.cells import HOLE
from match3np._io.level_files import load
from match3np._io.lookup import level_files
from match3np._io.origins import Origin, named_game
from match3np._level.diagnostics import Refusal
from match3np._studies.calibration.regression import mechanics_of

RESAMPLES = 1_000
_MEASURES = ("Spearman", "95% interval", "Extremes in order", "Median win rate", "Never won")
FEWEST_LEVELS = 30  # for a mechanic to get a row


def _layers(level: m3.Level) -> int:
    return sum(int(sheet.layers.sum()) for sheet in level._layout.start._sheets)


# Each is larger for a level that one would think harder.
NAIVE: dict[str, Callable[[m3.Level], float]] = {
    "fewer moves": lambda level: -level.moves,
    "more colors": lambda level: np.count_nonzero(level._layout.weights),
    "fewer cells": lambda level: -np.count_nonzero(level._layout.start.board != HOLE),
    "more kinds of obstacle": lambda level: len(level._layout.obstacles),
    "more layers": _layers,
    "more layers a move": lambda level: _layers(level) / level.moves,
}


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("labels", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--bot", "bots", multiple=True, default=("random", "greedy", "human:0.9"), show_default=True)
@click.option("--use", help="The game file, for levels that need one.")
@click.option("--games", default=200, show_default=True, type=click.IntRange(min=1), help="For each level and bot.")
@click.option("--seed", default=0, show_default=True, type=click.IntRange(min=0))
@click.option("--workers", type=click.IntRange(min=1), help="Threads to play on.")
@click.option("--output", "-o", type=click.Path(dir_okay=False), help="A CSV file for each level's figures.")
def validation(
    folder: Path,
    labels: Path,
    bots: tuple[str, ...],
    use: str | None,
    games: int,
    seed: int,
    workers: int | None,
    output: str | None,
) -> None:
    """Each bot's rank correlation with LABELS on the levels in FOLDER, beside naive predictors.

    LABELS is a CSV file with a heading. Its first column names a level as its file does, and its second has a number
    that is larger for harder levels.
    """
    game = named_game(use)
    label_of, files = read_labels(labels), level_files(folder, game)
    rows, mechanics = [], []
    for place, file in enumerate(tqdm(files, disable=None, leave=False)):
        try:
            level = load(Origin(file, game)).level
            if (label := label_of.get(level.name, label_of.get(file.stem))) is None:
                continue
            rates = {bot: _win_rate(level, bot, games, seed, workers) for bot in bots}
        except (Refusal, m3.LevelError):
            continue
        naive = {"later in the game": place} | {name: measure(level) for name, measure in NAIVE.items()}
        rows.append({"level": level.name, "label": label} | rates | naive)
        mechanics.append(dict.fromkeys(mechanics_of(level), True))
    print(f"{len(rows):,} of the {len(label_of):,} labelled levels play, in a folder of {len(files):,}.\n")
    if len({row["label"] for row in rows}) < 2:
        raise click.ClickException("a correlation needs levels that play and whose labels differ")
    table = pd.DataFrame(rows)
    if output:
        table.to_csv(output, index=False)
    _print_predictors(table, bots, seed)
    _print_mechanics(table, pd.DataFrame(mechanics, index=table.index).notna(), bots[-1], seed)


def read_labels(path: Path) -> dict[str, float]:
    try:
        table = pd.read_csv(path, sep=None, engine="python", dtype=str, encoding="utf-8-sig").dropna(how="all")
        names, labels = table.iloc[:, 0].str.strip(), pd.to_numeric(table.iloc[:, 1])
    except (ValueError, IndexError) as error:
        raise click.ClickException(f"{path} must have a column of levels and one of numbers: {error}") from None
    if names.duplicated().any():
        raise click.ClickException(f"{path} has the level {names[names.duplicated()].iloc[0]} twice")
    return dict(zip(names[labels.notna()], labels.dropna(), strict=True))


def _win_rate(level: m3.Level, bot: str, games: int, seed: int, workers: int | None) -> float:
    with warnings.catch_warnings(action="ignore", category=m3.Match3Warning):
        return m3.simulate(level, bot, games, rng=seed, workers=workers, progress=False).win_rate


def rank_correlation(first: np.ndarray, second: np.ndarray, seed: int) -> tuple[float, float, float]:
    """Spearman's, and its 95% interval from resampling the levels. It is 0 where either side has no order."""

    def spearman(first: np.ndarray, second: np.ndarray) -> float:
        return stats.spearmanr(first, second).statistic if np.ptp(first) and np.ptp(second) else 0.0

    picks = np.random.default_rng(seed).integers(len(first), size=(RESAMPLES, len(first)))
    low, high = np.percentile([spearman(first[pick], second[pick]) for pick in picks], [2.5, 97.5])
    return spearman(first, second), low, high


def share_in_order(hardness: np.ndarray, labels: np.ndarray) -> float:
    """Of all pairs of a level with the lowest label and one with the highest. A tie is not in order."""
    easiest, hardest = np.sort(hardness[labels == labels.min()]), hardness[labels == labels.max()]
    return float(np.searchsorted(easiest, hardest).mean() / len(easiest))


def _correlation(hardness: pd.Series, table: pd.DataFrame, seed: int) -> tuple[str, str, str]:
    sides = hardness.to_numpy(float), table["label"].to_numpy(float)
    value, low, high = rank_correlation(*sides, seed)
    return f"{value:.2f}", f"{low:.2f} to {high:.2f}", f"{share_in_order(*sides):.1%}"


def _rates(rates: pd.Series) -> tuple[str, str]:
    return f"{rates.median():.0%}", f"{(rates == 0).mean():.0%}"


def _print_predictors(table: pd.DataFrame, bots: tuple[str, ...], seed: int) -> None:
    played = [(bot, *_correlation(-table[bot], table, seed), *_rates(table[bot])) for bot in bots]
    naive = [(name, *_correlation(table[name], table, seed), "", "") for name in ("later in the game", *NAIVE)]
    print_table(("Predictor", *_MEASURES), [*played, *naive])


def _print_mechanics(table: pd.DataFrame, has: pd.DataFrame, bot: str, seed: int) -> None:
    counts = has.sum().sort_index().sort_values(ascending=False, kind="stable")
    parts = {name: table[has[name]] for name in counts.index[counts >= FEWEST_LEVELS]}
    if parts:
        print(f"\nFor {bot}, by what a level has:\n")
        rows = [
            (name, len(part), *_correlation(-part[bot], part, seed), *_rates(part[bot])) for name, part in parts.items()
        ]
        print_table(("Mechanic", "Levels", *_MEASURES), rows)
