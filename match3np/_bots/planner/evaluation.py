"""The planner's evaluation of a position: goals that lag, cells that are hard to hit, obstacles and specials."""

from typing import Annotated

from match3np._bots.foresight import CellFeatures, has_hindrances, is_in_the_way
from match3np._bots.planner.plan import DISTANCE_BITS, Plan, Terms
from match3np._bots.weights import UNIT
from match3np._core.cells import MAX_COLORS
from match3np._engine import features
from match3np._engine.goals import count_left, downstream_of, is_met, kind_of, sources_of, subject_of, traits_of
from match3np._engine.obstacles.sheets import corners_of, ending_within, removed_counter, sheet_cells, total
from match3np._engine.packed_level import ALL, ON_MOVE, PackedGoal, PackedLevel, PackedSheet, has_trigger, uses
from match3np._engine.pieces import (
    COLOR_BOMB,
    FISH,
    STRIPED_COLUMN,
    STRIPED_ROW,
    WRAPPED,
    empty_cells,
    of_family,
    specials,
    swappable_pieces,
)
from match3np._engine.state import FIRST_KIND, N_PLANES, SCORE, Board, State
from match3np._jit.bitboards.operations import (
    any_set,
    cell_at,
    count,
    down,
    first_index,
    grown,
    left,
    neighbors,
    nothing,
    right,
    up,
    whole_columns,
    whole_rows,
)
from match3np._jit.decorators import inline, subroutine, unrolled
from match3np._jit.structs import Row, Struct, on_stack
from match3np._jit.vectors import Bitboard
from match3np._level.obstacles.kind import MAX_KINDS

_BY_TILES = features.DAMAGEABLE & ~features.BY_BLAST
_WAIT_FOR_ENTRY = 3  # in steps toward an exit
_MIDGAME = 16 * UNIT  # with this much work left, a game is half early
_MOST_LEFT = 1 << 32  # so that no product overflows


class GoalFeatures(Struct):
    needed: Bitboard
    near_needed: Bitboard
    at_edge: Bitboard
    buried: Bitboard  # no match can reach these yet
    remote: Bitboard  # and these never
    keeping: int  # what specials are worth here, as a factor of their usual value
    urgencies: Annotated[Row[int], FIRST_KIND + MAX_KINDS]  # by goal, as factors


new_goal_features = on_stack(GoalFeatures)


@unrolled
def distance_to_exits(plan: Plan, cells: Bitboard) -> int:
    distance = 0
    for bit in range(DISTANCE_BITS):
        distance += count(plan.distances[bit] & cells) << bit
    return distance


