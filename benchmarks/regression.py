"""How well the regression of `calibrate` predicts real labels that it has not seen."""

import warnings
from pathlib import Path

import click
import numpy as np

from benchmarks.tables import print_table
from benchmarks.validation import rank_correlation, read_labels
from match3np._bots.bot import as_bot
from match3np._core.statistics import Stage
from match3np._io.level_sets import gather_levels
from match3np._play.runs.runner import Runner
from match3np._studies.calibration.calibration import map_job, mapped_bots
from match3np._studies.calibration.regression import HAS, Features, features_of, fit_ridge
from match3np._studies.running import play_dealable


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("labels", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--games", default=100, show_default=True, type=click.IntRange(min=1), help="For each level and bot.")
@click.option(
    "--episode", default=15, show_default=True, help="Levels of one, by their numbers, are held out together."
)
def regression(folder: Path, labels: Path, games: int, episode: int) -> None:
    """The held-out rank correlation with LABELS, which are given as to `validation`, for levels named by numbers."""
    label_of, bots = read_labels(labels), mapped_bots(as_bot("human:0.9"), True)
    with warnings.catch_warnings(action="ignore"):
        entries = [entry for entry in gather_levels(folder, None) if entry.name in label_of]
        with Runner(None, None, None) as runner:
            jobs = [[map_job(entry, bot, 0) for bot in bots] for entry in entries]
            dealt = play_dealable(runner, jobs, Stage(games, 0.95), 2)
    numbers = [int(entries[index].name) for index in dealt]
    features = [features_of(runs, number) for runs, number in zip(dealt.values(), numbers, strict=True)]
    print_fits(features, np.array([label_of[str(number)] for number in numbers]), [n // episode for n in numbers])


def print_fits(features: list[Features], labels: np.ndarray, episodes: list[int]) -> None:
    def held_out(*starts: str) -> np.ndarray:
        kept = [{name: value for name, value in each.items() if name.startswith(starts)} for each in features]
        return fit_ridge(kept, labels, np.ones(len(labels)), episodes).held_out

    predictors = {
        "The win rate of human:0.9": np.array([-each["wins 0"] for each in features]),
        "The games of four bots": held_out("ease", "wins", "waves"),
        "The mechanics alone": held_out(HAS),
        "The whole regression": held_out(""),
    }
    rows = [(name, *rank_correlation(values, labels, 0)) for name, values in predictors.items()]
    print(f"{len(labels):,} levels.\n")
    print_table(
        ("Predictor", "Spearman", "95% interval"), [(n, f"{r:.3f}", f"{a:.2f} to {b:.2f}") for n, r, a, b in rows]
    )
