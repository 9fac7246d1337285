"""What a move's first wave will hit, as far as a player can tell who does not know the draws to come."""

from typing import NamedTuple

import numpy as np

from match3np._bitboard.counting import count
from match3np._bitboard.operations import any_set, nothing
from match3np._bots.outlook import Outlook, has_hindrances
from match3np._bots.trial_swaps import NEEDED_TILES, Trial, after_swap
from match3np._engine import features
from match3np._engine.matching.matches import Matches, find_matches, matching_colors
from match3np._engine.matching.moves import Swap, swapped
from match3np._engine.obstacles.barriers import next_to
from match3np._engine.obstacles.harm import hit_cells
from match3np._engine.obstacles.paint import wet_cells
from match3np._engine.packed_level import PackedLevel, uses
from match3np._engine.pieces import ColorPlanes, colors_of
from match3np._engine.state import COLOR_0, COLOR_1, COLOR_2, COLORED, KIND_0, KIND_1, KIND_2, State
from match3np._engine.turn import swap_and_sight
from match3np._engine.wave import find_hits, pending_matches
from match3np._jit.decorators import inline
from match3np._jit.vectors import Bitboard
from match3np._random.streams import RULES


class Foresight(NamedTuple):
    matches: Matches
    moved: Bitboard
    hit: Bitboard
    wasted: Bitboard  # hits that harm nothing, on things that are picky
    painted: Bitboard
    n_primed: int
    is_plain: bool  # no special fires, and no chain is on
    # Where these are after the swap:
    specials: Bitboard
    needed_tiles: Bitboard
    pressing: Bitboard
    critical: Bitboard


@inline
def foresee_at_a_glance(state: State, level: PackedLevel, outlook: Outlook, trial: Trial) -> Foresight:
    """Most moves only clear their matches, and damage what is exposed beside them.

    It holds unless the move swaps what is `restless`, or matches what is `delicate`.
    """
    board, planes = state.board, outlook.swappable
    bit_0, bit_1 = after_swap(planes, COLOR_0, trial), after_swap(planes, COLOR_1, trial)
    colors = ColorPlanes(bit_0, bit_1, after_swap(planes, COLOR_2, trial), matching_colors(board, level).present)
    matches = find_matches(colors, board, level)
    hit = matches.cells
    if has_hindrances(level):
        hit |= next_to(hit, board, level) & outlook.exposed
    return Foresight(
        matches=matches,
        moved=trial.source | trial.target,
        hit=hit,
        wasted=nothing(),
        painted=wet_cells(board, level, matches) if uses(level, features.PAINT) else nothing(),
        n_primed=0,
        is_plain=True,
        specials=outlook.specials,
        needed_tiles=after_swap(planes, NEEDED_TILES, trial),
        pressing=outlook.pressing,
        critical=outlook.critical,
    )


@inline
def _try_move(state: State, level: PackedLevel, swap: Swap, key: np.uint64) -> None:
    """Leaves the hits in `state.wave`, and all else as it was. The rules' own draws are made up from the key."""
    board = state.board
    planes, stream = board.planes, state.streams[RULES]
    colors, kinds = colors_of(board), (planes[KIND_0], planes[KIND_1], planes[KIND_2])
    state.streams[RULES] = key
    swap_and_sight(state, level, swap)
    find_hits(state, level)
    state.streams[RULES], state.pending.is_wave_due = stream, False
    planes[COLOR_0], planes[COLOR_1], planes[COLOR_2], planes[COLORED] = colors
    planes[KIND_0], planes[KIND_1], planes[KIND_2] = kinds
    for plane in range(level.first_carried, level.end_carried):
        board.extra[plane] = swapped(board.extra[plane], swap)


@inline
def foresee_by_the_engine(state: State, level: PackedLevel, outlook: Outlook, swap: Swap) -> Foresight:
    wave, pressing, critical = state.wave, nothing(), nothing()
    _try_move(state, level, swap, outlook.key)
    matches, moved, special = pending_matches(state), swap.source | swap.target, swapped(outlook.specials, swap)
    colorless = moved & ~swapped(matching_colors(state.board, level).present, swap)
    is_firing = any_set(special & (matches.cells | colorless)) | (not any_set(moved & ~special))
    if uses(level, features.COUNTDOWN):
        pressing, critical = swapped(outlook.pressing, swap), swapped(outlook.critical, swap)
    return Foresight(
        matches=matches,
        moved=moved,
        hit=hit_cells(state, level),
        wasted=outlook.picky & ~wave.damaged,
        painted=wave.painted,
        n_primed=count(wave.staying),
        is_plain=not (is_firing | uses(level, features.CHAIN)),
        specials=special,
        needed_tiles=swapped(outlook.needed_tiles, swap),
        pressing=pressing,
        critical=critical,
    )
