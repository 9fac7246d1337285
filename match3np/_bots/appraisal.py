"""What a move looks worth to a player who sees the board, but not the tiles to come. Bots and hints both use it."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from match3np._bitboard.counting import count
from match3np._bitboard.operations import any_set, lowest_bit, neighbors, nothing, row_bits, rows
from match3np._bots.shortlist import shortlist
from match3np._core.cells import MAX_COLORS
from match3np._engine import features, goals
from match3np._engine.blockers import breakable
from match3np._engine.groups import special_for
from match3np._engine.matches import Matches, find_matches
from match3np._engine.moves import Swap, count_moves, list_codes, list_moves, swap_for_code, swapped
from match3np._engine.pieces import NO_SPECIAL, Colors, colors_of, copy_board, locks, specials, tiles
from match3np._engine.spawning import reset_spawners
from match3np._engine.state import MAX_CELLS, N_DIRECTIONS, Rules, State, uses
from match3np._engine.turn import begin_move
from match3np._engine.wave import find_hits, play_wave_by_call
from match3np._jit.decorators import inline, subroutine
from match3np._jit.structs import Row, Struct, copy_into, on_stack, viewer
from match3np._jit.vectors import Bitboard
from match3np._random.streams import BOT, GOLDEN, N_STREAMS, RULES, advance, below, mix64, stream_key

CERTAIN = 1 << 16


class Taste(Struct):
    """What a player gives for each thing, in whole numbers, so that choices are the same on every CPU."""

    tile: int
    tile_for_score: int  # on top of that, while score is a goal or there is none
    needed_cell: int
    blocker: int
    making: Annotated[Row[int], 8]  # by kind of special
    second_blast: int
    pairing: int  # leaving two specials next to each other
    row: int
    open_move: int
    attention: int  # the chance, out of CERTAIN, to notice a move
    noise: int  # the most that is added to a worth at random
    skips_dull_moves: int  # set if all dull moves of a color are worth the same, and none is misjudged
    budget: int  # moves that a search may imagine


taste_in = viewer(Taste)


class _Moves(Struct):
    """A turn's moves. Listing them before any is weighed spares the processor a guess for each."""

    codes: Annotated[Row[int], MAX_CELLS * N_DIRECTIONS]
    noticed: Annotated[Row[int], MAX_CELLS * N_DIRECTIONS]  # places in `codes`


_new_moves = on_stack(_Moves)


class Outlook(NamedTuple):
    """What stays the same for all moves of a turn."""

    needed_tiles: Bitboard  # these move with a swap
    needed_cells: Bitboard
    breakable: Bitboard
    blockers: Bitboard
    tile_worth: int
    key: np.uint64  # for made-up draws


@inline
def outlook_of(state: State, rules: Rules, taste: Taste, key: np.uint64) -> Outlook:
    needed_tiles = needed_cells = nothing()
    for position in range(rules.n_goals):
        goal = rules.goals[position]
        if goal < MAX_COLORS:
            needed_tiles |= goals.needed_by(state, rules, goal)
        elif goal != goals.SCORE:
            needed_cells |= goals.needed_by(state, rules, goal)
    wants_score = rules.n_goals == 0 or not goals.is_met(state, rules, goals.SCORE)
    can_break = breakable(state.board, rules)
    tile_worth = taste.tile + taste.tile_for_score * wants_score
    return Outlook(needed_tiles, needed_cells, can_break, can_break | locks(state.board, rules), tile_worth, key)


@inline
def imagine(fantasy: State, state: State, rules: Rules, key: np.uint64) -> None:
    """The game as it stands, with a made-up future: nothing is left of its real streams and queued tiles."""
    copy_into(fantasy, state)
    for stream in range(N_STREAMS):
        fantasy.streams[stream] = stream_key(key, 0, stream)
    reset_spawners(fantasy, rules)


@inline
def next_bot_key(state: State) -> np.uint64:
    state.streams[BOT] = advance(state.streams[BOT])
    return mix64(state.streams[BOT])


@inline
def _foresee_hits(fantasy: State, state: State, rules: Rules, swap: Swap, key: np.uint64) -> None:
    """Nothing falls, so only the board, the goals and the rules' own draws have to be imagined."""
    copy_board(fantasy.board, state.board)
    for position in range(rules.n_goals):
        fantasy.done[rules.goals[position]] = state.done[rules.goals[position]]
    fantasy.streams[RULES] = key
    begin_move(fantasy, rules, swap)
    find_hits(fantasy, rules, find_matches(colors_of(fantasy.board), rules))


