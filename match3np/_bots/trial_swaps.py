"""What a few planes would be after a move, worked out for all of a turn's moves at once."""

from typing import Annotated, NamedTuple

from match3np._bitboard.operations import cell_at, down, left, right, up
from match3np._core.cells import MAX_SIDE
from match3np._engine.state import DOWN, IN_PLACE, LEFT, MAX_CELLS, RIGHT, UP
from match3np._jit.decorators import inline
from match3np._jit.structs import Row, Struct
from match3np._jit.vectors import Bitboard

# The three bits of color come first.
MATCHING, SPECIAL, NEEDED_TILES, PRESSING, CRITICAL = range(3, 8)
_N_SWAPPED = CRITICAL + 1

# By direction, in four and eight bits each: the way back, and the step to the other cell's index. A tap goes nowhere.
_WAYS_BACK = sum(way << 4 * direction for direction, way in enumerate((LEFT, UP, RIGHT, DOWN, RIGHT)))
_STEPS = sum(step % MAX_CELLS << 8 * direction for direction, step in enumerate((MAX_SIDE, 1, -MAX_SIDE, -1, 0)))


class Swappable(Struct):
    planes: Annotated[Row[Bitboard], _N_SWAPPED]
    differing: Annotated[Row[Bitboard], IN_PLACE * _N_SWAPPED]  # by direction: the cells unlike their neighbor there


class Trial(NamedTuple):
    """A move that is tried."""

    source: Bitboard
    target: Bitboard
    way: int
    way_back: int


@inline
def offer(swappable: Swappable, place: int, plane: Bitboard) -> None:
    across, along, differing = plane ^ left(plane), plane ^ up(plane), swappable.differing
    swappable.planes[place] = plane
    differing[RIGHT * _N_SWAPPED + place], differing[LEFT * _N_SWAPPED + place] = across, right(across)
    differing[DOWN * _N_SWAPPED + place], differing[UP * _N_SWAPPED + place] = along, down(along)


@inline
def trial_of(code: int) -> Trial:
    direction = code >> 8
    target = cell_at(code + (_STEPS >> 8 * direction))
    return Trial(cell_at(code), target, (direction & 3) * _N_SWAPPED, (_WAYS_BACK >> 4 * direction & 3) * _N_SWAPPED)


@inline
def after_swap(swappable: Swappable, place: int, trial: Trial) -> Bitboard:
    source, target, way, way_back = trial
    flips = (swappable.differing[way + place] & source) ^ (swappable.differing[way_back + place] & target)
    return swappable.planes[place] ^ flips
