"""Goals (rule 30): what each is about, how far along it is, and which cells it needs."""

from match3np._bitboard.counting import count
from match3np._bitboard.operations import above_topmost, any_set, down, nothing
from match3np._core.cells import MAX_COLORS
from match3np._engine import features
from match3np._engine.pieces import (
    COLOR_BOMB,
    FISH,
    WRAPPED,
    crates,
    ingredients,
    jelly,
    of_color,
    of_kind,
    striped,
    swirls,
)
from match3np._engine.state import ALL, Board, Rules, State, uses
from match3np._jit.decorators import inline
from match3np._jit.vectors import Bitboard
from match3np._level.layout import GOAL_NAMES

# A goal's code is its place in GOAL_NAMES, where the colors come first.
SCORE, JELLY, LOCKS, CRATES, CHOCOLATE, SWIRLS, INGREDIENTS, STRIPED_FIRED, WRAPPED_FIRED, BOMBS_FIRED, FISH_FIRED = (
    range(MAX_COLORS, len(GOAL_NAMES))
)


@inline
def subject_of(board: Board, goal: int) -> Bitboard:
    """The cells that hold what a goal is about."""
    if goal < MAX_COLORS:
        return of_color(board, goal)
    if goal == SCORE:
        return nothing()
    if goal == JELLY:
        return jelly(board)
    if goal == LOCKS:
        return board.locks
    if goal == CRATES:
        return crates(board)
    if goal == CHOCOLATE:
        return board.chocolate
    if goal == SWIRLS:
        return swirls(board)
    if goal == INGREDIENTS:
        return ingredients(board)
    if goal == STRIPED_FIRED:
        return striped(board)
    return of_kind(board, WRAPPED if goal == WRAPPED_FIRED else COLOR_BOMB if goal == BOMBS_FIRED else FISH)


@inline
def is_met(state: State, rules: Rules, goal: int) -> bool:
    if uses(rules, features.REMOVABLE) and rules.amounts[goal] == ALL:
        return not any_set(subject_of(state.board, goal))
    return state.done[goal] >= rules.amounts[goal]


@inline
def all_met(state: State, rules: Rules) -> bool:
    n_met = 0
    while n_met < rules.n_goals and is_met(state, rules, rules.goals[n_met]):
        n_met += 1
    return 0 < n_met == rules.n_goals


@inline
def amount_of(state: State, rules: Rules, goal: int) -> int:
    """How much the goal asks for: for "all", what is done and what is still on the board."""
    if rules.amounts[goal] != ALL:
        return rules.amounts[goal]
    second_layers = state.board.jelly[1] if goal == JELLY else nothing()
    third_layers = second_layers & state.board.jelly[0]
    return state.done[goal] + count(subject_of(state.board, goal)) + count(second_layers) + count(third_layers)


@inline
def progress_of(state: State, rules: Rules, goal: int) -> float:
    amount = amount_of(state, rules, goal)
    return 1.0 if state.done[goal] >= amount else state.done[goal] / amount


@inline
def unmet_subject(state: State, rules: Rules, goal: int) -> Bitboard:
    return nothing() if is_met(state, rules, goal) else subject_of(state.board, goal)


@inline
def needed_by(state: State, rules: Rules, goal: int) -> Bitboard:
    """The cells that a goal would have hit (rule 19)."""
    cells = unmet_subject(state, rules, goal)
    return ~above_topmost(down(cells)) if goal == INGREDIENTS else cells


@inline
def count_colors(state: State, rules: Rules, cleared: Bitboard) -> None:
    for goal in range(rules.n_color_goals):
        state.done[rules.goals[goal]] += count(cleared & of_color(state.board, rules.goals[goal]))


@inline
def count_fired(state: State, fired: Bitboard) -> None:
    for goal in range(STRIPED_FIRED, FISH_FIRED + 1):
        state.done[goal] += count(fired & subject_of(state.board, goal))