@subroutine
def _foresee_open_moves(fantasy: State, state: State, rules: Rules, swap: Swap, key: np.uint64) -> int:
    imagine(fantasy, state, rules, key)
    begin_move(fantasy, rules, swap)
    play_wave_by_call(fantasy, rules)
    list_moves(fantasy, rules)
    return count_moves(fantasy.legal, rules)


@inline
def _worth_of_making(matches: Matches, moved: Bitboard, others: Bitboard, rules: Rules, taste: Taste) -> int:
    kind = special_for(matches, rows(-1), rules)
    is_paired = taste.pairing != 0 and any_set(neighbors(moved & matches.cells) & others) & (kind != NO_SPECIAL)
    return taste.making[kind] + taste.pairing * is_paired


@inline
def worth_of(state: State, fantasy: State, rules: Rules, taste: Taste, outlook: Outlook, swap: Swap) -> int:
    """The worth of a move's first wave."""
    board, moved = state.board, swap.source | swap.target
    bit_0, bit_1, bit_2, present = colors_of(board)
    colors = Colors(swapped(bit_0, swap), swapped(bit_1, swap), swapped(bit_2, swap), swapped(present, swap))
    matches, special = find_matches(colors, rules), swapped(specials(board, rules), swap)
    hit, worth = matches.cells | (neighbors(matches.cells) & outlook.breakable), 0
    may_fire = any_set(special & (matches.cells | (moved & ~colors.present))) | (not any_set(moved & ~special))
    if may_fire or uses(rules, features.CHAIN):
        _foresee_hits(fantasy, state, rules, swap, outlook.key)
        hit = fantasy.wave.hit
        worth += taste.second_blast * count(fantasy.wave.staying)
    if taste.pairing != 0:
        worth += taste.pairing * any_set(neighbors(special & moved & ~hit) & special & ~hit)
    if uses(rules, features.SPECIALS):
        worth += _worth_of_making(matches, moved, special & ~hit, rules, taste)
    worth += outlook.tile_worth * count(hit & (tiles(board, rules) | moved))
    if any_set(outlook.needed_tiles | outlook.needed_cells):
        worth += taste.needed_cell * count(hit & (swapped(outlook.needed_tiles, swap) | outlook.needed_cells))
    if uses(rules, features.BREAKABLE | features.LOCKS):
        worth += taste.blocker * count(hit & outlook.blockers)
    if taste.row != 0:
        worth += taste.row * lowest_bit(row_bits(moved))
    return worth


@inline
def _luck_of(key: np.uint64, n: int) -> Any:
    """48 random bits for the n-th move."""
    return np.int64(mix64(key + np.uint64(n + 1) * GOLDEN) >> np.uint64(16))


@inline
def _notice(moves: _Moves, n_moves: int, taste: Taste, key: np.uint64) -> int:
    """Gives the number of moves that the player notices. One, drawn at random, is always among them."""
    obvious, n_noticed = below(key, n_moves), 0
    for n in range(n_moves):
        moves.noticed[n_noticed] = n
        n_noticed += (_luck_of(key, n) & (CERTAIN - 1) < taste.attention) | (n == obvious)
    return n_noticed


@inline
def best_move(state: State, fantasy: State, rules: Rules, taste: Taste) -> Swap:
    """The best of the moves that the player notices."""
    key = next_bot_key(state)
    outlook, candidates = outlook_of(state, rules, taste, key), state.legal
    if taste.skips_dull_moves and not uses(rules, features.CHAIN):
        candidates, of_interest = fantasy.legal, outlook.needed_cells | outlook.blockers | neighbors(outlook.breakable)
        shortlist(candidates, state, rules, of_interest, outlook.needed_tiles, key)
    moves, overlooks = _new_moves(), taste.attention < CERTAIN
    n_moves, best, best_worth = list_codes(candidates, moves.codes), 0, -(1 << 62)
    for place in range(_notice(moves, n_moves, taste, key) if overlooks else n_moves):
        n = moves.noticed[place] if overlooks else place
        swap, luck = swap_for_code(moves.codes[n], rules), _luck_of(key, n)
        worth = worth_of(state, fantasy, rules, taste, outlook, swap)
        if taste.open_move != 0:
            worth += taste.open_move * _foresee_open_moves(fantasy, state, rules, swap, key)
        # The luck in the low bits settles ties.
        worth = (worth << 16) + (luck >> 32) + taste.noise * (luck >> 16 & (CERTAIN - 1))
        best, best_worth = best + (n - best) * (worth > best_worth), max(worth, best_worth)
    return swap_for_code(moves.codes[best], rules)
