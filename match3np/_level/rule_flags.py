"""The rule flags (rule 13). A flag's key, schema, presets and row in the manual follow from its record."""

from dataclasses import dataclass, field, fields
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta

MAX_FISH_COUNT = 8


class RuleFlag(NamedTuple):
    meaning: str
    in_presets: dict[str, Any]  # where it is not as in the classic one


def rule_flag(classic: Any, meaning: str, **in_presets: Any) -> Any:
    return field(default=classic, metadata={RuleFlag: RuleFlag(meaning, in_presets)})


@dataclass(frozen=True)
class RuleFlags:
    refill: bool = rule_flag(True, "New tiles enter the board (rule 6)")
    chain: bool = rule_flag(False, "Bent threes next to a match clear with it (rule 4)")
    striped: bool = rule_flag(False, "A run of four makes a striped tile", saga=True, royal=True)
    wrapped: bool = rule_flag(False, "Runs that cross make a wrapped tile", saga=True, royal=True)
    color_bomb: bool = rule_flag(False, "A run of five makes a color bomb", saga=True, royal=True)
    square: bool = rule_flag(False, "A 2x2 block is a match, and makes a fish", royal=True)
    colorless: bool = rule_flag(
        False, "Specials have no color, so they match nothing. They fire when swapped", royal=True
    )
    tap: bool = rule_flag(False, "Firing a special in place is a move", royal=True)
    wrapped_size: Literal[3, 5] = rule_flag(3, "The side of a wrapped tile's blast: 3 or 5", royal=5)
    wrapped_twice: bool = rule_flag(True, "A wrapped tile stays for a second blast", royal=False)
    slide: bool = rule_flag(False, "Pieces slide diagonally into empty cells (rule 31)", saga=True, royal=True)
    holes_stop: bool = rule_flag(False, "Pieces do not fall past holes")
    bomb_hits_beside: bool = rule_flag(
        False,
        "The tiles in a color bomb's blast count as matched for `beside` (rule 36), in their color. So do those of a "
        "bomb that is paired with another special, but not of two bombs",
    )
    blasted_bomb: Literal["fires", "stays", "vanishes"] = rule_flag(
        "fires",
        'What a blast does to a color bomb that the move itself did not set off: it `"fires"`, it `"stays"` (as if '
        'shielded), or it `"vanishes"`: it is cleared and does not fire',
    )
    avoid_runs: bool | Literal["new", "behind"] = rule_flag(False, "New tiles avoid making matches (rule 51)")
    one_special: bool = rule_flag(
        False,
        "Of all the specials that a wave would make, only one is made. It is drawn from those that come first in the "
        "table of rule 14, where both stripes rank alike",
    )
    blast_only: bool = rule_flag(
        False,
        "A wave in which a special is matched makes no special, and its matched cells do not count for `beside` "
        "(rule 36)",
    )
    fish_count: Annotated[int, Meta(ge=1, le=MAX_FISH_COUNT)] = rule_flag(
        1,
        "In its turn a fish picks this many targets (up to 8), one after another, with no firing between. Each gets "
        "any blast that it carries before the next is picked",
    )
    any_special: bool = rule_flag(False, "Every special may be placed or dropped, also one that no group makes")
    lines_paint: bool | Literal["onward"] = rule_flag(
        False,
        'The row or column blast of a special paints all its cells if any of them is wet, or with `"onward"` those '
        "past a wet one (rule 40)",
    )
    shields_stop_paint: bool = rule_flag(False, "A cell in which a wave finds an obstacle that shields gets no paint")
    shields_muffle: bool = rule_flag(False, "A matched tile that is shielded, as by a lock, hits nothing beside it")
    swap_into_empty: bool = rule_flag(False, "A piece can be swapped into an empty cell (rule 8)")
    damage: Literal["wave", "blast"] = rule_flag(
        "wave",
        'An obstacle loses one layer in a `"wave"`. With `"blast"`, each match and each blast takes its own, and goes '
        "on to what is under a cover that an earlier one removed (rule 58)",
    )


RULE_FLAGS: dict[str, RuleFlag] = {each.name: each.metadata[RuleFlag] for each in fields(RuleFlags)}
PRESETS = {
    preset: RuleFlags(**{name: own[preset] for name, (_, own) in RULE_FLAGS.items() if preset in own})
    for preset in ("classic", "saga", "royal")
}
