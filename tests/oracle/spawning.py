"""Rules 32 and 49: step 2 of a fall."""

from tests.oracle.goals import things_of, tiles_named
from tests.oracle.kinds import PLACES, Kind
from tests.oracle.putting import kinds_in, put
from tests.oracle.streams import first_above
from tests.oracle.tiles import COLOR_NAMES, SPECIAL_NAMES, Tile, cells_where
from tests.oracle.tokens import read_cell


def timed_drops(level):
    return list(dict.fromkeys(drop for spawner in level.spawners for drop in spawner.timed))


def begin_move(state):
    state.n_dropped.clear()
    state.drops_due |= {drop for drop in timed_drops(state.level) if drop.every and state.move_number % drop.every == 0}


def spawn(state, ready):
    """Give each of these spawners its next piece. Returns the cells that got no drop."""
    counts, without_drop = {}, {spawner.cell: spawner for spawner in ready}
    for spawner in ready:
        k = counts[spawner.cell] = state.n_spawned[spawner.cell]
        state.n_spawned[spawner.cell] += 1
        state.note("second spawner in a column", spawner.lane >= 16)
        state[spawner.cell] = Tile(first_above(spawner.color_bounds, state.tiles.draw(spawner.lane, k)))

    def drop_at(cell, text):
        state.note("dropped " + text)
        put(state, cell, read_cell(text, state.level.kinds), counts[cell], on_new_tile=True)
        del without_drop[cell]

    for drop in timed_drops(state.level):
        while (cells := [c for c, spawner in without_drop.items() if drop in spawner.timed]) and is_wanted(state, drop):
            tops_up = n_like(state, drop.text) < drop.at_least
            state.note("timed drop: at_least" if tops_up else "timed drop: every")
            if not tops_up:
                state.drops_due.discard(drop)
            state.n_dropped[drop] += 1
            drop_at(state.extras.one_cell(cells), drop.text)
    for cell, spawner in list(without_drop.items()):
        place = spawner.drops and first_above(spawner.drop_bounds, state.drops.draw(spawner.lane, counts[cell]))
        if place and not is_held_back(state, spawner, spawner.drops[place - 1]):
            drop_at(cell, spawner.drops[place - 1])
    return without_drop.keys()


def like_of(state, text):
    """A kind, or the name of a special or a color."""
    tile, parts, _ = read_cell(text, state.level.kinds)
    if parts:
        return sorted((state.level.kinds[part.name] for part in parts), key=lambda kind: PLACES.index(kind.place))[-1]
    return SPECIAL_NAMES[tile.special] if tile.special else COLOR_NAMES[tile.color - 1]


def n_like(state, text):
    like, (tile, _, alternates) = like_of(state, text), read_cell(text, state.level.kinds)
    if like == "striped" and not alternates:
        return len(cells_where(state.board, lambda other: other.special == tile.special))
    return len(things_of(state, like) if isinstance(like, Kind) else tiles_named(state, like))


def is_wanted(state, drop):
    n_on_board = n_like(state, drop.text)
    if n_on_board >= drop.at_least and drop not in state.drops_due:
        return False
    state.note("timed drop: at_most", n_on_board >= drop.at_most)
    state.note("timed drop: per_move", state.n_dropped[drop] >= drop.per_move)
    return n_on_board < drop.at_most and state.n_dropped[drop] < drop.per_move and not are_enough(state, drop.text)


def is_held_back(state, spawner, text):
    caps = {like_of(state, other): cap for other, cap in spawner.caps.items()}
    cap = spawner.caps.get(text, caps.get(like_of(state, text)))
    is_capped = cap is not None and n_like(state, text) >= cap
    state.note("cap reached", is_capped)
    return is_capped or are_enough(state, text)


def are_enough(state, text):
    """Of a piece that exits."""
    for kind in kinds_in(state, read_cell(text, state.level.kinds), "piece"):
        goal = state.level.goals.get(kind.goal_name)
        if kind.exits and goal and goal.amount != "all" and not goal.counts_hits:
            enough = state.done[goal.name] + len(things_of(state, kind)) >= goal.amount
            state.note("enough ingredients", enough)
            return enough
    return False
