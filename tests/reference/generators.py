"""Rule 43."""

from tests.reference.matches import neighbors
from tests.reference.putting import kinds_in, put
from tests.reference.tiles import BY_CHANCE, Tile


def run_generators(state):
    """Returns the cells that something was put on."""
    made = set()
    for kind in state.level.making_kinds:
        if state.move_number % kind.makes.get("every", 1) == 0:
            waiting = generators_of(state, kind)
            while waiting:
                cells = waiting[0] if kind.makes.get("shared") else state.chance.one_of(waiting)
                waiting.remove(cells)
                made.update(make(state, kind, cells))
    return made


def generators_of(state, kind):
    """The cells of each generator that takes part, for a kind that is due."""
    family = {other for other in state.level.kinds.values() if other is kind or other.makes.get("joins") == kind.name}
    is_shared, generators = kind.makes.get("shared"), []
    for instance, cells in state.instances(family).items():
        was_hit = family & state.kinds_hit if is_shared else instance.was_hit
        instance.was_hit = False
        if was_hit and kind.makes.get("unless_hit"):
            state.note("makes: unless_hit, shared" if is_shared else "makes: unless_hit")
        elif not any(is_covered(state, instance, cell) for cell in cells):
            state.note("makes: joins", instance.kind is not kind)
            generators.append(cells)
        else:
            state.note("a generator is covered")
    state.kinds_hit -= family
    return [[cell for cells in generators for cell in cells]] if is_shared and generators else generators


def is_covered(state, instance, cell):
    return any(other.kind.place == "cover" and other.kind.shields for other in state.above(instance, cell))


def make(state, kind, sources):
    what = [state.level.read(text) for text in kind.makes["what"]]
    makes_only_itself = all(
        [part.name for part in parts] == [kind.name] and tile in (None, Tile(BY_CHANCE)) for tile, parts, _ in what
    )
    reach = kind.makes.get("reach", int(makes_only_itself))
    for count in range(kind.makes.get("count", 1)):
        written = what[state.n_made[kind] % len(what)]
        cells = nearest_free(state, sources, reach, kind.makes.get("bare") or kinds_in(state, written, "floor"))
        if not cells:
            state.note("makes: no room")
            return
        cell = state.chance.one_cell(cells)
        put(state, cell, written)
        state.note("chocolate spreads" if kind.name == "chocolate" else f"a {kind.place} makes")
        state.note("makes: count", count)
        state.note("makes: a list", state.n_made[kind] % len(what))
        state.seen.update(f"makes: {key}" for key in ("every", "shared", "reach", "bare") if kind.makes.get(key))
        state.n_made[kind] += 1
        yield cell


def nearest_free(state, sources, reach, without_floor):
    """A reach of 0 has no limit."""
    walls, passed, ring, n_steps = state.walls, set(sources), set(sources), 0
    while ring and (not reach or n_steps < reach):
        ring = {near for cell in ring for near in neighbors(state.board, cell, walls)} - passed
        passed |= ring
        n_steps += 1
        if free := [cell for cell in ring if is_free(state, cell, without_floor)]:
            return free
    return []


def is_free(state, cell, without_floor):
    if not state.is_plain(cell) or state.at(cell, "cover") or cell in state.level.routes.conveyed:
        return False
    return not without_floor or all(floor.kind.paints for floor in state.at(cell, "floor"))
