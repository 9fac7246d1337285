"""A level as the engine reads it. Nothing here changes in a game."""

from typing import Annotated

from match3np._core.cells import MAX_CELLS, MAX_COLORS, MAX_SIDE
from match3np._engine import features
from match3np._engine.state import FIRST_KIND, MAX_SHEETS, Board
from match3np._jit.decorators import inline
from match3np._jit.structs import Row, Struct, tag_of, tagged, viewer
from match3np._jit.vectors import Bitboard
from match3np._level.layout import MAX_SCATTERED, SPECIAL_NAMES
from match3np._level.obstacles.kind import MAX_KINDS, MAX_MADE_CELLS, SIDES, TRAITS
from match3np._level.rule_flags import RULE_FLAGS

ALL = -1  # the amount of a goal that asks for all
NONE = -1  # for a place in a row
NEEDED_RECIPE = -2
PLAIN_RECIPE = 0  # a random tile
NO_LIMIT = 1 << 62
MAX_RECIPES = 1024
MAX_PARTS = 5  # a floor, a piece, a mark and two covers

ROW_BLAST, COLUMN_BLAST, BOARD_BLAST = -1, -2, -3  # a blast above 0 is a square's side
ALL_RUNS, NEW_RUNS, RUNS_BEHIND = range(3)
THROUGH_WALLS = len(SIDES)  # the way of a portal or a conveyor
SOUTH_EAST, SOUTH_WEST, NORTH_EAST, NORTH_WEST = range(4)


class Counter(Struct):
    """A number in each cell, with a plane of `Board.extra` for each bit."""

    first: int
    n_bits: int


class PackedSheet(Struct):
    """Where one kind lies at one height. The first bitboards hold all cells or none, so that no trait is a branch."""

    by_match: Bitboard
    by_beside: Bitboard
    by_blast: Bitboard
    by_clear: Bitboard
    by_clear_beside: Bitboard
    shields: Bitboard
    loses_layers: Bitboard  # it is not lasting
    is_floor: Bitboard
    is_piece: Bitboard
    is_mark: Bitboard
    has_effects: Bitboard
    corners: Bitboard  # the cells at which an obstacle is counted
    layers: Counter
    countdown: Counter
    presence: int  # the plane that tells where it is
    bit_0: int  # the first planes of `layers`. BLANK for those it lacks
    bit_1: int
    bit_2: int
    memory: int  # the plane of those that were hit since they were last due to make, or BLANK
    scratch: int  # the first of the planes that a wave works in
    traits: int
    kind: int
    color: int
    side: int
    points: int
    area: int  # the cells of one obstacle
    first_large: int  # its objects in `PackedLevel.large`
    end_large: int
    values: Annotated[Row[int], len(TRAITS)]  # each trait as a number


class PackedGoal(Struct):
    subject: int  # a place in `State.done`: for an obstacle, that of its obstacles removed
    counter: int  # the same, or the next place for hits
    amount: int
    recipe: int  # what is "needed" for it, or NONE
    sources: int  # for ALL, a bit for each kind that can turn into its own


class PackedEffect(Struct):
    becomes: int  # a recipe, NEEDED or NONE
    blast: int
    n_fish: int
    hits: int  # a kind, or NONE


class PackedMaking(Struct):
    recipes: Annotated[Row[int], MAX_MADE_CELLS]
    n_recipes: int
    count: int
    every: int
    unless_hit: int
    sharers: int  # a bit for each kind that makes as one, or 0
    reach: int
    is_bare: int


class PackedKind(Struct):
    on_hit: PackedEffect
    on_removed: PackedEffect
    opens_at: PackedGoal
    making: PackedMaking
    sheets: Annotated[Row[int], len(SIDES)]
    n_sheets: int
    traits: int
    goal: int  # its place in `PackedLevel.goals`, or NONE
    is_conserved: int  # its layers on the board and its hits add up to what it started with


class PackedPart(Struct):
    sheet: int
    layers: int
    countdown: int


class Recipe(Struct):
    """A cell to put on the board (rule 42)."""

    parts: Annotated[Row[PackedPart], MAX_PARTS]
    n_parts: int
    traits: int  # of all its parts
    moving_bits: int  # for the color planes, if its piece moves
    color: int  # from 0, or NONE
    draws_color: int
    loses_color: int
    special: int
    draws_stripe: int
    like_kind: int  # rule 32: a kind, or else a bit for each `Special` code, or else its color
    like_specials: int
    exiting_kind: int  # that of its piece if it exits, or NONE


class PackedDrop(Struct):
    spawners: Bitboard
    recipe: int
    at_least: int
    every: int
    at_most: int
    per_move: int
    counter: int  # with `enough`: how many of a kind that exits a goal asks for, and where those that left are counted
    enough: int


class DropChance(Struct):
    bound: int
    drop: int


