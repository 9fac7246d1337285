"""What a move looks worth to a player who sees the board, but not the tiles to come. Bots and hints both use it."""

from typing import Annotated, Any

import numpy as np

from match3np._bots.foresight import (
    CellFeatures,
    Foresight,
    extract_features,
    foresee_at_a_glance,
    foresee_by_the_engine,
    has_hindrances,
    new_cell_features,
    shortlist,
    trial_of,
)
from match3np._bots.weights import CERTAIN, Weights
from match3np._core.cells import MAX_CELLS, MAX_SIDE
from match3np._engine import features
from match3np._engine.matches import Matches
from match3np._engine.moves import (
    count_moves,
    list_moves_by_call,
    new_move_queue,
    next_code,
    queue_moves,
    swap_for_code,
    target_index,
)
from match3np._engine.packed_level import PackedLevel, is_specialized, uses
from match3np._engine.pieces import NO_SPECIAL, has_own_specials
from match3np._engine.random import BOT, GOLDEN, advance, below, mix64
from match3np._engine.specials import shaping_cells, special_for
from match3np._engine.state import N_DIRECTIONS, State
from match3np._engine.turn import advance_turn_by_call, begin_move_by_call, imagine
from match3np._jit.bitboards.operations import any_set, count, everywhere_if, neighbors, rows
from match3np._jit.decorators import inline, subroutine
from match3np._jit.structs import Row, Struct, on_stack
from match3np._jit.vectors import Bitboard, rarely

# In cells that a goal needs: stopping a countdown that is pressing, and on top of that one that is critical.
_PRESSING, _CRITICAL = 2, 6
LUCK_BITS = 16
_DEEP = MAX_SIDE - 1  # portals can chain the whole board into one stream, and depth would then outweigh the goals


class _Noticed(Struct):
    codes: Annotated[Row[int], MAX_CELLS * N_DIRECTIONS]
    lucks: Annotated[Row[int], MAX_CELLS * N_DIRECTIONS]


_new_noticed = on_stack(_Noticed)


@inline
def next_bot_key(state: State) -> np.uint64:
    state.streams[BOT] = advance(state.streams[BOT])
    return mix64(state.streams[BOT])


@subroutine
def _foresee_open_moves(imagined: State, state: State, level: PackedLevel, code: int, key: np.uint64) -> int:
    imagine(imagined, state, level, key)
    begin_move_by_call(imagined, level, code)
    advance_turn_by_call(imagined, level)
    list_moves_by_call(imagined, level)
    return count_moves(imagined.legal, level)


@inline
def _value_of_making(matches: Matches, moved: Bitboard, others: Bitboard, level: PackedLevel, weights: Weights) -> int:
    kind = special_for(matches, rows(-1), level)
    kind = level.specials[kind].family if has_own_specials(level) else kind
    is_paired = weights.pairing != 0 and any_set(neighbors(moved & matches.cells) & others) & (kind != NO_SPECIAL)
    return weights.making[kind] + weights.pairing * is_paired


@inline
def _n_needed(level: PackedLevel, cell_features: CellFeatures, seen: Foresight, hit: Bitboard) -> int:
    """How much of what the goals need these hits give, in cells."""
    n_needed = count(hit & (seen.needed_tiles | cell_features.needed_cells))
    if uses(level, features.PAINT):
        n_needed += count(seen.painted & cell_features.unpainted)
    if uses(level, features.COUNTDOWN):
        n_needed += _PRESSING * count(hit & seen.pressing) + _CRITICAL * count(hit & seen.critical)
    return n_needed


@inline
def _value_of_hits(
    level: PackedLevel, weights: Weights, cell_features: CellFeatures, seen: Foresight
) -> tuple[int, Bitboard]:
    """Also gives the specials that do not fire."""
    value, hit = weights.second_blast * seen.n_primed, seen.hit
    if has_hindrances(level):
        # The features have an obstacle where it stood before the swap, so it must not count where it lands as well.
        hit &= ~(seen.moved & ~seen.matches.cells & everywhere_if(seen.is_plain))
        value += weights.blocker * count(hit & cell_features.blockers & ~seen.wasted)
    value += cell_features.tile_value * count(hit & (cell_features.tiles | seen.moved))
    value += weights.needed_cell * _n_needed(level, cell_features, seen, hit & ~seen.wasted)
    if any_set(shaping_cells(seen.matches)):
        value += _value_of_making(seen.matches, seen.moved, seen.specials & ~hit, level, weights)
    return value, seen.specials & ~hit


