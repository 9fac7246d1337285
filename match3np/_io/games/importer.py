"""What the bundled importers share: the way from a draft to a level, and from a changed level to a kit's numbers."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from match3np._io.formats import Format, Source, with_notes
from match3np._io.games.draft import Draft, Slot
from match3np._io.games.first_deal import dealable_level
from match3np._io.mapping.listings import in_proportion
from match3np._level.diagnostics import Key
from match3np._level.level import Level, weights_by_color
from match3np._level.syntax import Span

TextEdit = tuple[int, int, str]  # what stands in the place of a text's characters from one index to another

_KIT_COLORS = range(3, 7)


class Importer(Format):
    skips_title = True

    def draft(self, source: Source) -> Draft:
        raise NotImplementedError

    def level_name(self, source: Source) -> str:
        return source.name

    def read(self, source: Source) -> Level:
        draft = self.draft(source)
        level = dealable_level(draft, self.level_name(source))
        return with_notes(level, draft.description["notes"], draft.notes, has_bonus_round=draft.has_bonus_round)


class KitImporter(Importer):
    """It writes the move limit, the amounts of goals, the stars and the number of colors."""

    def span(self, text: str, key: Key) -> tuple[int, int] | None:
        """Where a slot's number stands."""
        raise NotImplementedError

    def write(self, source: Source, level: Level) -> dict[Path | None, str]:
        edits: dict[Path | None, list[TextEdit]] = defaultdict(list)
        texts = {None: source.text} | {file: source.beside(file) or "" for file in self.companions(source.path.stem)}
        for slot, value in _changed_slots(self.draft(source), level).items():
            if not (span := self.span(texts[slot.file], slot.key)):
                raise ValueError(f"a change to {slot.key[-1]}, since the file has no such key")
            edits[slot.file].append((*span, str(value)))
        return {file: with_edits(texts[file], edits[file]) for file in {None, *edits}}


def with_edits(text: str, edits: Iterable[TextEdit]) -> str:
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def _changed_slots(draft: Draft, level: Level) -> dict[Slot, int]:
    if (n_colors := len(weights_by_color(level))) not in (*_KIT_COLORS, len(draft.colors)):
        raise ValueError(f"{n_colors} colors")
    wanted = {"moves": level.moves, "colors": n_colors} | {f"stars.{at}": star for at, star in enumerate(level.stars)}
    wanted |= {f"goals.{name}": amount for name, amount in level.goals.items() if isinstance(amount, int)}
    changed: dict[Slot, int] = {}
    for lever in wanted.keys() & draft.slots.keys():
        old = [slot.value for slot in draft.slots[lever]]
        for slot, share in zip(draft.slots[lever], in_proportion(wanted[lever], old), strict=True):
            if sum(old) != wanted[lever] and changed.setdefault(slot, int(share)) != share:
                raise ValueError("a score goal that differs from its star")
    return changed


def span_at(spans: Span, key: Key) -> tuple[int, int] | None:
    way = spans.toward(key)
    return (way[-1].start, way[-1].end) if len(way) == len(key) else None
