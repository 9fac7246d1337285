"""What a player sees in a position, and what each move's first wave will hit, without knowing the draws to come."""

from typing import Annotated, NamedTuple

import numpy as np

from match3np._bots.weights import Weights
from match3np._core.cells import MAX_COLORS
from match3np._engine import features
from match3np._engine.goals import is_met, is_wanted, needed_by, traits_of
from match3np._engine.matches import Matches, matches_among, matching_colors, pending_matches
from match3np._engine.moves import (
    Step,
    Steps,
    Swap,
    allowed_steps,
    find_steps,
    matching,
    nth_code,
    swap_corners,
    swap_for_code,
    swapped,
)
from match3np._engine.obstacles.damage import MUFFLES, Hits, damaged_by, hit_cells
from match3np._engine.obstacles.paint import shielding_cells, wet_cells
from match3np._engine.obstacles.sheets import (
    cells_of_kind,
    cells_of_kinds,
    ending_within,
    next_to,
    sheet_cells,
    stepped,
)
from match3np._engine.packed_level import (
    ON_COUNT,
    ON_HIT,
    ON_MOVE,
    PackedGoal,
    PackedKind,
    PackedLevel,
    PackedSheet,
    may_use,
    rule_flag_value,
    uses,
)
from match3np._engine.pieces import ColorPlanes, colors_of, marks, specials, tiles
from match3np._engine.random import RULES, below
from match3np._engine.state import (
    COLOR_0,
    COLOR_1,
    COLOR_2,
    COLORED,
    DOWN,
    IN_PLACE,
    LEFT,
    N_DIRECTIONS,
    RIGHT,
    SCORE,
    SPECIAL_0,
    SPECIAL_1,
    SPECIAL_2,
    SPECIAL_3,
    SPECIAL_4,
    UP,
    Board,
    State,
)
from match3np._engine.turn import swap_and_detect
from match3np._engine.wave import SHIELDS_STOP_PAINT, find_hits
from match3np._jit.bitboards.operations import (
    any_set,
    count,
    count_in,
    down,
    either,
    everywhere_if,
    left,
    lowest_bit,
    neighbors,
    nothing,
    right,
    up,
)
from match3np._jit.decorators import inline, subroutine
from match3np._jit.structs import Row, Struct, on_stack
from match3np._jit.vectors import Bitboard

# The three bits of color come first.
NEEDED_TILES = 3
_N_SWAPPED = NEEDED_TILES + 1

# By direction, in four bits each. A tap goes nowhere.
_WAYS_BACK = sum(way << 4 * direction for direction, way in enumerate((LEFT, UP, RIGHT, DOWN, RIGHT)))


class Swappable(Struct):
    planes: Annotated[Row[Bitboard], _N_SWAPPED]
    differing: Annotated[Row[Bitboard], IN_PLACE * _N_SWAPPED]  # by direction: the cells unlike their neighbor there


class Trial(NamedTuple):
    """A move that is tried."""

    source: Bitboard
    target: Bitboard
    way: int
    way_back: int


@inline
def offer(swappable: Swappable, place: int, plane: Bitboard) -> None:
    across, along, differing = plane ^ left(plane), plane ^ up(plane), swappable.differing
    swappable.planes[place] = plane
    differing[RIGHT * _N_SWAPPED + place], differing[LEFT * _N_SWAPPED + place] = across, right(across)
    differing[DOWN * _N_SWAPPED + place], differing[UP * _N_SWAPPED + place] = along, down(along)


@inline
def trial_of(code: int) -> Trial:
    direction, (source, target) = code >> 8, swap_for_code(code)
    return Trial(source, target, (direction & 3) * _N_SWAPPED, (_WAYS_BACK >> 4 * direction & 3) * _N_SWAPPED)


@inline
def after_swap(swappable: Swappable, place: int, trial: Trial) -> Bitboard:
    source, target, way, way_back = trial
    flips = (swappable.differing[way + place] & source) ^ (swappable.differing[way_back + place] & target)
    return swappable.planes[place] ^ flips


# A countdown is pressing below 2**3 moves, and critical below 2**2.
_PRESSING_BITS, _CRITICAL_BITS = 3, 2
_RENEWS = features.trait_number("renews")


class CellFeatures(Struct):
    needed_tiles: Bitboard  # these move with a swap
    needed_cells: Bitboard
    blockers: Bitboard
    pressing: Bitboard
    critical: Bitboard
    unpainted: Bitboard  # if a goal needs it painted
    exposed: Bitboard  # cells that a match next to them damages
    picky: Bitboard  # obstacles on which a hit may be wasted
    delicate: Bitboard  # a match here does what only the engine can tell
    restless: Bitboard  # and so does moving one of these
    of_interest: Bitboard  # a three elsewhere does nothing but clear its tiles
    tiles: Bitboard
    specials: Bitboard
    swappable: Swappable
    tile_value: int
    key: np.uint64  # for made-up draws


