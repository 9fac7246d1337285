"""What is written down of each game, in compiled code, and the `Chunk` that it becomes."""

from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import MAX_CELLS, MAX_SIDE, MAX_WAVES
from match3np._engine.goals import is_met, progress_of, sources_of, subject_of
from match3np._engine.packed_level import PackedLevel
from match3np._engine.packing.memory import Memory
from match3np._engine.state import FIRST_KIND, SCORE, WON, State
from match3np._jit.bitboards.byte_rows import in_column
from match3np._jit.bitboards.operations import nothing, rows, up_by
from match3np._jit.decorators import inline, subroutine, unrolled
from match3np._jit.structs import Row, Struct, viewer
from match3np._jit.vectors import Bitboard, rarely
from match3np._level.level import Level

_NIBBLE_MAX = 15
_LOG_LENGTH = 17 * _NIBBLE_MAX  # the most that a byte can count


class Heat(Struct):
    """Bitboards are logged, which costs a wave one store, and counted in bulk."""

    log: Annotated[Row[Bitboard], _LOG_LENGTH]
    n_logged: int
    counts: Annotated[Row[int], MAX_CELLS]


heat_in = viewer(Heat)


@unrolled
def _add_up(heat: Heat, start: int, row: int) -> Bitboard:
    nibbles = nothing()
    for entry in range(_NIBBLE_MAX):
        nibbles += up_by(heat.log[start + entry], row) & rows(0x1111)
    return nibbles


@subroutine
def _count_log(heat: Heat) -> None:
    # Four rows at a time add up in the nibbles of a column, and then two in its bytes.
    for row in range(4):
        low = high = nothing()
        for start in range(0, _LOG_LENGTH, _NIBBLE_MAX):
            nibbles = _add_up(heat, start, row)
            low, high = low + (nibbles & rows(0x0F0F)), high + (up_by(nibbles, 4) & rows(0x0F0F))
        for col in range(MAX_SIDE):
            index = col * MAX_SIDE + row
            heat.counts[index] += in_column(low, col) & 255
            heat.counts[index + 4] += in_column(high, col) & 255
            heat.counts[index + 8] += in_column(low, col) >> 8
            heat.counts[index + 12] += in_column(high, col) >> 8
    heat.n_logged = 0


@inline
def add_heat(heat: Heat, cells: Bitboard) -> None:
    heat.log[heat.n_logged] = cells
    heat.n_logged += 1
    if rarely(heat.n_logged == _LOG_LENGTH):
        _count_log(heat)


def heat_counts(memory: Memory, index: int, shape: tuple[int, int]) -> NDArray[np.int64]:
    heat = Heat.records(memory)[index]
    logged = np.unpackbits(heat["log"][: heat["n_logged"]].view(np.uint8), axis=1, bitorder="little")
    counts = heat["counts"] + logged.sum(axis=0, dtype=np.int64)
    return np.array(counts.reshape(MAX_SIDE, MAX_SIDE).T[: shape[0], : shape[1]], order="C")


CLEARED, UNFINISHED = range(2)


class Columns(NamedTuple):
    """In the order of `Results.games`, with the types that they are stored in."""

    end_reason: NDArray[np.int8]
    moves_used: NDArray[np.int32]
    score: NDArray[np.int64]
    n_cleared: NDArray[np.int64]
    n_waves: NDArray[np.int32]
    n_shuffles: NDArray[np.int32]
    longest_cascade: NDArray[np.int16]
    moves_to_win: NDArray[np.int32]


COLUMN_TYPES = {name: get_args(get_args(hint)[1])[0] for name, hint in Columns.__annotations__.items()}


class Ledger(NamedTuple):
    columns: Columns
    goal_progress: NDArray[np.float32]
    depth_counts: NDArray[np.int64]
    n_cut_off: NDArray[np.int64]  # one number
    heat: Memory


@dataclass(frozen=True, eq=False)
class Chunk:
    """Consecutive games. All but the column `moves_to_win` describe the games at the level's own move limit."""

    first_game: int
    rows: dict[str, NDArray[Any]]  # the fields of `Columns`
    goal_progress: NDArray[np.float32]  # (games, goals), from 0 to 1
    depth_counts: NDArray[np.int64]  # moves, by their number of waves
    cleared_counts: NDArray[np.int64]  # the times each cell was cleared
    unfinished_counts: NDArray[np.int64]  # the lost games that left something there that an unmet goal asks to remove
    n_cut_off: int  # the moves that were cut off as endless, extra ones too
    actions: NDArray[np.uint16] | None  # a policy's moves, game after game


def new_ledger(level: Level, n_games: int) -> Ledger:
    columns = Columns._make(np.zeros(n_games, dtype) for dtype in COLUMN_TYPES.values())
    progress, depth_counts = (
        np.zeros((n_games, len(level._layout.goals)), np.float32),
        np.zeros(MAX_WAVES + 1, np.int64),
    )
    return Ledger(columns, progress, depth_counts, np.zeros(1, np.int64), Heat.allocate(2))


def close_ledger(ledger: Ledger, level: Level, first_game: int, actions: NDArray[np.uint16] | None = None) -> Chunk:
    cleared, unfinished = (heat_counts(ledger.heat, index, level.shape) for index in (CLEARED, UNFINISHED))
    rows, n_cut_off = ledger.columns._asdict(), int(ledger.n_cut_off[0])
    return Chunk(first_game, rows, ledger.goal_progress, ledger.depth_counts, cleared, unfinished, n_cut_off, actions)


@inline
def note_move(ledger: Ledger, state: State) -> None:
    ledger.depth_counts[state.wave.number] += 1


@inline
def note_end(ledger: Ledger, game: int, state: State, level: PackedLevel) -> None:
    columns = ledger.columns
    columns.end_reason[game], columns.moves_used[game] = state.end, state.moves_used
    columns.score[game], columns.n_cleared[game] = state.done[SCORE], state.n_cleared
    columns.n_waves[game], columns.n_shuffles[game] = state.n_waves, state.n_shuffles
    columns.longest_cascade[game] = state.longest_cascade
    columns.moves_to_win[game] = state.moves_used * (state.end == WON)
    unfinished = nothing()
    for place in range(level.n_goals):
        goal = level.goals[place]
        ledger.goal_progress[game, place] = progress_of(state, level, goal)
        # Where tiles and specials happen to lie would only be noise.
        if goal.subject >= FIRST_KIND and not is_met(state, level, goal):
            unfinished |= subject_of(state.board, level, goal) | sources_of(state.board, level, goal)
    add_heat(heat_in(ledger.heat, UNFINISHED), unfinished)
