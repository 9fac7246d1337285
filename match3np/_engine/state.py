"""All that changes in a game."""

from typing import Annotated

import numpy as np

from match3np._core.cells import END_REASONS, MAX_COLORS, MAX_SIDE
from match3np._engine.random import N_STREAMS
from match3np._jit.structs import Row, Struct, viewer
from match3np._jit.vectors import Bitboard, Numbers
from match3np._level.layout import MAX_DROPS
from match3np._level.obstacles.kind import MAX_KINDS, SIDES
from match3np._level.specials.special import MAX_SPECIALS

MAX_SCRIPTED = 96
MAX_SHEETS = len(SIDES) * MAX_KINDS

LIVE = -1
WON, OUT_OF_MOVES, COMPLETED, NO_MOVES, ENDLESS, TIMER = range(len(END_REASONS))

RIGHT, DOWN, LEFT, UP, IN_PLACE = range(5)
N_DIRECTIONS = 5

# The phases of a turn (rule 12).
AT_REST, OPENING, CASCADING, CONVEYED, ACTED = range(5)

# `Board.planes`. A tile has three bits of color, counted from 0, and five of special. Where there is no
# color, the color bits describe an obstacle that moves: whether it falls, swaps and exits.
COLOR_0, COLOR_1, COLOR_2, COLORED, SPECIAL_0, SPECIAL_1, SPECIAL_2, SPECIAL_3, SPECIAL_4, N_PLANES = range(10)
N_SPECIAL_PLANES = N_PLANES - SPECIAL_0
FALLS_BIT, SWAPS_BIT, EXITS_BIT = 1, 2, 4

# `Board.extra` starts with a plane that stays blank, and those that trace a piece: the index of the cell that it
# started the wave on, and whether it did. Packing shares out the rest.
BLANK, ORIGIN, N_ORIGIN_PLANES = 0, 1, 9
MAX_EXTRA_PLANES = 2560

# A sheet's scratch planes: what the wave damages, and the obstacles whose `on_hit` and `on_removed` have gone off. Only
# levels with effects or deep hits have the rest: what effects remove, the obstacles whose effects are about to go off,
# and three bits of the hits beyond the first.
DAMAGED, WAS_HIT, WAS_REMOVED, STRIPPED, NEWLY_HIT, NEWLY_REMOVED, SURPLUS = range(7)
N_SCRATCH_PLANES = SURPLUS + 3

# `State.done` counts each color, the score, each special fired, and then each kind's removals and hits.
SCORE, FIRST_FIRED = MAX_COLORS, MAX_COLORS + 1
FIRST_KIND = FIRST_FIRED + MAX_SPECIALS

MAX_WAITING = 256  # effects at one time
MAX_CHANGES = 512  # in one wave
MAX_MEMOS = 128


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

    waiting: Annotated[Row[np.uint32], MAX_WAITING]  # cues
    changes: Annotated[Row[np.uint32], MAX_CHANGES]
    n_blows: Annotated[Row[int], MAX_KINDS]  # from effects that `hit` a kind
    source: Bitboard  # the cells of the move, during its first wave
    target: Bitboard
    triggered: Bitboard  # the specials that the move itself fires
    matched: Bitboard
    blasted: Bitboard
    damaged: Bitboard
    made: Bitboard
    fired: Bitboard
    staying: Bitboard  # specials that are to be primed
    fired_in_pair: Bitboard
    fleeting: Bitboard  # those of `made` that fire at once
    cleared: Bitboard
    collected: Bitboard
    shielded: Bitboard  # tiles that no hit clears
    bombed: Bitboard  # the tiles in the blasts of color bombs
    wet: Bitboard
    painted: Bitboard
    across: Bitboard  # the cells in the blasts of rows, if any special turns
    along: Bitboard
    blows: Annotated[Row[Bitboard], 3]  # with DEEP_HITS, a `Tally` of each cell's blasts
    blows_on_whole: Annotated[Row[Bitboard], 3]  # the same for each obstacle whose cells count as one
    crushed: Bitboard  # by a blast that takes all layers
    kinds: Annotated[Row[Bitboard], N_SPECIAL_PLANES]  # with TRACE, the specials before any were removed
    number: int
    n_collected: int  # only `Game` reads and clears it, and `collected`
    is_idle: int
    is_blast_only: int
    is_deep: int  # the SURPLUS planes hold
    commonest: int
    pair_primes: int
    occasions: int  # a bit for each trigger between waves that goes off in this one
    n_waiting: int
    n_changes: int
    has_effects: int  # some have gone off
    has_blows: int  # some have hit or removed obstacles by their kind
    may_set_off: int  # some of `struck` have effects
    n_struck: int
    struck: Annotated[Row[int], MAX_SHEETS + 1]  # the sheets that the wave may take layers from


class Script(Struct):
    """Choices that take the place of the streams RULES and EXTRAS, so that a recorded step can be searched for."""

    is_on: int
    n_made: int
    n_bits: int  # about the logarithm of the number of ways in which they could have gone
    choices: Annotated[Row[int], MAX_SCRIPTED]  # each a number or a cell's index. One that does not fit is drawn


class State(Struct):
    """What is large and seldom used lies together, so that a batch of games touches few pages."""

    queues: Annotated[Row[TileQueue], MAX_SIDE]  # by row of spawners
    script: Script
    offered: TileQueue  # room for the deal's first colors
    memos: Annotated[Row[int], MAX_MEMOS]  # how far effects are through their lists, and the hits on shared generators
    n_dropped: Annotated[Row[int], MAX_DROPS]  # in this move
    wave: WaveState
    pending: PendingMatches
    legal: Annotated[Row[Bitboard], N_DIRECTIONS]  # the cells from which a move in each direction is listed
    timed_spawners: Bitboard  # those with a timed drop that is wanted
    newly_made: Bitboard  # by generators; only `Game` reads and clears it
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
    board: Board


state_in = viewer(State)