new_cell_features = on_stack(CellFeatures)


@inline
def is_in_the_way(sheet: PackedSheet) -> bool:
    """Whether its obstacles hinder play, and can be got rid of."""
    hinders = features.PIECE | features.COVER | features.WALL
    is_hindrance = sheet.traits & hinders or (sheet.traits & features.MARK and sheet.traits & features.SHIELDS)
    return bool(is_hindrance) and sheet.traits & features.DAMAGEABLE != 0 and not sheet.traits & features.LASTING


@inline
def _is_picky(traits: int) -> bool:
    if traits & (features.BY_COLOR | features.BY_EFFECT | features.REMOVABLE):
        return True
    if traits & features.DAMAGEABLE and not traits & features.BY_BLAST:
        return True
    return not traits & (features.PIECE | features.BY_MATCH | features.BY_CLEAR)


@inline
def _goes_with_its_tile(sheet: PackedSheet, level: PackedLevel) -> bool:
    """Whether this mark changes nothing about what a match hits."""
    kind, sways = level.kinds[sheet.kind], features.SHIELDS | features.BY_BESIDE | features.BY_CLEAR_BESIDE
    return not (sheet.traits & sways or _is_picky(sheet.traits) or kind.is_explosive)


@inline
def _want(cell_features: CellFeatures, state: State, level: PackedLevel, goal: PackedGoal) -> None:
    cells, traits = needed_by(state, level, goal), traits_of(level, goal)
    if goal.subject < MAX_COLORS or (uses(level, features.MARK) and traits & features.MARK):
        cell_features.needed_tiles |= cells
    elif uses(level, features.PAINT) and traits & features.PAINT:
        cell_features.unpainted = cells
    else:
        cell_features.needed_cells |= cells


@inline
def _helps(state: State, level: PackedLevel, kind: PackedKind) -> bool:
    """Whether it is a key to something on the board, or does something for a goal."""
    served = kind.serves
    while served and not is_wanted(state, level, lowest_bit(served)):
        served &= served - 1
    return served != 0 or kind.gives_needed != 0 or any_set(cells_of_kinds(state.board, level, kind.unlocks))


@subroutine
def _heed_kinds(cell_features: CellFeatures, state: State, level: PackedLevel) -> None:
    """Go for keys, and for what opens a lock."""
    for number in range(level.n_kinds):
        kind = level.kinds[number]
        if kind.effects[ON_MOVE] == kind.effects[ON_HIT]:
            continue
        cells = cells_of_kind(state.board, level, number)
        for effect in range(kind.effects[ON_COUNT], kind.effects[ON_MOVE] * any_set(cells)):
            _want(cell_features, state, level, level.effects[effect].when)
        if kind.is_explosive:
            cell_features.delicate |= cells | neighbors(cells)
        if _helps(state, level, kind):
            cell_features.needed_tiles |= cells & everywhere_if(kind.traits & features.MARK != 0)
            cell_features.needed_cells |= cells & everywhere_if(kind.traits & features.MARK == 0)


@inline
def _heed_sheet(cell_features: CellFeatures, board: Board, level: PackedLevel, sheet: PackedSheet) -> None:
    cells, traits = sheet_cells(board, sheet), sheet.traits
    if is_in_the_way(sheet):
        cell_features.blockers |= cells | stepped(cells, sheet.side) if traits & features.WALL else cells
    if (
        _is_picky(traits)
        and not traits & (features.WALL | features.PAINT | features.MARKER)
        and not sheet.values[_RENEWS]
    ):
        cell_features.picky |= cells
    if traits & (features.BY_COLOR | features.INTRICATE):
        cell_features.delicate |= cells | neighbors(cells)
    if traits & features.MARK and not _goes_with_its_tile(sheet, level):
        cell_features.restless |= cells
    if traits & features.COUNTDOWN:
        cell_features.pressing |= ending_within(board, sheet, _PRESSING_BITS) & ~board.barriers.hidden
        cell_features.critical |= ending_within(board, sheet, _CRITICAL_BITS) & ~board.barriers.hidden


