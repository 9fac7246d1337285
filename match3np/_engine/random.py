"""Seeds, and the random streams of docs/rules.md that they give."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from match3np._jit.bitboards.draws import DRAW_BITS, LANE_STRIDE, mix32
from match3np._jit.decorators import inline

RULES_VERSION = 2
"""Goes up whenever a seed would give other games than before, by a change in the rules or in a bot."""

Rng: TypeAlias = Any
"""Whatever `numpy.random.default_rng` takes."""


def as_seed(rng: Rng) -> int:
    """An integer is the seed. From anything else, one is drawn."""
    if isinstance(rng, int | np.integer):
        if rng < 0:
            raise ValueError(f"rng is {rng}, but a seed cannot be negative")
        return int(rng)
    try:
        generator = np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"rng is {rng!r}, but must be a whole number, a NumPy Generator or None") from None
    # JSON readers and spreadsheets keep no more than 15 digits.
    return int(generator.integers(10**15))


class BotSeed(NamedTuple):
    """The bot's choices get a seed apart from the tiles'."""

    seed: int
    repeats_tiles: bool = False  # every game gets those of game 0


def as_bot_seed(bot_rng: Rng) -> BotSeed | None:
    return None if bot_rng is None else BotSeed(as_seed(bot_rng))


def seed_root(seed: int) -> np.uint64:
    """The 64 bits from which all of a seed's streams derive."""
    root = np.uint64(0)
    with np.errstate(over="ignore"):
        for shift in range(0, max(seed.bit_length(), 1), 64):
            root = mix64((root ^ np.uint64((seed >> shift) % 2**64)) + GOLDEN)
    return root


def chance_bounds(chances: Iterable[float | Fraction]) -> list[int]:
    """For each outcome, the first draw that is past it."""
    return [math.ceil(total * 2**DRAW_BITS) for total in accumulate(Fraction(chance) for chance in chances)]


def color_bounds(weights: Sequence[float]) -> list[int]:
    """For each color, the first draw that is past it."""
    total = sum(map(Fraction, weights))
    return chance_bounds(Fraction(weight) / total for weight in weights)


TILES, DROP_LUCK, DEAL, REDRAWS, SHUFFLES, RULES, BOT, EXTRAS = range(8)
N_STREAMS = 8

GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@inline
def mix64(z: np.uint64) -> np.uint64:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inline
def stream_key(root: np.uint64, game: int, stream: int) -> np.uint64:
    return mix64(mix64(root + np.uint64(game + 1) * GOLDEN) + np.uint64(stream + 1) * GOLDEN)


@inline
def nth_draw(key: np.uint64, lane: int, k: int) -> int:
    """The k-th number of a lane, below 2**DRAW_BITS."""
    start = mix32(np.int64(key) + lane * LANE_STRIDE)
    step = mix32(np.int64(key >> np.uint64(32)) ^ start) | 1
    return mix32(start + k * step) >> (32 - DRAW_BITS)


@inline
def advance(key: np.uint64) -> np.uint64:
    """The key of a stream's next number."""
    return key + GOLDEN


@inline
def below(key: np.uint64, n: int) -> Any:
    """The number from 0 to n - 1 that a key stands for. Advance the key first."""
    return np.int64(((mix64(key) >> np.uint64(32)) * np.uint64(n)) >> np.uint64(32))
