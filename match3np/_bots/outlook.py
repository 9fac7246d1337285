"""What a player sees in a position before weighing any move: which cells matter, and why."""

import numpy as np

from match3np._bitboard.operations import any_set, everywhere_if, neighbors, nothing
from match3np._bots.trial_swaps import NEEDED_TILES, Swappable, offer
from match3np._bots.weights import Weights
from match3np._core.cells import MAX_COLORS
from match3np._engine import features
from match3np._engine.goals import is_met, needed_by, traits_of
from match3np._engine.obstacles.barriers import stepped
from match3np._engine.obstacles.countdowns import ending_within
from match3np._engine.obstacles.harm import Hits, damaged_by
from match3np._engine.obstacles.sheets import cells_of, cells_of_kind
from match3np._engine.packed_level import (
    NEEDED_RECIPE,
    NONE,
    PackedEffect,
    PackedGoal,
    PackedLevel,
    PackedSheet,
    may_use,
    uses,
)
from match3np._engine.pieces import colors_of, marks, specials, tiles
from match3np._engine.state import COLOR_0, COLOR_1, COLOR_2, SCORE, Board, State
from match3np._jit.decorators import inline, subroutine
from match3np._jit.structs import Struct, on_stack
from match3np._jit.vectors import Bitboard

# A countdown is pressing below 2**3 moves, and critical below 2**2.
_PRESSING_BITS, _CRITICAL_BITS = 3, 2


class Outlook(Struct):
    needed_tiles: Bitboard  # these move with a swap
    needed_cells: Bitboard
    blockers: Bitboard
    pressing: Bitboard
    critical: Bitboard
    unpainted: Bitboard  # if a goal needs it painted
    exposed: Bitboard  # cells that a match next to them damages
    picky: Bitboard  # things on which a hit may be wasted
    delicate: Bitboard  # a match here does what only the engine can tell
    restless: Bitboard  # and so does moving one of these
    of_interest: Bitboard  # a three elsewhere does nothing but clear its tiles
    tiles: Bitboard
    specials: Bitboard
    swappable: Swappable
    tile_worth: int
    key: np.uint64  # for made-up draws


new_outlook = on_stack(Outlook)


@inline
def is_in_the_way(sheet: PackedSheet) -> bool:
    """Whether its things hinder play, and can be got rid of."""
    hinders = features.PIECE | features.COVER | features.WALL
    is_hindrance = sheet.traits & hinders or (sheet.traits & features.MARK and sheet.traits & features.SHIELDS)
    return bool(is_hindrance) and sheet.traits & features.HARMABLE != 0 and not sheet.traits & features.LASTING


@inline
def _is_picky(traits: int) -> bool:
    if traits & (features.BY_COLOR | features.BY_EFFECT | features.OPENS):
        return True
    if traits & features.HARMABLE and not traits & features.BY_BLAST:
        return True
    return not traits & (features.PIECE | features.BY_MATCH | features.BY_CLEAR)


@inline
def _goes_with_its_tile(sheet: PackedSheet, level: PackedLevel) -> bool:
    """Whether this mark changes nothing about what a match hits."""
    kind, sways = level.kinds[sheet.kind], features.SHIELDS | features.BY_BESIDE | features.BY_CLEAR_BESIDE
    return not (
        sheet.traits & sways
        or _is_picky(sheet.traits)
        or _blasts(level, kind.on_hit)
        or _blasts(level, kind.on_removed)
    )


@inline
def _want(outlook: Outlook, state: State, level: PackedLevel, goal: PackedGoal) -> None:
    cells, traits = needed_by(state, level, goal), traits_of(level, goal)
    if goal.subject < MAX_COLORS or (uses(level, features.MARK) and traits & features.MARK):
        outlook.needed_tiles |= cells
    elif uses(level, features.PAINT) and traits & features.PAINT:
        outlook.unpainted = cells
    else:
        outlook.needed_cells |= cells


@inline
def _is_wanted(state: State, level: PackedLevel, kind: int) -> bool:
    goal = NONE if kind == NONE else level.kinds[kind].goal
    return goal != NONE and not is_met(state, level, level.goals[goal])


@inline
def _helps(state: State, level: PackedLevel, effect: PackedEffect) -> bool:
    """Whether it is a key to something on the board, or gives what a goal needs."""
    if effect.hits != NONE and any_set(cells_of_kind(state.board, level, effect.hits)):
        return True
    if effect.becomes < 0:
        return effect.becomes == NEEDED_RECIPE
    return _is_wanted(state, level, level.recipes[effect.becomes].like_kind)


@inline
def _blasts(level: PackedLevel, effect: PackedEffect) -> bool:
    is_fuse = effect.hits != NONE and level.kinds[effect.hits].traits & features.EFFECTS != 0
    return is_fuse or effect.blast != 0 or effect.n_fish > 0


