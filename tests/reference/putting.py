"""Rule 42, and the cells that effects put (rule 41)."""

from tests.reference.board import Thing
from tests.reference.goals import unmet
from tests.reference.streams import shares
from tests.reference.tiles import BY_CHANCE, COLOR_NAMES, NO_TILE, Tile, color_number, is_tile, new_tile, stripe


def kinds_in(state, written, place):
    return [kind for part in written.parts if (kind := state.level.kinds[part.name]).place == place]


def put(state, cell, written, *, on_new_tile=False):
    """Returns whether it is a new piece, and not the old tile changed."""
    tile, is_empty = written.tile, not state.has_piece(cell)
    has_room = is_empty or on_new_tile or state.is_plain(cell)
    is_obstacle = bool(kinds_in(state, written, "piece"))
    if tile is None and is_empty and not is_obstacle:
        tile = Tile(BY_CHANCE)
    if has_room and is_obstacle:
        state[cell] = NO_TILE
    elif has_room and tile:
        color = tile.color
        if color == BY_CHANCE:
            state.note("a tile is put in an empty cell", is_empty)
            color = state[cell].color or state.extras.pick(shares(state.level.color_bounds))
        state[cell] = new_tile(
            color, stripe(state.extras.below(2)) if written.either_stripe else tile.special, state.rules
        )
    fits = {
        "piece": has_room,
        "floor": all(floor.kind.paints for floor in state.at(cell, "floor")),
        "mark": is_tile(state[cell]) and not state.at(cell, "mark"),
        "cover": not state.at(cell, "cover"),
    }
    for part in written.parts:
        kind = state.level.kinds[part.name]
        state.note(f"a {kind.place} is {'put' if fits[kind.place] else 'left out'}")
        if fits[kind.place]:
            state.add(cell, Thing(kind, part))
    return is_empty or (has_room and is_obstacle)


def something_needed(state):
    goals = [goal for goal in unmet(state) if goal.amount != "all" and goal.name != "score" and _can_be_put(goal.kind)]
    state.note("needed" if goals else "nothing is needed")
    if not goals:
        return "?"
    goal = state.extras.one_of(goals)
    return goal.kind.name if goal.kind else str(color_number(goal.name)) if goal.name in COLOR_NAMES else goal.name


def _can_be_put(kind):
    return not kind or not (kind.size != (1, 1) or kind.place == "wall" or kind.paints or not kind.as_needed)


def transform(state, losses):
    """`becomes`, after all removal. Returns the cells that have a new piece."""
    replaced = set()
    for instance, (cells, _, _) in losses.items():
        text = (not instance.layers and instance.kind.on_removed.get("becomes")) or instance.kind.on_hit.get("becomes")
        if not text:
            continue
        state.note("becomes while it is there" if instance.layers else "becomes")
        for cell in cells if instance.layers else ():
            state.remove(cell, instance)
        written = state.level.read(something_needed(state) if text == "needed" else text)
        replaced.update([cell for cell in cells if put(state, cell, written)])
    return replaced
