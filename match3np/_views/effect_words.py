"""What an effect, a special or a pair does, in words."""

from collections.abc import Iterator
from itertools import groupby

from match3np._core.cells import COLOR_NAMES, Special
from match3np._core.text import counted
from match3np._level.contents import Filling, Goal, Tile
from match3np._level.effects.effect import (
    AHEAD,
    BOARD,
    COLOR,
    DIRECTIONS,
    DOWNSTREAM,
    LINE,
    NEEDED,
    OWN,
    PARTNER,
    PLUS,
    UPSTREAM,
    Aim,
    BlastShape,
    CellChoice,
    CellSet,
    Condition,
    Effect,
    Trigger,
)
from match3np._level.specials.special import SpecialKind, Specials
from match3np._level.vocabulary import kinds_of

_SETS = {
    "plain": "plain tiles",
    "tile": "tiles",
    "obstacle": "obstacles",
    NEEDED: "what a goal needs",
    "any": "any cells",
}
_SHAPES = {
    **{"row": "the row", "column": "the column", "cross": "the row and the column", LINE: "the line of its stripe"},
    **{way: f"a line {way}ward" for way in DIRECTIONS},
    **{BOARD: "the board", COLOR: "all tiles of one color", AHEAD: "a line ahead"},
}
_MOVES = {UPSTREAM: "against the fall", DOWNSTREAM: "with the fall"}
_CONDITIONS = {
    Condition.UNBLOCKED: " if its path is clear",
    Condition.WANTED: " while a goal needs that",
}
_MAKERS = {"line4": "a run of four", "line5": "a run of five", "corner": "runs that cross", "square": "a 2x2 block"}


def effects_text(effects: tuple[Effect, ...]) -> Iterator[str]:
    """A clause for each, such as "every 3rd hit, puts vase on 2 plain tiles"."""
    for when, alike in groupby(effects, _when):
        yield (f"{when}, " if when else "") + ", then ".join(" and ".join(_actions(effect)) for effect in alike)


def special_text(kind: SpecialKind) -> str:
    makers = " or ".join(f"a group of {maker}" if isinstance(maker, int) else _MAKERS[maker] for maker in kind.made_by)
    facts = {
        f"made by {makers}": makers,
        "has no color": kind.colorless,
        "fires as soon as it is made": kind.fires_when_made,
        "turns when a line along its stripe hits it": kind.turns,
    }
    clauses = [*(fact for fact, holds in facts.items() if holds), *effects_text((*kind.on_made, *kind.on_fired))]
    return "; ".join(["special", *clauses])


def specials_about(specials: Specials) -> dict[str, str]:
    """Of the specials and pairs that a level declares."""
    pairs = {
        name: "; ".join(["pair", *effects_text(row)]) if row else "pair; both fire"
        for name, row in specials.rows.items()
    }
    return {name: special_text(kind) for name, kind in specials.kinds.items() if name in specials.declared} | pairs


def _when(effect: Effect) -> str:
    when = {
        Trigger.HIT: f"every {effect.every} hits" if effect.every > 1 else "when hit",
        Trigger.REMOVED: "when removed",
        Trigger.COUNT: f"at {count_text(effect.when)}" if effect.when else "",
        Trigger.MOVE: f"every {effect.every} moves" if effect.every > 1 else "after each move",
        Trigger.REST: "when the board is at rest",
        Trigger.MADE: "when made",
        Trigger.FIRED: "when fired",
    }.get(effect.trigger, "")
    condition = f" unless it is joined to a {effect.joined}" if effect.joined else _CONDITIONS.get(effect.condition, "")
    return when + " unless it was hit" * effect.unless_hit + condition


def count_text(goal: Goal) -> str:
    return f"{goal.amount or 'all'} {'hits on ' * goal.counts_hits}{goal.name}"


def _actions(effect: Effect) -> Iterator[str]:
    at = _aim(effect.at) if effect.at else ""
    area = " around ".join(filter(None, (_shape(effect.area) if effect.area else "", at)))
    if effect.blast:
        yield (
            "blasts "
            + " around ".join(filter(None, ("" if at and effect.blast == 1 else _blast(effect), at)))
            + _force(effect)
        )
    if effect.fire:
        yield f"fires {_special(effect.fire)}" + (f" on {area}" if area else "")
    if effect.remove:
        yield f"removes {' and '.join(effect.remove)}" + (f" from {at}" if at else " from its cell")
    if effect.fish:
        yield f"sends {effect.fish} fish"
    if effect.hits:
        yield f"hits each {effect.hits}"
    if effect.becomes:
        yield f"becomes {_choice(effect.becomes)}"
    if effect.put:
        yield f"puts {_choice(effect.put)} on {area or 'its cell'}" + f", up to {effect.at_most} on the board" * bool(
            effect.at_most
        )
    if effect.recolor:
        yield f"gives {area or 'its tile'} " + (
            "its own color" if effect.recolor == OWN else f"the color {effect.recolor}"
        )
    if effect.move:
        through = f" through {', '.join(effect.destroys)}" if effect.destroys else ""
        yield " ".join(filter(None, ("moves", at, _MOVES.get(effect.move, effect.move)))) + through


def _shape(shape: BlastShape) -> str:
    if isinstance(shape, int):
        return f"{shape}x{shape}"
    return _SHAPES[shape] if isinstance(shape, str) else "a plus" if shape == PLUS else f"a shape of {len(shape)} cells"


def _blast(effect: Effect) -> str:
    assert effect.blast
    return (
        _shape(effect.blast)
        + f", {effect.width} wide" * (effect.width > 1)
        + f", {effect.length} long" * bool(effect.length)
    )


def _force(effect: Effect) -> str:
    layers = "" if effect.strength == 1 else f", taking {effect.strength or 'all'} layers"
    converts = f", whose plain tiles first turn into {_special(effect.converts)}" if effect.converts else ""
    return layers + converts + ", and again after the fall" * effect.again


def _aim(at: Aim) -> str:
    def names(members: CellSet) -> str:
        return " or ".join(_SETS.get(name, name) for name in members)

    cells = f"{at.pick or 'all'} of {names(at.of)}" if at.of else f"{at.pick or 'all'} cell{'s' * (at.pick != 1)}"
    order = [*map(names, at.prefer), *[f"the {at.order}"] * bool(at.order)]
    within = "" if at.within is None else f" within {counted(at.within, 'step')}"
    return cells + within + (f" (first {', then '.join(order)})" if order else "")


def _special(special: Tile | str) -> str:
    return "its partner" if isinstance(special, str) else filling_name(Filling(special))


def _choice(choice: CellChoice) -> str:
    words = {NEEDED: "what a goal needs", PARTNER: "its partner"}
    names = dict.fromkeys(words[each] if isinstance(each, str) else filling_name(each) for each in choice.options)
    return (" or " if choice.weights else ", then ").join(names)


def filling_name(filling: Filling) -> str:
    tile = filling.tile or Tile()
    if filling.parts or tile.name:
        return "+".join(part.name for part in filling.parts) or tile.name
    return (
        f"a {special_word(tile.special, None)} tile"
        if tile.special
        else f"a {COLOR_NAMES[tile.color - 1]} tile"
        if tile.color
        else "a tile"
    )


def special_word(code: int, specials: Specials | None) -> str:
    if code % 8 >= Special.PRIMED:
        return "second blast"
    return (specials or kinds_of().specials).name_of(code).replace("_", " ")
