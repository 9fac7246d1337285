"""Goals (rule 30): what each is about, how far along it is, and which cells it needs."""

from match3np._core.cells import MAX_COLORS
from match3np._engine import features
from match3np._engine.obstacles.paint import unpainted
from match3np._engine.obstacles.sheets import cells_of_kind, sheet_cells, stepped, total
from match3np._engine.packed_level import ALL, PackedGoal, PackedLevel, may_use, uses
from match3np._engine.pieces import COLOR_BOMB, FISH, WRAPPED, is_bare, of_color, of_special, striped
from match3np._engine.state import (
    BOMBS_FIRED,
    FIRST_KIND,
    FISH_FIRED,
    SCORE,
    STRIPED_FIRED,
    WRAPPED_FIRED,
    Board,
    State,
)
from match3np._jit.bitboards.operations import any_set, cell_at, count, first_index, lowest_bit, nothing
from match3np._jit.decorators import inline, subroutine, unrolled
from match3np._jit.vectors import Bitboard


@inline
def kind_of(goal: PackedGoal) -> int:
    """The obstacle that a goal is about. Below 0 if it is about none."""
    return (goal.subject - FIRST_KIND) >> 1


@inline
def traits_of(level: PackedLevel, goal: PackedGoal) -> int:
    return level.kinds[kind_of(goal)].traits if uses(level, features.OBSTACLES) and goal.subject >= FIRST_KIND else 0


@inline
def specials_for(board: Board, counter: int) -> Bitboard:
    """The specials whose firing counts at this place in `State.done`."""
    if counter == STRIPED_FIRED:
        return striped(board)
    return of_special(board, WRAPPED if counter == WRAPPED_FIRED else COLOR_BOMB if counter == BOMBS_FIRED else FISH)


@inline
def _instances_left(board: Board, level: PackedLevel, kind: int) -> Bitboard:
    if uses(level, features.PAINT) and level.kinds[kind].traits & features.PAINT:
        return unpainted(board, level)
    return cells_of_kind(board, level, kind)


@inline
def subject_of(board: Board, level: PackedLevel, goal: PackedGoal) -> Bitboard:
    """The cells that hold what a goal is about; for paint, those that lack it."""
    if goal.subject < MAX_COLORS:
        return of_color(board, goal.subject)
    if goal.subject >= FIRST_KIND:
        return _instances_left(board, level, kind_of(goal))
    return nothing() if goal.subject == SCORE else specials_for(board, goal.subject)


@inline
def sources_of(board: Board, level: PackedLevel, goal: PackedGoal) -> Bitboard:
    """The cells of what can still turn into the kind that a goal wants all of."""
    cells, kinds = nothing(), goal.sources if may_use(level, features.EFFECTS) else 0
    while kinds:
        cells, kinds = cells | cells_of_kind(board, level, lowest_bit(kinds)), kinds & (kinds - 1)
    return cells


@inline
def is_met(state: State, level: PackedLevel, goal: PackedGoal) -> bool:
    if not is_bare(level) and goal.amount == ALL:
        return not any_set(_instances_left(state.board, level, kind_of(goal)) | sources_of(state.board, level, goal))
    return state.done[goal.counter] >= goal.amount


@inline
def all_met(state: State, level: PackedLevel) -> bool:
    n_met = 0
    while n_met < level.n_goals and is_met(state, level, level.goals[n_met]):
        n_met += 1
    return 0 < n_met == level.n_goals


@subroutine
def count_left(board: Board, level: PackedLevel, kind: int, in_layers: bool) -> int:
    """A kind's obstacles on the board, or their layers. For paint, the cells that lack it."""
    if level.kinds[kind].traits & features.PAINT:
        return count(unpainted(board, level))
    n_left = 0
    for place in range(level.kinds[kind].n_sheets):
        sheet = level.sheets[level.kinds[kind].sheets[place]]
        n_left += (
            total(board, sheet.layers, sheet.corners) if in_layers else count(sheet_cells(board, sheet) & sheet.corners)
        )
    return n_left


@inline
def amount_of(state: State, level: PackedLevel, goal: PackedGoal) -> int:
    """How much the goal asks for: for "all", what is done and what is still on the board."""
    if goal.amount != ALL:
        return goal.amount
    n_left = count_left(state.board, level, kind_of(goal), goal.counter != goal.subject)
    return state.done[goal.counter] + n_left + count(sources_of(state.board, level, goal))


@inline
def progress_of(state: State, level: PackedLevel, goal: PackedGoal) -> float:
    amount = amount_of(state, level, goal)
    return 1.0 if state.done[goal.counter] >= amount else state.done[goal.counter] / amount


@inline
def unmet_subject(state: State, level: PackedLevel, goal: PackedGoal) -> Bitboard:
    is_done = goal.amount != ALL and state.done[goal.counter] >= goal.amount
    return nothing() if is_done else subject_of(state.board, level, goal)


@inline
def downstream_of(level: PackedLevel, cells: Bitboard) -> Bitboard:
    reached = nothing()
    while any_set(cells):
        index = first_index(cells)
        reached |= level.downstream[index]
        cells ^= cell_at(index)
    return reached


@subroutine
def both_sides(board: Board, level: PackedLevel, kind: int) -> Bitboard:
    """The cells on either side of a kind's walls."""
    cells = nothing()
    for place in range(level.kinds[kind].n_sheets):
        sheet = level.sheets[level.kinds[kind].sheets[place]]
        cells |= sheet_cells(board, sheet) | stepped(sheet_cells(board, sheet), sheet.side)
    return cells & level.cells


@inline
def needed_by(state: State, level: PackedLevel, goal: PackedGoal) -> Bitboard:
    """The cells that a goal would have hit (rule 19)."""
    cells, traits = unmet_subject(state, level, goal), traits_of(level, goal)
    if uses(level, features.EXITS) and traits & features.EXITS:
        cells = downstream_of(level, cells)
    elif uses(level, features.WALL) and traits & features.WALL and any_set(cells):
        cells = both_sides(state.board, level, kind_of(goal))
    return cells | sources_of(state.board, level, goal)


@subroutine
def needed_cells(state: State, level: PackedLevel) -> Bitboard:
    cells = nothing()
    for place in range(level.n_goals):
        cells |= needed_by(state, level, level.goals[place])
    return cells & level.cells


@inline
def count_colors(state: State, level: PackedLevel, cleared: Bitboard) -> None:
    for place in range(level.n_counted_colors):
        color = level.counted_colors[place]
        state.done[color] += count(cleared & of_color(state.board, color))


@unrolled
def count_fired(state: State, fired: Bitboard) -> None:
    for counter in range(STRIPED_FIRED, FISH_FIRED + 1):
        state.done[counter] += count(fired & specials_for(state.board, counter))
