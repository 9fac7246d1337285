"""When the effects of obstacles go off: in a wave that hits them, or between waves (rules 41, 43 and 52)."""

from match3np._engine import features
from match3np._engine.chance import random_cell
from match3np._engine.effects.changes import change_picks, is_capped, make_changes
from match3np._engine.effects.cues import color_in, new_cue, own_cells
from match3np._engine.effects.strikes import set_off
from match3np._engine.goals import ends_of_clear_paths, is_met, is_wanted
from match3np._engine.obstacles.damage import struck
from match3np._engine.obstacles.layers import doomed
from match3np._engine.obstacles.putting import room_for
from match3np._engine.obstacles.sheets import (
    cells_of_kinds,
    cells_with,
    corners_of,
    from_corners,
    next_to,
    removed_counter,
    set_note,
    sheet_cells,
    whole_instances,
    with_note,
)
from match3np._engine.packed_level import (
    IF_CHARGED,
    IF_UNBLOCKED,
    IF_UNCOVERED,
    IF_UNJOINED,
    IF_WANTED,
    NONE,
    ON_COUNT,
    ON_HIT,
    ON_MAKING,
    ON_REMOVED,
    ON_REST,
    RENEWED_RECIPE,
    PackedEffect,
    PackedLevel,
    PackedSheet,
    uses,
)
from match3np._engine.pieces import all_pieces
from match3np._engine.random import RULES
from match3np._engine.state import NEWLY_HIT, NEWLY_REMOVED, STRIPPED, WAS_HIT, WAS_REMOVED, Board, State
from match3np._jit.bitboards.operations import (
    any_set,
    cell_at,
    count,
    everywhere_if,
    first_index,
    lowest_bit,
    nothing,
    nth_index,
    rows,
)
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard

_NEVER_COVERED = features.MARKER | features.WALL


@subroutine
def reset_effects(state: State, level: PackedLevel) -> None:
    state.wave.has_effects = state.wave.has_blows = state.wave.n_changes = 0
    for place in range(level.end_buried):
        sheet = level.sheets[place]
        for plane in range(sheet.scratch + WAS_HIT, sheet.scratch + STRIPPED + 1):
            state.board.extra[plane] = nothing()
        state.wave.n_blows[sheet.kind] = 0


@subroutine
def _set_off_each(state: State, level: PackedLevel, sheet: PackedSheet, number: int, cells: Bitboard) -> None:
    board, corners = state.board, cells & corners_of(state.board, sheet)
    for n in range(count(corners)):
        index = nth_index(corners, n)
        color = sheet.color if sheet.color != NONE else color_in(board, cell_at(index))
        is_wet = uses(level, features.PAINT) and any_set(from_corners(sheet, cell_at(index)) & state.wave.wet)
        set_off(state, level, new_cue(number, index, color, NONE, is_wet), True)


@inline
def _nth_time(board: Board, sheet: PackedSheet, effect: PackedEffect) -> Bitboard:
    return with_note(board, sheet, effect.ticks, effect.every - 1)


@inline
def _tick(board: Board, sheet: PackedSheet, effect: PackedEffect, cells: Bitboard) -> None:
    due = cells & _nth_time(board, sheet, effect)
    carry = cells & sheet_cells(board, sheet)
    for bit in range(effect.ticks.n_bits):
        plane = sheet.notes.first + effect.ticks.first + bit
        board.extra[plane], carry = (board.extra[plane] ^ carry) & ~due, board.extra[plane] & carry
    set_note(board, sheet, effect.watch, due, 0)


@subroutine
def set_off_struck(state: State, level: PackedLevel) -> bool:
    """All that are due by the wave's hits so far. Tells whether there were any."""
    board, wave, went_off, state.wave.has_effects = state.board, state.wave, False, True
    for n in range(wave.n_struck):  # all are found first, since their effects add to the hits
        sheet = level.sheets[wave.struck[n]]
        if sheet.traits & features.EFFECTS:
            board.extra[sheet.scratch + NEWLY_HIT] = struck(state, level, sheet) & ~board.extra[sheet.scratch + WAS_HIT]
            gone = doomed(state, level, sheet)
            board.extra[sheet.scratch + NEWLY_REMOVED] = gone & ~board.extra[sheet.scratch + WAS_REMOVED]
    for n in range(wave.n_struck):
        sheet = level.sheets[wave.struck[n]]
        for trigger in range(ON_HIT, (ON_REMOVED + 1) * (sheet.traits & features.EFFECTS != 0)):
            due, effects = board.extra[sheet.scratch + NEWLY_HIT + trigger], level.kinds[sheet.kind].effects
            if any_set(due):
                board.extra[sheet.scratch + WAS_HIT + trigger] |= due
                for number in range(effects[trigger], effects[trigger + 1]):
                    _set_off_each(state, level, sheet, number, due & _nth_time(board, sheet, level.effects[number]))
                went_off = True
    return went_off


@subroutine
def finish_effects(state: State, level: PackedLevel) -> None:
    """Call after the wave's removals."""
    for n in range(state.wave.n_struck * uses(level, features.TAKES_HITS)):
        sheet = level.sheets[state.wave.struck[n]]
        effects = level.kinds[sheet.kind].effects
        for number in range(effects[ON_HIT], effects[ON_REMOVED] * (sheet.notes.n_bits > 0)):
            _tick(state.board, sheet, level.effects[number], state.board.extra[sheet.scratch + WAS_HIT])
    if state.wave.n_changes > 0:
        make_changes(state, level)


