"""What a seed gives on a level, through the first release's public interface alone, as short lines of text."""

import hashlib
import json
import warnings
from pathlib import Path

import numpy as np

import match3np as m3
from match3np.env import Match3VectorEnv

RECORDED = Path(__file__).with_name("recorded")
SEED = 20
GAMES_OF_BOT = {
    "random": 60,
    "greedy": 20,
    "human(skill=0.2)": 20,
    "human(skill=0.9)": 20,
    "human(skill=0.7, open_moves=2, pairs=3, low_rows=-1)": 6,
    "lookahead(budget=48)": 2,
}
SWEEP = {"settings": {"moves": [8, 12]}, "bot": ["random", "human"], "n_games": 300, "rng": SEED, "workers": 1}
SWEEP_COLUMNS = ["level", "moves", "bot", "n_games", "n_wins", "best_moves_left", "mean_score", "mean_waves"]

_COUNTS = ("game", "won", "moves_used", "score", "n_cleared", "n_waves", "n_shuffles", "longest_cascade")
_POSITION = ("board", "specials", "blockers", "crate_layers", "locks", "jelly")
_WAVE = ("matched", "hit", "cleared", "fired", "made", "origin", "collected", "n_collected", "n_cleared", "score")
_MOST_TURNS = 4


def recorded(name):
    return json.loads((RECORDED / f"{name}.json").read_text(encoding="utf-8"))


def digest(*values):
    """The same for equal numbers, whatever their types."""
    hashed = hashlib.sha256()
    for value in values:
        array = np.asarray(value, float).round(6) + 0.0
        hashed.update(repr(array.shape).encode() + array.astype("<f8").tobytes())
    return hashed.hexdigest()[:8]


def simulate(level, bot, n_games, **options):
    with warnings.catch_warnings(action="ignore", category=m3.Match3Warning):
        return m3.simulate(level, bot, n_games, rng=SEED, workers=1, **options)


def of_results(results):
    games = results.games
    ends = [[*reason.encode().ljust(16)] for reason in games.end_reason]
    parts = {
        "rows": digest(*(games[name] for name in _COUNTS), ends),
        "goals": digest(*(games[f"progress_{goal}"] for goal in results.level.goals)),
        "limits": digest(results.win_rate_by_moves().win_rate),
        "depths": digest(results.cascade_depth.values, results.cascade_depth.counts),
        "cleared": digest(results.cleared_map),
        "unfinished": digest(results.unfinished_map),
    }
    return ", ".join([f"{results.n_wins} wins, {games.n_waves.sum()} waves", *map(" ".join, parts.items())])


def of_bot(level, bot, extra_moves):
    return of_results(simulate(level, bot, GAMES_OF_BOT[bot], extra_moves=extra_moves))


def of_turns(turns):
    values = []
    for turn in turns:
        values += [turn.move, turn.chocolate or (), turn.shuffled, [goal[1:] for goal in turn.goals]]
        values += [getattr(turn.after, plane) for plane in _POSITION]
        for wave in turn.waves:
            values += [getattr(wave, name) for name in _WAVE] + [getattr(wave.after, plane) for plane in _POSITION]
    return f"{len(turns)} turns {digest(*values)}"


def of_hints(level):
    """The first moves of a game that follows the hints."""
    game, legal = m3.Game(level, rng=SEED, number=3), []
    while not game.over and game.moves_used < _MOST_TURNS:
        legal += game.legal_moves()
        game.play(game.hint())
    hints = " ".join("{},{}-{},{}".format(*turn.move) for turn in game.turns)
    return f"{hints}; legal {digest(legal)}, {of_turns(game.turns)}"


def last_legal(observations, masks):
    return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)


def of_environment(level):
    """Three environments, for long enough that those of short levels start again."""
    environments = Match3VectorEnv(level, 3)
    observations, infos = environments.reset(seed=SEED)
    seen = {name: [] for name in ("planes", "goals", "moves_left", "action_mask", "score", "reward", "terminated")}
    for _ in range(12):
        observations, reward, terminated, _, infos = environments.step(last_legal(observations, infos["action_mask"]))
        step = observations | infos | {"reward": reward, "terminated": terminated}
        for name, values in seen.items():
            values.append(step[name])
    return ", ".join(f"{name} {digest(*values)}" for name, values in seen.items())


def of_file(results):
    return f"{of_results(results)}; replay of {of_turns(results.replay(results.n_games - 1).turns)}"


def of_sweep(table):
    return [
        ", ".join(f"{value:.9g}" if isinstance(value, float) else str(value) for value in row)
        for row in table[SWEEP_COLUMNS].values
    ]
