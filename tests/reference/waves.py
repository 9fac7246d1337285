"""Rules 3, 11, 22 and 37: one wave, from its matches to the end of its fall."""

from typing import NamedTuple

from tests.reference import goals
from tests.reference.blasts import Blasts
from tests.reference.board import Position, Thing
from tests.reference.damage import Damage
from tests.reference.falling import Fall
from tests.reference.groups import groups_of, specials_made
from tests.reference.matches import all_matches, chained
from tests.reference.putting import transform
from tests.reference.tiles import COLOR_NAMES, NO_TILE, PRIMED, PRIMED_WIDE, SPECIAL_NAMES, primed_cells
from tests.reference.tokens import Part


class Wave(NamedTuple):
    """Causes come before their effects, so the first field that differs tells the most."""

    before: Position
    by_conveyor: bool
    matched: set
    made: dict
    fired: dict
    blasted: set
    damaged: set
    hit: set
    kinds_hit: dict  # the cells of each kind, by its name
    removed: dict
    cleared: set
    n_cleared: int
    score: int
    after: Position
    origin: dict  # for each piece of `after` that is not new, its cell in `before`
    collected: set
    n_collected: int
    goals: dict


def wave_to_come(state, after_idle_wave):
    """Rules 7, 37 and 45."""
    if not after_idle_wave and any(all_matches(state.seen_colors(), state.rules.square, state.walls)):
        return True
    return bool(primed_cells(state.board) or state.cells_with(goals.opened_kinds(state)))


def run_wave(state, number, move=None, by_conveyor=False):
    """Play wave `number` of a move, from 1. Returns it, and whether it was idle."""
    rules, before, colors, walls = state.rules, state.snapshot(), state.seen_colors(), state.walls
    matches = all_matches(colors, rules.square, walls)
    groups = groups_of(matches)
    matched = set().union(*groups)  # every run is marked, so rule 4's queue has none left to find
    if rules.chain:
        matched = chained(colors, matched, walls)
    swapped = {move[:2], move[2:]} if move and move[:2] != move[2:] else set()
    damage = Damage(state, matched)
    new_tiles = {} if damage.is_blast_only else specials_made(state, matches, groups, swapped)
    paint = state.cells_with([state.level.paint]) if state.level.paint else set()
    blasts = Blasts(state, damage, new_tiles, wet=paint.union(*(group for group in groups if group & paint)))
    blasts.work_out(move)
    losses = damage.losses()
    if state.is_watched:
        note_coverage(state, damage, losses, groups)

    kinds_hit, removed = {}, {}
    points = clear_tiles(state, number, damage, blasts.fired, new_tiles)
    points += take_layers(state, losses, kinds_hit, removed)
    points += spread_paint(state, (blasts.painted & state.level.paintable) - paint, kinds_hit, removed)
    goals.add_score(state, points)
    pieces_gone = [cells for name, cells in removed.items() if state.level.kinds[name].place == "piece"]
    replaced = transform(state, losses)

    fall = Fall(state, state.level.routes.exits)
    for cell in replaced:
        fall.origin.pop(cell, None)
    wave = Wave(
        before=before,
        by_conveyor=by_conveyor,
        matched=matched,
        made={cell: tile.special for cell, tile in new_tiles.items()},
        fired=blasts.fired,
        blasted=damage.blasted,
        damaged=damage.damaged,
        hit=damage.hit,
        kinds_hit=kinds_hit,
        removed=removed,
        cleared=damage.cleared.union(*pieces_gone),
        n_cleared=len(damage.cleared),
        **after_the_fall(state, fall, points),
    )
    return wave, not (damage.cleared or blasts.fired or any(n_lost for _, _, n_lost in losses.values()))


