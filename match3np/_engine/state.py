"""The engine's data: a level's `Rules`, which never change, and a game's `State`."""

from typing import Annotated

import numpy as np

from match3np._core.cells import END_REASONS, MAX_COLORS, MAX_SIDE
from match3np._jit.decorators import inline
from match3np._jit.structs import Row, Struct, tag_of, tagged, viewer
from match3np._jit.vectors import Bitboard, Numbers
from match3np._level.layout import DROP_NAMES, GOAL_NAMES, SPECIAL_NAMES
from match3np._random.streams import N_STREAMS

MAX_CELLS = MAX_SIDE * MAX_SIDE

LIVE = -1
WON, OUT_OF_MOVES, COMPLETED, NO_MOVES, ENDLESS, TIMER = range(len(END_REASONS))

RIGHT, DOWN, LEFT, UP, IN_PLACE = range(5)
N_DIRECTIONS = 5

# The planes that move with the pieces. A tile has three bits of color, counted from 0, and three of `Special` code.
# Where there is no color, the first color bit stands for a swirl and the second for an ingredient.
COLOR_0, COLOR_1, COLOR_2, COLORED, KIND_0, KIND_1, KIND_2, ORIGIN = range(8)
N_ORIGIN_PLANES = 9  # the cell index that a piece started the wave on, and whether it did
N_PLANES = ORIGIN + N_ORIGIN_PLANES

ALL = -1  # the amount of a goal that asks for all, and the cap of a drop that has none


class Board(Struct):
    planes: Annotated[Row[Bitboard], N_PLANES]
    locks: Bitboard
    chocolate: Bitboard
    crates: Annotated[Row[Bitboard], 3]  # the bits of the number of layers
    jelly: Annotated[Row[Bitboard], 2]


class Spawner(Struct):
    index: int
    lane: int
    color_bounds: Annotated[Row[int], MAX_COLORS]
    drop_bounds: Annotated[Row[int], len(DROP_NAMES)]
    caps: Annotated[Row[int], len(DROP_NAMES)]


class Rules(Struct):
    start: Board
    dealt: Bitboard
    cells: Bitboard  # all but the holes
    stones: Bitboard
    exits: Bitboard
    spawner_cells: Bitboard
    floors: Bitboard  # cells with no ordinary fall out of them, because of a portal
    sky: Bitboard  # cells that a plain spawner feeds from above, with no hole or stone between
    features: int
    n_rows: int
    n_cols: int
    moves: int
    n_colors: int  # unless WEIGHTED
    color_bounds: Annotated[Row[int], MAX_COLORS]
    color_shares: Annotated[Row[int], MAX_COLORS]
    wrapped_reach: int
    points: int
    multiplier: int
    bonuses: Annotated[Row[int], len(SPECIAL_NAMES)]
    n_goals: int
    n_color_goals: int  # these come first
    goals: Annotated[Row[int], len(GOAL_NAMES)]
    amounts: Annotated[Row[int], len(GOAL_NAMES)]  # by goal code; 0 if the level has no such goal
    n_portals: int
    portal_entrances: Annotated[Row[int], MAX_CELLS]
    portal_outlets: Annotated[Row[int], MAX_CELLS]
    n_spawners: int
    spawners: Annotated[Row[Spawner], MAX_CELLS]


class TileQueue(Struct):
    """Each column's coming tiles, the next in bit 15: as if they were stacked above the board."""

    colors: Annotated[Row[Bitboard], 3]
    present: Bitboard
    n_drawn: Numbers


class Sighting(Struct):
    """The `Matches` that the next wave will clear."""

    row_middles: Bitboard
    column_middles: Bitboard
    corners: Bitboard
    in_rows: Bitboard
    in_columns: Bitboard
    cells: Bitboard
    is_wave_due: int


class Wave(Struct):
    """The wave in progress, or the last one."""

    source: Bitboard  # the cells of the move, during its first wave
    target: Bitboard
    triggered: Bitboard  # the specials that the move itself fires
    matched: Bitboard
    hit: Bitboard
    made: Bitboard
    fired: Bitboard
    staying: Bitboard  # wrapped tiles that are to be primed
    staying_wide: Bitboard
    waiting_fish: Bitboard
    cleared: Bitboard
    collected: Bitboard
    kinds: Annotated[Row[Bitboard], 3]  # with TRACE, the kinds of specials before any were removed
    number: int
    commonest: int
    n_paired_fish: int
    carried: int  # the kind of special that a paired fish carries


class State(Struct):
    board: Board
    queue: TileQueue
    wave: Wave
    sighting: Sighting
    legal: Annotated[Row[Bitboard], N_DIRECTIONS]  # the cells from which a move in each direction is listed
    offered: Annotated[Row[Bitboard], 3]  # room for the deal's first colors
    streams: Annotated[Row[np.uint64], N_STREAMS]
    done: Annotated[Row[int], len(GOAL_NAMES)]  # by goal code
    end: int
    moves_used: int
    n_cleared: int
    n_waves: int
    n_shuffles: int
    longest_cascade: int
    is_endless: int
    removed_chocolate: int
    stock: Annotated[Row[int], MAX_COLORS]  # room to count colors in
    n_spawned: Annotated[Row[np.uint32], MAX_CELLS]  # with OWN_SPAWNERS, by spawner


rules_in, state_in = viewer(Rules), viewer(State)


@inline
def uses(rules: Rules, features: int) -> bool:
    """Whether the level has any of these features."""
    return (rules.features & tag_of(rules) & features) != 0


@inline
def within(rules: Rules, features: int) -> Rules:
    """The rules of a level that has only these features. The compiler then drops the code for all others."""
    return tagged(rules, features)
