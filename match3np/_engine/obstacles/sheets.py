"""The planes of `Board.extra` in which obstacles are kept, with covers, walls and countdowns (rules 35, 39 and 44)."""

from match3np._engine import features
from match3np._engine.packed_level import NONE, Counter, PackedLevel, PackedSheet, may_use
from match3np._engine.state import DOWN, FIRST_KIND, LEFT, RIGHT, SCORE, Board, State
from match3np._jit.bitboards.operations import (
    any_set,
    count,
    down,
    everywhere_if,
    left,
    lowest_bit,
    neighbors,
    nothing,
    right,
    up,
)
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard


@inline
def sheet_cells(board: Board, sheet: PackedSheet) -> Bitboard:
    return board.extra[sheet.presence]


@inline
def cells_of_kind(board: Board, level: PackedLevel, kind: int) -> Bitboard:
    cells, sheets = nothing(), level.kinds[kind].sheets
    for place in range(level.kinds[kind].n_sheets):
        cells |= sheet_cells(board, level.sheets[sheets[place]])
    return cells


@inline
def cells_with(board: Board, level: PackedLevel, traits: int) -> Bitboard:
    """The cells of all obstacles that have any of these traits."""
    cells = nothing()
    for place in range(level.n_sheets):
        if level.sheets[place].traits & traits:
            cells |= sheet_cells(board, level.sheets[place])
    return cells


@inline
def corners_of(board: Board, sheet: PackedSheet) -> Bitboard:
    """The top left cell of each obstacle."""
    return board.extra[sheet.corners]


@inline
def from_corners(sheet: PackedSheet, corners: Bitboard) -> Bitboard:
    for _ in range(sheet.height - 1):
        corners |= down(corners)
    for _ in range(sheet.width - 1):
        corners |= right(corners)
    return corners


@inline
def whole_instances(board: Board, sheet: PackedSheet, cells: Bitboard) -> Bitboard:
    """These cells, and all others of the large objects that they belong to."""
    if not sheet.traits & features.LARGE:
        return cells
    near = cells
    for _ in range(sheet.height - 1):
        near |= up(near)
    for _ in range(sheet.width - 1):
        near |= left(near)
    return cells | from_corners(sheet, near & corners_of(board, sheet))


@inline
def cells_of_kinds(board: Board, level: PackedLevel, kinds: int) -> Bitboard:
    """Of those that have a bit here."""
    cells = nothing()
    while kinds:
        cells, kinds = cells | cells_of_kind(board, level, lowest_bit(kinds)), kinds & (kinds - 1)
    return cells


@inline
def sheet_at(board: Board, level: PackedLevel, kind: int, cell: Bitboard) -> int:
    """The place of the sheet on which the kind lies in this cell, or NONE."""
    for n in range(level.kinds[kind].n_sheets):
        if any_set(cell & sheet_cells(board, level.sheets[level.kinds[kind].sheets[n]])):
            return level.kinds[kind].sheets[n]
    return NONE


@inline
def shifted(cells: Bitboard, n_down: int, n_right: int) -> Bitboard:
    for _ in range(abs(n_down)):
        cells = down(cells) if n_down > 0 else up(cells)
    for _ in range(abs(n_right)):
        cells = right(cells) if n_right > 0 else left(cells)
    return cells


@inline
def total(board: Board, counter: Counter, cells: Bitboard) -> int:
    """The sum of the numbers in these cells."""
    number = 0
    for bit in range(counter.n_bits):
        number += count(board.extra[counter.first + bit] & cells) << bit
    return number


@inline
def set_number(board: Board, counter: Counter, cells: Bitboard, number: int) -> None:
    for bit in range(counter.n_bits):
        plane = counter.first + bit
        board.extra[plane] = (board.extra[plane] & ~cells) | (cells & everywhere_if(number >> bit & 1 != 0))


@inline
def take_away(board: Board, sheet: PackedSheet, cells: Bitboard) -> None:
    """Blank these cells of a sheet. What follows from it elsewhere is left to the caller."""
    set_number(board, sheet.layers, cells, 0)
    set_number(board, sheet.countdown, cells, 0)
    set_number(board, sheet.notes, cells, 0)
    board.extra[sheet.presence] &= ~cells
    board.extra[sheet.corners] &= ~cells


@inline
def with_note(board: Board, sheet: PackedSheet, note: Counter, number: int) -> Bitboard:
    """The obstacles that have this number in that note."""
    cells = sheet_cells(board, sheet)
    for bit in range(note.n_bits):
        cells &= board.extra[sheet.notes.first + note.first + bit] ^ everywhere_if(number >> bit & 1 == 0)
    return cells


@inline
def set_note(board: Board, sheet: PackedSheet, note: Counter, cells: Bitboard, number: int) -> None:
    for bit in range(note.n_bits):
        plane = sheet.notes.first + note.first + bit
        board.extra[plane] = (board.extra[plane] & ~cells) | (cells & everywhere_if(number >> bit & 1 != 0))


