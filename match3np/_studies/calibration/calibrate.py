"""Fitting a bot to real play."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Unpack

import numpy as np

from match3np._core.arguments import nearest
from match3np._core.errors import first_names, warn
from match3np._core.files import AnyPath
from match3np._core.statistics import GAMES_AMONG_MANY, Floats
from match3np._engine.random import as_seed
from match3np._io.level_sets import Entry, Levels, find_levels, gather_levels, require_goals
from match3np._io.plays.reading import Plays, read_plays
from match3np._play.runs.arguments import StudyArguments, bot_for, runner_of, stages_of, study
from match3np._play.runs.job import Job
from match3np._studies.calibration.calibration import Calibration, map_job, mapped_bots
from match3np._studies.calibration.fits import (
    SIMULATED_SKILLS,
    ease_of,
    fit_map,
    fit_skill,
)
from match3np._studies.calibration.regression import (
    FEWEST_LEVELS,
    features_of,
    fit_regression,
)
from match3np._studies.results.printout import percent
from match3np._studies.running import at_skill, play_dealable, side_seed

if TYPE_CHECKING:
    import pandas as pd

METHODS = ("auto", "skill", "map", "regression")
_CLEARLY_LESS = 0.9  # of another method's error
_HARMLESS_GAP = 0.01  # in win rate


@study(GAMES_AMONG_MANY, without="precision")
def calibrate(
    plays: "AnyPath | pd.DataFrame",
    levels: Levels,
    *,
    method: str = "auto",
    **shared: Unpack[StudyArguments],
) -> Calibration:
    """Find the skill at which a bot wins as often as real players did, and a map from its games to their win rate.

    Args:
        plays: A file or DataFrame that `read_plays` can read, or its result.
        levels: The levels, given as to `sweep`. The plays name each by its file, its name, or the number in either.
        bot: The human or planner bot. Its other settings stay as they are. The map reads it at the skill given.
        method: What forecasts: "skill", the bot's own win rate at the fitted skill; "map", which also suits players
            who win more than the bot at any skill; or "regression", which learns from several bots, the mechanics and
            the place in the game, and needs 20 levels. All are fitted, and each has its error on held-out levels.
            "auto" is "skill", unless no skill reaches the players' win rate and the map errs less, or the regression
            errs clearly less than that.
        n_games: For each level at each of nine skills, and for each bot of the other methods, 2,000 by default.

    The other arguments are those of `simulate`.
    """
    entries = gather_levels(levels, shared["use"])
    bot, seed = bot_for(shared["bot"], (entry.level for entry in entries)), as_seed(shared["rng"])
    bots = [at_skill(bot, skill) for skill in SIMULATED_SKILLS]
    if method not in METHODS:
        raise ValueError(f"there is no method {method!r}{nearest(method, METHODS)}")
    (stage,) = stages_of(shared["n_games"], shared)
    totals = {level: Plays(*counts) for level, *counts in read_plays(plays).itertuples(index=False)}
    matched, unknown = match_plays(totals, entries)
    played = [(entries[index], counts) for index, counts in matched.items()]
    require_goals([entry for entry, _ in played])
    if method == "regression" and len(played) < FEWEST_LEVELS:
        raise ValueError(f"the method {method!r} needs the plays of {FEWEST_LEVELS} levels, and has {len(played)}")
    for_ease = mapped_bots(bot, len(played) >= FEWEST_LEVELS)
    # Each level has a seed of its own, so that their errors are independent, and keeps it at every skill.
    seeded = [(entry, side_seed(seed, number)) for number, (entry, _) in enumerate(played)]
    jobs = [
        [
            *(Job(entry.level, each, own, label=entry.label) for each in bots),
            *(map_job(entry, each, own) for each in for_ease),
        ]
        for entry, own in seeded
    ]
    with runner_of(shared) as runner:
        dealt = play_dealable(runner, jobs, stage, fewest=FEWEST_LEVELS if method == "regression" else 2)
    left_out = dict.fromkeys(unknown, "there is no such level")
    left_out |= {entry.label: "it cannot be played" for index, (entry, _) in enumerate(played) if index not in dealt}
    played, by_bot = [played[index] for index in dealt], list(zip(*dealt.values(), strict=True))
    by_skill, for_map = by_bot[: len(bots)], by_bot[len(bots)]
    attempts, wins = np.array([counts for _, counts in played], float).T
    simulated = np.array([[results.n_wins for results in row] for row in by_skill], float)
    fit = fit_skill(attempts, wins / attempts, simulated, stage.n_games)
    mapped = fit_map(attempts, wins, np.column_stack([ease_of(results) for results in for_map]))
    bias = _bias_of_skill((wins / attempts).mean(), simulated.mean(axis=1) / stage.n_games)
    places = {entry.level: place for place, entry in enumerate(entries)}
    features = [features_of(runs[len(bots) :], places[runs[0].level]) for runs in dealt.values()]
    regression = fit_regression(attempts, wins, features) if len(played) >= FEWEST_LEVELS else None
    done = Calibration(
        at_skill(bot, fit.skill), seed, method, played, left_out, fit, mapped, regression, places, bot, stage
    )
    if method == "auto":
        errors = done.held_out_error_by_method
        method = "map" if bias and errors["map"] < errors["skill"] else "skill"
        is_beaten = errors.get("regression", math.inf) < _CLEARLY_LESS * errors[method]
        done = replace(done, method="regression" if is_beaten else method)
    if bias and done.method == "skill":
        warn(bias)
    return done


def _bias_of_skill(observed: float, by_skill: Floats) -> str:
    """What is wrong if no skill is like the players. Both are means over the levels."""
    if by_skill.min() - _HARMLESS_GAP <= observed <= by_skill.max() + _HARMLESS_GAP:
        return ""
    return (
        f"the players won {percent(observed)} on the mean level, but the bot wins from {percent(by_skill.min())} "
        f"to {percent(by_skill.max())} over all its skills, so its forecasts by the method 'skill' will be too "
        + ("low" if observed > by_skill.max() else "high")
    )


def match_plays(plays: Mapping[str, Plays], entries: Sequence[Entry]) -> tuple[dict[int, Plays], list[str]]:
    """The plays by their level's index, rising, and the names that fit no level."""
    found = find_levels(plays, entries, "the plays")
    matched: dict[int, list[Plays]] = defaultdict(list)
    for name, index in found.items():
        matched[index].append(plays[name])
    unknown = [name for name in plays if name not in found]
    _report(unknown, entries, len(matched))
    return {index: Plays(*map(sum, zip(*matched[index], strict=True))) for index in sorted(matched)}, unknown


def _report(unknown: list[str], entries: Sequence[Entry], n_matched: int) -> None:
    missing = f"there is no level for the plays of {first_names([name[:60] for name in unknown], 5)}"
    if n_matched < 2:
        known = first_names([entry.file or entry.name for entry in entries], 5)
        cause = f": {missing}. The levels are {known}" if unknown else ""
        if any(":" in name for name in unknown):
            cause += ". A level in a world is found by a file such as world_2/level_5.toml or 2-5.toml"
        raise ValueError(f"calibrating needs the plays of at least 2 levels, and has {n_matched}{cause}")
    if unknown:
        warn(f"{missing}, so they are left out")
