"""Rules 3, 11, 22 and 37: one wave, from its matches to the end of its fall."""

from collections import Counter
from typing import NamedTuple

from tests.reference import goals
from tests.reference.blasts import Blasts
from tests.reference.board import Position, Thing
from tests.reference.changes import Changes
from tests.reference.damage import Damage
from tests.reference.falling import Fall
from tests.reference.groups import groups_of, specials_made
from tests.reference.matches import all_matches, chained
from tests.reference.occasions import is_covered
from tests.reference.tiles import COLOR_NAMES, NO_TILE, PRIMED, PRIMED_WIDE, Tile, new_tile, primed_cells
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
    """Rules 7 and 37."""
    if not after_idle_wave and any(all_matches(state.seen_colors(), state.rules.square, state.walls)):
        return True
    return bool(primed_cells(state.board))


def run_wave(state, number, move=None, by_conveyor=False, triggers=()):
    """Play wave `number` of a move, from 1. Returns it, and whether it was idle."""
    rules, before, colors, walls = state.rules, state.snapshot(), state.seen_colors(), state.walls
    matches = all_matches(colors, rules.square, walls)
    groups = groups_of(matches)
    matched = set().union(*groups)  # every run is marked, so rule 4's queue has none left to find
    if rules.chain:
        matched = chained(colors, matched, walls)
    swapped = {move[:2], move[2:]} if move and move[:2] != move[2:] else set()
    damage = Damage(state, matched, groups)
    made = {} if damage.is_blast_only else specials_made(state, matches, groups, swapped)
    for cell, code in made.items():
        state[cell] = Tile(state[cell].color, code)
    paint = state.cells_with([state.level.paint]) if state.level.paint else set()
    blasts = Blasts(state, damage, made, wet=paint.union(*(group for group in groups if group & paint)))
    blasts.work_out(move, triggers)
    losses = damage.losses()
    if state.is_watched:
        note_coverage(state, damage, losses, groups)
    painted = (blasts.painted & state.level.paintable) - paint
    if rules.shields_stop_paint:
        dry = {cell for cell in painted if any(each.kind.shields for each in state.at(cell, "piece", "mark", "cover"))}
        state.note("shields_stop_paint", dry)
        painted -= dry
    kinds_hit, removed, colors_cleared = {}, {}, Counter(state[cell].color for cell in damage.cleared)
    colors_left = {each: damage.colors_taken(each)[0] for each in damage.instances_hit if each.kind.colors}
    points = clear_tiles(state, number, damage, blasts.fired, made)
    points += take_layers(state, losses, colors_left, kinds_hit, removed) + charge(state, colors_cleared)
    points += spread_paint(state, painted, kinds_hit, removed)
    pieces_gone = [set(cells) for name, cells in removed.items() if state.level.kinds[name].place == "piece"]
    changes = Changes(state, blasts).make_all()
    for kind, cells in changes.destroyed:
        for record in (kinds_hit, removed):
            record.setdefault(kind.name, set()).update(cells)
    goals.add_score(state, points := points + changes.points)
    fall = Fall(state, state.level.routes.exits)
    fall.origin = fall.origin if changes.origin is None or not state.is_watched else changes.origin
    wave = Wave(
        before=before,
        by_conveyor=by_conveyor,
        matched=matched,
        made=made,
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
    return wave, not (damage.cleared or blasts.fired or triggers or any(n_lost for _, _, n_lost in losses.values()))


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


def clear_tiles(state, number, damage, fired, made):
    """Like the next three, it returns the points."""
    specials, scoring = state.level.specials, state.level.scoring
    for cell, special in damage.primed.items():
        state[cell] = state[cell]._replace(special=special)
    for cell in damage.cleared:
        color = state[cell].color
        if color:
            state.done[COLOR_NAMES[color - 1]] += 1
        state[cell] = new_tile(color, made[cell], specials) if cell in made and cell not in fired else NO_TILE
    for special in fired.values():
        if special in (PRIMED, PRIMED_WIDE):
            state.note("second blast" if special == PRIMED else "wide second blast")
        else:
            state.done[specials.of(special).name] += 1
    new = list(map(specials.of, made.values()))
    for special in new:
        state.note("made " + special.name)
    each = scoring["points"] * (1 + scoring["multiplier"] * (number - 1))
    return len(damage.cleared) * each + sum(
        scoring.get(special.name) or special.row.get("points", 0) for special in new
    )


def take_layers(state, losses, colors_left, kinds_hit, removed):
    points = 0
    for instance, (cells, n_hits, n_lost) in losses.items():
        kind = instance.kind
        kinds_hit.setdefault(kind.name, set()).update(cells)
        instance.layers -= n_lost
        instance.colors = colors_left.get(instance, instance.colors)
        instance.hit_since.update(effect for effect in kind.effects if "unless_hit" in effect)
        for effect in kind.on_hit:
            instance.tick(effect)
        points += goals.count_losses(state, kind, not instance.layers, n_hits, n_lost)
        if not instance.layers:
            state.lift(instance)
            removed.setdefault(kind.name, set()).update(cells)
    return points


def charge(state, colors_cleared):
    """Rule 59."""
    points = 0
    for kind in (kind for kind in state.level.kinds.in_order() if kind.charges):
        n_tiles = colors_cleared[kind.color]
        while n_tiles > 0:
            waiting = {
                cell: each
                for each, [cell] in state.lying[kind].items()
                if not (each.is_charged or is_covered(state, each))
            }
            if not waiting:
                break
            fewest = min(each.layers for each in waiting.values())
            instance = waiting[state.chance.one_cell(cell for cell in waiting if waiting[cell].layers == fewest)]
            n_taken, instance.is_charged = min(n_tiles, fewest - 1), n_tiles >= fewest
            instance.layers, n_tiles = fewest - n_taken, n_tiles - fewest
            points += goals.count_losses(state, kind, 0, n_taken, n_taken)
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
        state.note("effect: remove", instance in damage.stripped)
        state.note(
            "several layers in one wave",
            len(cells) == 1 and max(damage.instances_hit.get(instance, {0: 0}).values()) > 1,
        )
        state.note("points", instance.kind.points * n_lost)