@subroutine
def evaluate_by_the_engine(
    state: State, level: PackedLevel, weights: Weights, cell_features: CellFeatures, code: int
) -> int:
    seen = foresee_by_the_engine(state, level, cell_features, swap_for_code(code))
    value, unfired = _value_of_hits(level, weights, cell_features, seen)
    if rarely(any_set(unfired & seen.moved)):
        value += weights.pairing * any_set(neighbors(unfired & seen.moved) & unfired)
    return value


@inline
def evaluate_move(state: State, level: PackedLevel, weights: Weights, cell_features: CellFeatures, code: int) -> int:
    """The value of a move's first wave."""
    depth = min(level.depths[code & (MAX_CELLS - 1)], level.depths[target_index(code)], _DEEP)
    trial, for_depth = trial_of(code), weights.depth * depth
    if not any_set((trial.source | trial.target) & cell_features.restless):
        seen = foresee_at_a_glance(state, level, cell_features, trial)
        is_lively = has_own_specials(level) and level.fleeting_codes | level.greeting_codes != 0
        if not (
            any_set(seen.matches.cells & cell_features.delicate) or (is_lively and any_set(shaping_cells(seen.matches)))
        ):
            return for_depth + _value_of_hits(level, weights, cell_features, seen)[0]
    return for_depth + evaluate_by_the_engine(state, level, weights, cell_features, code)


@subroutine
def evaluate_move_by_call(
    state: State, level: PackedLevel, weights: Weights, cell_features: CellFeatures, code: int
) -> int:
    return evaluate_move(state, level, weights, cell_features, code)


@subroutine
def extract_features_by_call(
    cell_features: CellFeatures, state: State, level: PackedLevel, weights: Weights, key: np.uint64
) -> None:
    extract_features(cell_features, state, level, weights, key)


@inline
def luck_of(key: np.uint64, n: int) -> Any:
    """48 random bits for the n-th move."""
    return np.int64(mix64(key + np.uint64(n + 1) * GOLDEN) >> np.uint64(16))


@inline
def with_luck(value: int, luck: int) -> int:
    """The luck in the low bits settles ties, which the order of the moves would give to one side of the board."""
    return (value << LUCK_BITS) + (luck >> 32)


@inline
def _notice(noticed: _Noticed, legal: Row[Bitboard], weights: Weights, key: np.uint64) -> int:
    """Lists the moves that the player notices, and gives their number. One, drawn at random, is always among them."""
    queue = new_move_queue()
    n_moves = queue_moves(queue, legal)
    obvious, n_noticed = below(key, n_moves), 0
    for n in range(n_moves):
        luck = luck_of(key, n)
        noticed.codes[n_noticed], noticed.lucks[n_noticed] = next_code(queue), luck
        n_noticed += (luck & (CERTAIN - 1) < weights.attention) | (n == obvious)
    return n_noticed


@inline
def best_move(state: State, imagined: State, level: PackedLevel, weights: Weights) -> int:
    """The code of the best of the moves that the player notices."""
    key, cell_features, candidates = next_bot_key(state), new_cell_features(), state.legal
    extract_features(cell_features, state, level, weights, key)
    if weights.skips_dull_moves and not uses(level, features.CHAIN):
        candidates = imagined.legal
        shortlist(candidates, state, level, cell_features)
    # Listing the moves before any is weighed spares the processor a guess for each.
    noticed, best, best_value = _new_noticed(), 0, -(1 << 62)
    for place in range(_notice(noticed, candidates, weights, key)):
        code, luck = noticed.codes[place], noticed.lucks[place]
        value = evaluate_move(state, level, weights, cell_features, code)
        if not is_specialized(level) and weights.open_move != 0:
            value += weights.open_move * _foresee_open_moves(imagined, state, level, code, key)
        value = with_luck(value, luck) + weights.noise * (luck >> 16 & (CERTAIN - 1))
        best, best_value = best + (code - best) * (value > best_value), max(value, best_value)
    return best


@subroutine
def best_move_by_call(state: State, imagined: State, level: PackedLevel, weights: Weights) -> int:
    return best_move(state, imagined, level, weights)
