"""The protocol for other games' files, which plug-ins, the bundled importers and a game file's `format` all follow."""

from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

from match3np._core.files import AnyPath
from match3np._level.diagnostics import shown
from match3np._level.game_file import GameFile
from match3np._level.level import IMPORT_NOTES, UNSCORED_BONUS, Level

_FASTEST = 600  # moves a minute


class Source(NamedTuple):
    """One level's file, as a `Format` gets it."""

    text: str
    """With plain newlines, and without a byte-order mark."""
    path: Path
    name: str
    """What the level is called unless the file says otherwise."""
    beside: Callable[[Path], str | None]
    """Gives the text of one of the `companions`, or None if it is not there."""
    moves_per_minute: float | None
    """What the user says that a minute is worth, for a timed level."""
    game: GameFile | None


class Format:
    """The base of a plug-in that reads, and perhaps writes, a game's own level files.

    A package registers its subclass under the entry point group `match3np.formats`. `read` and `write` raise a
    ValueError for what they cannot do.
    """

    name = "plug-in"
    """The game's, for messages."""
    files: str = ""
    """A pattern for the names of its files, such as "*.lvl". Without one it is asked about all but TOML files."""
    use: AnyPath | None = None
    """A game file with the rules and obstacles of its levels, or a bundled game."""
    skips_title = False
    """Whether a first line of plain words is a title, which `text` then has as a blank line."""
    derived: tuple[str, ...] = ()
    """The keys of a level that follow from its others, so that the file has the last word on them."""

    def recognizes(self, source: Source) -> bool:
        """Whether the file is one of this game's."""
        raise NotImplementedError(f"{type(self).__name__} needs a method recognizes")

    def read(self, source: Source) -> Mapping[str, Any] | Level:
        """The keys of the level, as a level file has them. They lie over those of the game file."""
        raise NotImplementedError(f"{type(self).__name__} needs a method read")

    def write(self, source: Source, level: Level) -> str | Mapping[Path | None, str]:
        """The text with the level's changes, or the texts of its companions with its own under None.

        It is read back, and refused unless it gives the level. So whatever the file has no place for can be left out.
        """
        raise NotImplementedError(f"a {self.name} file can only be read")

    def companions(self, name: str) -> list[Path]:
        """The other files that the level in a file of this name, without its ending, may need: from its folder."""
        return []


def can_write(format: Format) -> bool:
    return type(format).write is not Format.write


def checked_pace(moves_per_minute: object) -> float | None:
    if moves_per_minute is None:
        return None
    if isinstance(moves_per_minute, bool) or not isinstance(moves_per_minute, Real):
        raise TypeError(f"moves_per_minute must be a number, not {shown(moves_per_minute)}")
    if not 0 < float(moves_per_minute) <= _FASTEST:
        raise ValueError(f"moves_per_minute must be above 0 and at most {_FASTEST}, not {shown(moves_per_minute)}")
    return float(moves_per_minute)


def rising_stars(keys: dict[str, Any]) -> list[str]:
    """Take out stars that no level could have, and give the note on that."""
    scores = keys.get("stars") or []
    if len(scores) == 3 and 0 < scores[0] <= scores[1] <= scores[2]:
        return []
    keys["stars"] = None
    return ["the stars are left out, since they are not three scores that rise"] * any(scores)


def with_notes(level: Level, by_topic: Mapping[str, str], notes: Sequence[str], *, has_bonus_round: bool) -> Level:
    """With its import notes: the one that is `always` given, those on the kinds that it uses, and its own."""
    topics = ("always", *level._layout.obstacles, *sorted(level._layout.specials.declared))
    told = [by_topic[topic] for topic in topics if topic in by_topic] + list(notes)
    told += ["the game's bonus round for moves left is not played, so no star rates are given"] * has_bonus_round
    meta = {IMPORT_NOTES: list(dict.fromkeys(told))} | ({UNSCORED_BONUS: True} if has_bonus_round else {})
    return level._changed({"meta": level.to_dict().get("meta", {}) | meta}) if told else level
