"""All that changes during a game."""

from collections import Counter
from typing import NamedTuple

from tests.oracle import streams
from tests.oracle.classic import copied
from tests.oracle.streams import Stream


class Position(NamedTuple):
    board: list
    jelly: list


class State:
    def __init__(self, level, seed, number):
        self.level = level
        self.rules = level.rules
        self.board = copied(level.board)
        self.jelly = copied(level.jelly)
        self.done = Counter()  # progress under every goal name, whether or not the level has that goal
        self.n_spawned = Counter()
        self.fall_cut_off = False
        self.seen = Counter()  # how often each rule came into play, so that tests can tell what they covered
        self.tiles = Stream(seed, number, streams.TILES)
        self.drops = Stream(seed, number, streams.DROPS)
        self.deals = Stream(seed, number, streams.DEAL)
        self.redraws = Stream(seed, number, streams.REDRAWS)
        self.shuffles = Stream(seed, number, streams.SHUFFLES)
        self.chance = Stream(seed, number, streams.RULES)
        self.bot = Stream(seed, number, streams.BOT)

    def __getitem__(self, cell):
        return self.board[cell[0]][cell[1]]

    def __setitem__(self, cell, piece):
        self.board[cell[0]][cell[1]] = piece

    def position(self):
        return Position(copied(self.board), copied(self.jelly))
