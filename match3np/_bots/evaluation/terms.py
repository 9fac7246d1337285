"""The things that are counted in a position, and the weights that they have in any level."""

import functools
from pathlib import Path
from typing import Annotated

import tomli

from match3np._bots.foresight import is_in_the_way
from match3np._core.cells import MAX_COLORS
from match3np._engine import features
from match3np._engine.goals import count_left, is_met, kind_of, sources_of, subject_of, traits_of
from match3np._engine.moves import Step, find_steps, matching_swaps
from match3np._engine.obstacles.sheets import corners_of, ending_within, sheet_cells, total
from match3np._engine.packed_level import ALL, PackedGoal, PackedLevel, uses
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
from match3np._engine.state import FIRST_KIND, SCORE, Board, State
from match3np._jit.bitboards.operations import (
    any_set,
    count,
    grown,
    left,
    neighbors,
    nothing,
    up,
    whole_columns,
    whole_rows,
)
from match3np._jit.decorators import inline, subroutine, unrolled
from match3np._jit.structs import Row, Struct
from match3np._jit.vectors import Bitboard

TERM_WEIGHTS_FILE = Path(__file__).with_name("term_weights.toml")

# Each is a count. The first five are of the work left on the goals.
TERMS = (
    *("color_tiles", "points", "firings", "layers", "exit_steps"),
    *("layers_in_the_way", "cells_in_the_way", "countdowns", "pressing", "critical", "expiring"),
    *("striped", "wrapped", "fish", "color_bombs", "pair", "aimed", "gaps", "gaps_of_few_colors"),
    *("open_moves", "fours", "corners", "fives"),
)
COLOR_TILES, POINTS, FIRINGS, LAYERS, EXIT_STEPS, LAYERS_IN_THE_WAY, CELLS_IN_THE_WAY, COUNTDOWNS = range(8)
PRESSING, CRITICAL, EXPIRING, N_STRIPED, N_WRAPPED, N_FISH, N_COLOR_BOMBS, PAIR, AIMED, GAPS = range(8, 18)
GAPS_OF_FEW_COLORS, OPEN_MOVES, FOURS, CORNERS, FIVES, N_TERMS = range(18, len(TERMS) + 1)


@functools.cache
def fitted_term_weights() -> tuple[tuple[str, int], ...]:
    """In the units of `Weights`. Those that are no term steer the search."""
    return tuple(tomli.loads(TERM_WEIGHTS_FILE.read_text(encoding="utf-8")).items())


DISTANCE_BITS = 6
_WAIT_FOR_ENTRY = 3  # in steps toward an exit
_MOST_LEFT = 1 << 24  # so that no product overflows
_ENOUGH_MOVES = 8  # so many open moves are worth half of what any number is


class ExitDistances(Struct):
    of_cells: Annotated[Row[Bitboard], DISTANCE_BITS]
    of_spawners: int


@unrolled
def distance_to_exits(distances: ExitDistances, cells: Bitboard) -> int:
    distance = 0
    for bit in range(DISTANCE_BITS):
        distance += count(distances.of_cells[bit] & cells) << bit
    return distance


