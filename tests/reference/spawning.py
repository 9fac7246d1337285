"""Rules 32 and 49: step 2 of a fall."""

from tests.reference.goals import tiles_named
from tests.reference.kinds import Kind
from tests.reference.putting import kinds_in, put
from tests.reference.streams import column_order, first_above
from tests.reference.tiles import PLAIN_TILES, is_primed


def begin_move(state):
    state.n_dropped.clear()
    for drop in state.level.timed_drops:
        if drop.every and state.move_number % drop.every == 0:
            state.drops_due.add(drop)


def spawn(state, ready):
    """Give each of these spawners its next piece. Returns the cells that got no drop."""
    for spawner in ready:
        k = state.n_spawned[spawner.cell]
        state[spawner.cell] = PLAIN_TILES[first_above(spawner.color_bounds, state.tiles.draw(spawner.lane, k))]
        state.n_spawned[spawner.cell] = k + 1
        if spawner.lane >= 16:
            state.note("second spawner in a column")
    without_drop = {spawner.cell: spawner for spawner in ready}

    def drop_at(cell, text):
        state.note("dropped " + text)
        put(state, cell, state.level.read(text), on_new_tile=True)
        del without_drop[cell]

    for cell in sorted((cell for cell in without_drop if state.first_pieces[cell]), key=column_order):
        state.note("first pieces")
        text = state.first_pieces[cell].pop(0)
        if without_drop[cell].drops_wait:
            drop_at(cell, text)
        else:
            state[cell] = PLAIN_TILES[int(text)]

    def cells_for(drop):
        return [cell for cell, spawner in without_drop.items() if drop in spawner.timed]

    while wanted := [drop for drop in state.level.timed_drops if cells_for(drop) and is_wanted(state, drop)]:
        drop = state.extras.one_of(wanted)
        tops_up = n_like(state, drop.text) < drop.at_least
        state.note("timed drop: at_least" if tops_up else "timed drop: every")
        if not tops_up:
            state.drops_due.discard(drop)
        state.n_dropped[drop] += 1
        drop_at(state.extras.one_cell(cells_for(drop)), drop.text)
    lucky = {cell: text for cell, spawner in without_drop.items() if (text := lucky_drop(state, spawner))}
    while lucky := {cell: text for cell, text in lucky.items() if not is_held_back(state, without_drop[cell], text)}:
        cell = state.extras.one_cell(lucky)
        drop_at(cell, lucky.pop(cell))
    return without_drop.keys()


def lucky_drop(state, spawner):
    number = spawner.drops and state.drops.draw(spawner.lane, state.n_spawned[spawner.cell] - 1)
    place = spawner.drops and first_above(spawner.drop_bounds, number)
    return place and spawner.drops[place - 1]


def n_like(state, text):
    like, (tile, _, either_stripe) = state.level.like_of(text), state.level.read(text)
    if like in state.level.specials and not either_stripe:
        return sum(state[cell].special == tile.special or is_primed(state[cell]) for cell in tiles_named(state, like))
    return len(state.lying[like] if isinstance(like, Kind) else tiles_named(state, like))


def is_wanted(state, drop):
    if not drop.at_least and drop not in state.drops_due:
        return False
    n_on_board = n_like(state, drop.text)
    if n_on_board >= drop.at_least and drop not in state.drops_due:
        return False
    state.note("timed drop: at_most", n_on_board >= drop.at_most)
    state.note("timed drop: per_move", state.n_dropped[drop] >= drop.per_move)
    return n_on_board < drop.at_most and state.n_dropped[drop] < drop.per_move and not are_enough(state, drop.text)


def is_held_back(state, spawner, text):
    caps = {state.level.like_of(other): cap for other, cap in spawner.caps.items()}
    cap = spawner.caps.get(text, caps.get(state.level.like_of(text)))
    state.note("a drop by count and by chance", text in spawner.own_caps)
    cap = spawner.own_caps.get(text, cap)
    is_capped = cap is not None and n_like(state, text) >= cap
    state.note("cap reached", is_capped)
    return is_capped or are_enough(state, text)


def are_enough(state, text):
    """Of a piece that exits."""
    for kind in kinds_in(state, state.level.read(text), "piece"):
        goal = state.level.goals.get(kind.goal_name)
        if kind.exits and goal and goal.amount != "all" and not goal.counts_hits:
            enough = state.done[goal.name] + len(state.lying[kind]) >= goal.amount
            state.note("enough ingredients", enough)
            return enough
    return False