@subroutine
def _heed_sheets(cell_features: CellFeatures, state: State, level: PackedLevel) -> None:
    board = state.board
    for place in range(level.n_sheets):
        if any_set(sheet_cells(board, level.sheets[place])):
            _heed_sheet(cell_features, board, level, level.sheets[place])
    if uses(level, features.BY_BESIDE | features.BY_CLEAR_BESIDE):
        beside_all = Hits(nothing(), nothing(), level.cells, nothing(), nothing(), level.cells, nothing())
        cell_features.exposed = damaged_by(board, level, beside_all)
    if uses(level, features.BY_CLEAR_BESIDE) or rule_flag_value(level, MUFFLES):
        cell_features.delicate |= board.barriers.screened | marks(board, level)
    if uses(level, features.PAINT) and rule_flag_value(level, SHIELDS_STOP_PAINT):
        cell_features.unpainted &= ~shielding_cells(board, level)
    cell_features.delicate |= cell_features.picky


@inline
def has_hindrances(level: PackedLevel) -> bool:
    """Whether it may have. If not, the only obstacles are stones, and floors that go as jelly does."""
    return may_use(level, ~features.OPEN)


@inline
def _heed_tiles(cell_features: CellFeatures, board: Board, level: PackedLevel) -> None:
    swappable, (bit_0, bit_1, bit_2, colored) = cell_features.swappable, colors_of(board)
    cell_features.tiles, cell_features.specials = tiles(board, level), specials(board, level)
    cell_features.delicate |= cell_features.specials
    cell_features.restless |= (
        cell_features.specials | ~colored | cell_features.pressing | everywhere_if(uses(level, features.CHAIN))
    )
    offer(swappable, COLOR_0, bit_0)
    offer(swappable, COLOR_1, bit_1)
    offer(swappable, COLOR_2, bit_2)
    offer(swappable, NEEDED_TILES, cell_features.needed_tiles)


@inline
def extract_features(
    cell_features: CellFeatures, state: State, level: PackedLevel, weights: Weights, key: np.uint64
) -> None:
    cell_features.needed_tiles = cell_features.needed_cells = cell_features.unpainted = nothing()
    wants_score = level.n_goals == 0
    for place in range(level.n_goals):
        if level.goals[place].subject == SCORE:
            wants_score = not is_met(state, level, level.goals[place])
        else:
            _want(cell_features, state, level, level.goals[place])
    cell_features.tile_value, cell_features.key = weights.tile + weights.tile_for_score * wants_score, key
    cell_features.of_interest = cell_features.needed_cells
    cell_features.blockers = cell_features.pressing = cell_features.critical = cell_features.exposed = nothing()
    cell_features.picky = cell_features.delicate = cell_features.restless = nothing()
    if has_hindrances(level) and uses(level, features.OBSTACLES):
        _heed_sheets(cell_features, state, level)
        if uses(level, features.EFFECTS):
            _heed_kinds(cell_features, state, level)
        cell_features.of_interest = (
            cell_features.needed_cells
            | cell_features.blockers
            | neighbors(cell_features.exposed)
            | cell_features.delicate
        )
        cell_features.of_interest |= cell_features.pressing | cell_features.unpainted | marks(state.board, level)
    _heed_tiles(cell_features, state.board, level)


@inline
def _single_three(step: Step, allowed: Step) -> Bitboard:
    """The swaps in which this step makes one three and no more, and that is an allowed one."""
    several = (step.ahead & step.before) | (step.between & step.after)
    several |= ((step.ahead | step.before) & (step.between | step.after)) | step.block
    return matching(allowed) & ~several


@inline
def _dull_steps(steps: Steps, of_interest: Bitboard) -> tuple[Bitboard, Bitboard, Bitboard, Bitboard]:
    # The middles of the threes, in a row and in a column, that hold nothing of interest.
    row = ~(of_interest | left(of_interest) | right(of_interest))
    column = ~(of_interest | up(of_interest) | down(of_interest))
    dull = allowed_steps(steps, row, column)
    return (
        _single_three(steps.east, dull.east) & ~matching(steps.west),
        _single_three(steps.west, dull.west) & ~matching(steps.east),
        _single_three(steps.south, dull.south) & ~matching(steps.north),
        _single_three(steps.north, dull.north) & ~matching(steps.south),
    )


