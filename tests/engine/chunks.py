"""Compare compiled play by the random bot with the reference's games from the same seed.

`m3.Game` always runs the whole engine. Only this way reaches the kernels that leave out what a level lacks.
"""

from collections import Counter
from functools import partial

import numpy as np

import match3np as m3
from match3np._core.cells import END_REASONS
from match3np._play.chunks import play_chunk
from tests.engine.side_by_side import PATIENCE, both_levels, how_to_repeat, refuses, require_same
from tests.reference.deal import UndealableError
from tests.reference.game import Game, OutOfPatienceError
from tests.reference.goals import unfinished_cells
from tests.reference.level import Level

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


def played_out(equivalent, seed, number):
    return Game(equivalent, seed, number, PATIENCE, is_watched=False).play_out()


def compare_chunk(keys, seed, numbers, extra_moves=0):
    """Returns the reference's games, up to the first that runs away, or that both agree cannot be dealt."""
    with how_to_repeat(f"compare_chunk({keys!r}, {seed}, {numbers}, {extra_moves})"):
        level, equivalent = both_levels(keys)
        longer_equivalent = Level(keys | {"moves": level.moves + extra_moves}) if extra_moves else None
        play = partial(play_chunk, level, m3.bots.random(), seed, numbers[0], extra_moves=extra_moves)
        pairs = []  # each game, and the same with the extra moves
        try:
            for number in numbers:
                game = played_out(equivalent, seed, number)
                goes_on = extra_moves and game.end_reason == "out_of_moves"
                pairs.append((game, played_out(longer_equivalent, seed, number) if goes_on else game))
        except OutOfPatienceError:
            pass
        except UndealableError:
            assert refuses(m3.LevelError, play, len(pairs) + 1)
        if pairs:
            compare_results(level, play(len(pairs)), numbers, pairs)
        return [game for game, _ in pairs]


def compare_results(level, chunk, numbers, pairs):
    for index, (game, longer) in enumerate(pairs):
        row = {name: column[index] for name, column in chunk.rows.items()}
        row["end_reason"] = END_REASONS[row["end_reason"]]
        require_same(f"the row of game {numbers[index]}", row, row_of(game, longer))
    goals = [map(game.goals.get, level.goals) for game, _ in pairs]
    progress = [[1 if done >= amount else done / amount for done, amount in each] for each in goals]
    assert np.allclose(chunk.goal_progress, progress)
    compare_counts(chunk, [game for game, _ in pairs])
