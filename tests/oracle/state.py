"""All that changes during a game."""

from collections import Counter

from tests.oracle import streams
from tests.oracle.board import Board
from tests.oracle.streams import Stream


class State(Board):
    def __init__(self, level, seed, number):
        self.level = level
        self.rules = level.rules
        self.start_over()
        self.move_number = 0
        self.done = Counter()  # progress under every goal name, whether or not the level has that goal
        self.hits = Counter()  # the same for `{ hits = n }`
        self.n_spawned = Counter()
        self.n_made = Counter()  # how far each kind is through its list
        self.kinds_hit = set()  # since they were last due to make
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
        self.lay_out(self.level.tiles, self.level.parts, self.level.kinds)
        self.n_dropped = Counter()  # of each timed drop, in this move

    def note(self, event, happened=True):
        if happened:
            self.seen[event] += 1
