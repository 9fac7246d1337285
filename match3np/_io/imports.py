"""A level in another game's format: reading it, and writing a changed one into a copy of its files."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from match3np._core.errors import LevelError
from match3np._core.files import LINE_END, plain_text
from match3np._core.text import counted
from match3np._io.formats import Format, Source, can_write
from match3np._io.holding import lost_change
from match3np._io.mapping.format import MappedFormat
from match3np._io.native.text_edits import carried_over
from match3np._io.origins import MAX_COLLECTION_BYTES, MAX_FILE_BYTES, Origin, Saved, encoded, file_text, saved_text
from match3np._io.recognition import game_for, is_claimed, keys_of_format, parts_in, possible_formats
from match3np._io.titles import untitled
from match3np._level.building import Home
from match3np._level.diagnostics import Diagnostic, Refusal, shown
from match3np._level.level import Level, level_from_keys

Texts = Mapping[Path | None, str]  # plain: the level's own under None, and its companions


@dataclass(frozen=True, eq=False)
class Import:
    origin: Origin
    format: Format
    source: Source
    saved: Saved
    span: tuple[int, int]  # of the level in the saved text
    skipped: list[Diagnostic]  # a title

    def read(self, texts: Texts) -> Level:
        """With these texts in the place of the files' own."""
        source = self.source._replace(
            text=texts.get(None, self.source.text), beside=lambda file: texts.get(file) or self.source.beside(file)
        )
        try:
            found = self.format.read(source)
            return found if isinstance(found, Level) else level_from_keys(found, self._home)
        except ValueError as error:
            raise Refusal(str(error)) from None
        except Refusal as refusal:
            above = len(LINE_END.findall(self.saved.text, 0, self.span[0]))
            refusal.diagnostics = [replace(one, line=one.line and one.line + above) for one in refusal.diagnostics]
            raise

    @property
    def _home(self) -> Home:
        return Home(self.origin.path.parent, self.source.name, self.source.game)

    @cached_property
    def level(self) -> Level:
        return self.read({})

    def rewritten(self, level: Level) -> tuple[Texts, Level]:
        """The texts with the level's changes, and the level that they give.

        That may differ in what the format derives, such as a goal that is also a star. A Refusal names what it cannot
        hold.
        """
        if not can_write(self.format):
            raise Refusal(f"a {self.format.name} file can only be read")
        if level == (old := self.level):
            return {}, old
        try:
            written = self.format.write(self.source, level)
        except (ValueError, Refusal) as error:
            raise self._cannot_hold(error.diagnostic.describe() if isinstance(error, Refusal) else error) from None
        texts: Texts = {None: written} if isinstance(written, str) else written
        try:
            held = self.read(texts)
        except Refusal as refusal:
            raise self._cannot_hold(f"this change ({refusal.diagnostic.describe()})") from None
        if lost := lost_change(old, level, held, self.format.derived):
            raise self._cannot_hold(lost)
        return texts, held

    def _cannot_hold(self, what: object) -> Refusal:
        whose = (
            f"the format of {self.format.name}" if type(self.format) is MappedFormat else f"a {self.format.name} file"
        )
        return Refusal(f"{whose} cannot hold {what}")

    def own_text(self, texts: Texts) -> str:
        """The level's part of the saved text, changed."""
        saved = self.saved.text[slice(*self.span)]
        return carried_over(saved, self.source.text, texts[None]) if None in texts else saved

    def companion_bytes(self, file: Path, texts: Texts) -> bytes:
        saved, encoding = saved_text(path := self.origin.path.parent / file)
        return encoded(carried_over(saved, plain_text(saved), texts[file]) if file in texts else saved, encoding, path)

    def companions_at(self, target: Path) -> dict[Path, Path]:
        """Where each goes along to `target`. A file of the whole project goes only where there is none."""
        source, places = self.origin.path, dict[Path, Path]()
        names = (self.format.companions(stem) for stem in (source.stem, target.stem, f"{source.stem}0"))
        for file, copy, of_another in zip(*names, strict=True):
            original, place = source.parent / file, target.parent / copy
            if file == of_another and place.exists():
                if not self._reads_alike({file: file_text(place)}):
                    raise LevelError(f"cannot write {target}: by that folder's {file}, it would be another level")
                continue
            is_shared = place.resolve() == original.resolve() and target.resolve() != source.resolve()
            if file != of_another and (is_shared or (place.exists() and not original.is_file())):
                raise LevelError(f"cannot write {target}: it would need {place}, which is another level's")
            places |= {file: place} if original.is_file() else {}
        return places

    def _reads_alike(self, texts: Texts) -> bool:
        try:
            return (
                all(text == self.source.beside(file) for file, text in texts.items() if file)
                or self.read(texts) == self.level
            )
        except Refusal:
            return False


