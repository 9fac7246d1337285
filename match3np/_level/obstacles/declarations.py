"""From the traits that kinds are declared with to all the kinds that a level can name, with every default set."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from match3np._core.cells import COLOR_NAMES
from match3np._level.cell_notation import Kinds, unknown_kind
from match3np._level.contents import Tile
from match3np._level.diagnostics import Key, Refusal
from match3np._level.effects.effect import OBSTACLE_TRIGGERS, Trigger
from match3np._level.effects.reading import as_list, filling_in, kind_named, read_count, read_effects
from match3np._level.keys import MAX_DECLARATIONS, Traits
from match3np._level.naming import Declarations, over, read_kind_name, with_paint
from match3np._level.obstacles.catalog import CATALOG, NO_SHORTHAND, SHORTHANDS, SINGULARS
from match3np._level.obstacles.kind import Hit, Look, Making, Obstacle, Place
from match3np._level.values import COLOR_BY_NUMBER, open_table, plain_name, read_table

_NAMING_OTHERS = ("makes", "opens_at", "counts_as", *OBSTACLE_TRIGGERS)  # the traits that name other kinds
_NEVER_HIT = ("paints", "marker", "buried", "renews", "charges")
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
        traits["hit_by"] = [name for name in _HITS if name in as_list(traits["hit_by"])]
    if isinstance(traits.get("color"), int):
        traits["color"] = COLOR_NAMES[traits["color"] - 1]
    if isinstance(traits.get("colors"), list):
        traits["colors"] = [COLOR_BY_NUMBER.get(str(color), color) for color in traits["colors"]]
    return with_paint(traits, key)


def plain_kind(name: str, traits: dict[str, Any]) -> Obstacle:
    """The kind without the traits that name others. This much is needed to read a cell."""
    place = Place(traits.get("place", Place.PIECE))
    falls = traits.get("falls", place == Place.MARK)  # a mark goes with its tile, so one that does not fall holds that
    usual: dict[str, Any] = {
        "swaps": falls,
        "holds": place == Place.COVER or (place == Place.MARK and not falls),
        "shields": place not in (Place.MARK, Place.WALL) and not any(map(traits.get, ("marker", "buried", "renews"))),
        "layers": len(traits.get("colors", ())) or 1,
    }
    hit_by = Hit(0) if any(map(traits.get, _NEVER_HIT)) else _USUAL_HITS[place]
    worked_out: dict[str, Any] = {
        "place": place,
        "hit_by": Hit(sum(_HITS[hit] for hit in traits["hit_by"])) if "hit_by" in traits else hit_by,
        "color": COLOR_NAMES.index(traits["color"]) + 1 if "color" in traits else 0,
        "colors": tuple(COLOR_NAMES.index(name) + 1 for name in traits.get("colors", ())),
        "size": tuple(traits.get("size", (1, 1))),
        "look": Look(**traits.get("look", {})),
        "shorthand": SHORTHANDS.get(name, NO_SHORTHAND),
    }
    return Obstacle(
        name, **usual | {trait: traits[trait] for trait in traits if trait not in _NAMING_OTHERS} | worked_out
    )


def whole_kind(kind: Obstacle, traits: dict[str, Any], kinds: Kinds) -> Obstacle:
    """An empty table is no trait, so that a kind can drop one of what it is like."""
    key, naming = ("obstacles", kind.name), dict[str, Any]()
    if traits.get("makes"):
        naming["makes"] = _making(kind.name, traits["makes"], kinds, (*key, "makes"))
    for trigger in traits.keys() & set(OBSTACLE_TRIGGERS):
        naming[trigger] = read_effects(traits[trigger], Trigger(trigger), kinds, (*key, trigger), kind)
    if traits.get("opens_at"):
        naming["opens_at"] = read_count(traits["opens_at"], kinds, (*key, "opens_at"))
    if traits.get("counts_as"):
        host = kind_named(traits["counts_as"], kinds, (*key, "counts_as"))
        if host.paints:
            raise Refusal(f"{host.name} is paint, toward which nothing else counts", (*key, "counts_as"))
        naming["counts_as"] = "" if host.name == kind.name else host.name
    return replace(kind, **naming) if naming else kind


def _making(name: str, entries: dict[str, Any], kinds: Kinds, key: Key) -> Making:
    if "joins" in entries:
        if others := [other for other in entries if other != "joins"]:
            raise Refusal(f"joins and {others[0]} make no sense together: the other kind says how it makes", key)
        return Making(joins=kind_named(entries["joins"], kinds, (*key, "joins")).name)
    what = tuple(filling_in(typed, kinds, (*key, "what")) for typed in as_list(entries.get("what", name)))
    only_itself = all(made.tile in (None, Tile()) and [part.name for part in made.parts] == [name] for made in what)
    return replace(Making(**{"reach": int(only_itself), **entries}), what=what)


_KEY = ("obstacles",)


def read_declarations(value: object) -> Declarations:
    """The table `obstacles` in its one spelling, by name."""
    if isinstance(value, Mapping) and len(value) > MAX_DECLARATIONS:
        raise Refusal(f"declares {len(value):,} kinds, and the limit is {MAX_DECLARATIONS}", _KEY)
    declared = open_table(
        value, _KEY, read_kind_name, lambda name, traits: read_traits(traits, (*_KEY, name)), "obstacle"
    )
    return dict(sorted(declared.items()))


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
            raise Refusal(unknown_kind(like, in_order({*CATALOG, *declared} - {line[-1]})), key)
        line.append(like)
        traits = over(_renamed(base, like, name), traits)
    return traits


def _renamed(traits: dict[str, Any], old: str, new: str) -> dict[str, Any]:
    """A kind that is like one that makes itself makes itself too."""
    what = traits.get("makes", {}).get("what")
    if what is None:
        return traits
    itself = re.compile(rf"(?<!\w){re.escape(old)}(?!\w)", re.IGNORECASE)
    renamed = itself.sub(new, what) if isinstance(what, str) else [itself.sub(new, cell) for cell in what]
    return traits | {"makes": traits["makes"] | {"what": renamed}}


def in_order(names: Collection[str]) -> list[str]:
    """Rule 34."""
    return [name for name in dict.fromkeys((*SHORTHANDS, *sorted(names))) if name in names]