@inline
def removed_counter(kind: int) -> int:
    """The place in `State.done` of a kind's obstacles removed. Its hits have the next."""
    return FIRST_KIND + 2 * kind


@inline
def note_losses(state: State, sheet: PackedSheet, n_removed: int, n_hits: int, n_layers: int) -> None:
    state.done[removed_counter(sheet.kind)] += n_removed
    state.done[removed_counter(sheet.kind) + 1] += n_hits
    state.done[SCORE] += n_layers * sheet.points


@inline
def note_all_losses(state: State, sheet: PackedSheet, n_removed: int, n_hits: int, n_layers: int) -> None:
    """Also toward the kind that it counts as."""
    note_losses(state, sheet, n_removed, n_hits, n_layers)
    if sheet.host != NONE:
        state.done[removed_counter(sheet.host)] += n_removed
        state.done[removed_counter(sheet.host) + 1] += n_hits


@inline
def review_covers(board: Board, level: PackedLevel) -> None:
    """Call when a cover has come or gone."""
    covered = holding = pinned = hidden = screened = nothing()
    for place in range(level.end_walls, level.end_covers):
        sheet = level.sheets[place]
        cells = sheet_cells(board, sheet)
        covered, screened = covered | cells, screened | (cells & sheet.shields)
        holding |= cells & everywhere_if(sheet.traits & features.HOLDS != 0)
        pinned |= cells & everywhere_if(sheet.traits & features.SWAPS == 0)
        hidden |= cells & everywhere_if(sheet.traits & features.HIDES != 0)
    barriers = board.barriers
    barriers.covered, barriers.held, barriers.pinned = covered, holding, pinned
    barriers.hidden, barriers.screened = hidden, screened


@inline
def stepped(cells: Bitboard, side: int) -> Bitboard:
    """The cells on that side of these."""
    if side & 1:
        return down(cells) if side == DOWN else up(cells)
    return right(cells) if side == RIGHT else left(cells)


@inline
def edges_of(board: Board, sheet: PackedSheet) -> tuple[Bitboard, Bitboard]:
    """The cells that have one of these walls on their right edge, and on their lower one."""
    cells = sheet_cells(board, sheet)
    cells = stepped(cells, sheet.side) if sheet.side >= LEFT else cells
    return (nothing(), cells) if sheet.side & 1 else (cells, nothing())


@subroutine
def review_walls(board: Board, level: PackedLevel) -> None:
    """Call when a wall has gone."""
    wall_right = wall_below = nothing()
    for place in range(level.n_sheets):
        if level.sheets[place].traits & features.WALL:
            on_right, below = edges_of(board, level.sheets[place])
            wall_right, wall_below = wall_right | on_right, wall_below | below
    board.barriers.wall_right, board.barriers.wall_below = wall_right, wall_below


@subroutine
def review_barriers(board: Board, level: PackedLevel) -> None:
    board.barriers.fixed = cells_with(board, level, features.FIXED)
    review_covers(board, level)
    review_walls(board, level)


@inline
def walled_on(board: Board, side: int) -> Bitboard:
    """The cells with a wall on that side, whichever cell it belongs to."""
    edges = board.barriers.wall_below if side & 1 else board.barriers.wall_right
    return stepped(edges, side - 2) if side >= LEFT else edges


@inline
def next_to(cells: Bitboard, board: Board, level: PackedLevel) -> Bitboard:
    if not may_use(level, features.WALL):
        return neighbors(cells)
    across, along = ~board.barriers.wall_right, ~board.barriers.wall_below
    return right(cells & across) | (left(cells) & across) | down(cells & along) | (up(cells) & along)


@subroutine
def count_down(board: Board, level: PackedLevel) -> bool:
    """Tells whether one has ended."""
    hidden = ended = nothing()
    for place in range(level.n_sheets):
        sheet = level.sheets[place]
        if sheet.traits & features.COUNTDOWN:
            borrowing = running = sheet_cells(board, sheet) & ~whole_instances(board, sheet, hidden)
            for plane in range(sheet.countdown.first, sheet.countdown.first + sheet.countdown.n_bits):
                board.extra[plane] ^= borrowing
                borrowing, running = borrowing & board.extra[plane], running & ~board.extra[plane]
            ended |= running
        if sheet.traits & features.HIDES:
            hidden |= sheet_cells(board, sheet)
    return any_set(ended)


@inline
def ending_within(board: Board, sheet: PackedSheet, n_bits: int) -> Bitboard:
    """The obstacles whose countdown is below 2**n_bits."""
    cells = sheet_cells(board, sheet)
    for bit in range(n_bits, sheet.countdown.n_bits):
        cells &= ~board.extra[sheet.countdown.first + bit]
    return cells
