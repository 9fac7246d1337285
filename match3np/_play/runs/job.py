"""What decides how a run's games go, the playing of one chunk of them, and the table with a row for each."""

import functools
import os
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._bots.bot import Bot, bot_from_dict, bot_to_dict, evaluator_of, practices
from match3np._bots.scratch import Stop
from match3np._core.cells import END_REASONS
from match3np._engine import stepping
from match3np._engine.packed_level import NONE
from match3np._engine.packing.level import Packed, pack
from match3np._engine.packing.memory import Memory
from match3np._engine.random import BotSeed, seed_root
from match3np._engine.state import WON
from match3np._engine.turn import ENDED
from match3np._level.level import Level
from match3np._level.starting import read_position
from match3np._play.chunks import play_chunk
from match3np._play.ledger import COLUMN_TYPES, Chunk
from match3np._play.positions import put_position
from match3np._play.runs.totals import Totals, mean_progress


class Leg(NamedTuple):
    """Moves on the tiles of one seed and number. A game's first leg is dealt; a replay from a position adds one."""

    seed: int
    number: int
    actions: tuple[int, ...] = ()
    position: str = ""  # in the place of the deal

    def to_dict(self) -> dict[str, Any]:
        stored = {"seed": str(self.seed), "number": str(self.number), "actions": list(self.actions)}
        return stored | ({"position": self.position} if self.position else {})

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Leg":
        return cls(int(stored["seed"]), int(stored["number"]), tuple(stored["actions"]), stored.get("position", ""))


def begin_leg(level: Level, packed: Packed, leg: Leg, state: Memory | None) -> Memory:
    """A new deal, or else a copy of `state` with the leg's tiles to come."""
    memory, slots, roots = packed.new_states(1), np.zeros(1, np.int64), np.array([seed_root(leg.seed)])
    start = packed.new_states(1) if leg.position else stepping.NO_START if state is None else state
    if not stepping.start_games(memory, packed.memory, slots, roots, np.array([leg.number]), start):
        raise stepping.undealable(level)
    if leg.position:
        put_position(memory, packed, read_position({"board": leg.position}, level._kinds))
    return memory


@functools.lru_cache(maxsize=8)
def state_after(level: Level, legs: tuple[Leg, ...]) -> Memory | None:
    """The engine's state at the end of these legs, which kernels only read. None if there are none."""
    state = None
    for leg in legs:
        packed = pack(level._layout)
        state = begin_leg(level, packed, leg, state)
        for action in leg.actions:
            if not stepping.begin_one_move(state, packed.memory, action):
                raise ValueError("the moves that lead to the position are not legal by this release's rules")
            while stepping.take_one_step(state, packed.memory) != ENDED:
                pass
    return state


PlayedChunk = tuple[Totals, Chunk | None, float]  # of a chunk: its totals, its rows if they are kept, and its seconds


@dataclass(frozen=True)
class Job:
    """With a game's number, this is all that the game depends on."""

    level: Level
    bot: Bot
    seed: int
    extra_moves: int = 0
    start: tuple[Leg, ...] = ()  # the way to the position that all games go on from, if they are not dealt
    first_action: int = NONE  # played there in place of the bot's choice
    bot_seed: BotSeed | None = None
    label: str = field(default="", compare=False)  # what warnings call the level, if not by its name

    @property
    def runs_python(self) -> bool:
        """Whether the bot is a user's function."""
        return self.bot._is_policy

    @property
    def moves_before(self) -> int:
        """The moves that lead to the position."""
        return sum(len(leg.actions) for leg in self.start)

    @property
    def state(self) -> Memory | None:
        """The position, as the engine takes it."""
        return state_after(self.level, self.start) if self.start else None

    def to_dict(self) -> dict[str, Any]:
        """As it is stored and sent. The seed is text, since readers of JSON round long numbers."""
        level, bot = self.level.to_dict(), bot_to_dict(self.bot)
        stored = {"level": level, "bot": bot, "seed": str(self.seed), "extra_moves": self.extra_moves}
        stored |= {"start": [leg.to_dict() for leg in self.start]} if self.start else {}
        stored |= {"bot_seed": [str(self.bot_seed.seed), self.bot_seed.repeats_tiles]} if self.bot_seed else {}
        return stored | ({} if self.first_action == NONE else {"first_action": self.first_action})

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Job":
        """The reverse of `to_dict`."""
        level, bot = Level(**stored["level"]), bot_from_dict(stored["bot"])
        start = tuple(map(Leg.from_dict, stored.get("start", ())))
        apart = BotSeed(int(stored["bot_seed"][0]), stored["bot_seed"][1]) if "bot_seed" in stored else None
        first_action = stored.get("first_action", NONE)
        return cls(level, bot, int(stored["seed"]), stored["extra_moves"], start, first_action, apart)


