"""`resolve`: whole cascades on a stack of bare boards (rule 7).

The engine plays those within its limits. For larger ones, the array functions are composed.
"""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from match3np._arrays.boards import BLOCK_CELLS, MAX_ARRAY_COLORS, Boards, Mask, as_stack, blocks, unstack
from match3np._arrays.falling import drop_tiles, spawn_tiles
from match3np._arrays.matches import mark_stack
from match3np._core.arguments import flag, whole_number, worker_count
from match3np._core.cells import MAX_COLORS, MAX_SIDE, MAX_WAVES
from match3np._engine import features
from match3np._engine.gravity.falling import settle
from match3np._engine.gravity.spawning import reset_queues
from match3np._engine.packed_level import PackedLevel, level_in, uses, within
from match3np._engine.packing.memory import Memory, bitboard, fill
from match3np._engine.pieces import colors_of, empty_cells
from match3np._engine.random import TILES, Rng, as_seed, seed_root, stream_key
from match3np._engine.state import COLOR_0, COLOR_1, COLOR_2, COLORED, Board, State
from match3np._engine.stepping import WAVES_PER_CALL
from match3np._engine.wave import detect_matches, strike_wave
from match3np._jit.bitboards.byte_rows import load_row, store_row, where_negative
from match3np._jit.bitboards.operations import (
    above_topmost,
    any_set,
    down,
    everywhere_if,
    lowest_bit,
    nothing,
    rows,
    up,
    up_by,
    whole_columns,
)
from match3np._jit.decorators import inline, kernel
from match3np._jit.structs import Struct, viewer
from match3np._jit.vectors import Bitboard, rarely

# A block's last few long cascades cost as many NumPy calls as the whole block did, so blocks are large here.
_CASCADE_CELLS = 16 * BLOCK_CELLS


def cascade(
    stack: Boards, n_colors: int, refill: bool, chain: bool, root: np.uint64
) -> tuple[Boards, NDArray[np.int64], NDArray[np.int32], Mask]:
    """The boards at rest, the tiles cleared, the waves, and whether each came to rest within the wave limit.

    The arguments are already checked. Board i gets the tiles of game i; `n_colors` is read only with `refill`.
    """
    boards, settled = np.empty_like(stack), np.ones(len(stack), np.bool_)
    n_cleared, n_waves = np.zeros(len(stack), np.int64), np.zeros(len(stack), np.int32)
    for part in blocks(stack, _CASCADE_CELLS):
        active, games = stack[part].copy(), np.arange(part.start, part.stop, dtype=np.int64)
        n_spawned = np.zeros((len(games), stack.shape[2]), np.int64)
        for wave in range(MAX_WAVES + 1):
            drop_tiles(active)
            if refill:
                spawn_tiles(active, n_colors, root, games, n_spawned)
            marked = mark_stack(active, chain)
            n_marked = np.count_nonzero(marked, axis=(1, 2))
            going = (n_marked > 0) & (wave < MAX_WAVES)
            if not going.all():
                ended = games[~going]
                boards[ended], n_waves[ended], settled[ended] = active[~going], wave, n_marked[~going] == 0
                active, games, n_spawned, marked = active[going], games[going], n_spawned[going], marked[going]
            if not len(games):
                break
            n_cleared[games] += n_marked[going]
            active *= ~marked
    return boards, n_cleared, n_waves, settled


Flat = NDArray[np.int8]
_Counts = tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.bool_]]

ANY_BOARD = features.CHAIN | features.HOLES | features.SHELTERED
N_SLOTS = 16


class BoardInPlay(Struct):
    """One of the boards that are under way."""

    cells: Bitboard  # all but its holes
    state: State


_slot_in = viewer(BoardInPlay)


@inline
def _pack(board: Board, level: PackedLevel, flat: Flat, at: int) -> Bitboard:
    """Gives the holes."""
    bit_0 = bit_1 = bit_2 = colorless = holes = nothing()
    for row in range(level.n_rows - 1, -1, -1):
        cells = load_row(flat, at + row * level.n_cols)
        colors = cells - rows(1)
        bit_0, bit_1 = down(bit_0) | (colors & rows(1)), down(bit_1) | (up(colors) & rows(1))
        bit_2 = down(bit_2) | (up_by(colors, 2) & rows(1))
        colorless, holes = down(colorless) | where_negative(colors), down(holes) | where_negative(cells)
    colored, planes = level.frame & ~colorless, board.planes
    planes[COLOR_0], planes[COLOR_1], planes[COLOR_2] = bit_0 & colored, bit_1 & colored, bit_2 & colored
    planes[COLORED] = colored
    return holes


