"""Which exits, portals and spawners of a level are worth a mark in a picture."""

from typing import Any

from match3np._level.level import Level


def level_fixtures(level: Level) -> dict[str, Any]:
    """Exits only where there are ingredients, and only the spawners that drop something or were added."""
    layout = level._layout
    drops_ingredients = any(spawner.chances[0] for spawner in layout.spawners)
    return {
        "exits": layout.exits if drops_ingredients or "I" in level.board else (),
        "portals": layout.portals,
        "spawners": [one.cell for one in layout.spawners if any(one.chances) or level._is_added(one.cell)],
    }
