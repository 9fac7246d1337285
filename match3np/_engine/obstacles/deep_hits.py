"""Counting the hits on each obstacle, where a wave can take more than one layer from a cell (rule 58)."""

from typing import NamedTuple

from match3np._engine import features
from match3np._engine.matches import groups_of, pending_matches
from match3np._engine.obstacles.damage import UNRAVELS, Hits, find_damage, hits_of, layers_of, list_struck, unravelled
from match3np._engine.obstacles.sheets import next_to, sheet_cells, stepped, whole_instances
from match3np._engine.obstacles.tallies import (
    Tally,
    at_least_one_in,
    full_in,
    greater,
    less,
    load_tally,
    number_in,
    one_in,
    only_in,
    plus,
    several,
    some,
    store_tally,
)
from match3np._engine.packed_level import ALL, PackedLevel, PackedSheet, rule_flag_value, uses
from match3np._engine.pieces import of_color, with_codes
from match3np._engine.state import DAMAGED, SURPLUS, Board, State
from match3np._jit.bitboards.operations import (
    any_set,
    cell_at,
    count,
    everywhere_if,
    first_index,
    lowest_bit,
    neighbors,
    nothing,
    rows,
)
from match3np._jit.decorators import inline, subroutine
from match3np._jit.structs import Row
from match3np._jit.vectors import Bitboard, rarely
from match3np._level.obstacles.kind import MAX_LAYERS

EACH_HIT = features.flag_number("damage")


class _Coming(NamedTuple):
    """What reaches a height in each cell."""

    n_spent: Tally  # the matches that have been used up above; all, under a shield that matches did not remove
    blows: Tally


@inline
def _add_blows(level: PackedLevel, planes: Row[Bitboard], cells: Bitboard, strength: int) -> None:
    blows, more = load_tally(planes, 0), number_in(cells, MAX_LAYERS if strength == ALL else strength)
    store_tally(planes, 0, plus(blows, more) if rule_flag_value(level, EACH_HIT) else greater(blows, more))


@subroutine
def note_blows(state: State, level: PackedLevel, blast: Bitboard, strength: int) -> None:
    board, wave, kinds = state.board, state.wave, level.whole_kinds
    _add_blows(level, wave.blows, blast, strength)
    wave.crushed |= blast & everywhere_if(strength == ALL)
    while kinds:
        sheet, kinds = level.sheets[level.kinds[lowest_bit(kinds)].sheets[0]], kinds & (kinds - 1)
        exposed = sheet_cells(board, sheet) & ~board.barriers.screened
        _add_blows(level, wave.blows_on_whole, whole_instances(board, sheet, blast & exposed), strength)


@subroutine
def _groups_beside(state: State, level: PackedLevel, cells: Bitboard) -> Tally:
    """How many groups with any of these cells are next to each cell. All that are in no group are one."""
    board, matches = state.board, pending_matches(state)
    tally, cells = one_in(next_to(cells & ~matches.cells, board, level)), cells & matches.cells
    while any_set(cells):
        group = groups_of(matches, cell_at(first_index(cells)))
        tally, cells = plus(tally, one_in(next_to(cells & group, board, level))), cells & ~group
    return tally


@inline
def _note_hits(board: Board, sheet: PackedSheet, n_hits: Tally) -> None:
    board.extra[sheet.scratch + DAMAGED] |= some(n_hits)
    store_tally(board.extra, sheet.scratch + SURPLUS, less(n_hits, one_in(some(n_hits))))


@inline
def _count_on_walls(board: Board, sheet: PackedSheet, blows: Tally) -> None:
    back = (sheet.side + 2) & 3
    beyond = Tally(stepped(blows.ones, back), stepped(blows.twos, back), stepped(blows.fours, back))
    _note_hits(board, sheet, only_in(greater(blows, beyond), sheet_cells(board, sheet) & sheet.by_blast))


