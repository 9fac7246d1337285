"""What a few planes would be after a move, worked out for all of a turn's moves at once."""

from typing import Annotated, NamedTuple

from match3np._bitboard.operations import down, left, right, up
from match3np._engine.matching.moves import swap_for_code
from match3np._engine.state import DOWN, IN_PLACE, LEFT, RIGHT, UP
from match3np._jit.decorators import inline
from match3np._jit.structs import Row, Struct
from match3np._jit.vectors import Bitboard

# The three bits of color come first.
NEEDED_TILES = 3
_N_SWAPPED = NEEDED_TILES + 1

# By direction, in four bits each. A tap goes nowhere.
_WAYS_BACK = sum(way << 4 * direction for direction, way in enumerate((LEFT, UP, RIGHT, DOWN, RIGHT)))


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
    direction, (source, target) = code >> 8, swap_for_code(code)
    return Trial(source, target, (direction & 3) * _N_SWAPPED, (_WAYS_BACK >> 4 * direction & 3) * _N_SWAPPED)


@inline
def after_swap(swappable: Swappable, place: int, trial: Trial) -> Bitboard:
    source, target, way, way_back = trial
    flips = (swappable.differing[way + place] & source) ^ (swappable.differing[way_back + place] & target)
    return swappable.planes[place] ^ flips