@inline
def _unpack(board: Board, level: PackedLevel, flat: Flat, at: int) -> None:
    bit_0, bit_1, bit_2, colored = colors_of(board)
    holes, one = ~level.cells if uses(level, features.HOLES) else nothing(), rows(1)
    n_cols = level.n_cols
    for row in range(level.n_rows):
        colors = (bit_0 & one) | down((bit_1 & one) | down(bit_2 & one))
        store_row(flat, at + row * n_cols, colors + (colored & one) - (holes & one))
        bit_0, bit_1, bit_2, colored, holes = up(bit_0), up(bit_1), up(bit_2), up(colored), up(holes)


@inline
def _take_shape(level: PackedLevel, slot: BoardInPlay) -> None:
    """Give the rules this board's own holes."""
    if uses(level, features.HOLES):
        cells = slot.cells
        tops = cells & (above_topmost(cells) + rows(1)) & everywhere_if(level.n_colors > 0)
        level.fillable = cells
        level.cells, level.spawner_cells, level.spawner_rows[0].cells = cells, tops, tops
        level.spawner_rows[0].sky = cells & ~(cells + tops) & whole_columns(tops)


@inline
def _start(slot: BoardInPlay, level: PackedLevel, tiles_key: np.uint64, boards: Flat, at: int) -> None:
    state = slot.state
    slot.cells = level.frame & ~_pack(state.board, level, boards, at)
    _take_shape(level, slot)
    state.streams[TILES] = tiles_key
    reset_queues(state, level)
    state.wave.number = state.n_cleared = state.is_endless = 0
    if rarely(any_set(empty_cells(state.board, level))):
        settle(state, level, False)
    detect_matches(state, level)


@inline
def _play_out(slots: Memory, n_boards: int, level: PackedLevel) -> None:
    """The boards take turns, a wave each. A set of bits says which go on, in place of a branch for each board."""
    going_on = (1 << n_boards) - 1
    while going_on:
        waiting, going_on = going_on, 0
        while waiting:
            place, waiting = lowest_bit(waiting), waiting & (waiting - 1)
            state = _slot_in(slots, place).state
            _take_shape(level, _slot_in(slots, place))
            if strike_wave(state, level):
                settle(state, level, True)
                detect_matches(state, level)
                going_on |= state.pending.is_wave_due << place


@inline
def _cascade(
    level: PackedLevel, slots: Memory, root: np.uint64, first: int, boards: Flat, out: Flat, counts: _Counts
) -> int:
    n_cleared, n_waves, settled = counts
    n_done, size, effort = 0, level.n_rows * level.n_cols, 0
    while n_done < len(settled) and effort < WAVES_PER_CALL:
        n_boards = min(len(slots), len(settled) - n_done)
        for place in range(n_boards):
            i = n_done + place
            _start(_slot_in(slots, place), level, stream_key(root, first + i, TILES), boards, i * size)
        _play_out(slots, n_boards, level)
        for place in range(n_boards):
            i, state = n_done + place, _slot_in(slots, place).state
            _take_shape(level, _slot_in(slots, place))
            _unpack(state.board, level, out, i * size)
            n_cleared[i], n_waves[i], settled[i] = state.n_cleared, state.wave.number, not state.is_endless
            effort += 1 + state.wave.number
        n_done += n_boards
    return n_done


@kernel
def cascade_full_boards(
    level: Memory, slots: Memory, root: Any, first: int, boards: Flat, out: Flat, counts: _Counts
) -> int:
    """Gives the number of boards done, which is not all of them if that would keep a Ctrl-C waiting."""
    return _cascade(within(level_in(level, 0), 0), slots, root, first, boards, out, counts)


@kernel
def cascade_any_boards(
    level: Memory, slots: Memory, root: Any, first: int, boards: Flat, out: Flat, counts: _Counts
) -> int:
    """The same with holes, chains or no refill. It writes to the rules."""
    return _cascade(within(level_in(level, 0), ANY_BOARD), slots, root, first, boards, out, counts)


_FEWEST_REFILL_COLORS = 3
_BOARDS_PER_THREAD = 2000  # fewer are done before a thread has started


