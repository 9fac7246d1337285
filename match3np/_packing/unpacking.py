"""From the engine's `State` to arrays and values that users see."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import HOLE, MAX_SIDE, Blocker
from match3np._engine.goals import SCORE
from match3np._engine.pieces import INGREDIENT_BITS, SWIRL_BITS
from match3np._engine.state import COLOR_0, COLORED, KIND_0, N_ORIGIN_PLANES, ORIGIN
from match3np._game.records import GoalProgress, Wave
from match3np._level.layout import GOAL_NAMES, Layout
from match3np._level.position import Position
from match3np._packing.packing import bitboard

_INDEXES = np.arange(MAX_SIDE * MAX_SIDE).reshape(MAX_SIDE, MAX_SIDE) + MAX_SIDE * MAX_SIDE
_OWN_ORIGINS = np.array([(_INDEXES >> bit & 1) @ (1 << np.arange(MAX_SIDE)) for bit in range(N_ORIGIN_PLANES)])
_BLOCKER_FOR_GOAL = {
    "crates": Blocker.CRATE,
    "chocolate": Blocker.CHOCOLATE,
    "swirls": Blocker.SWIRL,
    "ingredients": Blocker.INGREDIENT,
}


def masks(bitboards: NDArray[np.uint16], shape: tuple[int, ...]) -> NDArray[np.bool_]:
    """Bitboards of shape (..., 16) as masks of shape (..., rows, cols)."""
    return (bitboards[..., None, : shape[1]] >> np.arange(shape[0], dtype=np.uint16)[:, None] & 1).astype(bool)


def _numbers(bits: NDArray[np.bool_]) -> NDArray[np.int8]:
    return np.packbits(bits, axis=0, bitorder="little")[0].view(np.int8)


def unpack_position(state: Any, layout: Layout) -> Position:
    board, start = state["board"], layout.start
    shape = start.board.shape
    planes = masks(board["planes"][:ORIGIN], shape)
    color_bits, crate_layers = _numbers(planes[COLOR_0:COLORED]), _numbers(masks(board["crates"], shape))
    colorless_bits = color_bits * ~planes[COLORED]
    blockers = np.zeros(shape, np.int8)
    blockers[start.blockers == Blocker.STONE] = Blocker.STONE
    blockers[crate_layers > 0] = Blocker.CRATE
    blockers[masks(board["chocolate"], shape)] = Blocker.CHOCOLATE
    blockers[colorless_bits == SWIRL_BITS] = Blocker.SWIRL
    blockers[colorless_bits == INGREDIENT_BITS] = Blocker.INGREDIENT
    colors = (color_bits + 1) * planes[COLORED]
    colors[start.board == HOLE] = HOLE
    locks, jelly = masks(board["locks"], shape), _numbers(masks(board["jelly"], shape))
    return Position(colors, _numbers(planes[KIND_0:]), blockers, crate_layers, locks, jelly)


def unpack_goals(state: Any, layout: Layout, position: Position) -> tuple[GoalProgress, ...]:
    progress = []
    for goal in layout.goals:
        done = int(state["done"][GOAL_NAMES.index(goal.name)])
        amount = done + _still_on_board(goal.name, position) if goal.amount is None else goal.amount
        progress.append(GoalProgress(goal.name, done, amount))
    return tuple(progress)


def _still_on_board(goal: str, position: Position) -> int:
    if goal in _BLOCKER_FOR_GOAL:
        return int((position.blockers == _BLOCKER_FOR_GOAL[goal]).sum())
    return int((position.jelly if goal == "jelly" else position.locks).sum())


def start_tracing(state: Any, position: Position) -> None:
    """Tag each piece with its cell's index, which then moves with it."""
    has_piece = (position.board > 0) | (position.specials > 0) | (position.blockers > 0)
    state["board"]["planes"][ORIGIN:] = _OWN_ORIGINS & bitboard(has_piece)
    state["wave"]["collected"] = 0


def unpack_wave(state: Any, earlier: Any, layout: Layout, before: Position) -> Wave:
    """The wave that led from the `earlier` state to this one."""
    wave, after, shape = state["wave"], unpack_position(state, layout), before.board.shape
    names = ("matched", "hit", "cleared", "fired", "made", "collected")
    matched, hit, cleared, fired, made, collected = masks(np.array([wave[name] for name in names]), shape)
    kinds, gains = _numbers(masks(wave["kinds"], shape)), state["done"] - earlier["done"]
    return Wave(
        before=before,
        after=after,
        matched=matched,
        hit=hit,
        cleared=cleared,
        fired=kinds * fired,
        made=kinds * made,
        origin=_origins(state, shape),
        collected=collected,
        n_collected=int(gains[GOAL_NAMES.index("ingredients")]),
        n_cleared=int(state["n_cleared"] - earlier["n_cleared"]),
        score=int(gains[SCORE]),
    )


def _origins(state: Any, shape: tuple[int, ...]) -> NDArray[np.int8]:
    bits = masks(state["board"]["planes"][ORIGIN:], shape)
    origins = np.stack([_numbers(bits[:4]), _numbers(bits[4:8])], axis=-1)
    origins[~bits[8]] = -1
    return origins
