"""Bits for rule flags and traits, so that a level pays only for those it uses.

A sheet of obstacles carries the bits of its own traits, and a level those of all its sheets. A trait or flag that the
hottest code need not know takes no bit: the engine reads it by its number.
"""

from itertools import count

from match3np._level.obstacles.kind import TRAITS
from match3np._level.rule_flags import RULE_FLAGS

_bits = (1 << place for place in count())

# Rule flags
CHAIN = next(_bits)
SQUARE = next(_bits)
BLASTS = next(_bits)  # from specials or from effects
OWN_SPECIALS = next(_bits)  # it declares specials or pairs, whose codes take two more planes
COLORLESS = next(_bits)
TAP = next(_bits)
ONE_SPECIAL = next(_bits)
BLAST_ONLY = next(_bits)
BOMB_HITS_BESIDE = next(_bits)
BOMBS_STAY = next(_bits)
BOMBS_VANISH = next(_bits)
AVOID_RUNS = next(_bits)
SLIDE = next(_bits)
DEEP_HITS = next(_bits)  # a wave can take several layers from a cell

# The board
WEIGHTED = next(_bits)  # some colors are other than 1 to n with equal weights
HOLES = next(_bits)
SHELTERED = next(_bits)  # a fall may take more than filling each column from the sky: see `SpawnerRow.sky`
PORTALS = next(_bits)
TURNED = next(_bits)  # gravity does not point down everywhere
CONVEYORS = next(_bits)
TIMED_DROPS = next(_bits)
CHANCE_DROPS = next(_bits)
FIRST_PIECES = next(_bits)
FALL_BEFORE_SPAWN = next(_bits)  # it can matter that all falls end before a piece enters
FIRED_GOALS = next(_bits)
BONUSES = next(_bits)
STARTS_WITH_GAPS = next(_bits)
SCATTER = next(_bits)
TAKES_HITS = next(_bits)  # a wave has sheets to look at
WIDE = next(_bits)  # only the kernels for ANY serve its kinds or flags, so that a new one needs no compile
TRACE = next(_bits)  # follow each piece as it falls, for `Game`

# Traits. Each sheet has one of the first eight.
PAINT = next(_bits)
MARKER = next(_bits)  # or buried
FLOOR = next(_bits)
FIXED = next(_bits)  # a piece that stays in place
MOVING = next(_bits)  # a piece that falls or swaps
MARK = next(_bits)
COVER = next(_bits)
WALL = next(_bits)
BY_MATCH = next(_bits)
BY_BESIDE = next(_bits)
BY_BLAST = next(_bits)
BY_CLEAR = next(_bits)
BY_CLEAR_BESIDE = next(_bits)
BY_COLOR = next(_bits)
BY_EFFECT = next(_bits)  # some effect `hits` it
LASTING = next(_bits)
SWAPS = next(_bits)
PINS = next(_bits)  # a mark whose tile cannot be swapped
ANCHORS = next(_bits)  # a mark whose tile does not fall
EXITS = next(_bits)
STOPS_LINES = next(_bits)
INTRICATE = next(_bits)  # it has a trait without a bit, so it takes the general paths, and bots ask the engine
LARGE = next(_bits)
HOLDS = next(_bits)
HIDES = next(_bits)
SHIELDS = next(_bits)
COUNTDOWN = next(_bits)
MAKES = next(_bits)
EFFECTS = next(_bits)  # of a sheet: when it is hit or removed. Of a level: any but those of its presets and generators
REMOVABLE = next(_bits)  # by an effect
PASSABLE = next(_bits)
ONE_BY_ONE = next(_bits)  # damage does more to it than take one layer from a cell

SPECIALS = SQUARE | BLASTS
DROPS = TIMED_DROPS | CHANCE_DROPS | FIRST_PIECES
PIECE = FIXED | MOVING
OBSTACLES = PAINT | MARKER | FLOOR | PIECE | MARK | COVER | WALL
DAMAGEABLE = BY_MATCH | BY_BESIDE | BY_BLAST | BY_CLEAR | BY_CLEAR_BESIDE
SHIELDED_TILES = COVER | MARK | BOMBS_STAY
CARRIED = MOVING | MARK | AVOID_RUNS | TRACE  # pieces take planes of `Board.extra` along

# The hottest kernels are also compiled for levels within one of these sets, with all else left out.
BARE = WEIGHTED
TILES_ONLY = BARE | HOLES | CHAIN
OPEN = BARE | HOLES | SPECIALS | COLORLESS | TAP | FIRED_GOALS | BONUSES
OPEN |= TAKES_HITS | FLOOR | FIXED | BY_BLAST | BY_CLEAR | SHIELDS
COMMON = OPEN | CHAIN | SLIDE | SHELTERED | PORTALS | CHANCE_DROPS | FALL_BEFORE_SPAWN
COMMON |= MOVING | COVER | BY_MATCH | BY_BESIDE | SWAPS | EXITS | STOPS_LINES | HOLDS | MAKES
ANY = -1


def trait_number(name: str) -> int:
    """Its place in `PackedSheet.values`."""
    return list(TRAITS).index(name)


def flag_number(name: str) -> int:
    """Its place in `PackedLevel.flags`."""
    return list(RULE_FLAGS).index(name)
