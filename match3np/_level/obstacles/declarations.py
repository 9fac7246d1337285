"""From the traits that kinds are declared with to all the kinds that a level can name, with every default set."""

import functools
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from match3np._core.arguments import nearest
from match3np._core.cells import COLOR_NAMES
from match3np._level.cell_notation import NAMED_TILES, TOKEN, Kinds, read_filling, unknown_kind
from match3np._level.diagnostics import Errors, Key, Refusal, shown
from match3np._level.goals import goals_of, read_goals
from match3np._level.keys import MAX_DECLARATIONS, Traits
from match3np._level.obstacles.catalog import CATALOG, NO_SHORTHAND, SHORTHANDS, SINGULARS
from match3np._level.obstacles.kind import (
    MAX_KINDS,
    NEEDED,
    Effect,
    Filling,
    Hit,
    Look,
    Making,
    Obstacle,
    Place,
    Tile,
    conflicts,
)
from match3np._level.obstacles.looks import PAINT_NAMES
from match3np._level.values import open_table, plain_name, read_table

EFFECT_TRAITS = ("on_hit", "on_removed")
_NAMING_OTHERS = ("makes", *EFFECT_TRAITS, "opens_at")  # the traits that name other kinds
_HITS = {str(hit.name).lower(): hit for hit in Hit}
_USUAL_HITS = {
    Place.PIECE: Hit.BESIDE | Hit.BLAST,
    Place.FLOOR: Hit.CLEAR | Hit.BLAST,
    Place.COVER: Hit.MATCH | Hit.BLAST,
    Place.MARK: Hit.MATCH | Hit.BLAST,
    Place.WALL: Hit(0),
}


def read_traits(value: object, key: Key) -> dict[str, Any]:
    """A declaration in its one spelling. What it says of other kinds is checked once all are known."""
    traits = read_table(value, Traits, key, "trait")
    if "like" in traits:
        traits["like"] = plain_name(traits["like"])
    if "hit_by" in traits:
        traits["hit_by"] = [name for name in _HITS if name in _as_list(traits["hit_by"])]
    if isinstance(traits.get("color"), int):
        traits["color"] = COLOR_NAMES[traits["color"] - 1]
    if "color" in traits.get("look", ()):
        traits["look"]["color"] = _read_paint(traits["look"]["color"], (*key, "look", "color"))
    return traits


