"""A file's goals, colors and drops, each of which is a list of kinds with numbers."""

import copy
import math
import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from typing import Any

from match3np._core.cells import MAX_CELLS
from match3np._io.documents.document import Pointer, as_number
from match3np._io.mapping.keys import KEY, TIMING_KEYS, Listing
from match3np._io.mapping.legends import WILDCARD, code_text, code_value
from match3np._io.mapping.new_records import new_record
from match3np._io.mapping.planes import EntryList
from match3np._io.mapping.values import Values
from match3np._io.native.places import comparable
from match3np._level.diagnostics import Key, Refusal, shown
from match3np._level.keys import MAX_AMOUNT, MAX_SCORE
from match3np._level.values import items, number, plain_name

_ALL, _HITS = ".all", ".hits"  # after a goal's name in a legend


class Records:
    """The entries of a listing as records, in whichever form the file has them."""

    def __init__(self, listing: Listing, values: Values, number: str = "") -> None:
        self._listing, self._values = listing, values
        self._kinds, self._number = listing.kinds or ("",), listing.numbers.get(number)
        self._is_fixed = False  # no entry can be added or taken out
        self._pack: Callable[[list[Any]], None]
        self._key: Key = ()
        entries = self._side_by_side() if listing.path is None else self._listed(values.at(listing.path))
        limited = items(entries, self._key, MAX_CELLS)
        self.records = [
            Pointer([entry], (), (*self._key, *([at] * bool(self._key)))) for at, entry in enumerate(limited)
        ]

    def _line(self, pointer: Pointer) -> EntryList:
        separator = next(sign for sign in ",;| " if sign != self._listing.split) if self._listing.split else None
        return EntryList(pointer, self._values.document.syntax, self._listing.n_bytes, separator)

    def _listed(self, pointer: Pointer) -> list[Any]:
        value, split, self._key = pointer.required(), self._listing.split, pointer.key
        if isinstance(value, dict) and not self._listing.kinds and "cell" not in self._listing.numbers:
            self._kinds, self._number = ("0",), "1"
            self._pack = lambda records: pointer.set(dict(records))
            return [list(pair) for pair in value.items()]
        if isinstance(value, dict):
            self._is_fixed, self._pack = True, lambda records: pointer.set(records[0])
            return [value]
        line = self._line(pointer)
        self._pack = (lambda records: line.store(list(map(split.join, records)))) if split else line.store
        return [str(entry).split(split) for entry in line.entries] if split else copy.deepcopy(line.entries)

    def _side_by_side(self) -> list[Any]:
        """Kinds and numbers that each have a path of their own. Without a path for the kinds, they count from 0."""
        paths = [*self._listing.kinds, *([self._number] if isinstance(self._number, str) else [])]
        if not paths or "cell" in self._listing.numbers:
            return [self._values.root.value]
        pointers = [self._values.at(path) for path in paths]
        are_single = not any(isinstance(each.required(), list) or _is_hex(each.value) for each in pointers)
        lines = [] if are_single else list(map(self._line, pointers))
        columns = [[each.value] for each in pointers] if are_single else [line.entries for line in lines]
        if len(set(map(len, columns))) > 1:
            raise pointers[-1].refusal(f"has {len(columns[-1])} entries, but {paths[0]} has {len(columns[0])}")

        def pack(records: list[Any]) -> None:
            for at, pointer in enumerate(pointers):
                pointer.set(records[0][at]) if are_single else lines[at].store([record[at] for record in records])

        self._pack, self._is_fixed, self._key = pack, are_single or not self._listing.kinds, pointers[0].key
        self._kinds = tuple(map(str, range(len(self._listing.kinds)))) or (str(len(paths)),)
        self._number = str(len(paths) - 1) if isinstance(self._number, str) else self._number
        return [[*record, index] for index, record in enumerate(zip(*columns, strict=True))]

    def meaning(self, record: Pointer) -> str:
        """Without a legend, the file has our names."""
        code = tuple(code_text(record.at(kind).value, kind).strip() for kind in self._kinds)
        try:
            if self._listing.legend:
                return self._listing.legend[code]
            if not code[0][:1].isalpha():
                raise ValueError(f"the code {shown(code[0])} needs a legend in the game file")
        except ValueError as error:
            record.at(self._kinds[0]).required()
            raise record.at(self._kinds[0]).refusal(str(error)) from None
        return plain_name(code[0])

    def _pointer(self, record: Pointer) -> Pointer:
        return (
            record.at(self._number)
            if isinstance(self._number, str)
            else Pointer([1 if self._number is None else self._number])
        )

    def amount(self, record: Pointer) -> float:
        pointer = self._pointer(record)
        return number(as_number(pointer.required()), (*pointer.outer, *pointer.key), MAX_SCORE)

    def totals(self) -> dict[str, float]:
        """The amounts by what they are of. An entry with 0 is none, whatever its kind."""
        totals: dict[str, float] = {}
        for record, name in self._named():
            if amount := 1 if name.endswith(_ALL) else self.amount(record) if name else 0:
                totals[name] = totals.get(name, 0) + amount
        return totals

    def _named(self) -> Iterator[tuple[Pointer, str]]:
        for record in self.records:
            try:
                yield record, self.meaning(record)
            except Refusal:
                if as_number(self._pointer(record).value) != 0:
                    raise
                yield record, ""

    def store(self, wanted: Mapping[str, float]) -> None:
        """EntryList stay in their order. Several of one kind keep their proportions, and a new one is like the last."""
        old, by_name, kept = self.totals(), defaultdict(list), []
        for record, name in self._named():
            if name in old and name not in wanted and self._is_fixed:
                self._pointer(record).set(0)
            if name in wanted or name not in old or self._is_fixed:
                by_name[name].append(record)
                kept.append(record)
        for name, amount in wanted.items():
            if (
                name not in by_name
                and not self._is_fixed
                and (new := self._new_record(name, [each for each in kept if each not in self.records]))
            ):
                by_name[name].append(new)
                kept.append(new)
            if old.get(name) != amount and by_name[name]:
                had = [self.amount(record) for record in by_name[name]] if name in old else [1]
                for record, share in zip(by_name[name], in_proportion(amount, had), strict=False):
                    self._pointer(record).set(share)
        if old != wanted:
            self._pack([record.value for record in kept])

    def _new_record(self, name: str, added: list[Pointer]) -> Pointer | None:
        legend = self._listing.legend
        if not (codes := legend.codes_for(name) if legend else [(name,)]):
            return None
        fields = [*self._kinds, *([self._number] if isinstance(self._number, str) else [])]
        blank = [("" if self._listing.split else 0)] * len(fields) if all(map(str.isdecimal, fields)) else None
        others = [each.value for each in (*self.records, *added)]
        record = Pointer([new_record(others, [], fields) if others else blank])
        for kind, part in zip(self._kinds, codes[0], strict=True):
            like = record.at(kind).value
            record.at(kind).set(code_value("0" if part == WILDCARD and not isinstance(like, str) else part, like, kind))
        return record


