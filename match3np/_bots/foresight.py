"""What a move's first wave will hit, as far as a player can tell who does not know the draws to come."""

from typing import NamedTuple

import numpy as np

from match3np._bitboard.counting import count
from match3np._bitboard.operations import any_set, everywhere_if, nothing
from match3np._bots.outlook import Outlook, has_hindrances
from match3np._bots.trial_swaps import MATCHING, SPECIAL, after_swap, trial_of
from match3np._engine import features
from match3np._engine.matching.matches import Matches, find_matches
from match3np._engine.matching.moves import swap_for_code, swapped
from match3np._engine.obstacles.barriers import next_to
from match3np._engine.obstacles.harm import hit_cells
from match3np._engine.obstacles.paint import wet_cells
from match3np._engine.packed_level import PackedLevel, uses
from match3np._engine.pieces import ColorPlanes, colors_of
from match3np._engine.state import COLOR_0, COLOR_1, COLOR_2, COLORED, KIND_0, KIND_1, KIND_2, State
from match3np._engine.turn import swap_and_sight
from match3np._engine.wave import find_hits
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard
from match3np._random.streams import RULES


class Foresight(NamedTuple):
    matches: Matches
    specials: Bitboard  # after the swap
    hit: Bitboard
    wasted: Bitboard  # hits that harm nothing, on things that are picky
    painted: Bitboard
    n_primed: int
    is_plain: bool  # no special fires, and no chain is on


@subroutine
def _ask_the_engine(state: State, level: PackedLevel, code: int, key: np.uint64) -> None:
    """Leaves the answer in `state.wave`, and all else as it was. The rules' own draws are made up from the key."""
    board = state.board
    planes, swap, stream = board.planes, swap_for_code(code, level), state.streams[RULES]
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
def foresee(state: State, level: PackedLevel, outlook: Outlook, code: int) -> Foresight:
    """Most moves only clear their matches and damage what is exposed beside them. For all others, `find_hits` tells."""
    board, planes, trial = state.board, outlook.swappable, trial_of(code)
    moved, present = trial.source | trial.target, after_swap(planes, MATCHING, trial)
    bit_0, bit_1 = after_swap(planes, COLOR_0, trial), after_swap(planes, COLOR_1, trial)
    matches = find_matches(ColorPlanes(bit_0, bit_1, after_swap(planes, COLOR_2, trial), present), board, level)
    special = after_swap(planes, SPECIAL, trial)
    both_special = moved & everywhere_if(not any_set(moved & ~special))
    firing = (special & (matches.cells | (moved & ~present))) | both_special
    hit, wasted, painted, unsure = matches.cells, nothing(), nothing(), firing
    if has_hindrances(level):
        hit |= next_to(hit, board, level) & outlook.exposed
        unsure |= (matches.cells & outlook.delicate) | (moved & outlook.restless)
    if not (any_set(unsure) or uses(level, features.CHAIN)):
        if uses(level, features.PAINT):
            painted = wet_cells(board, level, matches)
        return Foresight(matches, special, hit, wasted, painted, 0, True)
    is_plain = not (any_set(firing) or uses(level, features.CHAIN))
    _ask_the_engine(state, level, code, outlook.key)
    wave = state.wave
    if has_hindrances(level):
        wasted = outlook.picky & ~wave.damaged
    return Foresight(matches, special, hit_cells(state, level), wasted, wave.painted, count(wave.staying), is_plain)