def play_job(job: Job, games: range, keep_games: bool, stop: Stop | None = None) -> PlayedChunk:
    """Play one chunk in this thread."""
    if practices(job.bot):
        evaluator_of(job.bot, job.level, stop)  # first, or that would pass for slow play
    state, began = job.state, time.perf_counter()
    chunk = play_chunk(
        job.level,
        job.bot,
        job.seed,
        games.start,
        len(games),
        extra_moves=job.extra_moves,
        start=state,
        first_action=job.first_action,
        bot_seed=job.bot_seed,
        stop=stop,
    )
    seconds = max(time.perf_counter() - began, 1e-6)
    return Totals.of(chunk, job.level._layout.stars), chunk if keep_games else None, seconds


if TYPE_CHECKING:
    import pandas as pd


@dataclass(eq=False)
class GameTable:
    """Game `i` is entry `i` of every column."""

    goals: tuple[str, ...]
    moves_before: int  # of each game's moves, those that lead to the position that it goes on from
    columns: dict[str, NDArray[Any]]
    goal_progress: NDArray[np.float32]  # (games, goals)
    actions: list[NDArray[np.uint16]] = field(default_factory=list)  # a policy's moves: whole games, in order

    @classmethod
    def empty(cls, job: Job) -> "GameTable":
        """No games yet."""
        columns: dict[str, NDArray[Any]] = {name: np.empty(0, kind) for name, kind in COLUMN_TYPES.items()}
        goals = tuple(job.level.goals)
        return cls(goals, job.moves_before, columns, np.empty((0, len(goals)), np.float32))

    def __len__(self) -> int:
        return len(self.goal_progress)

    def grow(self, n_games: int) -> None:
        """Make room for that many games in all."""
        bytes_a_game = sum(column.itemsize for column in self.columns.values()) + 4 * len(self.goals)
        _require_memory(n_games, n_games * bytes_a_game)
        for name in self.columns:  # one at a time, so that only one is ever held twice
            self.columns[name] = _grown(self.columns[name], n_games)
        self.goal_progress = _grown(self.goal_progress, n_games)

    def put(self, chunk: Chunk) -> None:
        """Fill in a chunk's games. Chunks with actions must come in order."""
        games = slice(chunk.first_game, chunk.first_game + len(chunk.goal_progress))
        for name, column in self.columns.items():
            column[games] = chunk.rows[name]
        self.goal_progress[games] = chunk.goal_progress
        if chunk.actions is not None:
            self.actions.append(chunk.actions)

    def actions_of(self, games: range) -> NDArray[np.uint16]:
        """A policy's moves in these games, end to end."""
        moves_used = self.columns["moves_used"] - self.moves_before
        start = int(moves_used[: games.start].sum(dtype=np.int64))
        stop = start + int(moves_used[games.start : games.stop].sum(dtype=np.int64))
        pieces = []
        for piece in self.actions:
            pieces.append(piece[max(start, 0) : max(stop, 0)])
            start, stop = start - len(piece), stop - len(piece)
        return np.concatenate(pieces)

    def columns_of(self, games: range) -> dict[str, NDArray[Any]]:
        """The columns of `Results.games` for these games, with end reasons as codes. Most are views."""
        kept = {name: column[games.start : games.stop] for name, column in self.columns.items()}
        by_goal = self.goal_progress[games.start : games.stop]
        return {
            "game": np.arange(games.start, games.stop, dtype=np.int64),
            "won": kept["end_reason"] == WON,
            **kept,
            "progress": mean_progress(by_goal),
            **{f"progress_{goal}": by_goal[:, index] for index, goal in enumerate(self.goals)},
        }

    def frame(self) -> "pd.DataFrame":
        """All games, in a frame that shares these arrays."""
        import pandas as pd

        columns = self.columns_of(range(len(self)))
        end_reason = pd.Categorical.from_codes(columns["end_reason"], dtype=_end_reasons(), validate=False)
        return pd.DataFrame({**columns, "end_reason": end_reason}, copy=False)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, GameTable) or bool(self.actions) != bool(other.actions):
            return False
        return all(map(np.array_equal, self._arrays(), other._arrays()))

    def _arrays(self) -> list[NDArray[Any]]:
        actions = [self.actions_of(range(len(self)))] if self.actions else []
        return [*self.columns.values(), self.goal_progress, *actions]


@functools.cache
def _end_reasons() -> "pd.CategoricalDtype":
    import pandas as pd

    return pd.CategoricalDtype(END_REASONS)


def _grown(array: NDArray[Any], length: int) -> NDArray[Any]:
    grown = np.empty((length, *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    return grown


def _require_memory(n_games: int, n_bytes: int) -> None:
    # Where there is no sysconf, memory is not overcommitted either, and the allocation itself fails.
    if hasattr(os, "sysconf") and n_bytes > os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"):
        raise ValueError(
            f"the rows of {n_games:,} games take {n_bytes / 1e9:,.0f} GB, more memory than this machine has. "
            "Play fewer games, or simulate with keep_games=False"
        )
