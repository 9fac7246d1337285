"""`m3.Game`, with its turns put into the reference's plain records, so that the two compare with `==`."""

from functools import cache

import numpy as np

import match3np as m3
from tests.reference.board import Position
from tests.reference.game import Turn
from tests.reference.tiles import PRIMED, Tile
from tests.reference.waves import Wave

_tile = cache(Tile)


def plain_position(position):
    """Kept with the position, since most are asked for several times: after one wave, and before the next."""
    if "plain" not in vars(position):
        vars(position)["plain"] = _plain_position(position)
    return position.plain


def plain_codes(codes, position):
    """Where a level declares specials, the reference has one code for all that are primed."""
    return codes if position._specials.are_presets else np.where(codes % 8 >= PRIMED, PRIMED, codes)


def _plain_position(position):
    lines = zip(position.board.tolist(), plain_codes(position.specials, position).tolist(), strict=True)
    # The product's parts are tuples with the fields of the reference's, so they are equal if the fields are.
    return Position([list(map(_tile, *line)) for line in lines], position._parts())


def cells_in(plane):
    rows, cols = plane.nonzero()
    return set(zip(rows.tolist(), cols.tolist(), strict=True))


def codes_in(plane):
    return {cell: int(plane[cell]) for cell in cells_in(plane)}


def plain_wave(wave):
    origin = enumerate(wave.origin.tolist())
    return Wave(
        before=plain_position(wave.before),
        after=plain_position(wave.after),
        matched=cells_in(wave.matched),
        by_conveyor=wave.by_conveyor,
        blasted=cells_in(wave.blasted),
        damaged=cells_in(wave.damaged),
        kinds_hit={name: cells_in(plane) for name, plane in wave.obstacles_hit.items()},
        removed={name: cells_in(plane) for name, plane in wave.obstacles_removed.items()},
        goals=plain_goals(wave.goals),
        hit=cells_in(wave.hit),
        cleared=cells_in(wave.cleared),
        fired=codes_in(plain_codes(wave.fired, wave.before)),
        made=codes_in(wave.made),
        origin={(r, c): tuple(cell) for r, line in origin for c, cell in enumerate(line) if cell != [-1, -1]},
        collected=cells_in(wave.collected),
        n_collected=wave.n_collected,
        n_cleared=wave.n_cleared,
        score=wave.score,
    )


def plain_goals(goals):
    return {goal.name: (goal.done, goal.amount) for goal in goals}


def plain_turn(turn):
    return Turn(
        move=tuple(turn.move),
        before=plain_position(turn.before),
        waves=[plain_wave(wave) for wave in turn.waves],
        after=plain_position(turn.after),
        score=turn.score,
        n_cleared=turn.n_cleared,
        conveyed=plain_wave(turn.conveyed) if turn.conveyed else None,
        made=set(turn.placed),
        shuffled=turn.shuffled,
        goals=plain_goals(turn.goals),
        end_reason=turn.end_reason,
    )


class EngineGame:
    """It answers as the reference's `Game` does."""

    def __init__(self, level, seed=0, number=0):
        """`level` is the keys, or an `m3.Level`."""
        self.game = m3.Game(level if isinstance(level, m3.Level) else m3.Level(**level), rng=seed, number=number)

    def __getattr__(self, name):
        return getattr(self.game, name)

    @property
    def position(self):
        return plain_position(self.game.position)

    @property
    def goals(self):
        return plain_goals(self.game.goals)

    def play(self, move):
        return plain_turn(self.game.play(move))
