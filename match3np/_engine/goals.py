"""Goals (rule 30): what each is about, how far along it is, and which cells it needs."""

from match3np._core.cells import MAX_COLORS
from match3np._engine import features
from match3np._engine.obstacles.paint import unpainted
from match3np._engine.obstacles.sheets import (
    cells_of_kind,
    cells_of_kinds,
    cells_with,
    corners_of,
    sheet_cells,
    stepped,
    total,
)
from match3np._engine.packed_level import ALL, NONE, PackedGoal, PackedLevel, PackedPath, may_use, uses
from match3np._engine.pieces import is_bare, of_color, with_codes
from match3np._engine.state import COLOR_0, COLOR_1, COLOR_2, COLORED, FIRST_FIRED, FIRST_KIND, SCORE, Board, State
from match3np._jit.bitboards.operations import (
    any_set,
    cell_at,
    count,
    down,
    everywhere_if,
    first_index,
    lowest_bit,
    nothing,
    right,
)
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard


@inline
def kind_of(goal: PackedGoal) -> int:
    """The obstacle that a goal is about. Below 0 if it is about none."""
    return (goal.subject - FIRST_KIND) >> 1


@inline
def traits_of(level: PackedLevel, goal: PackedGoal) -> int:
    return level.kinds[kind_of(goal)].traits if uses(level, features.OBSTACLES) and goal.subject >= FIRST_KIND else 0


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
    return (
        nothing()
        if goal.subject == SCORE
        else with_codes(board, level, level.codes_by_name[goal.subject - FIRST_FIRED])
    )


@inline
def sources_of(board: Board, level: PackedLevel, goal: PackedGoal) -> Bitboard:
    """The cells of what counts as a goal's kind, and of what can still turn into one that it wants all of."""
    return cells_of_kinds(board, level, goal.sources) if may_use(level, features.WIDE) else nothing()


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
        n_left += total(board, sheet.layers, corners_of(board, sheet)) if in_layers else count(corners_of(board, sheet))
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
def _obstructions(board: Board, level: PackedLevel, path: PackedPath) -> Bitboard:
    planes, barriers = board.planes, board.barriers
    pieces = barriers.fixed | ((planes[COLOR_0] | planes[COLOR_1]) & ~(planes[COLORED] | planes[COLOR_2]))
    across, along = path.rightward & barriers.wall_right, path.downward & barriers.wall_below
    return (path.cells & (pieces | barriers.held)) | across | right(across) | along | down(along)


@subroutine
def ends_of_clear_paths(board: Board, level: PackedLevel) -> Bitboard:
    ends = nothing()
    for place in range(level.n_paths):
        ends |= level.paths[place].end & everywhere_if(not any_set(_obstructions(board, level, level.paths[place])))
    return ends


@subroutine
def _obstructions_before(board: Board, level: PackedLevel, ends: Bitboard) -> Bitboard:
    cells = nothing()
    for place in range(level.n_paths):
        cells |= _obstructions(board, level, level.paths[place]) & everywhere_if(any_set(level.paths[place].end & ends))
    return cells


@inline
def is_wanted(state: State, level: PackedLevel, kind: int) -> bool:
    """Whether an unmet goal is about this kind, which may be NONE."""
    goal = NONE if kind == NONE else level.kinds[kind].goal
    return goal != NONE and not is_met(state, level, level.goals[goal])


@inline
def needed_by(state: State, level: PackedLevel, goal: PackedGoal) -> Bitboard:
    """The cells that a goal would have hit (rule 19)."""
    cells, traits = unmet_subject(state, level, goal), traits_of(level, goal)
    if uses(level, features.EXITS) and traits & features.EXITS:
        cells = downstream_of(level, cells)
    elif uses(level, features.WALL) and traits & features.WALL and any_set(cells):
        cells = both_sides(state.board, level, kind_of(goal))
    if not may_use(level, features.WIDE) or (goal.amount != ALL and state.done[goal.counter] >= goal.amount):
        return cells
    cells |= sources_of(state.board, level, goal)
    if goal.is_buried and any_set(cells):
        return cells_with(state.board, level, features.FLOOR)
    return _obstructions_before(state.board, level, cells) if goal.is_on_paths else cells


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


@inline
def count_fired(state: State, level: PackedLevel, fired: Bitboard) -> None:
    names = level.counted_specials
    while names:
        name, names = lowest_bit(names), names & (names - 1)
        state.done[FIRST_FIRED + name] += count(fired & with_codes(state.board, level, level.codes_by_name[name]))