@inline
def shortlist(listed: Row[Bitboard], state: State, level: PackedLevel, cell_features: CellFeatures) -> None:
    """List the legal moves, but of the dull ones just one at random: of a needed color, if there is such a move."""
    legal, special, needed_tiles = state.legal, specials(state.board, level), cell_features.needed_tiles
    east, west, south, north = _dull_steps(find_steps(state.board, level), cell_features.of_interest | special)
    dull_across = legal[RIGHT] & (east | west) & ~(special | left(special))
    dull_along = legal[DOWN] & (south | north) & ~(special | up(special))
    across = dull_across & ((east & needed_tiles) | (west & left(needed_tiles)))
    along = dull_along & ((south & needed_tiles) | (north & up(needed_tiles)))
    is_needed = any_set(across | along)
    listed[RIGHT], listed[DOWN] = either(is_needed, across, dull_across), either(is_needed, along, dull_along)
    across, along = legal[RIGHT] ^ dull_across, legal[DOWN] ^ dull_along
    n_dull = count_in(listed, RIGHT) + count_in(listed, DOWN)
    if n_dull > 0:
        kept_across, kept_along = swap_corners(swap_for_code(nth_code(listed, level, below(cell_features.key, n_dull))))
        across, along = across | kept_across, along | kept_along
    listed[RIGHT], listed[DOWN] = across, along
    for direction in range(LEFT, N_DIRECTIONS):
        listed[direction] = legal[direction]


class Foresight(NamedTuple):
    matches: Matches
    moved: Bitboard
    hit: Bitboard
    wasted: Bitboard  # hits that damage nothing, on obstacles that are picky
    painted: Bitboard
    n_primed: int
    is_plain: bool  # no special fires, and no chain is on
    # Where these are after the swap:
    specials: Bitboard
    needed_tiles: Bitboard
    pressing: Bitboard
    critical: Bitboard


@inline
def foresee_at_a_glance(state: State, level: PackedLevel, cell_features: CellFeatures, trial: Trial) -> Foresight:
    """Most moves only clear their matches, and damage what is exposed beside them.

    It holds unless the move swaps what is `restless`, or matches what is `delicate`.
    """
    board, planes = state.board, cell_features.swappable
    bit_0, bit_1 = after_swap(planes, COLOR_0, trial), after_swap(planes, COLOR_1, trial)
    colors = ColorPlanes(bit_0, bit_1, after_swap(planes, COLOR_2, trial), matching_colors(board, level).present)
    matches = matches_among(colors, board, level)
    hit = matches.cells
    if has_hindrances(level):
        hit |= next_to(hit, board, level) & cell_features.exposed
    return Foresight(
        matches=matches,
        moved=trial.source | trial.target,
        hit=hit,
        wasted=nothing(),
        painted=wet_cells(board, level, matches) if uses(level, features.PAINT) else nothing(),
        n_primed=0,
        is_plain=True,
        specials=cell_features.specials,
        needed_tiles=after_swap(planes, NEEDED_TILES, trial),
        pressing=cell_features.pressing,
        critical=cell_features.critical,
    )


@inline
def _try_move(state: State, level: PackedLevel, swap: Swap, key: np.uint64) -> None:
    """Leaves the hits in `state.wave`, and all else as it was. The rules' own draws are made up from the key."""
    board = state.board
    planes, stream = board.planes, state.streams[RULES]
    colors, kinds = colors_of(board), (planes[SPECIAL_0], planes[SPECIAL_1], planes[SPECIAL_2])
    state.streams[RULES] = key
    highest = planes[SPECIAL_3], planes[SPECIAL_4]
    swap_and_detect(state, level, swap)
    state.wave.occasions = 0
    find_hits(state, level)
    state.streams[RULES], state.pending.is_wave_due = stream, False
    planes[COLOR_0], planes[COLOR_1], planes[COLOR_2], planes[COLORED] = colors
    planes[SPECIAL_0], planes[SPECIAL_1], planes[SPECIAL_2] = kinds
    planes[SPECIAL_3], planes[SPECIAL_4] = highest
    for plane in range(level.first_carried, level.end_carried):
        board.extra[plane] = swapped(board.extra[plane], swap)


@inline
def foresee_by_the_engine(state: State, level: PackedLevel, cell_features: CellFeatures, swap: Swap) -> Foresight:
    wave, pressing, critical = state.wave, nothing(), nothing()
    _try_move(state, level, swap, cell_features.key)
    matches, moved, special = pending_matches(state), swap.source | swap.target, swapped(cell_features.specials, swap)
    colorless = moved & ~swapped(matching_colors(state.board, level).present, swap)
    is_firing = any_set(special & (matches.cells | colorless)) | (not any_set(moved & ~special))
    if uses(level, features.COUNTDOWN):
        pressing, critical = swapped(cell_features.pressing, swap), swapped(cell_features.critical, swap)
    return Foresight(
        matches=matches,
        moved=moved,
        hit=hit_cells(state, level),
        wasted=cell_features.picky & ~wave.damaged,
        painted=wave.painted,
        n_primed=count(wave.staying),
        is_plain=not (is_firing | uses(level, features.CHAIN)),
        specials=special,
        needed_tiles=swapped(cell_features.needed_tiles, swap),
        pressing=pressing,
        critical=critical,
    )