@subroutine
def work_left(state: State, level: PackedLevel, plan: Plan, goal: PackedGoal) -> int:
    """Its cost."""
    if is_met(state, level, goal):
        return 0
    terms, left = plan.terms, goal.amount - state.done[goal.counter]
    if goal.subject < MAX_COLORS:
        return terms.color_tile * left
    if goal.subject == SCORE:
        return terms.points * min(left // max(level.points, 1), _MOST_LEFT)
    cells, traits = subject_of(state.board, level, goal), traits_of(level, goal)
    if goal.subject < FIRST_KIND:
        return terms.firing * (2 * left - min(count(cells), left)) // 2
    sources = sources_of(state.board, level, goal)
    if traits & features.EXITS:
        cells |= sources
        left = count(cells) if goal.amount == ALL else left
        to_come = max(left - count(cells), 0) * (plan.entry_distance + _WAIT_FOR_ENTRY)
        return terms.exit_step * (left + to_come + distance_to_exits(plan, cells))
    if goal.amount == ALL:
        return terms.layer * (count_left(state.board, level, kind_of(goal), True) + count(sources))
    if goal.counter != goal.subject or traits & features.PAINT:
        return terms.layer * left
    n_instances = count_left(state.board, level, kind_of(goal), False)
    further_layers = count_left(state.board, level, kind_of(goal), True) - n_instances
    return terms.layer * left + terms.layer * further_layers * min(left, n_instances) // max(n_instances, 1)


@inline
def _matchable(room: Bitboard) -> Bitboard:
    """The cells of any three in a line that a fourth lies beside."""
    has_above_or_below, has_aside = up(room) | down(room), left(room) | right(room)
    in_row = (
        room & left(room) & right(room) & (has_above_or_below | left(has_above_or_below) | right(has_above_or_below))
    )
    in_column = room & up(room) & down(room) & (has_aside | up(has_aside) | down(has_aside))
    return in_row | left(in_row) | right(in_row) | in_column | up(in_column) | down(in_column)


@inline
def _find_hard_cells(
    goal_features: GoalFeatures, state: State, level: PackedLevel, cell_features: CellFeatures
) -> None:
    board, exposed = state.board, cell_features.exposed if has_hindrances(level) else nothing()
    blast_only = beside = nothing()
    for place in range(level.end_walls, level.n_sheets):
        sheet = level.sheets[place]
        if not sheet.traits & (
            _BY_TILES | features.EXITS | features.PAINT | features.MARKER | features.REMOVABLE | features.BY_EFFECT
        ):
            blast_only |= sheet_cells(board, sheet)
        beside |= sheet_cells(board, sheet) & (sheet.by_beside | sheet.by_clear_beside)
    shut = board.barriers.fixed | board.barriers.hidden
    room = level.cells & ~(shut | empty_cells(board, level))
    now, ever = _matchable(room), _matchable(level.cells & ~(shut & blast_only))
    needed, inner = goal_features.needed, level.cells & ~(shut & blast_only)
    goal_features.remote = needed & (blast_only | ~(ever | (neighbors(ever) & beside)))
    goal_features.buried = needed & ~(now | (neighbors(now) & exposed) | goal_features.remote)
    goal_features.at_edge = needed & ~(up(inner) & left(inner) & right(inner) & down(inner))


@subroutine
def extract_goal_features(
    goal_features: GoalFeatures, state: State, level: PackedLevel, plan: Plan, cell_features: CellFeatures
) -> None:
    terms, all_work, most_work = plan.terms, 0, 1
    for place in range(level.n_goals):
        work = work_left(state, level, plan, level.goals[place])
        goal_features.urgencies[place], all_work, most_work = work, all_work + work, max(most_work, work)
    for place in range(level.n_goals):
        goal_features.urgencies[place] = UNIT + terms.worst_goal * goal_features.urgencies[place] // most_work
    goal_features.needed = (cell_features.needed_cells | cell_features.unpainted) & level.cells
    goal_features.near_needed = (
        goal_features.needed | neighbors(goal_features.needed) | downstream_of(level, goal_features.needed)
    )
    _find_hard_cells(goal_features, state, level, cell_features)
    n_needed = count(goal_features.needed)
    goal_features.keeping = UNIT + terms.if_remote * count(goal_features.remote) // max(n_needed, 1)
    goal_features.keeping += terms.if_dense * n_needed // count(level.cells)
    goal_features.keeping += terms.if_early * all_work // (all_work + _MIDGAME)


_COSTLY = features.DAMAGEABLE | features.BY_EFFECT | features.COUNTDOWN
_LOSS = 1000 * UNIT
_MOST_TILES = 1 << 20


@unrolled
def changed_cells(now: Board, then: Board) -> Bitboard:
    cells = nothing()
    for plane in range(N_PLANES):
        cells |= now.planes[plane] ^ then.planes[plane]
    return cells


@inline
def _cost_of_sheet(board: Board, sheet: PackedSheet, terms: Terms, goal_features: GoalFeatures) -> int:
    cost, by_cell, layers = 0, 0, sheet.layers  # each cell of a large object holds all its layers
    if sheet.traits & features.COUNTDOWN:
        running = sheet_cells(board, sheet) & ~board.barriers.hidden
        cost += terms.running * count(running) + terms.pressing * count(ending_within(board, sheet, 3) & running)
        cost += terms.critical * count(ending_within(board, sheet, 2) & running)
        cost += _LOSS * any_set(ending_within(board, sheet, 1) & running)
    if is_in_the_way(sheet) or sheet.traits & features.BY_EFFECT:
        cost += terms.in_the_way * total(board, layers, corners_of(board, sheet))
        cost += terms.last_layer * count(sheet_cells(board, sheet))
        by_cell += terms.on_needed * total(board, layers, goal_features.needed)
        by_cell += terms.near_needed * total(board, layers, goal_features.near_needed)
    if sheet.traits & features.DAMAGEABLE and any_set(sheet_cells(board, sheet) & goal_features.needed):
        by_cell += terms.at_edge * total(board, layers, goal_features.at_edge)
        if any_set(goal_features.buried | goal_features.remote):
            by_cell += terms.buried * total(board, layers, goal_features.buried)
            by_cell += terms.remote * total(board, layers, goal_features.remote)
    return cost + (by_cell // (sheet.height * sheet.width) if sheet.traits & features.LARGE else by_cell)


@inline
def _are_two_near(cells: Bitboard) -> bool:
    """Whether any two share a neighbor."""
    while count(cells) > 1:
        cell = cell_at(first_index(cells))
        cells ^= cell
        if any_set(grown(grown(cell)) & cells):
            return True
    return False


@inline
def _value_of_specials(board: Board, level: PackedLevel, terms: Terms, goal_features: GoalFeatures) -> int:
    in_rows, in_columns = of_family(board, level, STRIPED_ROW), of_family(board, level, STRIPED_COLUMN)
    wrapped = of_family(board, level, WRAPPED)
    value = terms.striped * count(in_rows | in_columns) + terms.wrapped * count(wrapped)
    value += terms.fish * count(of_family(board, level, FISH)) + terms.color_bomb * count(
        of_family(board, level, COLOR_BOMB)
    )
    free = specials(board, level) & swappable_pieces(board, level)
    beside = neighbors(free)
    value += terms.pair * any_set(free & beside)
    value += terms.near_pair * _are_two_near(free)
    fire = whole_rows(in_rows) | whole_columns(in_columns) | grown(wrapped)
    aim = terms.aimed * count(fire & goal_features.needed) + terms.aimed_remote * count(
        fire & (goal_features.remote | goal_features.buried)
    )
    return value * goal_features.keeping // UNIT + aim


@inline
def _n_calmed(after: State, before: State, level: PackedLevel) -> int:
    n_calmed = 0
    for kind in range(level.n_kinds):
        if level.kinds[kind].is_calmed:
            n_calmed += after.done[removed_counter(kind) + 1] > before.done[removed_counter(kind) + 1]
    return n_calmed


@subroutine
def evaluate_position(after: State, before: State, level: PackedLevel, plan: Plan, goal_features: GoalFeatures) -> int:
    """But for the next move, and for a constant."""
    board, terms, value = after.board, plan.terms, 0
    for place in range(level.n_goals):
        value -= goal_features.urgencies[place] * work_left(after, level, plan, level.goals[place]) // UNIT
    if level.n_goals == 0:
        value = terms.points * min((after.done[SCORE] - before.done[SCORE]) // max(level.points, 1), _MOST_TILES)
    for place in range(level.n_sheets):
        if level.sheets[place].traits & _COSTLY and any_set(sheet_cells(board, level.sheets[place])):
            value -= _cost_of_sheet(board, level.sheets[place], terms, goal_features)
    if uses(level, features.PAINT):
        bare = ~sheet_cells(board, level.sheets[level.paint_sheet])
        value -= terms.at_edge * count(bare & goal_features.at_edge) + terms.remote * count(bare & goal_features.remote)
    if any_set(specials(board, level)):
        value += _value_of_specials(board, level, terms, goal_features)
    if uses(level, features.MAKES) or has_trigger(level, ON_MOVE):
        value += terms.calmed * _n_calmed(after, before, level)
    value += (terms.refilled + terms.refilled_few_colors * max(6 - level.n_colors, 0)) * count(
        empty_cells(board, level)
    )
    return value + terms.stirred * count(changed_cells(board, before.board) & grown(goal_features.needed))
