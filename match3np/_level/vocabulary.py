"""All the obstacles and specials that a level can name, with every default set, and those of them that it uses."""

import functools
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from match3np._core.cells import COLOR_NAMES
from match3np._level import plain_keys
from match3np._level.cell_notation import Kinds
from match3np._level.diagnostics import Errors, Refusal
from match3np._level.effects.effect import Effect
from match3np._level.keys import DEFAULTS
from match3np._level.obstacles.catalog import CATALOG, SHORTHANDS, SINGULARS
from match3np._level.obstacles.declarations import in_order, plain_kind, whole_kind, with_inherited
from match3np._level.obstacles.kind import MAX_KINDS, Obstacle, conflicts
from match3np._level.rule_flags import RuleFlags
from match3np._level.specials.declarations import add_effects, plain_specials

_KEY = ("obstacles",)


def kinds_of(keys: Mapping[str, Any] = {}) -> Kinds:
    """From a level's or a game's keys in their simplest form. `scoring` may give some kinds points."""
    weights = plain_keys.weights_of(keys.get("colors", DEFAULTS["colors"]))
    obstacles = {name: _with_colors(traits, weights) for name, traits in keys.get("obstacles", {}).items()}
    declared = json.dumps([obstacles, keys.get("specials", {}), keys.get("pairs", {})])
    return _kinds_of(
        declared, tuple(keys.get("scoring", {}).items()), plain_keys.flags_of(keys.get("rules", "classic"))
    )


def _with_colors(traits: dict[str, Any], weights: tuple[float, ...]) -> dict[str, Any]:
    """With a list in the place of the words for the level's own colors. The commonest is always among those."""
    if isinstance(colors := traits.get("colors", []), list):
        return traits
    least = min(colors["at_least"], max(weights)) if isinstance(colors, dict) and colors else 0
    return traits | {
        "colors": [name for name, weight in zip(COLOR_NAMES, weights, strict=True) if weight >= least and weight]
    }


@functools.lru_cache(maxsize=256)  # a studio's levels share their declarations, as do the edits of one level
def _kinds_of(declared_json: str, scoring: tuple[tuple[str, int], ...], flags: RuleFlags) -> Kinds:
    (declared, specials, pairs), errors = json.loads(declared_json), Errors()
    all_traits = dict(CATALOG)
    for name in declared:
        all_traits[name] = {}
        with errors:
            all_traits[name] = with_inherited(name, declared)
    plain = {name: _plain_kind(name, json.dumps(traits)) for name, traits in all_traits.items()}
    for goal_name, points in scoring:
        if (name := SINGULARS.get(goal_name, goal_name)) in SHORTHANDS:
            plain[name] = replace(plain[name], points=points)
    so_far = Kinds({name: plain[name] for name in in_order(plain)}, plain_specials(specials, flags))
    kinds = Kinds(so_far, so_far.specials)
    with errors:
        add_effects(so_far, specials, pairs, flags)
    for name, traits in all_traits.items():
        with errors:
            kinds[name] = whole_kind(plain[name], traits, so_far)
    for name in declared:
        for trait, message in (*conflicts(kinds[name]), *_broken_links(kinds[name], kinds)):
            errors.add(message, (*_KEY, name, trait))
    errors.refuse_if_any()
    return kinds


@functools.lru_cache(maxsize=1024)
def _plain_kind(name: str, traits_json: str) -> Obstacle:
    return plain_kind(name, json.loads(traits_json))


def _broken_links(kind: Obstacle, kinds: Kinds) -> Iterator[tuple[str, str]]:
    if (making := kind.makes) and making.joins and not ((host := kinds[making.joins].makes) and host.shared):
        yield "makes", f"joins names {making.joins}, which makes nothing with shared = true"
    if kind.counts_as and (further := kinds[kind.counts_as].counts_as):
        yield "counts_as", f"{kind.counts_as} counts as {further}, so name that"


def catalog() -> dict[str, Obstacle]:
    """The kinds that need no declaring, in the order of their file."""
    kinds = kinds_of()
    return {name: kinds[name] for name in CATALOG}


def _named_by(effects: Iterable[Effect]) -> set[str]:
    """The kinds without which these make no sense. Those that they only pick from or destroy need not be there."""
    names = set()
    for effect in effects:
        names |= {part.name for filling in effect.fillings for part in filling.parts}
        names |= {effect.hits, effect.when.kind if effect.when else ""}
    return names


def in_use(names: Iterable[str], kinds: Kinds) -> dict[str, Obstacle]:
    """These kinds and all that they or the specials speak of, in the order of kinds."""
    used, waiting = {""}, {*names, *_named_by(kinds.specials.effects)}
    while waiting := waiting - used:
        used.add((kind := kinds[waiting.pop()]).name)
        waiting |= {*_named_by(kind.effects), kind.counts_as, kind.makes.joins if kind.makes else ""}
    found = {name: kind for name, kind in kinds.items() if name in used}
    if len(found) > MAX_KINDS:
        raise Refusal(f"the level uses {len(found)} kinds, and the limit is {MAX_KINDS}", _KEY)
    if len(paints := sorted(name for name in found if kinds[name].paints)) > 1:
        raise Refusal(f"{' and '.join(paints)} have paints = true, and a level has one kind of paint at most", _KEY)
    return found
