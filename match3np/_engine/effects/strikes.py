"""What effects do within a wave: blast, fire, hit and remove (rules 16, 19, 40 and 55)."""

from match3np._core.cells import MAX_CELLS
from match3np._engine import features
from match3np._engine.chance import random_cell, roll
from match3np._engine.effects.aiming import pick_cells
from match3np._engine.effects.cues import (
    PICKED,
    WET,
    color_for,
    color_of,
    cue_at,
    effect_of,
    let_wait,
    moved_to,
    new_cue,
    own_cells,
    plan_change,
    take_first,
    way_of,
)
from match3np._engine.effects.shapes import ACROSS, ALONG, area_of, ray_starts, rays, shape_from, ways_of
from match3np._engine.obstacles.damage import Hits, damaged_by, hit_cells, shielded_tiles
from match3np._engine.obstacles.deep_hits import EACH_HIT, note_blows, review_damage
from match3np._engine.obstacles.layers import doomed
from match3np._engine.obstacles.sheets import cells_of_kinds, sheet_cells
from match3np._engine.packed_level import (
    AHEAD_SHAPE,
    ALL,
    COLOR_SHAPE,
    NO_SHAPE,
    NONE,
    RAY_SHAPE,
    PackedLevel,
    PackedShape,
    PackedSpecialChoice,
    Stretch,
    rule_flag_value,
    uses,
)
from match3np._engine.pieces import plain_tiles, set_special, tiles
from match3np._engine.random import RULES
from match3np._engine.state import DAMAGED, STRIPPED, State
from match3np._jit.bitboards.operations import (
    any_set,
    cell_at,
    count,
    even_cells,
    everywhere_if,
    lowest_bit,
    nothing,
    nth_index,
    rows,
)
from match3np._jit.decorators import inline, subroutine
from match3np._jit.vectors import Bitboard

_LINES_PAINT = features.flag_number("lines_paint")
_ONWARD = 2


@subroutine
def _paint_lines(state: State, level: PackedLevel, shape: PackedShape, starts: Bitboard, ways: int) -> None:
    """Each line that crosses a wet cell is painted, whole or from there on."""
    board, wave = state.board, state.wave
    for axis in (ways & ACROSS, ways & ALONG):
        across, along = ray_starts(shape, starts, axis)
        for n in range(count(across | along)):
            start = cell_at(nth_index(across | along, n))
            if rule_flag_value(level, _LINES_PAINT) != _ONWARD:
                line = rays(board, level, start, start, axis, shape.length, nothing())
                wave.painted |= line & everywhere_if(any_set(line & wave.wet))
                continue
            for way in range(4):
                ray = rays(board, level, start, start, axis & 1 << way, shape.length, nothing())
                wave.painted |= ray & rays(board, level, ray & wave.wet, ray & wave.wet, axis & 1 << way, 0, nothing())


@inline
def _convert(state: State, level: PackedLevel, into: PackedSpecialChoice, cells: Bitboard, ways: int) -> None:
    """Stripes lie across a line, and else as on a checkerboard."""
    board, in_rows = state.board, rows(-1)
    cells &= plain_tiles(board, level)
    if into.draws_stripe and ways != 0 and not (ways & ACROSS and ways & ALONG):
        in_rows = everywhere_if(ways & ALONG != 0)
    elif into.draws_stripe:
        in_rows = even_cells() ^ everywhere_if(roll(state, RULES, 2) == 1)
    set_special(board, level, cells & in_rows, into.code)
    set_special(board, level, cells & ~in_rows, level.specials[into.code].turned)


@inline
def _note_lines(
    state: State, level: PackedLevel, shape: PackedShape, starts: Bitboard, ways: int, free: Bitboard
) -> None:
    wave = state.wave
    wave.across |= shape_from(state.board, level, shape, starts, ways & ACROSS, NONE, free)
    wave.along |= shape_from(state.board, level, shape, starts, ways & ALONG, NONE, free)


@subroutine
def _blast(state: State, level: PackedLevel, cue: int, starts: Bitboard) -> None:
    board, wave, effect = state.board, state.wave, effect_of(level, cue)
    shape, is_own = effect.blast, cue & PICKED == 0
    is_lines = shape.form in (RAY_SHAPE, AHEAD_SHAPE)
    way = roll(state, RULES, 4) if shape.form == AHEAD_SHAPE and way_of(cue) == NONE else way_of(cue)
    ways, color = ways_of(shape, way) * is_lines, color_for(state, cue) if shape.form == COLOR_SHAPE else NONE
    unstopped = rows(-1) if effect.strength == ALL else starts & everywhere_if(is_own and effect.kind != NONE)
    cells = shape_from(board, level, shape, starts, ways, color, unstopped)
    if effect.converts.code:
        taken = nothing() if effect.opens_wave else wave.matched | wave.blasted  # what these hit cannot be taken back
        _convert(state, level, effect.converts, cells & ~taken, ways)
    wave.blasted |= cells
    wave.bombed |= cells & everywhere_if(shape.form == COLOR_SHAPE)
    if uses(level, features.DEEP_HITS):
        note_blows(state, level, cells & ~(starts & wave.matched & everywhere_if(is_own)), effect.strength)
    if level.turning_codes and is_lines:
        _note_lines(state, level, shape, starts, ways, unstopped)
    if uses(level, features.PAINT) and cue & WET and effect.paints:
        wet = starts & wave.wet if count(starts) > 1 else starts
        wave.painted |= shape_from(board, level, shape, wet, ways, color, unstopped)
    if uses(level, features.PAINT) and is_lines and effect.kind == NONE and rule_flag_value(level, _LINES_PAINT):
        _paint_lines(state, level, shape, starts, ways)