@dataclass(frozen=True, eq=False)
class Resolved:
    """Boards at rest. The counts have the stack's leading shape, and are scalars for a single board."""

    boards: Boards
    n_cleared: Any
    """The tiles cleared on each board."""
    n_waves: Any
    settled: Any
    """False where the cascade was cut off after 10,000 waves."""
    seed: int


def resolve(
    boards: ArrayLike,
    n_colors: int | None = None,
    *,
    refill: bool = True,
    chain: bool = False,
    rng: Rng = None,
    workers: int | None = None,
) -> Resolved:
    """Clear runs, let tiles fall and refill, until no board has a run.

    A board with empty cells falls and refills before its first wave. `n_colors` is needed only to refill.
    With `chain`, bent threes next to a match clear too. Board i of the stack gets the tiles of game i of the seed.
    """
    stack, leading = as_stack(boards)
    refill, chain, workers = flag("refill", refill), flag("chain", chain), worker_count(workers)
    n_new_colors, seed = _refill_colors(n_colors, refill), as_seed(rng)
    # As bytes, holes are the highest of all, so for most stacks one pass finds both the holes and the colors.
    highest = int(stack.view(np.uint8).max(initial=0))
    has_holes = highest > MAX_ARRAY_COLORS
    n_colors_needed = max(n_new_colors, stack.max() if has_holes else highest)
    if len(stack) and max(stack.shape[1:]) <= MAX_SIDE and n_colors_needed <= MAX_COLORS:
        is_plain = refill and not chain and not has_holes
        used = 0 if is_plain else features.HOLES | features.SHELTERED | features.CHAIN * chain
        at_rest, *counts = _on_bitboards(stack, n_new_colors, used, seed_root(seed), workers)
    else:
        at_rest, *counts = cascade(stack, n_new_colors, refill, chain, seed_root(seed))
    n_cleared, n_waves, settled = (unstack(count, leading)[()] for count in counts)
    return Resolved(unstack(at_rest, leading), n_cleared, n_waves, settled, seed)


def _refill_colors(n_colors: int | None, refill: bool) -> int:
    """0 without refill."""
    if n_colors is None:
        if refill:
            raise TypeError("n_colors is needed to refill: give it, or refill=False")
        return 0
    n_colors = whole_number("n_colors", n_colors, 1, MAX_ARRAY_COLORS)
    if refill and n_colors < _FEWEST_REFILL_COLORS:
        raise ValueError(f"n_colors is {n_colors}, but with fewer than 3 colors a cascade with refill need never end")
    return n_colors * refill


def _bare_level(shape: tuple[int, ...], n_colors: int, used: int) -> Memory:
    memory, frame = PackedLevel.allocate(), bitboard(np.ones(shape, bool))
    level = PackedLevel.records(memory)[0]
    fill(level, n_rows=shape[0], n_cols=shape[1], frame=frame, cells=frame, fillable=frame)
    fill(level, n_colors=n_colors, features=used, n_spawner_rows=1, n_sky_rows=1)
    fill(level["spawner_rows"][0], sky=frame, end_col=shape[1])
    return memory


def _on_bitboards(stack: Boards, n_colors: int, used: int, root: np.uint64, workers: int) -> tuple[Any, ...]:
    n, at_rest, is_abandoned = len(stack), np.empty_like(stack), threading.Event()
    counts: _Counts = np.empty(n, np.int64), np.empty(n, np.int32), np.empty(n, bool)
    kernel = cascade_any_boards if used else cascade_full_boards

    def resolve_part(start: int, stop: int) -> None:
        level = _bare_level(stack.shape[1:], n_colors, used)
        slots = BoardInPlay.allocate(min(N_SLOTS, stop - start))
        while start < stop and not is_abandoned.is_set():
            part = slice(start, stop)
            own_counts = counts[0][part], counts[1][part], counts[2][part]
            start += kernel(level, slots, root, start, stack[part].reshape(-1), at_rest[part].reshape(-1), own_counts)

    n_threads = min(workers, n // _BOARDS_PER_THREAD)
    if n_threads <= 1:
        resolve_part(0, n)
        return at_rest, *counts
    resolve_part(0, 1)  # any compile happens here, where Ctrl-C can reach it
    bounds = np.linspace(1, n, n_threads + 1).astype(int).tolist()
    with ThreadPoolExecutor(n_threads, thread_name_prefix="match3np") as pool:
        try:
            list(pool.map(resolve_part, bounds, bounds[1:]))
        finally:
            is_abandoned.set()
    return at_rest, *counts
