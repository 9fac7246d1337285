"""A level as the engine reads it. Nothing here changes in a game."""

from typing import Annotated

from match3np._core.cells import MAX_CELLS, MAX_COLORS, MAX_SIDE
from match3np._engine import features
from match3np._engine.state import FIRST_KIND, MAX_SHEETS, Board
from match3np._jit.decorators import inline
from match3np._jit.structs import Row, Struct, tag_of, tagged, viewer
from match3np._jit.vectors import Bitboard
from match3np._level.keys import MAX_PATHS
from match3np._level.layout import MAX_SCATTERED
from match3np._level.obstacles.kind import MAX_KINDS, SIDES, TRAITS
from match3np._level.rule_flags import RULE_FLAGS
from match3np._level.specials.special import GROUP_SHAPES, MAX_SPECIALS, N_CODES

ALL = -1  # the amount of a goal that asks for all
NONE = -1  # for a place in a row
NEEDED_RECIPE, RENEWED_RECIPE = -2, -3
PLAIN_RECIPE = 0  # a random tile
NO_LIMIT = 1 << 62
MAX_RECIPES = 1024
MAX_PARTS = 6  # a floor, a piece, two marks and two covers
MAX_EFFECTS = 512
N_RANKS = 1 + len(GROUP_SHAPES)  # of groups, where 0 has no shape
MAX_STEPS = 2048  # of all drawn shapes
MAX_OPTIONS_IN_ALL = 4096

ALL_RUNS, NEW_RUNS, RUNS_BEHIND = range(3)
THROUGH_WALLS = len(SIDES)  # the way of a portal or a conveyor
SOUTH_EAST, SOUTH_WEST, NORTH_EAST, NORTH_WEST = range(4)


class Counter(Struct):
    """A number in each cell, with a plane of `Board.extra` for each bit."""

    first: int
    n_bits: int


class Stretch(Struct):
    """Some places in a row."""

    first: int
    end: int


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
    layers: Counter
    countdown: Counter
    notes: Counter  # what its effects keep for each obstacle. The places that they name count from its first
    n_watches: int  # so many of those, from the first, are set by a hit
    presence: int  # the plane that tells where it is
    corners: int  # that of the cells at which its obstacles are counted
    bit_0: int  # the first planes of `layers`. BLANK for those it lacks
    bit_1: int
    bit_2: int
    scratch: int  # the first of the planes that a wave works in
    traits: int
    kind: int
    color: int
    side: int
    points: int
    height: int
    width: int
    host: int  # the kind that it counts as, or NONE
    is_solid: int  # no hit goes past it in the wave that removes it
    values: Annotated[Row[int], len(TRAITS)]  # each trait as a number


class PackedGoal(Struct):
    subject: int  # a place in `State.done`: for an obstacle, that of its obstacles removed
    counter: int  # the same, or the next place for hits
    amount: int
    recipe: int  # what is "needed" for it, or NONE
    sources: int  # a bit for each kind that counts as its own, and for ALL each that can turn into that
    is_buried: int
    is_on_paths: int


NO_SHAPE, SQUARE_SHAPE, RAY_SHAPE, AHEAD_SHAPE, BOARD_SHAPE, COLOR_SHAPE, DRAWN_SHAPE = range(7)


class PackedShape(Struct):
    form: int
    reach: int  # from the center to the side of a square, or of a bundle of rays
    ways: int  # a bit for each direction of its rays
    length: int
    steps: Stretch  # in `PackedLevel.steps`


# The bits of `PackedSet.words`.
PLAIN_CELLS, TILE_CELLS, OBSTACLE_CELLS, NEEDED_CELLS, ALL_CELLS, FREE_CELLS, BARE_CELLS = (1 << n for n in range(7))


class PackedSet(Struct):
    """Each has a bit for each of its members."""

    words: int
    colors: int
    specials: int
    kinds: int


class PackedOption(Struct):
    recipe: int
    bound: int


class PackedChoice(Struct):
    options: Stretch
    is_weighted: int
    memo: int  # of a list, in `State.memos`


