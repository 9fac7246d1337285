"""The specials and pairs that every level has, written as a game file would declare them (rules 14 to 21)."""

from typing import Any

from match3np._core.cells import Special
from match3np._level.rule_flags import RuleFlags

# The rule flag that lets groups make each, and its codes.
FLAG_FOR_SPECIAL = {"striped": "striped", "wrapped": "wrapped", "color_bomb": "color_bomb", "fish": "square"}
PRESET_SPECIALS = tuple(FLAG_FOR_SPECIAL)
PRESET_CODES: dict[str, tuple[int, ...]] = {
    "striped": (Special.STRIPED_ROW, Special.STRIPED_COLUMN),
    "wrapped": (Special.WRAPPED,),
    "color_bomb": (Special.COLOR_BOMB,),
    "fish": (Special.FISH,),
}


def _seeking(flags: RuleFlags) -> dict[str, Any]:
    return {"pick": flags.fish_count, "prefer": ["needed"]}


def preset_specials(flags: RuleFlags) -> dict[str, dict[str, Any]]:
    return {
        "striped": {"made_by": "line4", "on_fired": {"blast": "line"}},
        "wrapped": {"made_by": "corner", "on_fired": {"blast": flags.wrapped_size, "again": flags.wrapped_twice}},
        "color_bomb": {"made_by": "line5", "colorless": True, "on_fired": {"blast": "color"}},
        "fish": {"made_by": "square", "on_fired": {"blast": 1, "at": _seeking(flags)}},
    }


def preset_pairs(flags: RuleFlags) -> dict[str, Any]:
    carrying = {"fire": "partner", "at": _seeking(flags)}
    return {
        "striped+striped": {"blast": "cross"},
        "striped+wrapped": {"blast": "cross", "width": 3},
        "wrapped+wrapped": {"blast": flags.wrapped_size + 2, "again": flags.wrapped_twice},
        "color_bomb+color_bomb": {"blast": "board"},
        **{f"color_bomb+{name}": {"blast": "color", "converts": "partner"} for name in ("striped", "wrapped", "fish")},
        "fish+fish": [{"blast": 1, "at": _seeking(flags)}] * 3,
        "fish+striped": carrying,
        "fish+wrapped": carrying,
    }
