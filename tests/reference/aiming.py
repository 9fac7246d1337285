"""Rule 54: the cells that `at` picks."""

from tests.reference.effects import as_list
from tests.reference.goals import needed_cells, tiles_named
from tests.reference.kinds import singular
from tests.reference.matches import neighbors
from tests.reference.shapes import covered, ways_of
from tests.reference.tiles import COLOR_NAMES, color_name, is_primed, is_tile


def damageable(state):
    return state.cells_with(kind for kind in state.kinds if kind.hit_by and kind.place != "wall")


def cells_in(state, names):
    cells = set()
    for name in map(color_name, as_list(names)):
        state.note(f"of {name if name in WORDS else 'a name'}")
        if name in WORDS:
            cells.update(WORDS[name](state))
        elif name in (*COLOR_NAMES, *state.level.specials):
            cells.update(cell for cell in tiles_named(state, name) if name in COLOR_NAMES or not is_primed(state[cell]))
        else:
            cells |= state.cells_with(kind for kind in state.kinds if kind.name == singular(name) and not kind.buried)
    return cells


def free_cells(state):
    """Rule 43."""
    return {
        cell
        for cell in state.cells - state.level.routes.conveyed
        if state.is_plain(cell) and not state.at(cell, "cover")
    }


WORDS = {
    "plain": lambda state: filter(state.is_plain, state.cells),
    "tile": lambda state: [cell for cell in state.cells if is_tile(state[cell])],
    "obstacle": damageable,
    "needed": needed_cells,
    "any": lambda state: state.cells,
    "free cell": free_cells,
    "bare cell": lambda state: free_cells(state) - state.floored(),
}


def steps_from(state, origin):
    steps, queue = dict.fromkeys(origin, 0), list(origin)
    for cell in queue:
        for near in neighbors(state.board, cell, state.walls):
            if near not in steps:
                steps[near] = steps[cell] + 1
                queue.append(near)
    return steps


def footprint(state, cue, cell):
    effect, specials = cue.effect, state.level.specials
    shapes = [(effect, "blast" if "blast" in effect else "area")]
    if "fire" in effect:
        fired = specials.on_fired[state.level.special_named(effect, "fire")[0]]
        shapes += [(further, "blast") for further in fired if "at" not in further]
    return set().union(
        *(covered(state, each, key, [cell], ways_of(each.get(key), cue.way), cue.color) for each, key in shapes)
    )


def picked(state, cue, origin, choices, useful):
    """One of the choices, all that are left, or none."""
    at = cue.effect["at"]
    prefer = as_list(at.get("prefer", []))
    order = prefer[-1] if prefer and prefer[-1] in ("nearest", "best") else None
    if at.get("of"):
        choices = choices & cells_in(state, at["of"])
    if "within" in at or order == "nearest":
        steps = steps_from(state, origin)
        choices = {cell for cell in choices if "within" not in at or steps.get(cell, 999) <= at["within"]}
    choices = next(
        filter(None, (choices & cells_in(state, names) for names in prefer[: len(prefer) - bool(order)])), choices
    )
    if order and choices:
        state.note("prefer " + order)
    if order == "nearest":
        choices = _those_with_most({cell: -steps[cell] for cell in choices if steps.get(cell)})
    elif order == "best":
        needed, obstacles = needed_cells(state) & useful, damageable(state) & useful
        prints = {cell: footprint(state, cue, cell) for cell in choices}
        choices = _those_with_most(
            {cell: (len(cells & needed), len(cells & obstacles)) for cell, cells in prints.items()}
        )
    return {state.chance.one_cell(choices)} if choices and at.get("pick") != "all" else choices


def _those_with_most(worths):
    most = max(worths.values(), default=0)
    return {cell for cell in worths if worths[cell] == most}


def n_picks(effect):
    pick = effect["at"].get("pick", 1)
    return 1 if pick == "all" else pick