def _is_hex(value: object) -> bool:
    return re.fullmatch(r"([0-9a-f]{8})++", str(value)) is not None


def in_proportion(total: float, parts: Sequence[float]) -> Iterator[float]:
    left = sum(parts)
    for part in parts[:-1]:
        share = round(total * part / left) if left else 0
        yield share
        total, left = total - share, left - part
    yield total


def read_goals_in(listing: Listing, values: Values) -> dict[str, Any]:
    goals: dict[str, Any] = {}
    for name, amount in Records(listing, values, "amount").totals().items():
        goal = "all" if name.endswith(_ALL) else {"hits": amount} if name.endswith(_HITS) else amount
        goals[name.removesuffix(_ALL).removesuffix(_HITS)] = goal
    return goals


def store_goals(listing: Listing, values: Values, goals: dict[str, Any]) -> None:
    """Those that the listing has a kind for are taken out of `goals`."""
    records, wanted = Records(listing, values, "amount"), {}
    known = listing.legend.meanings.values() if listing.legend else [*records.totals(), *goals]
    for name in known:
        plain = comparable(name.removesuffix(_ALL).removesuffix(_HITS))
        for own in [own for own in goals if comparable(own) == plain]:
            amount = goals[own]["hits"] if isinstance(goals[own], dict) else goals[own]
            if (amount == "all") == name.endswith(_ALL):
                wanted[name] = 1 if amount == "all" else amount
                del goals[own]
    records.store(wanted)


