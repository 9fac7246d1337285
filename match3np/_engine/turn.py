"""The course of a game (rule 12). A move is `begin_move`, `play_wave` until it says no, and `end_move`."""

import numpy as np

from match3np._engine import features, goals
from match3np._engine.blockers import spread_chocolate
from match3np._engine.chance import seed_streams
from match3np._engine.deal import deal, shuffle
from match3np._engine.moves import Swap, list_moves, swapped
from match3np._engine.pairs import triggered_by_move
from match3np._engine.pieces import move_pieces
from match3np._engine.spawning import reset_spawners
from match3np._engine.state import COMPLETED, ENDLESS, LIVE, NO_MOVES, OUT_OF_MOVES, WON, Rules, State, uses
from match3np._jit.decorators import inline
from match3np._jit.vectors import rarely
from match3np._level.layout import GOAL_NAMES

# No move can score as much again, so a score never overflows.
MAX_SCORE = 1 << 62
_N_GOAL_CODES = len(GOAL_NAMES)


@inline
def start_game(state: State, rules: Rules, root: np.uint64, game: int) -> bool:
    """Tells whether the level could be dealt."""
    seed_streams(state, root, game)
    reset_spawners(state, rules)
    for goal in range(_N_GOAL_CODES):
        state.done[goal] = 0
    state.moves_used = state.n_cleared = state.n_waves = state.n_shuffles = 0
    state.longest_cascade = state.is_endless = 0
    state.end = LIVE
    return deal(state, rules)


@inline
def begin_move(state: State, rules: Rules, swap: Swap) -> None:
    wave = state.wave
    move_pieces(state.board, rules, swapped, swap)
    wave.number = 0
    if uses(rules, features.CHOCOLATE):
        state.removed_chocolate = False
    if uses(rules, features.SPECIALS):
        wave.source, wave.target = swap.source, swap.target
        wave.triggered = triggered_by_move(state.board, rules, swap.source, swap.target)


@inline
def judge_move(state: State, rules: Rules) -> None:
    """Count the move whose waves are over, and see whether that ends the game."""
    state.moves_used += 1
    state.n_waves += state.wave.number
    state.longest_cascade = max(state.longest_cascade, state.wave.number)
    state.done[goals.SCORE] = min(state.done[goals.SCORE], MAX_SCORE)
    if goals.all_met(state, rules):
        state.end = WON
    elif state.is_endless:
        state.end = ENDLESS
    elif state.moves_used == rules.moves:
        state.end = OUT_OF_MOVES if rules.n_goals > 0 else COMPLETED


@inline
def prepare_move(state: State, rules: Rules) -> None:
    if uses(rules, features.CHOCOLATE):
        spread_chocolate(state, rules)
    if rarely(not list_moves(state, rules)) and not shuffle(state, rules):
        state.end = NO_MOVES


@inline
def end_move(state: State, rules: Rules) -> None:
    judge_move(state, rules)
    if state.end == LIVE:
        prepare_move(state, rules)
