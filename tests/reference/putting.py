"""Rule 42, and what is "needed" (rule 41)."""

from tests.reference.board import Thing
from tests.reference.goals import unmet
from tests.reference.streams import shares
from tests.reference.tiles import BY_CHANCE, COLOR_NAMES, NO_TILE, Tile, color_number, is_tile, new_tile


def kinds_in(state, written, place):
    return [kind for part in written.parts if (kind := state.level.kinds[part.name]).place == place]


def put(state, cell, written, *, on_new_tile=False, fills=True):
    """Returns whether it is a new piece, and not the old tile changed."""
    tile, is_empty = written.tile, not state.has_piece(cell) and (on_new_tile or cell not in state.level.sealed)
    has_room = is_empty or on_new_tile or state.is_plain(cell)
    is_obstacle = bool(kinds_in(state, written, "piece"))
    if tile is None and is_empty and fills and not is_obstacle:
        tile = Tile(BY_CHANCE)
    if has_room and is_obstacle:
        state[cell] = NO_TILE
    elif has_room and tile:
        color, code = tile
        if color == BY_CHANCE:
            state.note("a tile is put in an empty cell", is_empty)
            color = state[cell].color or state.extras.pick(shares(state.level.color_bounds))
        code = state.level.specials.of(code).codes[state.extras.below(2)] if written.either_stripe else code
        state[cell] = new_tile(color, code, state.level.specials)
    fits = {
        "piece": has_room,
        "floor": cell not in state.floored(),
        "mark": (has_room and is_obstacle) or (is_tile(state[cell]) and not state.at(cell, "mark")),
        "cover": not state.at(cell, "cover"),
    }
    for part in written.parts:
        kind = state.level.kinds[part.name]
        state.note(f"a {kind.place} is {'put' if fits[kind.place] else 'left out'}")
        if fits[kind.place]:
            state.add(cell, Thing(kind, part))
    return is_empty or (has_room and is_obstacle)


def room_for(state, written):
    """The cells in which no part of it would be left out."""
    places, cells = (
        {state.level.kinds[part.name].place for part in written.parts},
        state.cells - state.level.routes.permanent,
    )
    if written.tile or "piece" in places:
        cells = {
            cell
            for cell in state.cells
            if state.is_plain(cell) or not (state.has_piece(cell) or cell in state.level.sealed)
        }
    elif "mark" in places:
        cells = {cell for cell in state.cells if is_tile(state[cell]) and not state.at(cell, "mark")}
    cells -= state.floored() if "floor" in places else set()
    return {cell for cell in cells if "cover" not in places or not state.at(cell, "cover")}


def put_large(state, corner, written):
    """Whole or not at all. Returns the cells that have a new piece."""
    kind = state.level.kinds[written.parts[0].name]
    instance, cells = Thing(kind, written.parts[0]), rectangle(corner, kind.size)
    if not room_for(state, written).issuperset(cells):
        return []
    state.note("a large obstacle is put")
    for cell in cells:
        state[cell] = NO_TILE if kind.place == "piece" else state[cell]
        state.add(cell, instance)
    return cells if kind.place == "piece" else []


def rectangle(corner, size):
    return [(corner[0] + down, corner[1] + right) for down in range(size[0]) for right in range(size[1])]


def something_needed(state):
    goals = [goal for goal in unmet(state) if goal.amount != "all" and goal.name != "score" and _can_be_put(goal.kind)]
    goals = [goal for goal in goals if not getattr(state.level.specials.get(goal.name), "is_fleeting", False)]
    state.note("needed" if goals else "nothing is needed")
    if not goals:
        return "?"
    goal = state.extras.one_of(goals)
    return goal.kind.name if goal.kind else str(color_number(goal.name)) if goal.name in COLOR_NAMES else goal.name


def _can_be_put(kind):
    return not kind or not (
        kind.size != (1, 1) or kind.place == "wall" or kind.renews or not kind.takes_room or not kind.as_needed
    )