class PackedSpecialChoice(Struct):
    code: int
    draws_stripe: int


ON_HIT, ON_REMOVED, ON_COUNT, ON_MOVE, ON_REST, ON_MAKING, N_TRIGGERS = range(7)
ALWAYS, IF_UNJOINED, IF_UNBLOCKED, IF_WANTED, IF_UNCOVERED, IF_CHARGED = range(6)
ANY_ORDER, NEAREST_FIRST, BEST_FIRST = range(3)
NO_MOVE, MOVES_AHEAD, MOVES_UPSTREAM, MOVES_DOWNSTREAM = 0, 5, 6, 7  # between them, 1 + a direction
OWN_COLOR = MAX_COLORS + 1


class PackedEffect(Struct):
    """Where there is no other word on it, 0 is none."""

    kind: int  # that has it, or NONE
    # When
    every: int
    ticks: Counter  # these three are among the sheet's notes
    watch: Counter
    done: Counter
    when: PackedGoal
    condition: int
    joined: int  # a bit for each kind, as in all that follow
    sharers: int
    hits_memo: int
    # Where
    pick: int  # or ALL
    has_of: int
    of: PackedSet
    within: int  # 1 + the steps
    prefer: Stretch  # in `PackedLevel.sets`
    order: int
    area: PackedShape
    # Strikes
    strikes: int
    waits: int  # until nothing else is left to fire
    blast: PackedShape
    strength: int  # or ALL
    paints: int
    is_one_hit: int  # on each cell that it picks, with no need to count it
    converts: PackedSpecialChoice
    opens_wave: int  # as that of a pair does, if it picks no cells
    fire: PackedSpecialChoice
    removes: int
    hits: int  # 1 + a kind
    n_fish: int
    # Changes
    changes: int
    changes_where_it_strikes: int
    is_order_drawn: int
    becomes: PackedChoice
    outlives: int  # it becomes even if the wave has removed it
    gives_way: int  # but then a `becomes` of its `on_removed` does
    put: PackedChoice
    at_most: int
    recolor: int  # from 1
    move: int
    facing: Counter
    stopped_by: int
    destroys: int


class PackedSpecial(Struct):
    """What one code does. A plain blast is told by masks of all cells or none, so that all go in one pass."""

    in_rows: Bitboard
    in_columns: Bitboard
    reaches: Annotated[Row[Bitboard], 3]  # it is a square of side 3, 5 or 7
    on_made: Stretch
    on_fired: Stretch
    primes: int
    family: int  # the code of the preset that it is most like
    turned: int  # the code with the other stripe, or its own
    name: int  # its place in `PackedLevel.codes_by_name`
    rank: int
    heeds_way: int  # that it was swapped


class PackedPair(Struct):
    effects: Stretch
    partner_is_center: int
    primes: int


class PackedPath(Struct):
    cells: Bitboard  # before its end
    end: Bitboard
    rightward: Bitboard  # the cells whose right edge it crosses
    downward: Bitboard


