"""Rules 45 and 52: the effects of obstacles that go off between waves."""

from tests.reference import goals
from tests.reference.effects import as_list
from tests.reference.kinds import singular
from tests.reference.matches import neighbors
from tests.reference.putting import room_for
from tests.reference.spawning import n_like


def is_covered(state, instance):
    cells = () if not instance.kind.takes_room or instance.side else state.lying[instance.kind][instance]
    return any(
        other.kind.place == "cover" and other.kind.shields for cell in cells for other in state.above(instance, cell)
    )


def is_joined(state, cells, kind, name):
    own, queue = state.cells_with([kind]), list(cells)
    others = state.cells_with(other for other in state.kinds if other.name == singular(name))
    for cell in queue:
        around = neighbors(state.board, cell, state.walls)
        if not others.isdisjoint(around):
            return True
        queue += [near for near in around if near in own and near not in queue]
    return False


def meets_condition(state, instance, cells, effect):
    if "unless_joined" in effect:
        return not is_joined(state, cells, instance.kind, effect["unless_joined"])
    if "unless_blocked" in effect:
        return any(path[-1] in cells and not goals.obstructions(state, path) for path in state.level.paths)
    if "while_needed" in effect:
        like = state.level.like_of(as_list(effect["put"])[0])
        kinds = [like, state.level.kinds[like.counts_as or like.name]] if hasattr(like, "name") else []
        about = [goal for kind in kinds for goal in state.level.goals.values() if goal.kind is kind]
        return bool(about) and not goals.is_met(state, about[0])
    if effect.get("if") == "uncovered":
        return state.floored().isdisjoint(cells)
    return instance.is_charged or effect.get("if") != "charged"


def can_act(state, cells, effect):
    if any(each.kind.name in map(singular, effect.removes) for cell in cells for each in state.at(cell)):
        return True
    if effect.get("put") == "renewed cell":
        return cells[0] in state.level.renewed and not state.has_piece(cells[0])
    if "put" not in effect or n_like(state, text := as_list(effect["put"])[0]) >= effect.get("at_most", 999):
        return False
    return not (room_for(state, state.level.read(text)) - state.level.routes.permanent).isdisjoint(cells)


def is_due(state, instance, cells, effect):
    if effect.trigger == "on_count":
        is_time = effect not in instance.done and goals.is_met(state, state.level.counts[effect])
    else:
        is_time = not is_covered(state, instance) and (effect.trigger != "on_rest" or can_act(state, cells, effect))
    is_calm = effect not in instance.hit_since
    return is_time and is_calm and instance.is_nth_time(effect) and meets_condition(state, instance, cells, effect)


def _all(state, trigger):
    for effect in state.level.triggered[trigger]:
        for instance, cells in state.instances([effect.owner]).items():
            yield instance, cells, effect


def any_due(state, trigger):
    return any(is_due(state, *entry) for entry in _all(state, trigger))


def take(state, trigger):
    """Yields each obstacle and effect that is due, and counts the time for all."""
    for instance, cells, effect in _all(state, trigger):
        goes_off = is_due(state, instance, cells, effect)
        if not is_covered(state, instance):
            instance.tick(effect)
        if goes_off:
            state.note(trigger)
            state.seen.update(effect.keys() & {"unless_joined", "unless_blocked", "while_needed", "unless_hit"})
            state.note(effect.get("if", "no condition"))
            instance.done.add(effect)
            yield instance, effect