def _color_count(listing: Listing, values: Values) -> Pointer | None:
    """Where the file has only the number of colors, if it does."""
    pointer = None if listing.path is None else values.at(listing.path)
    is_count = pointer and isinstance(as_number(pointer.required()), int | float) and not _is_hex(pointer.value)
    return pointer if is_count else None


def read_colors_in(listing: Listing, values: Values, palette: Sequence[str]) -> dict[str, float]:
    """A number takes the first colors of the legend, or else of the palette."""
    if count := _color_count(listing, values):
        names = list(listing.legend.meanings.values()) if listing.legend else palette
        return dict.fromkeys(names[: count.number(1, len(names))], 1)
    return Records(listing, values, "weight").totals()


def store_colors(listing: Listing, values: Values, weights: Mapping[str, float]) -> None:
    if count := _color_count(listing, values):
        count.set(len(weights))
        return
    records = Records(listing, values, "weight")
    old = records.totals()
    spelled = {comparable(name): name for name in (listing.legend.meanings.values() if listing.legend else old)}
    scale = max(old.values(), default=1) if set(weights.values()) == {1} else 1
    are_whole = all(isinstance(weight, int) for weight in old.values())
    scaled = {name: round(weight * scale) if are_whole else weight * scale for name, weight in weights.items()}
    records.store({spelled.get(name, name): weight for name, weight in scaled.items()})


def read_drops_in(listings: Sequence[Listing], values: Values, goals: Container[str]) -> dict[str, dict[str, Any]]:
    """The keys `drops` and `caps` of each named kind of spawner, and under "" those of all."""
    spawners: dict[str, dict[str, Any]] = defaultdict(dict)
    for listing in listings:
        given = listing.numbers
        if "goal" in given and comparable(given["goal"]) not in goals:
            continue
        records, keys = Records(listing, values), spawners[str(given.get("spawner", "")).lower()]
        for record in records.records:
            numbers = {
                name: _number_in(record, given[name]) for name in ("chance", "percent", *TIMING_KEYS) if name in given
            }
            chance = numbers.pop("chance", 0) + numbers.pop("percent", 0) / 100
            timing = {name: count for name, count in numbers.items() if count}
            if not (chance or timing.keys() & {"at_least", "every"}) or numbers.get("at_most") == 0 == len(timing):
                continue
            if not (cell := str(given["cell"]) if "cell" in given else records.meaning(record)):
                continue
            if cell in keys.get("drops", ()):
                raise record.refusal(f"a second drop of {cell} is not supported")
            is_timed = bool(timing.keys() & {"at_least", "every"})
            has_both = chance and is_timed and timing.get("at_least", 0) < timing.get("at_most", math.inf)
            keys.setdefault("drops", {})[cell] = (
                (timing | ({"chance": chance} if has_both else {})) if is_timed else chance
            )
            if not is_timed and "at_most" in timing:
                keys.setdefault("caps", {})[cell] = timing["at_most"]
    return spawners


def _number_in(record: Pointer, given: object) -> float:
    pointer = record.at(given) if isinstance(given, str) else Pointer([given], (), KEY)
    return number(as_number(pointer.required()), (*pointer.outer, *pointer.key), MAX_AMOUNT)