class PackedKind(Struct):
    effects: Annotated[Row[int], N_TRIGGERS + 1]  # where those of each trigger start
    colors: Annotated[Row[int], MAX_COLORS]
    n_colors: int
    note: int  # the first for its colors that are taken, or for being charged
    shrinks: int  # 1 + a direction
    # For bots, of what it does when it is hit or removed:
    is_explosive: int
    unlocks: int  # a bit for each kind that it hits
    serves: int  # and for each that it puts, moves or removes
    gives_needed: int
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
    has_piece: int
    draws_color: int
    loses_color: int
    special: int
    draws_stripe: int
    like_kind: int  # rule 32: a kind, or else a bit for each code of a special, or else its color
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
    first_pieces: Stretch  # in `PackedLevel.options`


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
    fillable: Bitboard  # of those, all into which a piece can come
    renewing: Bitboard  # the others, if they started with a piece
    open_cells: Bitboard  # all without a permanent piece
    exits: Bitboard
    spawner_cells: Bitboard
    eager_spawners: Bitboard  # those whose drops do not wait for their first pieces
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
    avoided_runs: int
    points: int
    multiplier: int
    move_left_points: int
    # Each of these has a bit for each code of a special.
    plain_codes: int  # those that fire in one pass
    staying_codes: int
    self_firing_codes: int  # those that have no color, whatever the rules, and fire when swapped with any tile
    bomb_codes: int
    centered_codes: int  # those whose pairs are listed both ways
    moved_codes: int  # those that heed the move
    turning_codes: int
    fleeting_codes: int
    greeting_codes: int  # those with effects when they are made
    family_codes: Annotated[Row[int], 8]
    codes_by_name: Annotated[Row[int], MAX_SPECIALS]
    bonuses: Annotated[Row[int], MAX_SPECIALS]
    counted_specials: int  # a bit for each name that a goal or an effect counts
    n_special_names: int
    allowed_ranks: int  # a bit for each shape of group that makes a special
    made_by_rank: Annotated[Row[int], N_RANKS]
    made_by_size: Annotated[Row[int], N_RANKS * (MAX_SIDE + 1)]  # by rank and then by tiles, if any special counts them
    counts_tiles: int
    triggers: int  # a bit for each that some kind has
    charging_kinds: int
    whole_kinds: int  # those whose cells count as one
    moved_kinds: int
    n_memos: int
    n_paths: int
    fish_effect: int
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
    end_buried: int  # these come last, so that nothing sees them by chance
    paint_sheet: int
    n_first_left: Counter  # of each spawner's first pieces
    goals: Annotated[Row[PackedGoal], FIRST_KIND + MAX_KINDS]
    deal_row: SpawnerRow
    spawner_rows: Annotated[Row[SpawnerRow], MAX_SIDE]
    specials: Annotated[Row[PackedSpecial], N_CODES]
    sheets: Annotated[Row[PackedSheet], MAX_SHEETS]
    kinds: Annotated[Row[PackedKind], MAX_KINDS]
    start: Board
    effects: Annotated[Row[PackedEffect], MAX_EFFECTS]
    pairs: Annotated[Row[PackedPair], N_CODES * N_CODES]  # by the code at the center, and the other
    sets: Annotated[Row[PackedSet], MAX_RECIPES]
    options: Annotated[Row[PackedOption], MAX_OPTIONS_IN_ALL]
    steps: Annotated[Row[int], 2 * MAX_STEPS]  # rows down and columns to the right, in turn
    paths: Annotated[Row[PackedPath], MAX_PATHS]
    spawners: Annotated[Row[PackedSpawner], MAX_CELLS]  # by cell index
    depths: Annotated[Row[int], MAX_CELLS]  # the same; see `_level.flow` for these two
    downstream: Annotated[Row[Bitboard], MAX_CELLS]
    ahead: Annotated[Row[int], MAX_CELLS]  # the index of the cell that it falls into, or NONE
    behind: Annotated[Row[int], MAX_CELLS]  # that of the only cell that falls into it, or NONE
    ways: Annotated[Row[int], MAX_CELLS]  # the side by which a piece falls out of it
    renewed: Annotated[Row[int], MAX_CELLS]  # recipes
    falls: Route  # all of them if TURNED, else the portals
    conveyors: Route
    scattered: Annotated[Row[int], MAX_SCATTERED]
    recipes: Annotated[Row[Recipe], MAX_RECIPES]
    drops: Annotated[Row[PackedDrop], MAX_RECIPES]
    chances: Annotated[Row[DropChance], MAX_RECIPES]
    flags: Annotated[Row[int], len(RULE_FLAGS)]  # each rule flag as a number; a word is 2, unless it is the default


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
def has_trigger(level: PackedLevel, trigger: int) -> bool:
    return may_use(level, features.WIDE) and level.triggers >> trigger & 1 != 0


@inline
def within(level: PackedLevel, features: int) -> PackedLevel:
    """The level, which has only these features. The compiler then drops the code for all others."""
    return tagged(level, features)


@inline
def is_specialized(level: PackedLevel) -> bool:
    """Whether this code is for some levels only. That for all is compiled once, and called."""
    return tag_of(level) != features.ANY
