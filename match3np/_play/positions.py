"""Starting a game from a position that is given, in the place of a deal."""

import math

import numpy as np

from match3np._core.cells import HOLE, MAX_COLORS, Special
from match3np._core.errors import LevelError
from match3np._engine import features, stepping
from match3np._engine.obstacles.sheets import removed_counter
from match3np._engine.packed_level import PackedLevel
from match3np._engine.packing.level import Packed, pack, pack_position
from match3np._engine.packing.memory import Memory
from match3np._engine.state import State
from match3np._level.checks.supply import allowed_specials
from match3np._level.diagnostics import Refusal, shown
from match3np._level.flow import lasts_for_ever
from match3np._level.layout import Layout
from match3np._level.level import Level
from match3np._level.obstacles.kind import Place
from match3np._level.position import Position
from match3np._level.starting import position_line, read_position


def level_for(level: Level, position: object) -> Level:
    """The level itself if its games could come to such a board, and else a copy that starts with it."""
    if not isinstance(position, Position):
        raise TypeError(f"position must be a Position, such as game.position, not {shown(position)}")
    if position.board.shape != level.shape or position.specials.shape != level.shape:
        raise ValueError(f"the position has the shape {position.board.shape}, but the level has {level.shape}")
    if not (
        HOLE <= position.board.min() <= position.board.max() <= MAX_COLORS
        and set(position.specials.flat) <= {*Special, *level._layout.specials.faces}
    ):
        raise ValueError(f"a position has colors from 1 to {MAX_COLORS}, 0 or {HOLE}, and the codes of Special")
    position = Position._of(
        position.board, position.specials, position._sheets, position._specials or level._layout.specials
    )
    try:
        read = read_position({"board": (line := position_line(position))}, level._kinds)
    except Refusal as refusal:
        raise LevelError(refusal.diagnostic.describe("the position")) from None
    return (
        level if _has_room(level._layout, read) else level.replace(board=line, jelly=None, scatter=None, boosters=None)
    )


def _has_room(layout: Layout, position: Position) -> bool:
    packed, holes = pack(layout), position.board == HOLE
    return bool(
        np.array_equal(holes, layout.start.board == HOLE)
        and pack_position(position, packed)
        and has_same_fixtures(layout, position)
        and all(
            layout.specials.name_of(code) in allowed_specials(layout)
            for code in set(position.specials.ravel().tolist()) - {0}
        )
        and (packed.features & features.SHELTERED or not layout.flags.refill or (position._has_piece | holes).all())
    )


def has_same_fixtures(layout: Layout, position: Position) -> bool:
    """Whether its permanent pieces and large obstacles lie where packing takes them to."""
    start, put = layout.start, {sheet.kind.name for sheet in pack(layout).plan.sheets if sheet.is_put}
    for name, kind in layout.obstacles.items():
        theirs, ours = position._layers_of(name) > 0, start._layers_of(name) > 0
        is_permanent = kind.place == Place.PIECE and lasts_for_ever(layout, name)
        if (is_permanent and (ours & ~theirs).any()) or (
            (is_permanent or kind.is_large) and name not in put and (theirs & ~ours).any()
        ):
            return False
    return not any(sheet.kind.is_large and sheet.kind.name not in layout.obstacles for sheet in position._sheets)


def put_position(memory: Memory, packed: Packed, position: Position) -> None:
    """Obstacles that the level starts with and the position lacks count as removed, where nothing brings more."""
    state, layout, board = State.records(memory)[0], packed.layout, pack_position(position, packed)
    assert board
    board.write_into(state)
    conserved = PackedLevel.records(packed.memory)[0]["kinds"]["is_conserved"]
    for number, (name, kind) in enumerate(layout.obstacles.items()):
        had, has = (
            [sheet.layers for sheet in each._sheets if sheet.kind.name == name] for each in (layout.start, position)
        )
        missing = np.count_nonzero(had) - np.count_nonzero(has), np.sum(had, dtype=int) - np.sum(has, dtype=int)
        for counts_hits in (0, 1) if conserved[number] else ():
            state["done"][removed_counter(number) + counts_hits] = max(missing[counts_hits], 0) // math.prod(kind.size)
    stepping.take_up_position(memory, packed.memory)
