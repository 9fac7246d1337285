"""All that changes during a game."""

from collections import Counter, defaultdict

from tests.reference import streams
from tests.reference.board import Board
from tests.reference.streams import Stream


class State(Board):
    def __init__(self, level, seed, number, is_watched=True):
        self.level = level
        self.rules = level.rules
        self.is_watched = is_watched  # or else turns and waves are told without positions and origins
        self.move_number = 0
        self.done = defaultdict(int)  # progress under every goal name, whether or not the level has that goal
        self.hits = defaultdict(int)  # the same for `{ hits = n }`
        self.n_spawned = defaultdict(int)
        self.n_put = defaultdict(int)  # how far each effect is through its lists
        self.hits_when_due = defaultdict(int)  # of generators that share
        self.has_acted = False  # whether this move's `on_move` has gone off
        self.drops_due = set()
        self.fall_cut_off = False
        self.seen = Counter()  # how often each rule came into play, so that tests can tell what they covered
        self.tiles = Stream(seed, number, streams.TILES)
        self.drops = Stream(seed, number, streams.DROPS)
        self.deals = Stream(seed, number, streams.DEAL)
        self.redraws = Stream(seed, number, streams.REDRAWS)
        self.shuffles = Stream(seed, number, streams.SHUFFLES)
        self.chance = Stream(seed, number, streams.RULES)
        self.bot = Stream(seed, number, streams.BOT)
        self.extras = Stream(seed, number, streams.EXTRAS)

    def start_over(self):
        """Each try of the deal begins with this."""
        self.lay_out(self.level.tiles, self.level.parts, self.level.kinds)
        self.n_dropped = defaultdict(int)  # of each timed drop, in this move
        self.first_pieces = {spawner.cell: list(spawner.first) for spawner in self.level.spawners}

    def snapshot(self):
        return self.position() if self.is_watched else None

    def note(self, event, happened=True):
        if happened:
            self.seen[event] += 1
