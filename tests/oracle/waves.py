"""Rules 3, 11 and 22 to 29: one wave, from its matches to the end of its fall."""

from typing import NamedTuple

from tests.oracle.blasts import Blasts
from tests.oracle.falling import Fall
from tests.oracle.goals import BLOCKER_GOALS
from tests.oracle.groups import specials_made
from tests.oracle.matches import in_matches, matched_cells
from tests.oracle.pieces import (
    CHOCOLATE,
    COLOR_NAMES,
    CRATE,
    EMPTY,
    KIND_NAMES,
    PRIMED,
    PRIMED_WIDE,
    SWIRL,
    colors_of,
    is_primed,
    is_tile,
)
from tests.oracle.state import Position

MAX_SCORE = 2**62


class Wave(NamedTuple):
    before: Position
    after: Position
    matched: set
    hit: set
    cleared: set
    fired: dict
    made: dict
    origin: dict  # for each piece of `after` that is not new, its cell in `before`
    collected: set
    n_collected: int
    n_cleared: int
    score: int


def wave_to_come(state):
    """Rule 7."""
    primed = any(is_primed(piece) for line in state.board for piece in line)
    return primed or bool(in_matches(colors_of(state.board), state.rules.square))


def run_wave(state, number, move):
    """Play wave `number` of a move, from 1. `move` is None after the first."""
    before, colors = state.position(), colors_of(state.board)
    matched = matched_cells(colors, state.rules.square, state.rules.chain)
    if state.rules.chain and matched != in_matches(colors, state.rules.square):
        state.seen["chain"] += 1
    swapped = {move[:2], move[2:]} if move and move[:2] != move[2:] else set()
    new_pieces = specials_made(state, colors, swapped)
    blasts = Blasts(state, matched, new_pieces)
    blasts.work_out(move)

    cleared = set()
    for cell in blasts.hit:
        if cell in blasts.primed:
            state[cell] = state[cell]._replace(special=blasts.primed[cell])
        elif take_hit(state, cell):
            state[cell] = new_pieces.get(cell, EMPTY)
            cleared.add(cell)
    made = {cell: piece.special for cell, piece in new_pieces.items()}
    n_cleared = sum(is_tile(before.board[row][col]) for row, col in cleared)
    count_specials(state, blasts.fired, made)
    score = add_score(state, number, n_cleared, made)

    fall = Fall(state, state.level.exits)
    fall.run()
    state.fall_cut_off = fall.endless
    return Wave(
        before=before,
        after=state.position(),
        matched=matched,
        hit=blasts.hit,
        cleared=cleared,
        fired=blasts.fired,
        made=made,
        origin=fall.origin,
        collected=set(fall.collected),
        n_collected=len(fall.collected),
        n_cleared=n_cleared,
        score=score,
    )


def take_hit(state, cell):
    """Rules 22 and 23. Returns whether the piece is gone."""
    piece = state[cell]
    if piece.locked:
        state[cell] = piece._replace(locked=False)
        state.done["locks"] += 1
        state.seen["lock off a " + ("special" if piece.special else "blocker" if piece.blocker else "tile")] += 1
        return False
    if piece.blocker == CRATE and piece.layers > 1:
        state[cell] = piece._replace(layers=piece.layers - 1)
        state.seen["layer off a crate"] += 1
        return False
    if piece.blocker in (CRATE, CHOCOLATE, SWIRL):
        state.done[BLOCKER_GOALS[piece.blocker]] += 1
        return True
    if piece.blocker:
        return False
    if state.jelly[cell[0]][cell[1]]:
        state.jelly[cell[0]][cell[1]] -= 1
        state.done["jelly"] += 1
        state.seen["jelly off an empty cell"] += piece == EMPTY
    if piece.color:
        state.done[COLOR_NAMES[piece.color - 1]] += 1
    return piece != EMPTY


def count_specials(state, fired, made):
    for special in fired.values():
        if special in (PRIMED, PRIMED_WIDE):
            state.seen["second blast" if special == PRIMED else "wide second blast"] += 1
        else:
            state.done[KIND_NAMES[special]] += 1
    state.seen.update("made " + KIND_NAMES[special] for special in made.values())


def add_score(state, number, n_cleared, made):
    """Rule 11. Returns the wave's points."""
    scoring = state.level.scoring
    points = n_cleared * scoring["points"] * (1 + scoring["multiplier"] * (number - 1))
    points += sum(scoring[KIND_NAMES[special]] for special in made.values())
    state.done["score"] = min(state.done["score"] + points, MAX_SCORE)
    return points
