"""Rule 43."""

from tests.reference.changes import Changes
from tests.reference.effects import Cue
from tests.reference.occasions import is_covered


def run_generators(state):
    """Returns the cells that something was put on."""
    made = set()
    for effect in state.level.triggered["makes"]:
        kind = effect.owner
        if state.move_number % kind.makes.get("every", 1) == 0:
            waiting = generators_of(state, kind, effect)
            while waiting:
                corners = {min(cells) for cells in waiting}
                corner = min(corners) if kind.makes.get("shared") else state.chance.one_cell(corners)
                cells = next(cells for cells in waiting if min(cells) == corner)
                waiting.remove(cells)
                if picked := Changes(state).change_picks(Cue(effect, corner), cells):
                    state.note("chocolate spreads" if kind.name == "chocolate" else f"a {kind.place} makes")
                    state.seen.update(
                        f"makes: {key}" for key in ("every", "shared", "reach", "bare") if kind.makes.get(key)
                    )
                    made |= picked
    return made


def generators_of(state, kind, effect):
    """The cells of each generator that takes part, for a kind that is due."""
    family = {other for other in state.level.kinds.values() if other is kind or other.makes.get("joins") == kind.name}
    is_shared, generators = kind.makes.get("shared"), []
    n_hits = sum(state.hits[member.goal_name] for member in family)
    for instance, cells in state.instances(family).items():
        was_hit = n_hits != state.hits_when_due[kind] if is_shared else effect in instance.hit_since
        instance.hit_since.discard(effect)
        if was_hit and kind.makes.get("unless_hit"):
            state.note("makes: unless_hit, shared" if is_shared else "makes: unless_hit")
        elif not is_covered(state, instance):
            state.note("makes: joins", instance.kind is not kind)
            generators.append(cells)
        else:
            state.note("a generator is covered")
    state.hits_when_due[kind] = n_hits
    return [[cell for cells in generators for cell in cells]] if is_shared and generators else generators