class SpawnerRow(Struct):
    """Spawners in different columns, which share a queue of tiles: the topmost of each column, or the second, ..."""

    cells: Bitboard
    sky: Bitboard  # the cells straight below them that nothing else feeds, up to a hole or permanent piece
    color_bounds: Annotated[Row[int], MAX_SIDE * MAX_COLORS]  # by column
    n_even_colors: Annotated[Row[int], MAX_SIDE]  # by column: how many it has, if their weights are equal; else 0
    even_colors: Annotated[Row[int], MAX_SIDE]  # and which, for `nibble_at`
    drop_bounds: Annotated[Row[int], MAX_SIDE]  # by column: a draw below it gives some drop
    first_lane: int
    first_col: int
    end_col: int


class PackedSpawner(Struct):
    row: int
    first_chance: int
    end_chance: int


class Shift(Struct):
    """Jumps that can all be made at once: each column goes to one other, and moves up or down as a whole."""

    sources: Bitboard
    targets: Bitboard
    source_columns: Bitboard  # see `pick_columns`
    target_columns: Bitboard
    factors: Bitboard  # by target column, see `rotated`
    back_factors: Bitboard
    way: int  # the side by which a piece leaves


class Route(Struct):
    """Where each of some cells leads."""

    sources: Bitboard
    targets: Bitboard
    has_rivals: int  # several cells lead to one
    n_shifts: int
    shifts: Annotated[Row[Shift], MAX_CELLS]


class PackedLevel(Struct):
    dealt: Bitboard
    frame: Bitboard  # all rows and columns
    cells: Bitboard  # all but the holes
    exits: Bitboard
    spawner_cells: Bitboard
    patient_spawners: Bitboard  # those whose pieces meet others on the way, so that they wait for all falls to end
    ledges: Bitboard  # cells with no fall straight down out of them
    paintable: Bitboard
    slides: Annotated[Row[Bitboard], 8]  # the cells that a slide may leave: 4 * its side + its diagonal
    features: int
    n_rows: int
    n_cols: int
    greatest_depth: int
    moves: int
    n_colors: int  # unless WEIGHTED
    color_weights: Annotated[Row[int], MAX_COLORS]
    wrapped_reach: int
    fish_count: int
    avoided_runs: int
    points: int
    multiplier: int
    move_left_points: int
    bonuses: Annotated[Row[int], len(SPECIAL_NAMES)]
    n_counted_colors: int
    counted_colors: Annotated[Row[int], MAX_COLORS]
    n_goals: int
    n_kinds: int
    n_spawner_rows: int
    n_sky_rows: int  # the later ones have no sky
    n_timed_drops: int  # these come first
    n_drops: int
    n_scattered: int
    # `Board.extra` holds the planes that move with the pieces, those that conveyors move too, and then all others.
    first_carried: int
    end_carried: int
    end_conveyed: int
    end_extra: int
    fresh_plane: int  # with AVOID_RUNS, the new tiles
    # The sheets go from the top down: walls, covers, marks, pieces, floors. Then come those that no wave looks at.
    end_walls: int
    end_covers: int
    end_marks: int
    end_floors: int
    n_sheets: int
    paint_sheet: int
    goals: Annotated[Row[PackedGoal], FIRST_KIND + MAX_KINDS]
    deal_row: SpawnerRow
    spawner_rows: Annotated[Row[SpawnerRow], MAX_SIDE]
    sheets: Annotated[Row[PackedSheet], MAX_SHEETS]
    kinds: Annotated[Row[PackedKind], MAX_KINDS]
    start: Board
    large: Annotated[Row[Bitboard], MAX_CELLS * 2]  # the cells of each large object
    spawners: Annotated[Row[PackedSpawner], MAX_CELLS]  # by cell index
    depths: Annotated[Row[int], MAX_CELLS]  # the same; see `_level.flow` for these two
    downstream: Annotated[Row[Bitboard], MAX_CELLS]
    falls: Route  # all of them if TURNED, else the portals
    conveyors: Route
    scattered: Annotated[Row[int], MAX_SCATTERED]
    recipes: Annotated[Row[Recipe], MAX_RECIPES]
    drops: Annotated[Row[PackedDrop], MAX_RECIPES]
    chances: Annotated[Row[DropChance], MAX_RECIPES]
    flags: Annotated[Row[int], len(RULE_FLAGS)]  # each rule flag that is a number or true or false


level_in = viewer(PackedLevel)


@inline
def uses(level: PackedLevel, features: int) -> bool:
    """Whether the level has any of these features."""
    return (level.features & tag_of(level) & features) != 0


@inline
def may_use(level: PackedLevel, features: int) -> bool:
    """Whether this code serves any level with these. It is a constant, for work that is quicker done than skipped."""
    return tag_of(level) & features != 0


@inline
def rule_flag_value(level: PackedLevel, number: int) -> int:
    """The value of a rule flag that has no bit. It is 0 in the classic preset."""
    return level.flags[number] if may_use(level, features.WIDE) else 0


@inline
def within(level: PackedLevel, features: int) -> PackedLevel:
    """The level, which has only these features. The compiler then drops the code for all others."""
    return tagged(level, features)


@inline
def is_specialized(level: PackedLevel) -> bool:
    """Whether this code is for some levels only. That for all is compiled once, and called."""
    return tag_of(level) != features.ANY
