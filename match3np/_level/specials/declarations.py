"""From the tables `specials` and `pairs` to a level's `Specials`."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from match3np._core.cells import Special
from match3np._level.cell_notation import Kinds
from match3np._level.contents import Tile
from match3np._level.diagnostics import Errors, Key, Refusal, shown
from match3np._level.effects.effect import LINE, Effect, Trigger
from match3np._level.effects.reading import as_list, read_effects
from match3np._level.keys import Effects, SpecialKeys
from match3np._level.naming import Declarations, over, read_kind_name, with_paint
from match3np._level.obstacles.kind import Look
from match3np._level.rule_flags import RuleFlags
from match3np._level.specials.presets import (
    FLAG_FOR_SPECIAL,
    PRESET_CODES,
    PRESET_SPECIALS,
    preset_pairs,
    preset_specials,
)
from match3np._level.specials.special import ANY_SPECIAL, MAX_SPECIALS, N_CODES, Face, Pair, SpecialKind, Specials
from match3np._level.values import choice, open_table, plain_name, read_as, read_table

# The lowest three bits of a code are never all 0, and the upper two of them are set just in a primed one.
_FREE_CODES = [code for code in range(8, N_CODES) if 0 < code % 8 < Special.PRIMED]
_PRIMED_CODES = [code for code in range(8, N_CODES) if code % 8 >= Special.PRIMED]
_FIRES = "fire"
_NEVER = "none"


def read_specials(value: object) -> Declarations:
    """The table in its one spelling, by name."""
    key = ("specials",)

    def read(name: str, entries: object) -> dict[str, Any]:
        row = read_table(entries, SpecialKeys, (*key, name))
        return row | {"like": plain_name(row["like"])} if "like" in row else row

    def spell(typed: object, place: Key) -> str:
        return name if (name := plain_name(str(typed))) in PRESET_SPECIALS else read_kind_name(typed, place, "special")

    declared = open_table(value, key, spell, read, "special")
    if len(declared.keys() | PRESET_SPECIALS) > MAX_SPECIALS:
        raise Refusal(f"the limit is {MAX_SPECIALS - len(PRESET_SPECIALS)} specials beside those of the presets", key)
    return {name: with_paint(declared[name], (*key, name)) for name in sorted(declared)}


def read_pairs(value: object) -> dict[str, Any]:
    def spell(typed: object, place: Key) -> str:
        names = [plain_name(name) for name in str(typed).split("+")]
        if len(names) != 2 or not all(names):
            raise Refusal(f'{shown(typed)} is no pair; join two specials with +, as in "striped+wrapped"', place)
        return "+".join(names)

    rows = open_table(value, ("pairs",), spell, lambda name, row: read_as(row, Effects, ("pairs", name)), "pair")
    for name in rows:
        if name < (turned := _turned(name)) and turned in rows:
            raise Refusal(f"{name} is the same pair", ("pairs", turned))
    return dict(sorted(rows.items()))


def pairs_over(base: Mapping[str, Any], rows: Mapping[str, Any]) -> dict[str, Any]:
    return {name: row for name, row in base.items() if _turned(name) not in rows} | dict(rows)


def _turned(pair: str) -> str:
    return "+".join(reversed(pair.split("+")))


def inherited_row(name: str, declared: Declarations, flags: RuleFlags) -> tuple[dict[str, Any], tuple[str, ...]]:
    """A special's keys over those of what it is like, and the names in that line. A preset's name is like itself."""
    presets, line, row = preset_specials(flags), [name], dict(declared.get(name, {}))
    while (like := row.pop("like", None)) not in (None, line[-1]):
        if like in line:
            raise Refusal(f"like goes round in a circle: {' -> '.join([*line, like])}", ("specials", name, "like"))
        line.append(choice(like, {**presets, **declared}, ("specials", name, "like"), "special"))
        row = over(declared.get(like, {}), row)
    if like and like not in presets:
        raise Refusal(f"{like} cannot be like itself, since no other special has that name", ("specials", name, "like"))
    return over(presets.get(line[-1], {}), row), tuple(line)


def plain_specials(declared: Declarations, flags: RuleFlags) -> Specials:
    """Without their effects, which name obstacles. This much is needed to read a cell."""
    rows = {name: inherited_row(name, declared, flags) for name in dict.fromkeys((*PRESET_SPECIALS, *declared))}
    made_by, free, kinds = _makers({name: row for name, (row, _) in rows.items()}, declared, flags), _FREE_CODES, {}
    for name, (row, lineage) in rows.items():
        shapes = (effect.get(key) for effect in as_list(row.get("on_fired", [])) for key in ("blast", "area"))
        n_codes = 0 if name in PRESET_SPECIALS else 1 + any(plain_name(str(shape)) == LINE for shape in shapes)
        if n_codes > len(free):
            raise Refusal(f"the limit is {len(_FREE_CODES)}, where a special with a line counts twice", ("specials",))
        codes, free = PRESET_CODES.get(name) or tuple(free[:n_codes]), free[n_codes:]
        kinds[name] = SpecialKind(
            name,
            codes,
            lineage,
            made_by[name],
            colorless=flags.colorless or row.get("colorless", False) or name == "color_bomb",
            turns=row.get("turns", False),
            fires_when_made=row.get("on_made") == _FIRES,
            points=row.get("points", 0),
            look=Look(**row.get("look", {})),
        )
    return Specials(kinds, frozenset(declared))


def _makers(rows: Declarations, declared: Declarations, flags: RuleFlags) -> dict[str, tuple[str | int, ...]]:
    """A special that names a shape takes it from one that inherits it, and that one from a preset."""
    claims: dict[str | int, tuple[int, str]] = {}
    for name, row in rows.items():
        claim = 2 if "made_by" in declared.get(name, ()) else int(name not in PRESET_SPECIALS)
        is_on = claim or getattr(flags, FLAG_FOR_SPECIAL[name])
        for shape in set(as_list(row.get("made_by", []))) - {_NEVER} if is_on else ():
            strongest, other = claims.get(shape, (-1, ""))
            if claim == strongest:
                message = f'{other} is made by {shape} too; give one of them another shape, or made_by = "{_NEVER}"'
                raise Refusal(message, ("specials", name, "made_by"))
            claims[shape] = max((strongest, other), (claim, name))
    return {name: tuple(sorted((shape for shape in claims if claims[shape][1] == name), key=str)) for name in rows}


def add_effects(kinds: Kinds, declared: Declarations, pairs: Mapping[str, Any], flags: RuleFlags) -> None:
    """Fill in the effects of `kinds.specials`, and all that follows from them."""
    specials, errors = kinds.specials, Errors()
    for name, kind in specials.kinds.items():
        row, _ = inherited_row(name, declared, flags)
        with errors:
            on_made, on_fired = (
                read_effects(
                    [] if row.get(key) == _FIRES else row.get(key, []), key, kinds, ("specials", name, key), None
                )
                for key in (Trigger.MADE, Trigger.FIRED)
            )
            specials.kinds[name] = replace(kind, on_made=on_made, on_fired=on_fired)
    rows = {}
    for name, row in pairs_over(preset_pairs(flags), pairs).items():
        with errors:
            for member in name.split("+"):
                choice(member, (*specials.kinds, ANY_SPECIAL), ("pairs", name), "special")
            rows[name] = read_effects(row, Trigger.PAIRED, kinds, ("pairs", name), None)
    errors.refuse_if_any()
    specials.rows = {name: rows[name] for name in pairs}
    _Tables(specials, rows).fill()
    for key, message in _faults(specials, kinds):
        errors.add(message, key)
    errors.refuse_if_any()


def _faults(specials: Specials, kinds: Kinds) -> Iterator[tuple[Key, str]]:
    for name, kind in specials.kinds.items():
        key = ("specials", name)
        if name in kinds:
            yield key, f"{name} is an obstacle; give the special another name"
        if not kind.on_fired and name in specials.declared:
            yield key, f"{name} does nothing; give it on_fired, such as {{ blast = 3 }}, or like"
        if kind.turns and len(kind.codes) < 2:
            yield (*key, "turns"), 'only a special whose blast is a "line" turns'
        for effect in (*kind.on_made, *kind.on_fired):
            fired = specials.faces[effect.fire.special].kind if isinstance(effect.fire, Tile) else None
            if fired and any(further.fire for further in fired.on_fired):
                cause = f"{name} fires {fired.name}, which fires a special in its turn, and that might never end"
                yield (*key, effect.trigger), cause
            if LINE in effect.shapes and len(kind.codes) < 2:
                yield (*key, effect.trigger), f'{name} has no stripe for a "line" to follow; use "row" or "column"'


class _Tables:
    """Works out what each code does, and each pair of codes."""

    def __init__(self, specials: Specials, rows: dict[str, tuple[Effect, ...]]) -> None:
        self._specials, self._rows = specials, rows
        self._primed: dict[tuple[str, tuple[Effect, ...]], int] = {}
        self._free = iter(_PRIMED_CODES)

    def fill(self) -> None:
        specials = self._specials
        of_code = {code: kind for kind in specials.kinds.values() for code in kind.codes}
        for code, kind in of_code.items():
            on_made, on_fired = (_along(effects, [(kind, code)]) for effects in (kind.on_made, kind.on_fired))
            specials.faces[code] = Face(kind, on_made, on_fired, self._primes(kind, on_fired, Special.PRIMED))
        for center, beside in itertools.product(of_code, repeat=2):
            name, partner_is_center = self._row_for(of_code[center], of_code[beside])
            if self._rows.get(name):
                first, partner = (beside, center) if partner_is_center else (center, beside)
                effects = _along(self._rows[name], [(of_code[code], code) for code in (first, partner)])
                effects = tuple(
                    e.with_partner(of_code[partner].tile(partner), of_code[partner].tile()) for e in effects
                )
                primes = self._primes(of_code[center], effects, Special.PRIMED_WIDE)
                specials.pairs[center, beside] = Pair(effects, partner_is_center, primes)
        for code in (Special.PRIMED, Special.PRIMED_WIDE):
            specials.faces.setdefault(code, Face(specials.kinds["wrapped"], (), (), is_primed=True))

    def _row_for(self, center: SpecialKind, beside: SpecialKind) -> tuple[str, bool]:
        """A declared row before a preset's, and then the one whose names are nearest."""

        def nearness(kind: SpecialKind) -> list[tuple[int, str]]:
            return [*enumerate(kind.lineage), (MAX_SPECIALS, ANY_SPECIAL)]

        fitting = [
            (name not in self._specials.rows, near + other_near, name, partner_is_center)
            for (near, one), (other_near, other) in itertools.product(nearness(center), nearness(beside))
            for name, partner_is_center in ((f"{one}+{other}", False), (f"{other}+{one}", True))
            if name in self._rows
        ]
        return min(fitting)[2:] if fitting else ("", False)

    def _primes(self, kind: SpecialKind, effects: tuple[Effect, ...], of_wrapped: int) -> int:
        second = tuple(replace(effect, trigger=Trigger.FIRED, again=False) for effect in effects if effect.again)
        if second and (kind.name, second) not in self._primed:
            code = (
                of_wrapped if kind.name == "wrapped" and of_wrapped not in self._specials.faces else next(self._free, 0)
            )
            if not code:
                raise Refusal(f"the limit is {len(_PRIMED_CODES)} second blasts beside those of wrapped", ("specials",))
            self._primed[kind.name, second] = code
            self._specials.faces[code] = Face(kind, (), second, is_primed=True)
        return self._primed[kind.name, second] if second else 0


def _along(effects: tuple[Effect, ...], members: list[tuple[SpecialKind, int]]) -> tuple[Effect, ...]:
    """A "line" follows the first of these that has a stripe."""
    is_column = next((code != kind.codes[0] for kind, code in members if len(kind.codes) > 1), False)
    return tuple(effect.along("column" if is_column else "row") for effect in effects)
