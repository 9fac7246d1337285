"""Runs and the chain check (rules 2 to 4)."""

import numpy as np
from numpy.typing import ArrayLike

from match3np._core.arguments import flag
from match3np._grid.boards import Boards, Mask, as_stack, blocks, unstack
from match3np._grid.shifts import DOWN, RIGHT, SIDES, FlatBlock


def find_matches(boards: ArrayLike, *, chain: bool = False) -> Mask:
    """Mark every cell that is in a run of three or more tiles of one color.

    Takes boards of shape (..., H, W) and returns bools of that shape. With `chain`, bent threes that touch a marked
    cell are marked too.
    """
    stack, leading = as_stack(boards)
    return unstack(mark_stack(stack, flag("chain", chain)), leading)


def mark_stack(stack: Boards, chain: bool) -> Mask:
    """`find_matches` for a stack that is already checked."""
    marked = np.empty(stack.shape, np.bool_)
    for part in blocks(stack):
        block = FlatBlock(stack[part])
        runs = (_runs(block, *RIGHT) | _runs(block, *DOWN)) & block.tiles
        marked[part].reshape(-1)[:] = _with_bent_threes(block, runs) if chain else runs
    return marked


def _runs(block: FlatBlock, down: int, right: int) -> Mask:
    # Neither a pair nor a middle lies across an edge, so rolling them needs no further mask.
    pairs = block.same(down, right)
    middles = pairs & block.rolled(pairs, -down, -right)
    return middles | block.rolled(middles, down, right) | block.rolled(middles, -down, -right)


def _with_bent_threes(block: FlatBlock, marked: Mask) -> Mask:
    alike = [block.same(*side) & block.tiles for side in SIDES]
    while True:
        free = ~marked
        partners = [same & block.rolled(free, *side) for same, side in zip(alike, SIDES, strict=True)]
        a, b, c, d = partners
        has_two = (a & b) | (c & d) | ((a | b) & (c | d))
        bends = free & has_two & np.logical_or.reduce([block.shifted(marked, *side) for side in SIDES])
        if not bends.any():
            return marked
        marked |= bends
        for partner, (down, right) in zip(partners, SIDES, strict=True):
            marked |= block.rolled(bends & partner, -down, -right)
