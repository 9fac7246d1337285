"""Packing what each code of a special does, what makes it, and its pairs."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from match3np._core.cells import MAX_SIDE
from match3np._engine import features
from match3np._engine.packed_level import N_RANKS
from match3np._engine.packing.effects import EffectPacker
from match3np._engine.packing.memory import EVERYWHERE, fill
from match3np._engine.packing.sheet_plan import those_that_hold
from match3np._level.checks.supply import allowed_specials, bonuses
from match3np._level.effects.effect import AHEAD, Effect, Trigger
from match3np._level.layout import Layout
from match3np._level.specials.special import GROUP_SHAPES, N_CODES, Face, Specials

_TILES_IN = dict(zip(GROUP_SHAPES, (4, 4, 5, 5), strict=True))
_PLAIN_SIDES = (3, 5, 7)


def pack_specials(level: Any, layout: Layout, effects: EffectPacker) -> int:
    """Gives the features that they need. Pairs come first among the effects, and then the codes in their order."""
    specials, flags = layout.specials, layout.flags
    level["n_special_names"] = len(specials.kinds)
    if not allowed_specials(layout):
        level["allowed_ranks"] = 1
        return 0
    spans = {row: effects.pack(row) for row in dict.fromkeys(pair.effects for pair in specials.pairs.values())}
    for (center, beside), pair in specials.pairs.items():
        level["pairs"][N_CODES * center + beside] = spans[pair.effects], pair.partner_is_center, pair.primes
    # These go by each single line or blast.
    has_one_pass = flags.damage == "wave" and not (
        flags.lines_paint or any(kind.turns for kind in specials.kinds.values())
    )
    for code, face in sorted(specials.faces.items()):
        _pack_face(level, specials, code, face, effects)
        level["plain_codes"] |= (has_one_pass and _pack_plain_blast(level["specials"][code], face)) << code
    _pack_codes(level, layout)
    _pack_makers(level, specials)
    level["bonuses"][: len(specials.kinds)] = list(bonuses(layout).values())
    return those_that_hold({features.BLASTS: True, features.BONUSES: level["bonuses"].any()})


def _rank_of(maker: str | int) -> int:
    """For `one_special`."""
    return 8 * maker if isinstance(maker, int) else 8 * _TILES_IN[maker] + 1 + GROUP_SHAPES.index(maker)


def _pack_face(level: Any, specials: Specials, code: int, face: Face, effects: EffectPacker) -> None:
    kind, family = face.kind, face.family_code(code)
    turned = code if face.is_primed else sum(kind.codes) - code if len(kind.codes) > 1 else code
    fill(level["specials"][code], on_made=effects.pack(face.on_made), on_fired=effects.pack(face.on_fired))
    fill(
        level["specials"][code],
        primes=face.primes,
        family=family,
        turned=turned,
        name=list(specials.kinds).index(kind.name),
    )
    fill(level["specials"][code], rank=max(map(_rank_of, kind.made_by), default=0), heeds_way=_heeds_way(face))
    level["family_codes"][family] |= 1 << code


def _heeds_way(face: Face) -> bool:
    return any(AHEAD in (effect.blast, effect.move) for effect in face.on_fired)


def _pack_plain_blast(record: Any, face: Face) -> bool:
    """Tells whether all that it does is a row, a column or a small square."""
    shapes = [effect.blast for effect in face.on_fired]
    are_bare = all(
        replace(effect, again=False) == Effect(Trigger.FIRED, blast=effect.blast) for effect in face.on_fired
    )
    if not (are_bare and set(shapes) <= {"row", "column", "cross", *_PLAIN_SIDES}):
        return False
    record["in_rows"], record["in_columns"] = (
        EVERYWHERE * (line in shapes or "cross" in shapes) for line in ("row", "column")
    )
    record["reaches"] = [EVERYWHERE * (side in shapes) for side in _PLAIN_SIDES]
    return True


def _pack_codes(level: Any, layout: Layout) -> None:
    faces = {code: face for code, face in layout.specials.faces.items() if not face.is_primed}
    tests: dict[str, Callable[[Face], object]] = {
        "staying_codes": lambda face: face.primes,
        "self_firing_codes": lambda face: face.kind.colorless and not layout.flags.colorless,
        "bomb_codes": lambda face: face.kind.takes_color,
        "centered_codes": lambda face: face.kind.family in ("striped", "wrapped"),
        "moved_codes": lambda face: face.kind.takes_color or _heeds_way(face),
        "turning_codes": lambda face: face.kind.turns,
        "fleeting_codes": lambda face: face.kind.fires_when_made,
        "greeting_codes": lambda face: face.on_made,
    }
    fill(level, **{name: sum(1 << code for code, face in faces.items() if test(face)) for name, test in tests.items()})
    codes = [sum(1 << code for code in kind.codes) for kind in layout.specials.kinds.values()]
    level["codes_by_name"][: len(codes)] = codes


def _pack_makers(level: Any, specials: Specials) -> None:
    makers = {maker: kind for kind in specials.kinds.values() for maker in kind.made_by}
    by_shape = [makers.get(shape) for shape in ("", *GROUP_SHAPES)]
    level["allowed_ranks"] = 1 | sum(bool(kind) << rank for rank, kind in enumerate(by_shape))
    level["made_by_rank"] = [kind.codes[0] if kind else 0 for kind in by_shape]
    numbers = sorted(maker for maker in makers if isinstance(maker, int))
    level["counts_tiles"] = bool(numbers)
    table = level["made_by_size"].reshape(N_RANKS, MAX_SIDE + 1)
    for rank, kind in enumerate(by_shape if numbers else ()):
        table[rank] = level["made_by_rank"][rank]
        least = _TILES_IN[GROUP_SHAPES[rank - 1]] + (kind.name in specials.declared) if kind else 0
        for number in (number for number in numbers if number >= least):
            table[rank, number:] = makers[number].codes[0]