@inline
def _count_on(
    state: State, level: PackedLevel, sheet: PackedSheet, hits: Hits, beside: Tally, coming: _Coming, cells: Bitboard
) -> _Coming:
    """Gives what goes on past the sheet."""
    board, through = state.board, hits.matched & sheet.by_match & ~(hits.kept & sheet.is_floor)
    if rarely(sheet.traits & features.BY_COLOR != 0):
        through &= of_color(board, sheet.color)
        beside = _groups_beside(state, level, hits.as_matched & of_color(board, sheet.color))
    cleared = hits.cleared & sheet.by_clear
    n_matches = at_least_one_in(only_in(beside, sheet.by_beside), through | (cleared & hits.matched))
    n_matches = only_in(less(n_matches, coming.n_spent), cells)
    blows = only_in(coming.blows, ~(hits.kept & sheet.is_floor & cells))
    n_hits = plus(n_matches, only_in(blows, cells & sheet.by_blast))
    n_hits = at_least_one_in(n_hits, cells & cleared & some(blows))
    if rarely((level.kinds[sheet.kind].shrinks | (level.whole_kinds >> sheet.kind & 1)) != 0):
        n_hits = one_in(nothing())
    _note_hits(board, sheet, n_hits)
    shields, layers = cells & sheet.shields, layers_of(board, sheet)
    left = less(layers, n_matches)
    standing = shields if sheet.is_solid else shields & some(left)
    stopping = standing if sheet.is_solid else standing & ~sheet.by_blast
    blows = full_in(less(blows, only_in(left, standing)), state.wave.crushed & some(blows))
    return _Coming(full_in(plus(coming.n_spent, only_in(layers, shields)), standing), only_in(blows, ~stopping))


@subroutine
def count_hits(state: State, level: PackedLevel) -> bool:
    """Adds to what `find_damage` has found. Tells whether blasts now reach tiles that were shielded."""
    board, wave, hits = state.board, state.wave, hits_of(state, level)
    blows = load_tally(wave.blows, 0)
    # A hit beyond the first can only count where there was a first. Walls lie between cells.
    possible = rows(-1) if wave.struck[0] < level.end_walls else wave.damaged
    beside = _groups_beside(state, level, hits.as_matched & neighbors(possible))
    deep = several(blows)
    if rule_flag_value(level, EACH_HIT):
        deep |= several(beside) | (some(blows) & (hits.matched | some(beside)))
    deep &= possible
    if not any_set(deep):
        return False
    wave.is_deep, coming, reached = True, _Coming(one_in(nothing()), only_in(blows, deep)), nothing()
    has_new_sheets = False
    for place in range(level.end_floors):
        sheet = level.sheets[place]
        cells, was_damaged = sheet_cells(board, sheet) & deep, any_set(board.extra[sheet.scratch + DAMAGED])
        if place < level.end_walls:
            _count_on_walls(board, sheet, blows)
        elif any_set(cells):
            coming = _count_on(state, level, sheet, hits, beside, coming, cells)
            wave.damaged |= board.extra[sheet.scratch + DAMAGED]
            if sheet.values[UNRAVELS]:
                left = less(layers_of(board, sheet), load_tally(board.extra, sheet.scratch + SURPLUS))
                hurt = board.extra[sheet.scratch + DAMAGED]
                hurt |= unravelled(board, level, sheet, hurt & ~several(left))
                board.extra[sheet.scratch + DAMAGED], wave.damaged = hurt, wave.damaged | hurt
        else:
            store_tally(board.extra, sheet.scratch + SURPLUS, one_in(nothing()))
        has_new_sheets |= was_damaged != any_set(board.extra[sheet.scratch + DAMAGED])
        if place + 1 == level.end_marks:
            reached = some(coming.blows) & wave.shielded
    if has_new_sheets:
        list_struck(state, level)
    if uses(level, features.BOMBS_STAY):
        reached &= ~with_codes(board, level, level.bomb_codes)
    wave.shielded ^= reached
    return any_set(reached)


@inline
def review_damage(state: State, level: PackedLevel) -> bool:
    """Work out what the hits so far damage. Tells whether that has uncovered tiles, so that it must be done again."""
    wave = state.wave
    wave.damaged = find_damage(state, level, hits_of(state, level))
    return (
        rarely(uses(level, features.DEEP_HITS))
        and wave.n_struck > 0
        and (any_set(wave.blasted) or count(wave.matched) > 5)
        and count_hits(state, level)
    )
