"""What obstacles set off when they are hit, removed or opened, and what generators make (rules 41, 43 and 45)."""

from match3np._core.cells import MAX_SIDE
from match3np._engine import features
from match3np._engine.chance import random_bit, random_cell
from match3np._engine.goals import is_met
from match3np._engine.obstacles.damage import WAS_HIT, WAS_REMOVED, doomed, struck
from match3np._engine.obstacles.putting import put, uncovered_plain_tiles
from match3np._engine.obstacles.sheets import (
    cells_of_kind,
    cells_with,
    next_to,
    removed_counter,
    review_covers,
    sheet_cells,
    take_away,
    whole_instances,
)
from match3np._engine.packed_level import (
    BOARD_BLAST,
    COLUMN_BLAST,
    NEEDED_RECIPE,
    NONE,
    PLAIN_RECIPE,
    ROW_BLAST,
    PackedEffect,
    PackedKind,
    PackedLevel,
    PackedSheet,
    uses,
)
from match3np._engine.pieces import remove_pieces
from match3np._engine.random import EXTRAS, RULES
from match3np._engine.specials import stopped_lines
from match3np._engine.state import Board, State
from match3np._jit.bitboards.operations import (
    any_set,
    cell_at,
    count,
    everywhere_if,
    grown,
    lowest_bit,
    nothing,
    nth_index,
)
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard


@subroutine
def opening_kinds(state: State, level: PackedLevel) -> int:
    """A bit for each kind on the board whose `opens_at` is reached."""
    kinds = 0
    for kind in range(level.n_kinds):
        if level.kinds[kind].traits & features.OPENS and is_met(state, level, level.kinds[kind].opens_at):
            kinds |= any_set(cells_of_kind(state.board, level, kind)) << kind
    return kinds


@subroutine
def reset_effects(state: State, level: PackedLevel) -> None:
    state.wave.has_effects = state.wave.has_blows = False
    for place in range(level.end_floors):
        sheet = level.sheets[place]
        state.board.extra[sheet.scratch + WAS_HIT] = state.board.extra[sheet.scratch + WAS_REMOVED] = nothing()
        state.wave.n_blows[sheet.kind] = 0


