"""Long runs over generated levels.

python -m tests.soak --oracle-moves 1000000    the engine against the oracle
python -m tests.soak --engine-moves 100000000  the compiled engine alone, with its invariants and bounds checks on

A failure prints the call that repeats it. Runs with another --seed play other levels, so several can share a machine.
"""

import argparse
import os
import time
import warnings
from contextlib import suppress

LEVELS_A_SEED = 10**9
# The bots that think get fewer games, or they would take all the time.
GAMES_A_LEVEL = {"random": 1000, "greedy": 50, "human": 50, "lookahead": 1}

# The product is imported inside the functions, since bounds checks must be asked for before it loads.


def against_oracle(keys, seed):
    """One game wave by wave, and some of the random bot's by their results."""
    from tests.engine.chunks import compare_chunk
    from tests.engine.side_by_side import compare_game

    games = [compare_game(keys, seed), *compare_chunk(keys, seed, range(1, 5))]
    return sum(game.moves_used for game in games if game)


def engine_alone(keys, seed):
    import match3np as m3
    from match3np._bots.bot import as_bot
    from match3np._bots.chunks import audit_chunk
    from tests.engine.side_by_side import how_to_repeat

    level, n_moves = m3.Level(**keys), 0
    with suppress(m3.LevelError):  # a few levels cannot be dealt
        for bot, n_games in GAMES_A_LEVEL.items():
            with how_to_repeat(f"audit_chunk(m3.Level(**{keys!r}), as_bot({bot!r}), {seed}, 0, {n_games})"):
                n_moves += audit_chunk(level, as_bot(bot), seed, 0, n_games)
    return n_moves


def soak(play, n_moves, seed=0):
    """Play generated levels until there have been so many moves. Returns the numbers of moves and levels."""
    from tests.level_generator import any_level

    played = n_levels = 0
    while played < n_moves:
        level_seed = (seed + 1) * LEVELS_A_SEED + n_levels
        played += play(any_level(level_seed), level_seed)
        n_levels += 1
    return played, n_levels


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--oracle-moves", type=int, default=0, metavar="N")
    parser.add_argument("--engine-moves", type=int, default=0, metavar="N")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.oracle_moves <= 0 and options.engine_moves <= 0:
        parser.error("give --oracle-moves, --engine-moves or both")
    if options.engine_moves:
        os.environ["MATCH3NP_BOUNDSCHECK"] = "1"
    from match3np import Match3Warning

    warnings.simplefilter("ignore", Match3Warning)
    for play, n_moves in ((against_oracle, options.oracle_moves), (engine_alone, options.engine_moves)):
        if n_moves > 0:
            began = time.perf_counter()
            played, n_levels = soak(play, n_moves, options.seed)
            seconds = time.perf_counter() - began
            print(f"{play.__name__}: {played:,} moves on {n_levels:,} levels in {seconds:.0f} s, no fault")


if __name__ == "__main__":
    main()
