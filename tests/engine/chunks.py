"""Compare compiled play by the random bot with the oracle's games from the same seed.

`m3.Game` always runs the whole engine. Only this way reaches the kernels that leave out what a level lacks.
"""

from collections import Counter
from functools import partial

import numpy as np

import match3np as m3
from match3np._bots.chunks import play_chunk
from match3np._core.cells import END_REASONS
from tests.engine.side_by_side import PATIENCE, how_to_repeat, refuses, require_same
from tests.oracle.deal import UndealableError
from tests.oracle.game import Game, OutOfPatienceError
from tests.oracle.goals import unfinished_cells

COLUMNS = ("end_reason", "moves_used", "score", "n_cleared", "n_waves", "n_shuffles")


def row_of(game, with_extra_moves):
    return {name: getattr(game, name) for name in COLUMNS} | {
        "longest_cascade": max(len(turn.waves) for turn in game.turns),
        "moves_to_win": with_extra_moves.moves_used if with_extra_moves.end_reason == "won" else 0,
    }


def compare_counts(chunk, games):
    turns = [turn for game in games for turn in game.turns]
    expected = {
        "depth_counts": Counter((len(turn.waves),) for turn in turns),
        "cleared_counts": Counter(cell for turn in turns for wave in turn.waves for cell in wave.cleared),
        "unfinished_counts": Counter(cell for game in games for cell in unfinished_cells(game.state)),
    }
    for name, counts in expected.items():
        array = getattr(chunk, name)
        require_same(name, {place: array[place] for place in map(tuple, np.argwhere(array).tolist())}, dict(counts))


def compare_chunk(keys, seed, numbers, extra_moves=0):
    """Returns the oracle's games, or none if one runs away, or both agree that one cannot be dealt."""
    with how_to_repeat(f"compare_chunk({keys!r}, {seed}, {numbers}, {extra_moves})"):
        level = m3.Level(**keys)
        play = partial(play_chunk, level, m3.bots.random(), seed, numbers[0], len(numbers), extra_moves=extra_moves)
        try:
            games = [Game(keys, seed, number, PATIENCE).play_out() for number in numbers]
            longer = [
                Game(keys | {"moves": level.moves + extra_moves}, seed, number, PATIENCE).play_out()
                if extra_moves and game.end_reason == "out_of_moves"
                else game
                for number, game in zip(numbers, games, strict=True)
            ]
        except OutOfPatienceError:
            return []
        except UndealableError:
            assert refuses(m3.LevelError, play)
            return []
        chunk = play()
        for index, game in enumerate(games):
            row = {name: column[index] for name, column in chunk.rows.items()}
            row["end_reason"] = END_REASONS[row["end_reason"]]
            require_same(f"the row of game {numbers[index]}", row, row_of(game, longer[index]))
            progress = [1 if done >= amount else done / amount for done, amount in map(game.goals.get, level.goals)]
            assert np.allclose(chunk.goal_progress[index], progress)
        compare_counts(chunk, games)
        return games
