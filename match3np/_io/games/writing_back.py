"""Writing a changed move limit, goal amounts, colors and stars into a copy of a kit's own files."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from match3np._core.cells import COLOR_NAMES
from match3np._core.errors import LevelError
from match3np._core.files import decoded, plain_text, read_bytes
from match3np._io.games.draft import Draft, Slot, Source
from match3np._io.games.importing import GameFormat, import_level
from match3np._io.level_files import MAX_FILE_BYTES, untitled
from match3np._io.outputs import Output
from match3np._level.diagnostics import Refusal
from match3np._level.level import IMPORT_KEYS, Level

Texts = Mapping[Path | None, str]  # as they are saved: the level's own file under None, and its companions

_KIT_COLORS = range(3, 7)


def rewritten(game: GameFormat, texts: Texts, stem: str, level: Level) -> tuple[Texts, Level]:
    """The texts with the level's changes, and the level that they give.

    That may differ in what the kit derives, such as a goal that is also a star. A Refusal names what it cannot hold.
    """
    if not game.levers:
        raise Refusal(f"a {game.name} file can only be read")
    old, draft = imported(game, texts, stem)
    before, after = old.to_dict(), level.to_dict()
    fixed = (before.keys() | after.keys()) - game.levers - {"name"} - _derived_keys(draft)
    for keys in (before, after):
        keys["meta"] = {name: value for name, value in keys.get("meta", {}).items() if name not in IMPORT_KEYS}
    was, wanted = _levers(old), _levers(level)
    changed = {lever: wanted.get(lever) for lever in was | wanted if was.get(lever) != wanted.get(lever)}
    edited = _edited(game, texts, _new_values(game, draft, changed))
    try:
        result = imported(game, edited, stem)[0]
    except Refusal as refusal:
        raise _cannot_hold(game, f"this change to {', '.join(changed)} ({refusal.diagnostic.describe()})") from None
    derived = result.to_dict()
    if differing := sorted(key for key in fixed if after.get(key) not in (before.get(key), derived.get(key))):
        raise _cannot_hold(game, f"a change to {', '.join(differing)}")
    got = _levers(result)
    tied = {lever for lever, slots in draft.slots.items() if any(slots == draft.slots[other] for other in changed)}
    for lever in wanted | got:
        if got.get(lever) != wanted.get(lever) and (lever in changed or lever not in tied or lever not in got):
            what = "stars that do not rise" if lever.startswith("stars") else f"{lever} = {wanted.get(lever)}"
            raise _cannot_hold(game, what)
    return edited, result


def _derived_keys(draft: Draft) -> set[str]:
    """A kit that scatters its ingredients has no key for that or for their drops: both follow from the move limit."""
    return {"scatter", "spawners"} if "scatter" in draft.other_keys else set()


def _cannot_hold(game: GameFormat, what: str) -> Refusal:
    return Refusal(f"a {game.name} file cannot hold {what}")


def imported(game: GameFormat, texts: Texts, stem: str) -> tuple[Level, Draft]:
    plain = {file: plain_text(text) for file, text in texts.items()}
    return import_level(game, Source(untitled(plain[None])[0], stem, plain.get))


def _levers(level: Level) -> dict[str, Any]:
    keys, weights = level.to_dict(), level._layout.weights
    least = min(filter(None, weights))
    colors = {color: weight / least for color, weight in zip(COLOR_NAMES, weights, strict=True) if weight}
    levers = {"moves": level.moves, "colors": list(colors) if set(colors.values()) == {1} else colors}
    levers |= {f"goals.{name}": amount for name, amount in keys.get("goals", {}).items()}
    return levers | {f"stars.{index}": score for index, score in enumerate(keys.get("stars", ()))}


def _new_values(game: GameFormat, draft: Draft, changed: dict[str, Any]) -> dict[Slot, Callable[[str], str]]:
    """For each slot that changes, what gives its new text from its old one."""
    numbers: dict[Slot, int] = {}
    for lever, value in changed.items():
        if lever == "colors":
            continue
        if lever not in draft.slots or not isinstance(value, int):
            raise _cannot_hold(game, f"{lever} = {value}" if value else f"the removal of {lever}")
        for slot, share in _shares(value, draft.slots[lever]):
            if numbers.setdefault(slot, share) != share:
                raise _cannot_hold(game, "a score goal that differs from its star")
    writers = {slot: _constant(str(number)) for slot, number in numbers.items()}
    if colors := changed.get("colors"):
        if not isinstance(colors, list) or len(colors) not in _KIT_COLORS:
            raise _cannot_hold(game, f"{len(colors)} colors" if isinstance(colors, list) else "weights of colors")
        writers[draft.slots["colors"][0]] = lambda old: game.colors_text(old, colors)
    return writers


def _constant(text: str) -> Callable[[str], str]:
    return lambda old: text


def _shares(total: int, slots: list[Slot]) -> Iterator[tuple[Slot, int]]:
    """Several amounts that are one goal here keep their proportions."""
    weight = sum(slot.value for slot in slots)
    for slot in slots[:-1]:
        share = round(total * slot.value / weight)
        yield slot, share
        total, weight = total - share, weight - slot.value
    yield slots[-1], total


def _edited(game: GameFormat, texts: Texts, writers: dict[Slot, Callable[[str], str]]) -> Texts:
    edited = dict(texts)
    for slot, write in writers.items():
        text = edited[slot.file]
        if not (span := game.span and game.span(text, slot.key)):
            raise Refusal(f"the file has no key {slot.key[-1]} to change")
        start, end = span
        edited[slot.file] = text[:start] + write(text[start:end]) + text[end:]
    return edited


_Saved = Mapping[Path | None, tuple[str, str]]  # as `Texts`, with each one's encoding


def as_written_back(game: GameFormat, level: Level, source: Path) -> Level:
    """The level that a copy of `source` with these changes would give. A kit derives some keys from others."""
    return _rewritten_for(game, _saved(game, source), level, source, source)[1]


def copied_files(game: GameFormat, level: Level, source: Path, target: Path) -> dict[Path, bytes]:
    """The bytes of each file of the copy."""
    saved = _saved(game, source)
    edited, _ = _rewritten_for(game, saved, level, source, target)
    return {place: edited[file].encode(saved[file][1]) for file, place in _places(game, saved, source, target).items()}


def kit_outputs(game: GameFormat, source: Path, target: Path) -> list[Output]:
    """The files that `copied_files` gives, whatever the changes."""
    places = _places(game, _saved(game, source), source, target)
    return [Output(place, source.parent / file if file else source) for file, place in places.items()]


def _places(game: GameFormat, saved: _Saved, source: Path, target: Path) -> dict[Path | None, Path]:
    """A file of the whole project is copied only where there is none."""
    places: dict[Path | None, Path] = {}
    for file in game.project_files:
        if not (place := target.parent / file).exists():
            places[file] = place
        elif not _reads_alike(game, saved, {file: decoded(read_bytes(place, MAX_FILE_BYTES))}, source.stem):
            raise LevelError(f"cannot write {target}: by that folder's {file}, it would be another level")
    if game.goals_file:
        goals, copy = game.goals_file(source.stem), target.parent / game.goals_file(target.stem)
        is_shared = copy.resolve() == (source.parent / goals).resolve() and target.resolve() != source.resolve()
        if is_shared or (goals not in saved and copy.exists()):
            raise LevelError(f"cannot write {target}: its goals would be in {copy}, which is another level's")
        places[goals] = copy
    places[None] = target  # last, so that a kill between two renames leaves no level without its goals
    return {file: place for file, place in places.items() if file in saved}


def _reads_alike(game: GameFormat, saved: _Saved, others: _Saved, stem: str) -> bool:
    if others.items() <= saved.items():
        return True
    try:
        return imported(game, _texts(saved), stem)[0] == imported(game, _texts({**saved, **others}), stem)[0]
    except Refusal:
        return False


def _texts(saved: _Saved) -> Texts:
    return {file: text for file, (text, _) in saved.items()}


def _saved(game: GameFormat, source: Path) -> _Saved:
    others = [*game.project_files, *([game.goals_file(source.stem)] if game.goals_file else [])]
    paths = {None: source} | {file: source.parent / file for file in others if (source.parent / file).is_file()}
    return {file: decoded(read_bytes(path, MAX_FILE_BYTES)) for file, path in paths.items()}


def _rewritten_for(game: GameFormat, saved: _Saved, level: Level, source: Path, target: Path) -> tuple[Texts, Level]:
    try:
        return rewritten(game, _texts(saved), source.stem, level)
    except Refusal as refusal:
        raise LevelError(
            f"cannot write {target}: {refusal.diagnostic.describe()}; a .toml file holds any level"
        ) from None