def _as_list(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def _read_paint(typed: str, key: Key) -> str:
    color = typed.strip().lower()
    if color not in PAINT_NAMES and not re.fullmatch(r"#[0-9a-f]{6}", color):
        raise Refusal(f'{shown(typed)} is no color such as "#3fa7d6"{nearest(color, PAINT_NAMES)}', key)
    return color


def plain_kind(name: str, traits: dict[str, Any]) -> Obstacle:
    """The kind without the traits that name others. This much is needed to read a cell."""
    place = Place(traits.get("place", Place.PIECE))
    falls = traits.get("falls", place == Place.MARK)  # a mark goes with its tile, so one that does not fall holds that
    usual: dict[str, Any] = {
        "swaps": falls,
        "holds": place == Place.COVER or (place == Place.MARK and not falls),
        "shields": place not in (Place.MARK, Place.WALL),
    }
    hit_by = Hit(0) if traits.get("paints") else _USUAL_HITS[place]
    worked_out: dict[str, Any] = {
        "place": place,
        "hit_by": Hit(sum(_HITS[hit] for hit in traits["hit_by"])) if "hit_by" in traits else hit_by,
        "color": COLOR_NAMES.index(traits["color"]) + 1 if "color" in traits else 0,
        "size": tuple(traits.get("size", (1, 1))),
        "look": Look(**traits.get("look", {})),
        "shorthand": SHORTHANDS.get(name, NO_SHORTHAND),
    }
    return Obstacle(
        name, **usual | {trait: traits[trait] for trait in traits if trait not in _NAMING_OTHERS} | worked_out
    )


def whole_kind(kind: Obstacle, traits: dict[str, Any], kinds: Kinds) -> Obstacle:
    """The whole kind. An empty table is no trait, so that a kind can drop one of what it is like."""
    key, naming = ("obstacles", kind.name), dict[str, Any]()
    if traits.get("makes"):
        naming["makes"] = _making(kind.name, traits["makes"], kinds, (*key, "makes"))
    for trait in EFFECT_TRAITS:
        if any(traits.get(trait, {}).values()):
            naming[trait] = _effect(traits[trait], kinds, (*key, trait))
    if counts := goals_of(traits.get("opens_at", {}), kinds):
        naming["opens_at"] = counts[0]
    return replace(kind, **naming) if naming else kind


def read_opens_at(value: object, kinds: Kinds, key: Key) -> dict[str, Any]:
    counts = read_goals(value, kinds, key)
    if len(counts) > 1:
        raise Refusal(f"takes one count, and has {len(counts)}", key)
    return counts


def _making(name: str, entries: dict[str, Any], kinds: Kinds, key: Key) -> Making:
    if "joins" in entries:
        if others := [other for other in entries if other != "joins"]:
            raise Refusal(f"joins and {others[0]} make no sense together: the other kind says how it makes", key)
        return Making(joins=_kind_named(entries["joins"], kinds, (*key, "joins")).name)
    what = tuple(_filling(typed, kinds, (*key, "what")) for typed in _as_list(entries.get("what", name)))
    only_itself = all(made.tile in (None, Tile()) and [part.name for part in made.parts] == [name] for made in what)
    return replace(Making(**{"reach": int(only_itself), **entries}), what=what)


def _effect(entries: dict[str, Any], kinds: Kinds, key: Key) -> Effect:
    effect = dict(entries)
    if typed := entries.get("becomes"):
        effect["becomes"] = NEEDED if plain_name(typed) == NEEDED else _filling(typed, kinds, (*key, "becomes"))
    else:
        effect.pop("becomes", None)
    if entries.get("hits"):
        target = _kind_named(entries["hits"], kinds, (*key, "hits"))
        if target.paints:
            raise Refusal(f"hits names {target.name}, which is paint and never damaged", (*key, "hits"))
        effect["hits"] = target.name
    return Effect(**effect)


def _filling(typed: str, kinds: Kinds, key: Key) -> Filling:
    try:
        return read_filling(typed, kinds)
    except ValueError as error:
        raise Refusal(str(error), key) from None


def _kind_named(typed: str, kinds: Kinds, key: Key) -> Obstacle:
    name = plain_name(typed)
    if kind := kinds.get(name) or next((kind for kind in kinds.values() if kind.goal_name == name), None):
        return kind
    raise Refusal(unknown_kind(typed, kinds), key)


Declarations = dict[str, dict[str, Any]]

MAX_KIND_NAME = 40
_NAME = re.compile(rf"[^\W\d_]\w{{0,{MAX_KIND_NAME - 1}}}")
_KEY = ("obstacles",)


def read_declarations(value: object, others: Iterable[str] = ()) -> Declarations:
    """The table `obstacles` in its one spelling, by name. It may speak of the catalog's kinds, and of `others`."""
    if isinstance(value, Mapping) and len(value) > MAX_DECLARATIONS:
        raise Refusal(f"declares {len(value):,} kinds, and the limit is {MAX_DECLARATIONS}", _KEY)
    declared = open_table(value, _KEY, _read_name, lambda name, traits: read_traits(traits, (*_KEY, name)), "obstacle")
    if opening := [name for name, traits in declared.items() if "opens_at" in traits]:
        names = _named((*CATALOG, *others, *declared))
        for name in opening:
            declared[name]["opens_at"] = read_opens_at(declared[name]["opens_at"], names, (*_KEY, name, "opens_at"))
    return dict(sorted(declared.items()))


def _read_name(typed: object, key: Key) -> str:
    name = plain_name(typed) if isinstance(typed, str) else ""
    if not _NAME.fullmatch(name):
        rule = f"it starts with a letter, and has up to {MAX_KIND_NAME} letters, digits and _"
        raise Refusal(f"{shown(typed)} cannot be an obstacle's name: {rule}", key)
    if name in (*NAMED_TILES, *SINGULARS, "score", NEEDED) or TOKEN.fullmatch(name):
        raise Refusal(f"{shown(typed)} already has a meaning in a level; give the obstacle another name", key)
    return name


def catalog() -> dict[str, Obstacle]:
    """The kinds that need no declaring, in the order of their file."""
    kinds = kinds_of({})
    return {name: kinds[name] for name in CATALOG}


def _ordered(kinds: Mapping[str, Obstacle]) -> Kinds:
    """Rule 34."""
    return Kinds({name: kinds[name] for name in (*SHORTHANDS, *sorted(kinds)) if name in kinds})


def _named(names: Iterable[str]) -> Kinds:
    """Kinds of which only the names are known so far."""
    return _ordered({name: Obstacle(name, shorthand=SHORTHANDS.get(name, NO_SHORTHAND)) for name in names})


def kinds_of(declared: Declarations, scoring: Mapping[str, int] = {}) -> Kinds:
    """Every kind by name, in the order of kinds. `scoring` may give some of them points, by their names as goals."""
    return _kinds_of(json.dumps(declared), tuple(scoring.items()))


@functools.lru_cache(maxsize=256)  # a studio's levels share their declarations, as do the edits of one level
def _kinds_of(declared_json: str, scoring: tuple[tuple[str, int], ...]) -> Kinds:
    declared, errors = json.loads(declared_json), Errors()
    all_traits = dict(CATALOG)
    for name in declared:
        all_traits[name] = {}
        with errors:
            all_traits[name] = with_inherited(name, declared)
    plain = {name: _plain_kind(name, json.dumps(traits)) for name, traits in all_traits.items()}
    for goal_name, points in scoring:
        if (name := SINGULARS.get(goal_name, goal_name)) in SHORTHANDS:
            plain[name] = replace(plain[name], points=points)
    so_far = _ordered(plain)
    kinds = Kinds(so_far)
    for name, traits in all_traits.items():
        with errors:
            kinds[name] = whole_kind(plain[name], traits, so_far)
    for name in declared:
        for trait, message in conflicts(kinds[name]):
            errors.add(message, (*_KEY, name, trait))
        if (making := kinds[name].makes) and making.joins and not ((host := kinds[making.joins].makes) and host.shared):
            errors.add(f"joins names {making.joins}, which makes nothing with shared = true", (*_KEY, name, "makes"))
    errors.refuse_if_any()
    return kinds


@functools.lru_cache(maxsize=1024)
def _plain_kind(name: str, traits_json: str) -> Obstacle:
    return plain_kind(name, json.loads(traits_json))


def with_inherited(name: str, declared: Declarations) -> dict[str, Any]:
    """The traits of a kind, over those of what it is like. One that is like its own name starts from the catalog's."""
    line, traits, key = [name], dict(declared[name]), (*_KEY, name, "like")
    while (like := traits.pop("like", None)) is not None:
        like = SINGULARS.get(like, like)
        if like in declared and like != line[-1]:
            if like in line:
                raise Refusal(f"like goes round in a circle: {' -> '.join([*line, like])}", key)
            base = declared[like]
        elif like in CATALOG:
            base = {"look": {"shape": like}} | CATALOG[like]
        else:
            raise Refusal(unknown_kind(like, _named({*CATALOG, *declared} - {line[-1]})), key)
        line.append(like)
        traits = over(_renamed(base, like, name), traits)
    return traits


def over(base: dict[str, Any], traits: dict[str, Any]) -> dict[str, Any]:
    """Each trait replaces the base's whole, but a look only in what it names."""
    looks = {"look": base["look"] | traits["look"]} if "look" in base and "look" in traits else {}
    return base | traits | looks


def _renamed(traits: dict[str, Any], old: str, new: str) -> dict[str, Any]:
    """A kind that is like one that makes itself makes itself too."""
    what = traits.get("makes", {}).get("what")
    if what is None:
        return traits
    itself = re.compile(rf"(?<!\w){re.escape(old)}(?!\w)", re.IGNORECASE)
    renamed = itself.sub(new, what) if isinstance(what, str) else [itself.sub(new, cell) for cell in what]
    return traits | {"makes": traits["makes"] | {"what": renamed}}


def named_by(kind: Obstacle) -> set[str]:
    """The kinds that its traits speak of."""
    names = {part.name for filling in kind.fillings for part in filling.parts} | {
        effect.hits for effect in kind.effects
    }
    return (names | {kind.makes.joins if kind.makes else "", kind.opens_at.kind if kind.opens_at else ""}) - {""}


def in_use(names: Iterable[str], kinds: Kinds) -> dict[str, Obstacle]:
    """These kinds and all that they speak of, in the order of kinds."""
    used, waiting = set(), set(names)
    while waiting:
        used.add(name := waiting.pop())
        waiting |= named_by(kinds[name]) - used
    if len(used) > MAX_KINDS:
        raise Refusal(f"the level uses {len(used)} kinds, and the limit is {MAX_KINDS}", _KEY)
    if len(paints := sorted(name for name in used if kinds[name].paints)) > 1:
        raise Refusal(f"{' and '.join(paints)} have paints = true, and a level has one kind of paint at most", _KEY)
    return {name: kind for name, kind in kinds.items() if name in used}