@subroutine
def _heed_kinds(outlook: Outlook, state: State, level: PackedLevel) -> None:
    """Go for keys, and for what opens a lock."""
    for number in range(level.n_kinds):
        kind = level.kinds[number]
        if not kind.traits & (features.OPENS | features.EFFECTS):
            continue
        cells = cells_of_kind(state.board, level, number)
        if kind.traits & features.OPENS and any_set(cells):
            _want(outlook, state, level, kind.opens_at)
            outlook.delicate |= everywhere_if(is_met(state, level, kind.opens_at))
        if kind.traits & features.EFFECTS:
            if _blasts(level, kind.on_hit) or _blasts(level, kind.on_removed):
                outlook.delicate |= cells | neighbors(cells)
            if _helps(state, level, kind.on_hit) or _helps(state, level, kind.on_removed):
                outlook.needed_tiles |= cells & everywhere_if(kind.traits & features.MARK != 0)
                outlook.needed_cells |= cells & everywhere_if(kind.traits & features.MARK == 0)


@inline
def _heed_sheet(outlook: Outlook, board: Board, level: PackedLevel, sheet: PackedSheet) -> None:
    cells, traits = cells_of(board, sheet), sheet.traits
    if is_in_the_way(sheet):
        outlook.blockers |= cells | stepped(cells, sheet.side) if traits & features.WALL else cells
    if _is_picky(traits) and not traits & (features.WALL | features.PAINT):
        outlook.picky |= cells
    if traits & (features.BY_COLOR | features.UNRAVELS):
        outlook.delicate |= cells | neighbors(cells)
    if traits & features.MARK and not _goes_with_its_tile(sheet, level):
        outlook.restless |= cells
    if traits & features.COUNTDOWN:
        outlook.pressing |= ending_within(board, sheet, _PRESSING_BITS) & ~board.barriers.hidden
        outlook.critical |= ending_within(board, sheet, _CRITICAL_BITS) & ~board.barriers.hidden


@subroutine
def _heed_sheets(outlook: Outlook, state: State, level: PackedLevel) -> None:
    board = state.board
    for place in range(level.n_sheets):
        if any_set(cells_of(board, level.sheets[place])):
            _heed_sheet(outlook, board, level, level.sheets[place])
    if uses(level, features.BY_BESIDE | features.BY_CLEAR_BESIDE):
        beside_all = Hits(nothing(), nothing(), level.cells, nothing(), nothing(), level.cells, nothing())
        outlook.exposed = damaged_by(board, level, beside_all)
    if uses(level, features.BY_CLEAR_BESIDE):
        outlook.delicate |= board.barriers.screened | marks(board, level)
    outlook.delicate |= outlook.picky


@inline
def has_hindrances(level: PackedLevel) -> bool:
    """Whether it may have. If not, the only obstacles are stones, and floors that go as jelly does."""
    return may_use(level, ~features.OPEN)


@inline
def _heed_tiles(outlook: Outlook, board: Board, level: PackedLevel) -> None:
    swappable, (bit_0, bit_1, bit_2, colored) = outlook.swappable, colors_of(board)
    outlook.tiles, outlook.specials = tiles(board, level), specials(board, level)
    outlook.delicate |= outlook.specials
    outlook.restless |= outlook.specials | ~colored | outlook.pressing | everywhere_if(uses(level, features.CHAIN))
    offer(swappable, COLOR_0, bit_0)
    offer(swappable, COLOR_1, bit_1)
    offer(swappable, COLOR_2, bit_2)
    offer(swappable, NEEDED_TILES, outlook.needed_tiles)


@inline
def survey(outlook: Outlook, state: State, level: PackedLevel, weights: Weights, key: np.uint64) -> None:
    outlook.needed_tiles = outlook.needed_cells = outlook.unpainted = nothing()
    wants_score = level.n_goals == 0
    for place in range(level.n_goals):
        if level.goals[place].subject == SCORE:
            wants_score = not is_met(state, level, level.goals[place])
        else:
            _want(outlook, state, level, level.goals[place])
    outlook.tile_worth, outlook.key = weights.tile + weights.tile_for_score * wants_score, key
    outlook.of_interest = outlook.needed_cells
    outlook.blockers = outlook.pressing = outlook.critical = outlook.exposed = nothing()
    outlook.picky = outlook.delicate = outlook.restless = nothing()
    if has_hindrances(level) and uses(level, features.OBSTACLES):
        _heed_sheets(outlook, state, level)
        if uses(level, features.EFFECTS | features.OPENS):
            _heed_kinds(outlook, state, level)
        outlook.of_interest = outlook.needed_cells | outlook.blockers | neighbors(outlook.exposed) | outlook.delicate
        outlook.of_interest |= outlook.pressing | outlook.unpainted | marks(state.board, level)
    _heed_tiles(outlook, state.board, level)