@subroutine
def work_left(state: State, level: PackedLevel, distances: ExitDistances, goal: PackedGoal) -> tuple[int, int]:
    """Its term, and the count."""
    if is_met(state, level, goal):
        return LAYERS, 0
    missing = min(goal.amount - state.done[goal.counter], _MOST_LEFT * max(level.points, 1))
    if goal.subject <= SCORE:
        return (COLOR_TILES, missing) if goal.subject < MAX_COLORS else (POINTS, missing // max(level.points, 1))
    cells, traits = subject_of(state.board, level, goal), traits_of(level, goal)
    if goal.subject < FIRST_KIND:
        return FIRINGS, 2 * missing - min(count(cells), missing)
    sources = sources_of(state.board, level, goal)
    if traits & features.EXITS:
        cells |= sources
        missing = count(cells) if goal.amount == ALL else missing
        to_come = max(missing - count(cells), 0) * (distances.of_spawners + _WAIT_FOR_ENTRY)
        return EXIT_STEPS, missing + to_come + distance_to_exits(distances, cells)
    if goal.amount == ALL:
        return LAYERS, count_left(state.board, level, kind_of(goal), True) + count(sources)
    if goal.counter != goal.subject or traits & features.PAINT:
        return LAYERS, missing
    n_instances = count_left(state.board, level, kind_of(goal), False)
    further_layers = count_left(state.board, level, kind_of(goal), True) - n_instances
    return LAYERS, missing + further_layers * min(missing, n_instances) // max(n_instances, 1)


@inline
def count_obstacles(counts: Row[int], board: Board, level: PackedLevel) -> None:
    for place in range(level.end_floors):
        sheet = level.sheets[place]
        if is_in_the_way(sheet) or sheet.traits & features.BY_EFFECT:
            counts[LAYERS_IN_THE_WAY] += total(board, sheet.layers, corners_of(board, sheet))
            counts[CELLS_IN_THE_WAY] += count(sheet_cells(board, sheet))
        if sheet.traits & features.COUNTDOWN:
            running = sheet_cells(board, sheet) & ~board.barriers.hidden
            counts[COUNTDOWNS] += count(running)
            counts[PRESSING] += count(ending_within(board, sheet, 3) & running)
            counts[CRITICAL] += count(ending_within(board, sheet, 2) & running)
            counts[EXPIRING] |= any_set(ending_within(board, sheet, 1) & running)


# The planes that any level has. Those of its obstacles follow.
IN_ROWS, IN_COLUMNS, WRAPPED_CELLS, FISH_CELLS, BOMB_CELLS, PAIRED, EMPTY, NEEDED_COLORS = range(8)
ACROSS, ALONG, FOUR_ACROSS, FOUR_ALONG, CORNER, FIVE, N_COMMON_PLANES = range(8, 15)


@inline
def count_specials(counts: Row[int], planes: Row[Bitboard], board: Board, level: PackedLevel, needed: Bitboard) -> None:
    for plane in range(PAIRED + 1):
        planes[plane] = nothing()
    if any_set(specials(board, level)):
        in_rows, in_columns = of_family(board, level, STRIPED_ROW), of_family(board, level, STRIPED_COLUMN)
        planes[IN_ROWS], planes[IN_COLUMNS] = in_rows, in_columns
        planes[WRAPPED_CELLS], planes[FISH_CELLS] = of_family(board, level, WRAPPED), of_family(board, level, FISH)
        free = specials(board, level) & swappable_pieces(board, level)
        planes[BOMB_CELLS], planes[PAIRED] = of_family(board, level, COLOR_BOMB), free & neighbors(free)
        counts[N_STRIPED], counts[N_WRAPPED] = count(in_rows | in_columns), count(planes[WRAPPED_CELLS])
        counts[N_FISH], counts[N_COLOR_BOMBS] = count(planes[FISH_CELLS]), count(planes[BOMB_CELLS])
        fire = whole_rows(in_rows) | whole_columns(in_columns) | grown(planes[WRAPPED_CELLS])
        counts[PAIR], counts[AIMED] = any_set(planes[PAIRED]), count(fire & needed)


@inline
def _shapes(one: Step, other: Step, swaps: Bitboard) -> tuple[Bitboard, Bitboard, Bitboard]:
    """Those of the swaps that make a four, a corner and a five."""
    fours = (one.between & (one.before | one.after)) | (other.between & (other.before | other.after))
    corners = one.ahead & (one.before | one.between | one.after)
    corners |= other.ahead & (other.before | other.between | other.after)
    return fours & swaps, corners & swaps, ((one.before & one.after) | (other.before & other.after)) & swaps


@inline
def count_chances(counts: Row[int], planes: Row[Bitboard], board: Board, level: PackedLevel) -> None:
    """The tiles that will enter, and the matches that the next move could make."""
    planes[EMPTY] = empty_cells(board, level)
    counts[GAPS] = count(planes[EMPTY])
    counts[GAPS_OF_FEW_COLORS] = counts[GAPS] * max(6 - level.n_colors, 0)
    steps, free = find_steps(board, level), swappable_pieces(board, level)
    across, along = matching_swaps(steps)
    across, along = across & free & left(free), along & free & up(free)
    planes[ACROSS], planes[ALONG], n_open = across, along, count(across) + count(along)
    planes[FOUR_ACROSS], corners, fives = _shapes(steps.east, steps.west, across)
    planes[FOUR_ALONG], more_corners, more_fives = _shapes(steps.south, steps.north, along)
    planes[CORNER], planes[FIVE] = corners | more_corners, fives | more_fives
    counts[OPEN_MOVES] = 2 * _ENOUGH_MOVES * n_open // (n_open + _ENOUGH_MOVES)
    counts[FOURS] = any_set(planes[FOUR_ACROSS] | planes[FOUR_ALONG]) * uses(level, features.SPECIALS)
    counts[CORNERS] = any_set(planes[CORNER]) * uses(level, features.SPECIALS)
    counts[FIVES] = any_set(planes[FIVE]) * uses(level, features.SPECIALS)
