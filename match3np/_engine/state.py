"""All that changes in a game."""

from typing import Annotated

import numpy as np

from match3np._core.cells import END_REASONS, MAX_COLORS, MAX_SIDE
from match3np._engine.random import N_STREAMS
from match3np._jit.structs import Row, Struct, viewer
from match3np._jit.vectors import Bitboard, Numbers
from match3np._level.layout import MAX_DROPS, SPECIAL_NAMES
from match3np._level.obstacles.kind import MAX_COUNTDOWN, MAX_KINDS, MAX_LARGE_LAYERS, SIDES

MAX_SCRIPTED = 96
MAX_SHEETS = len(SIDES) * MAX_KINDS

LIVE = -1
WON, OUT_OF_MOVES, COMPLETED, NO_MOVES, ENDLESS, TIMER = range(len(END_REASONS))

RIGHT, DOWN, LEFT, UP, IN_PLACE = range(5)
N_DIRECTIONS = 5

# The phases of a turn (rule 12).
AT_REST, OPENING, CASCADING, CONVEYED = range(4)

# `Board.planes`. A tile has three bits of color, counted from 0, and three of `Special` code. Where there is no color,
# the color bits describe an obstacle that moves: whether it falls, swaps and exits.
COLOR_0, COLOR_1, COLOR_2, COLORED, SPECIAL_0, SPECIAL_1, SPECIAL_2 = range(7)
N_PLANES = 7
FALLS_BIT, SWAPS_BIT, EXITS_BIT = 1, 2, 4

# `Board.extra` starts with a plane that stays blank, and those that trace a piece: the index of the cell that it
# started the wave on, and whether it did. Packing shares out the rest.
BLANK, ORIGIN, N_ORIGIN_PLANES = 0, 1, 9
N_SCRATCH_PLANES = 3  # for each sheet
# A large floor at both heights has the most: its layers, its countdown, its cells and whether it was hit.
_MOST_OF_A_KIND = 2 * (MAX_LARGE_LAYERS.bit_length() + MAX_COUNTDOWN.bit_length() + 2 + N_SCRATCH_PLANES)
MAX_EXTRA_PLANES = ORIGIN + N_ORIGIN_PLANES + 1 + MAX_KINDS * _MOST_OF_A_KIND

# `State.done` counts each color, the score, each special fired, and then each kind's removals and hits.
SCORE, STRIPED_FIRED, WRAPPED_FIRED, BOMBS_FIRED, FISH_FIRED, FIRST_KIND = range(
    MAX_COLORS, MAX_COLORS + len(SPECIAL_NAMES) + 2
)


class Barriers(Struct):
    """What follows from the sheets that stay in place, kept at hand."""

    fixed: Bitboard  # the cells of pieces that neither fall nor swap
    covered: Bitboard
    held: Bitboard
    pinned: Bitboard  # under a cover that forbids swapping
    hidden: Bitboard
    screened: Bitboard  # under a cover that shields
    wall_right: Bitboard  # the cells with a wall on that edge, whichever cell it belongs to
    wall_below: Bitboard


class Board(Struct):
    planes: Annotated[Row[Bitboard], N_PLANES]
    barriers: Barriers
    extra: Annotated[Row[Bitboard], MAX_EXTRA_PLANES]  # last, so that a stored state can leave off what it does not use


class TileQueue(Struct):
    """Each column's coming tiles, the next in bit 15: as if they were stacked above the board."""

    colors: Annotated[Row[Bitboard], 3]
    present: Bitboard
    lucky: Bitboard  # those for which the spawner's chances give a drop
    n_drawn: Numbers


class PendingMatches(Struct):
    """The `Matches` that the next wave will clear."""

    row_middles: Bitboard
    column_middles: Bitboard
    corners: Bitboard
    in_rows: Bitboard
    in_columns: Bitboard
    cells: Bitboard
    is_wave_due: int


class WaveState(Struct):
    """The wave in progress, or the last one."""

    source: Bitboard  # the cells of the move, during its first wave
    target: Bitboard
    triggered: Bitboard  # the specials that the move itself fires
    matched: Bitboard
    blasted: Bitboard
    damaged: Bitboard
    made: Bitboard
    fired: Bitboard
    staying: Bitboard  # wrapped tiles that are to be primed
    staying_wide: Bitboard
    waiting_fish: Bitboard
    cleared: Bitboard
    collected: Bitboard
    shielded: Bitboard  # tiles that no hit clears
    bombed: Bitboard  # the tiles in the blasts of color bombs
    wet: Bitboard
    painted: Bitboard
    kinds: Annotated[Row[Bitboard], 3]  # with TRACE, the kinds of specials before any were removed
    number: int
    is_idle: int
    is_blast_only: int
    commonest: int
    n_paired_fish: int
    carried: int  # the kind of special that a paired fish carries
    n_free_fish: int  # those of effects
    opening: int  # a bit for each kind whose `opens_at` is reached
    has_effects: int  # some have gone off
    has_blows: int
    may_set_off: int  # some of `struck` have effects
    n_struck: int
    struck: Annotated[Row[int], MAX_SHEETS + 1]  # the sheets that the wave may take layers from
    n_blows: Annotated[Row[int], MAX_KINDS]  # from effects that `hit` a kind


class Script(Struct):
    """Choices that take the place of the streams RULES and EXTRAS, so that a recorded step can be searched for."""

    is_on: int
    n_made: int
    n_bits: int  # about the logarithm of the number of ways in which they could have gone
    choices: Annotated[Row[int], MAX_SCRIPTED]  # each a number or a cell's index. One that does not fit is drawn


class State(Struct):
    wave: WaveState
    pending: PendingMatches
    legal: Annotated[Row[Bitboard], N_DIRECTIONS]  # the cells from which a move in each direction is listed
    timed_spawners: Bitboard  # those with a timed drop that is wanted
    newly_made: Bitboard  # by generators; only `Game` reads and clears it
    offered: TileQueue  # room for the deal's first colors
    streams: Annotated[Row[np.uint64], N_STREAMS]
    phase: int
    end: int
    moves_used: int
    n_cleared: int
    n_waves: int
    n_shuffles: int
    longest_cascade: int
    is_endless: int
    fall_order: int  # with TURNED, which of the pieces that would go to one cell does
    stock: Annotated[Row[int], MAX_COLORS]  # room to count colors in
    done: Annotated[Row[int], FIRST_KIND + 2 * MAX_KINDS]
    due_drops: int  # a bit for each timed drop
    n_dropped: Annotated[Row[int], MAX_DROPS]  # in this move
    n_made: Annotated[Row[int], MAX_KINDS]
    hits_when_due: Annotated[Row[int], MAX_KINDS]  # of generators that share
    queues: Annotated[Row[TileQueue], MAX_SIDE]  # by row of spawners
    script: Script
    board: Board


state_in = viewer(State)
