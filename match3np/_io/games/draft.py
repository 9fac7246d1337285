"""What a reader is given, and what it hands back: another game's level on its way to being ours."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import tomli

from match3np._io.formats import Source, rising_stars
from match3np._level.diagnostics import Key, Refusal
from match3np._level.game_file import GameFile
from match3np._level.grids import Grid
from match3np._level.keys import MAX_MOVES
from match3np._level.values import whole

_WORD = re.compile(r"[a-z][a-z0-9_]*")


class Slot(NamedTuple):
    """A number in a kit's files that can be written back."""

    key: Key
    value: int
    file: Path | None = None  # if it is not the level's own


def description(reader_file: str) -> dict[str, Any]:
    """The data file beside a reader: what the game's codes mean, and `notes` on what is approximate."""
    return tomli.loads(Path(reader_file).with_suffix(".toml").read_text("utf-8"))


@dataclass
class Draft:
    """What a reader has read. A note has the same words for every level that it touches, where it can."""

    description: Mapping[str, Any]
    source: Source
    board: Grid = field(default_factory=list)
    jelly: list[list[int]] = field(default_factory=list)
    moves: int = 0
    colors: list[str] = field(default_factory=list)  # one that is listed twice is dealt twice as often
    goals: dict[str, Any] = field(default_factory=dict)
    stars: list[int] = field(default_factory=list)
    has_bonus_round: bool = True  # after a win, moves left turn into specials, whose points count toward the stars
    obstacles: dict[str, dict[str, Any]] = field(default_factory=dict)  # laid over the game's, trait by trait
    declares_all: bool = False  # the game's kinds, since its file can hold a board with others
    other_keys: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # By lever: "moves", "colors", "stars.0", "goals.red". A lever with several slots is their sum.
    slots: dict[str, list[Slot]] = field(default_factory=dict)

    def note(self, topic: str) -> None:
        """Say what the description says of the topic."""
        self.notes.append(self.description["notes"][topic])

    def set_limit(self, limit: Slot, *, in_seconds: bool) -> None:
        source = self.source
        if not in_seconds:
            self.moves, self.slots["moves"] = whole(limit.value, limit.key, 1, MAX_MOVES), [limit]
        elif source.moves_per_minute is None:
            remedy = "to play it, say how many moves a minute is worth: convert --moves-per-minute, or moves_per_minute"
            raise Refusal(f"a time limit ({limit.value} seconds) is not supported; {remedy}", limit.key)
        else:
            self.moves = min(max(1, math.floor(limit.value * source.moves_per_minute / 60 + 0.5)), MAX_MOVES)
            self.notes.append(f"the time limit is played as {source.moves_per_minute:g} moves for each minute")

    def set_stars(self, stars: list[Slot]) -> None:
        keys: dict[str, Any] = {"stars": [star.value for star in stars]}
        self.notes += rising_stars(keys)
        self.stars = keys["stars"] or []
        self.slots |= {f"stars.{index}": [star] for index, star in enumerate(stars)}

    @property
    def game(self) -> GameFile:
        assert self.source.game
        return self.source.game

    def uses(self, kind: str) -> bool:
        """Whether the board, a drop, a goal or another obstacle names this kind."""
        return kind in self.keys()["obstacles"]

    def ask(self, name: str, amount: Slot) -> None:
        """Add to a goal."""
        if amount.value:
            self.goals[name] = self.goals.get(name, 0) + amount.value
            self.slots.setdefault(f"goals.{name}", []).append(amount)

    def keys(self) -> dict[str, Any]:
        """The keys of the level."""
        keys = {"moves": self.moves, "board": self.board, "jelly": self.jelly or None, "goals": self.goals}
        keys |= self.other_keys
        declared = self.game.obstacles
        kinds = declared | {name: declared.get(name, {}) | traits for name, traits in self.obstacles.items()}
        keys["obstacles"] = {
            name: kinds[name] for name in sorted(kinds if self.declares_all else _kinds_named(keys, kinds))
        }
        specials, pairs = (self.game.keys.get(name, {}) for name in ("specials", "pairs"))
        used = _kinds_named(keys, specials)
        keys["specials"] = {name: specials[name] for name in used}
        keys["pairs"] = {name: row for name, row in pairs.items() if _kinds_named(name, specials) <= used}
        keys["colors"] = {color: self.colors.count(color) for color in self.colors}
        return (
            keys
            | {name: self.game.keys[name] for name in ("rules", "scoring")}
            | {"stars": self.stars or None, "use": ""}
        )


def _kinds_named(value: object, kinds: Mapping[str, Any]) -> set[str]:
    """The kinds that the value names, those that these name, and so on."""
    found: set[str] = set()
    while new := kinds.keys() & set(_WORD.findall(repr(value))) - found:
        found |= new
        value = [kinds[name] for name in new]
    return found


def joined_cell(parts: Iterable[str]) -> str:
    return "+".join(filter(None, parts))
