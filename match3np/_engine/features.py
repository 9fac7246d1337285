"""A bit for each mechanic, so that a level pays only for those it uses."""

CHAIN = 1 << 0
SQUARE = 1 << 1
MAKES_STRIPED = 1 << 2
MAKES_WRAPPED = 1 << 3
MAKES_BOMBS = 1 << 4
COLORLESS = 1 << 5
TAP = 1 << 6
WRAPPED_TWICE = 1 << 7
JELLY = 1 << 8
LOCKS = 1 << 9
CRATES = 1 << 10
CHOCOLATE = 1 << 11
SWIRLS = 1 << 12
INGREDIENTS = 1 << 13
SLIDE = 1 << 14
PORTALS = 1 << 15
WEIGHTED = 1 << 16  # the colors are other than 1 to n with equal weights
HOLES = 1 << 17
SHELTERED = 1 << 18  # some cell may be out of the open sky: see `Rules.sky`
OWN_SPAWNERS = 1 << 19  # some spawner has weights, drops or a place of its own
FALL_BEFORE_SPAWN = 1 << 20  # pieces may fall into a spawner's cell, so the order of the two matters
FIRED_GOALS = 1 << 21
BONUSES = 1 << 22
STARTS_WITH_GAPS = 1 << 23
STONES = 1 << 24
TRACE = 1 << 25  # follow each piece as it falls, for `Game`
AUDIT = 1 << 26  # check the invariants after each move

SPECIALS = SQUARE | MAKES_STRIPED | MAKES_WRAPPED | MAKES_BOMBS
FIXED_PIECES = LOCKS | CRATES | CHOCOLATE
BREAKABLE = CRATES | CHOCOLATE | SWIRLS
REMOVABLE = BREAKABLE | JELLY | LOCKS | INGREDIENTS

# The hottest kernels are also compiled for levels within one of these sets, with all else left out.
BARE = WEIGHTED
OPEN = BARE | HOLES | STONES | SPECIALS | COLORLESS | TAP | WRAPPED_TWICE | FIRED_GOALS | BONUSES | JELLY
UNTRACED = ~TRACE
