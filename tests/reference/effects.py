"""Rule 52: an effect as its keys give it, and a cue, which is one effect that goes off on one cell."""

from dataclasses import dataclass


def as_list(value):
    return value if isinstance(value, list) else [value]


class Effect(dict):
    """`order` tells whose changes come first."""

    __hash__, __eq__ = object.__hash__, object.__eq__

    def __init__(self, keys, trigger, order, owner=None, partner=None):
        super().__init__({name: value for name, value in keys.items() if value})
        self.trigger, self.order, self.owner, self.partner = trigger, order, owner, partner
        self.removes = [owner.name] if self.get("remove") is True else as_list(self.get("remove", []))
        self.strikes = bool(self.keys() & {"blast", "fire", "remove"})
        self.changes = bool(self.keys() & {"put", "recolor", "move"})
        self.waits = self.strikes and bool(self.keys() & {"at", "fire", "converts"} or self.get("blast") == "ahead")

    def texts(self, *keys):
        """The cells that it names there."""
        choices = [self.get(key, []) for key in keys]
        texts = [text for choice in choices for text in (choice if isinstance(choice, dict) else as_list(choice))]
        return [text for text in texts if text not in ("needed", "partner", "renewed cell")]


def effects_in(typed, trigger, order, *, owner=None, line="row", partner=None):
    tables = [{key: line if value == "line" else value for key, value in table.items()} for table in as_list(typed)]
    return [
        Effect(table, trigger, (*order, n), owner, partner) for n, table in enumerate(tables) if any(table.values())
    ]


@dataclass(eq=False)
class Cue:
    effect: Effect
    cell: tuple
    color: int = 0
    way: tuple | None = None
    is_wet: bool = False
    is_picked: bool = False
    is_gone: bool = False

    @property
    def cells(self):
        """Those of its obstacle, or its one cell."""
        rows, cols = self.effect.owner.size if self.effect.owner and not self.is_picked else (1, 1)
        return {(self.cell[0] + down, self.cell[1] + right) for down in range(rows) for right in range(cols)}