@inline
def _unshielded(board: Board, level: PackedLevel, place: int) -> Bitboard:
    """The obstacles of a sheet that are under no cover that shields."""
    sheet, idle = level.sheets[place], nothing()
    for above in range(level.end_walls, min(place, level.end_covers) * (sheet.traits & _NEVER_COVERED == 0)):
        idle |= sheet_cells(board, level.sheets[above]) & level.sheets[above].shields
    return sheet_cells(board, sheet) & ~whole_instances(board, sheet, idle)


@inline
def _meeting_condition(state: State, level: PackedLevel, sheet: PackedSheet, effect: PackedEffect) -> Bitboard:
    board, cells = state.board, sheet_cells(state.board, sheet)
    if effect.condition == IF_UNJOINED:
        joined, new = nothing(), cells_of_kinds(board, level, effect.joined)
        links = cells_of_kinds(board, level, 1 << sheet.kind)  # at any height, and walls on any side
        while any_set(new):
            new = next_to(new, board, level) & links & ~joined
            joined |= new
        return ~whole_instances(board, sheet, joined & cells)
    if effect.condition == IF_UNBLOCKED:
        return whole_instances(board, sheet, ends_of_clear_paths(board, level))
    if effect.condition == IF_WANTED:
        return everywhere_if(
            is_wanted(state, level, level.recipes[level.options[effect.put.options.first].recipe].like_kind)
        )
    if effect.condition == IF_UNCOVERED:
        return ~cells_with(board, level, features.FLOOR)
    if effect.condition == IF_CHARGED:
        return board.extra[sheet.notes.first + level.kinds[sheet.kind].note]
    return cells


@inline
def _can_act_at_rest(state: State, level: PackedLevel, effect: PackedEffect) -> Bitboard:
    board, cells = state.board, cells_of_kinds(state.board, level, effect.removes)
    if effect.put.options.end == 0:
        return cells
    recipe = level.options[effect.put.options.first].recipe
    if recipe == RENEWED_RECIPE:
        return level.renewing & ~all_pieces(board, level)
    return (
        cells
        if is_capped(state, level, effect, recipe)
        else cells | (room_for(board, level, recipe) & level.open_cells)
    )


@subroutine
def _due(state: State, level: PackedLevel, place: int, effect: PackedEffect, trigger: int) -> Bitboard:
    """The obstacles of a sheet whose effect would go off now."""
    board, sheet = state.board, level.sheets[place]
    if not any_set(sheet_cells(board, sheet)) or (trigger == ON_COUNT and not is_met(state, level, effect.when)):
        return nothing()
    cells = with_note(board, sheet, effect.done, 0) if trigger == ON_COUNT else _unshielded(board, level, place)
    if trigger == ON_REST:
        cells &= whole_instances(board, sheet, _can_act_at_rest(state, level, effect))
    cells &= _nth_time(board, sheet, effect) & with_note(board, sheet, effect.watch, 0)
    return cells & _meeting_condition(state, level, sheet, effect) if any_set(cells) else cells


@subroutine
def is_any_due(state: State, level: PackedLevel, trigger: int) -> bool:
    for number in range(level.n_kinds):
        kind = level.kinds[number]
        for effect in range(kind.effects[trigger], kind.effects[trigger + 1]):
            for place in range(kind.n_sheets):
                if any_set(_due(state, level, kind.sheets[place], level.effects[effect], trigger)):
                    return True
    return False


@subroutine
def take_occasion(state: State, level: PackedLevel, trigger: int) -> None:
    """Set off all that are due, and count the time for the others."""
    board = state.board
    for kind_number in range(level.n_kinds):
        kind = level.kinds[kind_number]
        for number in range(kind.effects[trigger], kind.effects[trigger + 1]):
            effect = level.effects[number]
            for n in range(kind.n_sheets):
                sheet, due = level.sheets[kind.sheets[n]], _due(state, level, kind.sheets[n], effect, trigger)
                set_note(board, sheet, effect.done, due, 1)
                _tick(board, sheet, effect, _unshielded(board, level, kind.sheets[n]))
                _set_off_each(state, level, sheet, number, due)


@inline
def _make(state: State, level: PackedLevel, number: int) -> None:
    board, effect, working, corners, n_hits = state.board, level.effects[number], nothing(), nothing(), 0
    members = effect.sharers | 1 << effect.kind
    while members:
        member, members = lowest_bit(members), members & (members - 1)
        n_hits += state.done[removed_counter(member) + 1]
        for n in range(level.kinds[member].n_sheets):
            place = level.kinds[member].sheets[n]
            sheet = level.sheets[place]
            cells = _unshielded(board, level, place) & with_note(board, sheet, effect.watch, 0)
            set_note(board, sheet, effect.watch, rows(-1), 0)
            working, corners = working | cells, corners | (cells & corners_of(board, sheet))
    if not effect.sharers:
        while any_set(corners):
            corner = random_cell(state, RULES, corners)
            cue, corners = new_cue(number, first_index(corner), NONE, NONE, False), corners ^ corner
            state.newly_made |= change_picks(state, level, cue, own_cells(level, cue))
        return
    if effect.hits_memo:
        working &= everywhere_if(n_hits == state.memos[effect.hits_memo])
        state.memos[effect.hits_memo] = n_hits
    if any_set(working):
        state.newly_made |= change_picks(state, level, new_cue(number, 0, NONE, NONE, False), working)


@subroutine
def run_generators(state: State, level: PackedLevel) -> None:
    for kind in range(level.n_kinds):
        for number in range(level.kinds[kind].effects[ON_MAKING], level.kinds[kind].effects[ON_MAKING + 1]):
            if level.effects[number].every == 1 or state.moves_used % level.effects[number].every == 0:
                _make(state, level, number)
