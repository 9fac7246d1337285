"""Long runs over generated levels and tables of obstacles, or over a folder of levels.

python -m tests.soak --reference-moves 1000000       the engine against the reference
python -m tests.soak --engine-moves 1000000000    the compiled engine alone, with its invariants on

A failure prints the call that repeats it. Runs with another --seed play other games, so several can share a machine.
"""

import argparse
import gc
import os
import random
import time
import warnings
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import count

SEEDS_A_RUN = 10**9
EFFORT_A_LEVEL = 100_000  # see `effort_of`: some 300 moves
MOST_IN_A_CHUNK = 12  # games by their results, for each one wave by wave

# The product is imported inside the functions, since bounds checks must be asked for before it loads.


def against_reference(keys, seed, effort):
    """Rounds of a game wave by wave, and some of the random bot's by their results, until the effort is spent."""
    from tests.engine.chunks import compare_chunk
    from tests.engine.side_by_side import compare_game

    moves, spent, number, n_others = Counter(), 0, 0, 1
    while n_others > 0:
        watched = compare_game(keys, seed, number)
        others = compare_chunk(keys, seed, range(number + 1, number + 1 + n_others))
        moves["wave by wave"] += watched.moves_used if watched else 0
        moves["by results"] += sum(game.moves_used for game in others)
        if not (watched and watched.end_reason) or len(others) < n_others:
            break  # a deal failed or a cascade ran away, which takes the reference long
        spent += sum(map(effort_of, [watched, *others]))
        number += 1 + n_others
        n_others = min(MOST_IN_A_CHUNK, (effort - spent) * number // spent - 1)
    return moves


def effort_of(game):
    """The reference's work, roughly. It is not timed, so that a seed gives the same run on every machine."""
    n_tries = game.state.seen["deal started over"] + game.state.seen["shuffle started over"]
    n_hits = sum(len(wave.hit) for turn in game.turns for wave in turn.waves)
    return len(game.level.cells) * (5 + game.moves_used + n_tries) + 20 * n_hits


def engine_alone(keys, seed, n_random_games):
    """The bots that think get fewer games, or they would take all the time."""
    import match3np as m3
    from match3np._bots.bot import as_bot
    from match3np._play.chunks import audit_chunk, play_chunk
    from tests.engine.side_by_side import how_to_repeat

    level, n_moves = m3.Level(**keys), 0
    with suppress(m3.LevelError):  # a few levels cannot be dealt
        runs_away = play_chunk(level, as_bot("random"), seed, 0, 20).rows["n_waves"].max() > 2000
        games = {"random": n_random_games} | dict.fromkeys(("greedy", "human"), 1 + n_random_games // 100)
        for bot, n_games in ({"random": 5} if runs_away else games).items():
            with how_to_repeat(f"audit_chunk(m3.Level(**{keys!r}), as_bot({bot!r}), {seed}, 0, {n_games})"):
                n_moves += audit_chunk(level, as_bot(bot), seed, 0, n_games)
    return Counter({"with invariants": n_moves})


def generated_levels(first_seed):
    """Three in four have a table of obstacles."""
    from tests.level_generator import any_level
    from tests.modern_generator import modern_level

    return (modern_level(seed) if seed % 4 else any_level(seed // 4) for seed in count(first_seed))


def folder_levels(folder, seed, use=None):
    """Those that load, in a random order, again and again."""
    import match3np as m3
    from match3np._io.lookup import find_path, level_files

    files, levels = level_files(find_path(folder)), []
    for file in random.Random(seed).sample(files, len(files)):
        with suppress(m3.LevelError):
            levels.append(m3.read_level(file, use=use).to_dict())
            yield levels[-1]
    while levels:
        yield from levels


def soak(play, n_moves, seed=0, folder=None, use=None):
    """Play levels until there have been so many moves. Returns the moves by how they were checked, and the levels."""
    first_seed, played = (seed + 1) * SEEDS_A_RUN, Counter()
    for n_before, keys in enumerate(folder_levels(folder, seed, use) if folder else generated_levels(first_seed)):
        played += play(keys, first_seed + n_before)
        if played.total() >= n_moves:
            return played, n_before + 1
    raise SystemExit(f"no level in {folder} loads")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--reference-moves", type=int, default=0, metavar="N")
    parser.add_argument("--engine-moves", type=int, default=0, metavar="N")
    parser.add_argument("--games", type=int, default=10_000, metavar="N", help="of each level, for the engine alone")
    parser.add_argument(
        "--effort",
        type=int,
        default=EFFORT_A_LEVEL,
        metavar="N",
        help="the reference's work on each level. 0 is two games: more levels, and fewer moves a second",
    )
    parser.add_argument("--levels", metavar="FOLDER", help="play these, and not generated ones")
    parser.add_argument("--use", metavar="GAME", help="the game file or bundled game of that folder")
    parser.add_argument("--bounds-checks", action="store_true", help="compile kernels that check every index")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.reference_moves <= 0 and options.engine_moves <= 0:
        parser.error("give --reference-moves, --engine-moves or both")
    if options.bounds_checks:
        os.environ["MATCH3NP_BOUNDSCHECK"] = "1"
    from match3np import Match3Warning

    warnings.simplefilter("ignore", Match3Warning)
    gc.set_threshold(100_000)  # games are many small objects, which the collector would visit again and again
    runs = {
        "against the reference": (partial(against_reference, effort=options.effort), options.reference_moves),
        "the engine alone": (partial(engine_alone, n_random_games=options.games), options.engine_moves),
    }
    for name, (play, n_moves) in runs.items():
        if n_moves > 0:
            began = time.process_time()
            played, n_levels = soak(play, n_moves, options.seed, options.levels, options.use)
            seconds = time.process_time() - began
            shares = ", ".join(f"{number:,} {how}" for how, number in played.items())
            moves = f"{played.total():,} moves ({shares})"
            print(f"{name}: {moves} on {n_levels:,} levels in {seconds:.0f} CPU s, no fault")


if __name__ == "__main__":
    main()