@inline
def _blast_from(board: Board, level: PackedLevel, cells: Bitboard, blast: int) -> Bitboard:
    if blast == BOARD_BLAST:
        return everywhere_if(any_set(cells))
    if blast < 0:
        across, along = cells & everywhere_if(blast == ROW_BLAST), cells & everywhere_if(blast == COLUMN_BLAST)
        return stopped_lines(board, level, across, along, cells)
    for _ in range(min(blast // 2, MAX_SIDE)):
        cells = grown(cells)
    return cells


@subroutine
def _set_off(state: State, level: PackedLevel, effect: PackedEffect, cells: Bitboard, n_instances: int) -> None:
    wave = state.wave
    if effect.blast != 0:
        wave.blasted |= _blast_from(state.board, level, cells, effect.blast) & level.cells
        if uses(level, features.PAINT):
            wave.painted |= _blast_from(state.board, level, cells & wave.wet, effect.blast)
    wave.n_free_fish += effect.n_fish * n_instances
    if effect.hits != NONE:
        wave.n_blows[effect.hits] += n_instances
        wave.has_blows = True


@subroutine
def set_off_effects(state: State, level: PackedLevel) -> bool:
    """All that are due, by the wave's hits so far. Tells whether there were any."""
    board, went_off, state.wave.has_effects = state.board, False, True
    for n in range(state.wave.n_struck):
        sheet = level.sheets[state.wave.struck[n]]
        if sheet.traits & features.EFFECTS and any_set(struck(state, level, sheet)):
            kind = level.kinds[sheet.kind]
            for plane in range(WAS_HIT, WAS_REMOVED + 1):
                due = struck(state, level, sheet) if plane == WAS_HIT else doomed(state, level, sheet)
                due &= ~board.extra[sheet.scratch + plane]
                if any_set(due):
                    board.extra[sheet.scratch + plane] |= due
                    effect = kind.on_hit if plane == WAS_HIT else kind.on_removed
                    _set_off(state, level, effect, due, count(due & sheet.corners))
                    went_off = True
    return went_off


@inline
def _needed_recipe(state: State, level: PackedLevel) -> int:
    unmet = 0
    for place in range(level.n_goals):
        unmet |= (level.goals[place].recipe != NONE and not is_met(state, level, level.goals[place])) << place
    return level.goals[random_bit(state, EXTRAS, unmet)].recipe if unmet else PLAIN_RECIPE


@inline
def _take_instance(board: Board, level: PackedLevel, sheet: PackedSheet, instance: Bitboard) -> None:
    instance &= sheet_cells(board, sheet)
    take_away(board, sheet, instance)
    remove_pieces(board, level, instance & sheet.is_piece)
    board.barriers.fixed &= ~(instance & sheet.is_piece)
    review_covers(board, level)


@inline
def _changing(board: Board, kind: PackedKind, sheet: PackedSheet) -> Bitboard:
    hit = board.extra[sheet.scratch + WAS_HIT] & everywhere_if(kind.on_hit.becomes != NONE)
    return hit | (board.extra[sheet.scratch + WAS_REMOVED] & everywhere_if(kind.on_removed.becomes != NONE))


@inline
def _transform_instance(
    state: State, level: PackedLevel, kind: PackedKind, sheet: PackedSheet, instance: Bitboard
) -> None:
    board, recipe = state.board, kind.on_removed.becomes
    is_removed = any_set(instance & board.extra[sheet.scratch + WAS_REMOVED])
    if recipe == NONE or not is_removed:
        recipe = kind.on_hit.becomes
    if not is_removed:
        _take_instance(board, level, sheet, instance)
    recipe = _needed_recipe(state, level) if recipe == NEEDED_RECIPE else recipe
    for n in range(count(instance)):
        put(state, level, recipe, cell_at(nth_index(instance, n)), nothing())


@subroutine
def transform(state: State, level: PackedLevel) -> None:
    """Put what the wave's obstacles become."""
    for number in range(level.n_kinds):
        kind, corners = level.kinds[number], nothing()
        if kind.on_hit.becomes == NONE and kind.on_removed.becomes == NONE:
            continue
        for place in range(kind.n_sheets):
            sheet = level.sheets[kind.sheets[place]]
            corners |= _changing(state.board, kind, sheet) & sheet.corners
        for n in range(count(corners)):
            corner = cell_at(nth_index(corners, n))
            for place in range(kind.n_sheets):
                sheet = level.sheets[kind.sheets[place]]
                if any_set(corner & sheet.corners & _changing(state.board, kind, sheet)):
                    _transform_instance(state, level, kind, sheet, whole_instances(level, sheet, corner))


@inline
def _nearest(board: Board, level: PackedLevel, sources: Bitboard, free: Bitboard, reach: int) -> Bitboard:
    ring = next_to(sources, board, level) & level.frame
    for _ in range(reach - 1):
        wider = ring | (next_to(ring, board, level) & level.frame)
        if any_set(ring & free & ~sources) or not any_set(wider ^ ring):
            break
        ring = wider
    return ring & free & ~sources


@inline
def _make(state: State, level: PackedLevel, kind: int, sources: Bitboard) -> None:
    board, making = state.board, level.kinds[kind].making
    for _ in range(making.count):
        recipe = making.recipes[state.n_made[kind]]
        free = uncovered_plain_tiles(board, level) & ~level.conveyors.sources
        if making.is_bare or level.recipes[recipe].traits & features.FLOOR:
            free &= ~cells_with(board, level, features.FLOOR)
        nearest = _nearest(board, level, sources, free, making.reach)
        if not any_set(nearest):
            return
        cell = random_cell(state, RULES, nearest)
        put(state, level, recipe, cell, nothing())
        state.newly_made |= cell
        state.n_made[kind] = state.n_made[kind] + 1 if state.n_made[kind] + 1 < making.n_recipes else 0


@inline
def _working(board: Board, level: PackedLevel, place: int) -> Bitboard:
    """The obstacles of a sheet that are under no cover that shields, and were not hit since they were last due."""
    sheet = level.sheets[place]
    idle, board.extra[sheet.memory] = board.extra[sheet.memory], nothing()
    for above in range(level.end_walls, min(place, level.end_covers)):
        idle |= sheet_cells(board, level.sheets[above]) & level.sheets[above].shields
    return sheet_cells(board, sheet) & ~whole_instances(level, sheet, idle)


@inline
def _take_turn(state: State, level: PackedLevel, kind: int) -> None:
    making, working, corners, n_hits = level.kinds[kind].making, nothing(), nothing(), 0
    members = making.sharers | 1 << kind
    while members:
        member, members = lowest_bit(members), members & (members - 1)
        n_hits += state.done[removed_counter(member) + 1]
        for place in range(level.kinds[member].n_sheets):
            sheet = level.kinds[member].sheets[place]
            cells = _working(state.board, level, sheet)
            working, corners = working | cells, corners | (cells & level.sheets[sheet].corners)
    was_hit, state.hits_when_due[kind] = n_hits != state.hits_when_due[kind], n_hits
    n_turns = int(any_set(working) and not (making.unless_hit and was_hit)) if making.sharers else count(corners)
    for _ in range(n_turns):
        if not making.sharers:
            corner = random_cell(state, RULES, corners)
            working, corners = _instance_at(level, kind, corner), corners ^ corner
        _make(state, level, kind, working)


@inline
def _instance_at(level: PackedLevel, kind: int, corner: Bitboard) -> Bitboard:
    cells = corner
    for place in range(level.kinds[kind].n_sheets):
        sheet = level.sheets[level.kinds[kind].sheets[place]]
        cells |= whole_instances(level, sheet, corner & sheet.corners)
    return cells


@subroutine
def run_generators(state: State, level: PackedLevel) -> None:
    for kind in range(level.n_kinds):
        making = level.kinds[kind].making
        if making.n_recipes > 0 and (making.every == 1 or state.moves_used % making.every == 0):
            _take_turn(state, level, kind)
