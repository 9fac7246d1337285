"""The section "Random draws"."""

from bisect import bisect_right
from fractions import Fraction
from functools import cache, lru_cache
from itertools import accumulate
from math import ceil
from operator import itemgetter

GOLDEN = 0x9E3779B97F4A7C15
BITS_64 = 2**64 - 1
BITS_32 = 2**32 - 1
TILES, DROPS, DEAL, REDRAWS, SHUFFLES, RULES, BOT, EXTRAS = range(8)

column_order = itemgetter(1, 0)


def mix64(z):
    z &= BITS_64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & BITS_64
    z = (z ^ z >> 27) * 0x94D049BB133111EB & BITS_64
    return z ^ z >> 31


def mix32(x):
    x &= BITS_32
    x = (x ^ x >> 16) * 0x21F0AAAD & BITS_32
    x = (x ^ x >> 15) * 0x735A2D97 & BITS_32
    return x ^ x >> 15


@lru_cache
def root_of(seed):
    root = 0
    while True:
        root = mix64((root ^ seed & BITS_64) + GOLDEN)
        seed >>= 64
        if not seed:
            return root


@lru_cache
def lane_of(key, lane):
    start = mix32((key & BITS_32) + lane * 0x9E3779B9)
    return start, mix32(key >> 32 ^ start) | 1


class Stream:
    def __init__(self, seed, game, number):
        self.key = mix64(mix64(root_of(seed) + (game + 1) * GOLDEN) + (number + 1) * GOLDEN)

    def draw(self, lane, k):
        start, step = lane_of(self.key, lane)
        return mix32(start + k * step) >> 8

    def below(self, n):
        self.key = self.key + GOLDEN & BITS_64
        return (mix64(self.key) >> 32) * n >> 32

    def one_of(self, instances):
        return instances[self.below(len(instances))]

    def one_cell(self, cells):
        return self.one_of(sorted(cells, key=column_order))

    def one_order(self):
        """One of the eight ways to read the board, as a key to sort cells by."""
        number = self.below(8)
        col_sign, row_sign, by_columns = -1 if number & 1 else 1, -1 if number & 2 else 1, number & 4
        return lambda cell: (row_sign * cell[0], col_sign * cell[1])[:: -1 if by_columns else 1]

    def pick(self, amounts):
        """A color, by a list of shares or counts that starts with color 1."""
        return first_above(list(accumulate(amounts)), self.below(sum(amounts)))


@cache
def chance_bounds(chances):
    return [ceil(2**24 * so_far) for so_far in accumulate(map(Fraction, chances))]


@cache
def weight_bounds(weights):
    total = sum(map(Fraction, weights))
    return chance_bounds(tuple(Fraction(weight) / total for weight in weights))


def shares(bounds):
    return [bound - before for before, bound in zip([0, *bounds], bounds, strict=False)]


def first_above(bounds, value):
    """The place, from 1, of the first bound above the value, or None."""
    place = bisect_right(bounds, value)
    return place + 1 if place < len(bounds) else None