@inline
def _strike_plainly(state: State, level: PackedLevel, cue: int, cells: Bitboard) -> None:
    effect, kinds = effect_of(level, cue), effect_of(level, cue).removes
    if effect.blast.form != NO_SHAPE:
        _blast(state, level, cue, cells)
    while kinds:
        kind, kinds = level.kinds[lowest_bit(kinds)], kinds & (kinds - 1)
        for place in range(kind.n_sheets):
            sheet = level.sheets[kind.sheets[place]]
            state.board.extra[sheet.scratch + STRIPPED] |= cells & sheet_cells(state.board, sheet)
        state.wave.has_blows = True


@subroutine
def set_off(state: State, level: PackedLevel, cue: int, may_wait: bool) -> None:
    """One that waits and may not is left to the caller."""
    wave, effect = state.wave, effect_of(level, cue)
    wave.has_effects |= effect.hits | effect.removes | effect.changes | effect.changes_where_it_strikes
    if effect.waits and may_wait:
        let_wait(state, cue)
    elif effect.strikes and not effect.waits:
        _strike_plainly(state, level, cue, own_cells(level, cue))
    if effect.hits:
        wave.n_blows[effect.hits - 1] += 1
        wave.has_blows = True
    for _ in range(effect.n_fish):
        let_wait(state, new_cue(level.fish_effect, cue & (MAX_CELLS - 1), NONE, NONE, False))
    if effect.changes:
        plan_change(state, cue)


@inline
def set_off_all(
    state: State, level: PackedLevel, effects: Stretch, index: int, color: int, way: int, is_wet: bool
) -> None:
    for number in range(effects.first, effects.end):
        cue = new_cue(number, index, color, way, is_wet)
        if level.effects[number].is_one_hit:
            let_wait(state, cue)
        else:
            set_off(state, level, cue, True)


@subroutine
def strike(state: State, level: PackedLevel, cue: int, cells: Bitboard) -> None:
    wave, effect = state.wave, effect_of(level, cue)
    _strike_plainly(state, level, cue, cells)
    if not effect.fire.code:
        return
    if effect.area.form != NO_SHAPE:
        cells = area_of(state, level, cue, cells) & plain_tiles(state.board, level)
    wave.blasted |= cells
    wave.painted |= cells & everywhere_if(cue & WET != 0)
    for n in range(count(cells)):
        code = effect.fire.code
        code = level.specials[code].turned if effect.fire.draws_stripe and roll(state, RULES, 2) == 1 else code
        effects = level.specials[code].on_fired
        set_off_all(state, level, effects, nth_index(cells, n), color_of(cue), way_of(cue), cue & WET != 0)


@subroutine
def _review_all_damage(state: State, level: PackedLevel) -> None:
    while uses(level, features.TAKES_HITS) and review_damage(state, level):
        pass


@inline
def _spent_cells(state: State, level: PackedLevel) -> Bitboard:
    """Those that the wave has hit, unless one more blast would take one more layer."""
    cells = hit_cells(state, level)
    for n in range(state.wave.n_struck if rule_flag_value(level, EACH_HIT) and uses(level, features.TAKES_HITS) else 0):
        sheet = level.sheets[state.wave.struck[n]]
        if sheet.traits & features.BY_BLAST and not sheet.traits & features.WALL:
            cells &= ~(state.board.extra[sheet.scratch + DAMAGED] & ~doomed(state, level, sheet))
    return cells


@inline
def _targets(state: State, level: PackedLevel) -> Bitboard:
    """The cells in which a blast would do something."""
    board, shielded = state.board, shielded_tiles(state, level)
    blast = Hits(nothing(), nothing(), nothing(), level.cells, nothing(), nothing(), shielded)
    return (tiles(board, level) & ~shielded) | damaged_by(board, level, blast)


@inline
def _take_waiting(state: State) -> int:
    """The first of the effects that wait on a drawn cell."""
    wave, cells = state.wave, nothing()
    wave.n_waiting -= 1
    if wave.n_waiting == 0:
        return cue_at(wave.waiting, roll(state, RULES, 1))
    for place in range(wave.n_waiting + 1):
        cells |= cell_at(cue_at(wave.waiting, place))
    return take_first(wave.waiting, wave.n_waiting + 1, random_cell(state, RULES, cells), NONE)


@subroutine
def run_waiting(state: State, level: PackedLevel) -> None:
    wave, cue = state.wave, _take_waiting(state)
    effect, origin, unpicked = effect_of(level, cue), own_cells(level, cue), level.cells
    if effect.pick == 0:
        strike(state, level, cue, origin)
    for n_before in range(abs(effect.pick)):
        if n_before > 0:  # damage can reach past a blast
            _review_all_damage(state, level)
        unspent = ~_spent_cells(state, level)
        useful = _targets(state, level) & unspent
        if effect.blast.form == NO_SHAPE and not effect.fire.code:
            choices = cells_of_kinds(state.board, level, effect.removes)
        else:
            choices = useful if not effect.has_of else rows(-1) if effect.pick == ALL else unspent
        cells = pick_cells(state, level, cue, origin, choices & unpicked, useful)
        if not any_set(cells):
            break
        unpicked ^= cells
        if effect.is_one_hit:  # most are fish, which need nothing more
            wave.blasted |= cells
            wave.painted |= cells & everywhere_if(cue & WET != 0 and effect.paints != 0)
            continue
        for n in range(count(cells)):
            picked = moved_to(cue, nth_index(cells, n)) | PICKED
            strike(state, level, picked, cell_at(picked))
            if effect.changes_where_it_strikes:
                plan_change(state, picked)
