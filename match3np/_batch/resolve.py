"""`resolve`: whole cascades on a stack of bare boards."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from match3np._batch.cascading import N_SLOTS, Counts, Slot, cascade_any_boards, cascade_full_boards
from match3np._core.arguments import flag, whole_number, worker_count
from match3np._core.cells import MAX_COLORS, MAX_SIDE
from match3np._engine import features
from match3np._engine.packed_level import PackedLevel
from match3np._grid.boards import MAX_ARRAY_COLORS, Boards, as_stack, unstack
from match3np._grid.cascade import cascade
from match3np._packing.bitboards import Memory, bitboard, fill
from match3np._random.seeds import Rng, as_seed, seed_root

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
    fill(level, n_rows=shape[0], n_cols=shape[1], frame=frame, cells=frame, n_colors=n_colors, features=used)
    fill(level, n_spawner_rows=1, n_sky_rows=1)
    fill(level["spawner_rows"][0], sky=frame, end_col=shape[1])
    return memory


def _on_bitboards(stack: Boards, n_colors: int, used: int, root: np.uint64, workers: int) -> tuple[Any, ...]:
    n, at_rest, is_abandoned = len(stack), np.empty_like(stack), threading.Event()
    counts: Counts = np.empty(n, np.int64), np.empty(n, np.int32), np.empty(n, bool)
    kernel = cascade_any_boards if used else cascade_full_boards

    def resolve_part(start: int, stop: int) -> None:
        level = _bare_level(stack.shape[1:], n_colors, used)
        slots = Slot.allocate(min(N_SLOTS, stop - start))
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