def find_import(origin: Origin, moves_per_minute: float | None = None) -> Import | None:
    """None for a file in no other game's format."""
    game, path = origin.game(), origin.path
    parts = level_parts(origin)
    saved = saved_text(path, MAX_COLLECTION_BYTES if parts else MAX_FILE_BYTES)
    span = _span_of(origin, parts) if parts or origin.part else (0, len(saved.text))
    text, name = plain_text(saved.text[slice(*span)]), f"{path.stem} {origin.part}" if origin.part else path.stem
    for format in possible_formats(origin, game, saved.text):
        seen, skipped = untitled(text) if format.skips_title else (text, [])
        source = Source(seen, path, name, partial(_beside, path), moves_per_minute, game)
        if format.recognizes(source):
            return Import(origin, format, source._replace(game=game_for(format, game)), saved, span, skipped)
    return None


def level_parts(origin: Origin) -> dict[str, tuple[int, int]]:
    """Where each level stands, if the file's format has many in one file."""
    if not ((keys := keys_of_format(game := origin.game())) and game and keys.levels is not None):
        return {}
    if origin.path.suffix.lower() == ".toml" or not (origin.use or is_claimed(origin.path, keys)):
        return {}
    text = saved_text(origin.path, MAX_COLLECTION_BYTES).text
    return (
        parts_in(game, text, origin.path.suffix)
        if type(next(possible_formats(origin, game, text))) is MappedFormat
        else {}
    )


def _span_of(origin: Origin, parts: dict[str, tuple[int, int]]) -> tuple[int, int]:
    if origin.part in parts or (len(parts) == 1 and not origin.part):
        return parts[origin.part or next(iter(parts))]
    if not parts:
        raise Refusal("the file holds one level, so its name takes no #")
    lack = f"none is called {shown(origin.part)}" if origin.part else "one is needed"
    example = replace(origin, part=next(iter(parts))).name
    raise Refusal(f"the file holds {counted(len(parts), 'level')}, and {lack}; name it like {example}")


def _beside(path: Path, file: Path) -> str | None:
    try:
        return file_text(path.parent / file) if os.path.isfile(path.parent / file) else None  # noqa: PTH113
    except Refusal as refusal:
        raise Refusal(refusal.diagnostic.describe(file.as_posix())) from None


def copied_files(levels: Mapping[Import, Level], target: Path) -> dict[Path, bytes]:
    """The bytes of each file of the copy. All the levels are from one file."""
    files, pieces, at = dict[Path, bytes](), [], 0
    for found in sorted(levels, key=lambda found: found.span):
        try:
            texts, _ = found.rewritten(levels[found])
        except Refusal as refusal:
            cause = refusal.diagnostic.describe()
            raise LevelError(f"cannot write {target}: {cause}; a .toml file holds any level") from None
        files |= {place: found.companion_bytes(file, texts) for file, place in found.companions_at(target).items()}
        pieces += [found.saved.text[at : found.span[0]], found.own_text(texts)]
        at = found.span[1]
    # Last, so that a kill between two renames leaves no level without its goals.
    return files | {target: encoded("".join(pieces) + found.saved.text[at:], found.saved.encoding, target)}