def run_conveyors(state):
    """Rule 48, told as a wave that hits nothing."""
    before = state.snapshot()
    nothing = dict.fromkeys(("matched", "blasted", "damaged", "hit", "cleared"), frozenset())
    nothing |= {"made": {}, "fired": {}, "kinds_hit": {}, "removed": {}, "n_cleared": 0}
    fall = Fall(state, state.level.routes.exits).convey()
    return Wave(before=before, by_conveyor=False, **nothing, **after_the_fall(state, fall, 0))


def after_the_fall(state, fall, points):
    state.fall_cut_off = fall.run().endless
    goals.add_score(state, fall.points)
    left = {"collected": set(fall.collected), "n_collected": len(fall.collected), "score": points + fall.points}
    return left | {"after": state.snapshot(), "origin": fall.origin, "goals": goals.progress(state)}


def clear_tiles(state, number, damage, fired, new_tiles):
    """Like the next two, it returns the points."""
    for cell, special in damage.primed.items():
        state[cell] = state[cell]._replace(special=special)
    for cell in damage.cleared:
        if state[cell].color:
            state.done[COLOR_NAMES[state[cell].color - 1]] += 1
        state[cell] = new_tiles.get(cell, NO_TILE)
    for special in fired.values():
        if special in (PRIMED, PRIMED_WIDE):
            state.note("second blast" if special == PRIMED else "wide second blast")
        else:
            state.done[SPECIAL_NAMES[special]] += 1
    scoring, names = state.level.scoring, [SPECIAL_NAMES[tile.special] for tile in new_tiles.values()]
    for name in names:
        state.note("made " + name)
    each = scoring["points"] * (1 + scoring["multiplier"] * (number - 1))
    return len(damage.cleared) * each + sum(scoring[name] for name in names)


def take_layers(state, losses, kinds_hit, removed):
    points = 0
    for instance, (cells, n_hits, n_lost) in losses.items():
        kind = instance.kind
        kinds_hit.setdefault(kind.name, set()).update(cells)
        instance.layers -= n_lost
        instance.was_hit = True
        state.kinds_hit.add(kind)
        state.hits[kind.goal_name] += n_hits
        state.done[kind.goal_name] += n_lost if kind.name == "jelly" else not instance.layers
        points += n_lost * kind.points
        for cell in () if instance.layers else cells:
            state.remove(cell, instance)
            removed.setdefault(kind.name, set()).add(cell)
    return points


def spread_paint(state, cells, kinds_hit, removed):
    """Rule 40."""
    if not cells:
        return 0
    paint = state.level.paint
    for cell in cells:
        state.add(cell, Thing(paint, Part(paint.name, 1)))
    kinds_hit[paint.name] = removed[paint.name] = cells
    state.done[paint.name] += len(cells)
    state.hits[paint.name] += len(cells)
    state.note("paints")
    return len(cells) * paint.points


def note_coverage(state, damage, losses, groups):
    state.note("blast_only", damage.is_blast_only)
    state.note("unravels", any(instance.layers > 1 for instance in damage.unravelled))
    state.note("chain", damage.matched != set().union(*groups))
    for instance, cells in damage.instances_hit.items():
        for cause in {cause for cell in cells for cause in damage.causes(instance, cell)}:
            state.note(f"a {instance.kind.place} is hit by {cause}")
            state.note("color", instance.kind.color and cause in ("match", "beside"))
            state.note("bomb_hits_beside", cause == "beside" and not damage.matched)
    for cell in (damage.matched | damage.blasted) & state.stacks.keys():
        for instance in state.at(cell, "mark", "cover"):
            state.note(f"a {instance.kind.place} {'lets a hit through' if cell in damage.cleared else 'shields'}")
            state.note("hides", instance.kind.hides)
    for instance, (cells, n_hits, n_lost) in losses.items():
        state.note("lasting", not n_lost)
        state.note("layers", 0 < n_lost < instance.layers)
        state.note(f"a large {instance.kind.place} is hit twice", len(cells) > 1 and n_hits > 1)
        state.note("effect: hits", instance.kind in damage.struck)
        state.note("opens_at", instance.kind in damage.opened)
        state.note("points", instance.kind.points * n_lost)
