"""A level's specials: their kinds, the code of each, and what each does alone and in a pair."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from match3np._core.cells import Special
from match3np._level.contents import Tile
from match3np._level.effects.effect import AHEAD, COLOR, LINE, RAYS, Effect
from match3np._level.obstacles.kind import Look
from match3np._level.specials.presets import PRESET_CODES, PRESET_SPECIALS

MAX_SPECIALS = 16  # with the presets'
N_CODES = 32
GROUP_SHAPES = ("square", "line4", "corner", "line5")  # from the least to the best
STRIPES = ("h", "v")
ANY_SPECIAL = "any"


@dataclass(frozen=True)
class SpecialKind:
    name: str
    codes: tuple[int, ...]  # two if it has a stripe: that of a row, and of a column
    lineage: tuple[str, ...]  # its name, and those of what it is like
    made_by: tuple[str | int, ...] = ()
    colorless: bool = False
    turns: bool = False
    fires_when_made: bool = False
    points: int = 0
    look: Look = field(default_factory=Look)
    on_made: tuple[Effect, ...] = ()
    on_fired: tuple[Effect, ...] = ()

    @property
    def is_preset(self) -> bool:
        return self.name in PRESET_SPECIALS

    @property
    def takes_color(self) -> bool:
        return any(COLOR in effect.shapes for effect in self.on_fired)

    @property
    def family(self) -> str:
        """The preset that it is most like. Bots value it as that one, and observations and pictures show it so."""
        if self.takes_color:
            return "color_bomb"
        if any(effect.at or effect.fish for effect in self.on_fired):
            return "fish"
        return "striped" if any(effect.blast in (*RAYS, LINE, AHEAD) for effect in self.on_fired) else "wrapped"

    def tile(self, code: int | None = None) -> Tile:
        """Without a code, a tile whose stripe is left to chance."""
        has_stripe = len(self.codes) > 1
        stripe = f".{STRIPES[self.codes.index(code)]}" if has_stripe and code else ""
        is_colorless = self.codes == (Special.COLOR_BOMB,) or (self.colorless and not self.is_preset)
        name = "" if self.is_preset else self.name + stripe
        return Tile(0, code or self.codes[0], is_colorless, has_stripe and not code, name)


class Face(NamedTuple):
    """What one code stands for."""

    kind: SpecialKind
    on_made: tuple[Effect, ...]
    on_fired: tuple[Effect, ...]
    primes: int = 0  # the code as which it stays for a second blast
    is_primed: bool = False

    def family_code(self, code: int) -> int:
        """The code of the preset that it is most like."""
        if self.kind.is_preset and not self.is_primed:
            return code
        if self.is_primed:
            return code if code <= Special.PRIMED_WIDE else Special.PRIMED
        is_column = any(effect.blast in ("column", "up", "down") for effect in self.on_fired)
        return PRESET_CODES[self.kind.family][-is_column]


class Pair(NamedTuple):
    effects: tuple[Effect, ...]
    partner_is_center: bool
    primes: int  # the code as which the piece at the center stays


@dataclass(eq=False)
class Specials:
    """It is filled in while a level's declarations are read, and never changed after that."""

    kinds: dict[str, SpecialKind]  # the presets', and then the others by name
    declared: frozenset[str] = frozenset()
    faces: dict[int, Face] = field(default_factory=dict)
    rows: dict[str, tuple[Effect, ...]] = field(default_factory=dict)  # the declared pairs
    pairs: dict[tuple[int, int], Pair] = field(default_factory=dict)  # by the codes at the center and beside it

    @property
    def are_presets(self) -> bool:
        return not (self.declared or self.rows)

    @cached_property
    def effects(self) -> tuple[Effect, ...]:
        own = (effect for face in self.faces.values() for effect in (*face.on_made, *face.on_fired))
        return tuple(dict.fromkeys((*own, *(effect for pair in self.pairs.values() for effect in pair.effects))))

    def name_of(self, code: int) -> str:
        """A primed one has the name of what it was."""
        return self.faces[code].kind.name

    def tile(self, color: int, code: int, is_colorless: bool) -> Tile:
        if code <= Special.PRIMED_WIDE:
            return Tile(color, code, is_colorless)
        face = self.faces[code]
        if face.is_primed:
            return Tile(color, code, is_colorless, name=f"{face.kind.name}!")
        return face.kind.tile(code)._replace(color=color, is_colorless=is_colorless)
