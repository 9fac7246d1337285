"""One game, played move by move or replayed from a simulation."""

import copy
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import NDArray

from match3np._bots.bot import Bot
from match3np._bots.choosers import hinted_action
from match3np._core.arguments import whole_number
from match3np._core.cells import END_REASONS, STEPS
from match3np._core.errors import IllegalMoveError
from match3np._core.files import AnyPath, as_path, write_text
from match3np._core.showing import Pictured
from match3np._core.statistics import GAMES_AMONG_MANY, Stage
from match3np._engine import stepping
from match3np._engine.actions import MOVE_STEPS, Move, action_of, move_of
from match3np._engine.packing.level import Packed, pack, unpack_position
from match3np._engine.packing.memory import Memory, masks
from match3np._engine.random import Rng, as_seed
from match3np._engine.state import LIVE, SCORE, State
from match3np._io.lookup import as_level
from match3np._level.flow import cells_of
from match3np._level.game_file import Use
from match3np._level.level import Level
from match3np._level.obstacles.kind import SIDES, Obstacle, Place
from match3np._level.position import Position
from match3np._level.starting import position_line, read_position
from match3np._play.chunks import chosen_actions
from match3np._play.positions import level_for
from match3np._play.runs.arguments import RunArguments, bot_for, runner_of, stages_of, study
from match3np._play.runs.job import Job, Leg, begin_leg
from match3np._play.runs.runner import Run, Runner
from match3np._play.turns import GoalProgress, Turn, progress_on_goals, trace_turn

if TYPE_CHECKING:
    import pandas as pd

MAX_GAME_NUMBER = 2**62


class Game(Pictured):
    """A game of a level, to play move by move.

    It has the deal and the tiles of game `number` in `simulate(level, rng=rng)`.

    Args:
        position: A board to start from, in the place of the deal, with all the level's moves and no score. Obstacles
            of the level that it lacks count as removed. If it has others, `level` is a copy with that board.
        use: A game file, as for `read_level`.
    """

    def __init__(
        self, level: Level | str, *, rng: Rng = None, number: int = 0, position: Position | None = None, use: Use = None
    ) -> None:
        self._level, self._opening = as_level(level, use), ""
        if position is not None:
            self._level = level_for(self._level, position)
            self._opening = position_line(position)
        self._number = whole_number("number", number, 0, MAX_GAME_NUMBER)
        self._seed = as_seed(rng)
        # The engine's state after each turn. A move is played on a copy, so that it happens whole or not at all.
        self._history: list[tuple[Memory, Position, Turn | None]] = []
        self._branches: tuple[tuple[int, Leg], ...] = ()  # after how many moves it went on with other tiles
        start = begin_leg(self._level, self._packed, Leg(self._seed, self._number, position=self._opening), None)
        self._history.append((start, unpack_position(_record(start), self._packed), None))

    @property
    def level(self) -> Level:
        return self._level

    @property
    def seed(self) -> int:
        return self._seed

    @property
    def number(self) -> int:
        return self._number

    @property
    def position(self) -> Position:
        """All that is on the board now."""
        return self._history[-1][1]

    @property
    def board(self) -> NDArray[np.int8]:
        """Colors from 1. A hole is -1; 0 is an empty cell or a piece without a color."""
        return self.position.board.copy()

    @property
    def specials(self) -> NDArray[np.int8]:
        """`Special` codes."""
        return self.position.specials.copy()

    @property
    def obstacles(self) -> dict[str, NDArray[np.int8]]:
        """The layers of each kind of obstacle in each cell, by name."""
        return self.position.obstacles

    @property
    def score(self) -> int:
        return int(self._state["done"][SCORE])

    @property
    def moves_used(self) -> int:
        return int(self._state["moves_used"])

    @property
    def moves_left(self) -> int:
        return self._level.moves - self.moves_used

    @property
    def n_cleared(self) -> int:
        """The number of tiles cleared so far."""
        return int(self._state["n_cleared"])

    @property
    def n_waves(self) -> int:
        return int(self._state["n_waves"])

    @property
    def n_shuffles(self) -> int:
        return int(self._state["n_shuffles"])

    @property
    def goals(self) -> tuple[GoalProgress, ...]:
        return progress_on_goals(self._state, self._packed, self.position)

    @property
    def end_reason(self) -> str | None:
        """None while the game goes on; then "won", "out_of_moves", "completed", "no_moves", "timer" or "endless"."""
        return _end_reason(self._state)

    @property
    def over(self) -> bool:
        return self.end_reason is not None

    @property
    def won(self) -> bool:
        return self.end_reason == "won"

    @property
    def turns(self) -> tuple[Turn, ...]:
        """The moves so far, each with its waves."""
        return tuple(turn for _, _, turn in self._history if turn)

    def legal_moves(self) -> list[Move]:
        """Each legal swap once, or both ways if its direction matters, and each tap. A game that is over has none."""
        if self.over:
            return []
        actions = np.flatnonzero(masks(self._state["legal"], self._level.shape).transpose(1, 2, 0))
        return sorted(move_of(action, self._level.cols) for action in actions.tolist())

    def hint(self) -> Move | None:
        """The move that the greedy bot would play, or None when the game is over."""
        if self.over:
            return None
        return move_of(hinted_action(self._memory, self._packed.memory), self._level.cols)

    @study(GAMES_AMONG_MANY, without="use")
    def rank_moves(
        self,
        bot: Bot | str | Callable[..., Any] | None = None,
        n_games: int | None = None,
        **shared: Unpack[RunArguments],
    ) -> "pd.DataFrame":
        """Every legal move's chance to win if `bot` plays on after it, best first.

        The columns are move, win_rate, win_rate_low, win_rate_high and mean_score. Each move is tried in `n_games`,
        2,000 by default, on common random numbers, which are not those that this game would get.
        The arguments are those of `simulate`.
        """
        job = Job(self._level, bot_for(bot, [self._level]), as_seed(shared["rng"]), start=self._legs)
        stages = stages_of(n_games, shared)
        with runner_of(shared) as runner:
            return ranked(runner, job, self.legal_moves(), stages)

    def play(self, move: tuple[int, int, int, int]) -> Turn:
        """Play `(row, col, to_row, to_col)`. An illegal move raises `IllegalMoveError` and changes nothing."""
        move, memory, packed = self._checked(move), self._memory.copy(), self._packed
        if not stepping.begin_one_move(memory, packed.memory, action_of(move, self._level.cols)):
            why = why_illegal(move, self.position, packed.layout.obstacles)
            raise IllegalMoveError(f"the move {tuple(move)} is not legal: {why}")
        waves, conveyed = trace_turn(memory, packed)
        state = _record(memory)
        after, placed = unpack_position(state, packed), cells_of(masks(state["newly_made"], self._level.shape))
        turn = Turn(
            move=move,
            before=self.position,
            waves=waves,
            conveyed=conveyed,
            after=after,
            placed=tuple(placed),
            shuffled=int(state["n_shuffles"]) > self.n_shuffles,
            goals=progress_on_goals(state, packed, after),
            end_reason=_end_reason(state),
            _score=int(state["done"][SCORE]) - self.score,
        )
        self._history.append((memory, after, turn))
        return turn

    def undo(self) -> None:
        """Take back the last move. Playing it again gives the same tiles."""
        if len(self._history) == 1:
            raise ValueError("there is no move to undo")
        self._history.pop()
        self._branches = tuple(branch for branch in self._branches if branch[0] <= self.moves_used)

    def write_log(self, path: AnyPath) -> None:
        """Write the game as the JSON Lines that `verify` reads, with the level's keys in the first line."""
        write_text(as_path(path), "".join(f"{json.dumps(line)}\n" for line in self._log_lines()))

    def _log_lines(self) -> Iterator[dict[str, Any]]:
        def board(position: Position, goals: Iterable[GoalProgress], score: int) -> dict[str, Any]:
            counts = {goal.name: goal.done for goal in goals if goal.name != "score"}
            return {"board": position_line(position), "score": score} | ({"goals": counts} if counts else {})

        state, position, _ = self._history[0]
        first = board(position, progress_on_goals(_record(state), self._packed, position), 0)
        yield {"level": self._level.to_dict(), **first} | ({"resumed": True} if self._opening else {})
        score = 0
        for turn in self.turns:
            yield {"move": list(turn.move)}
            early = [wave for wave in turn.waves if not wave.by_conveyor]
            for wave in (*early, *filter(None, [turn.conveyed]), *turn.waves[len(early) :]):
                score, position = score + wave.score, wave.after
                if wave is not turn.conveyed or wave.after != wave.before:
                    yield board(position, wave.goals, score)
            if turn.after != position and turn.end_reason != "timer":
                yield board(turn.after, turn.goals, score)

    def copy(self) -> "Game":
        """A game that goes on from here by itself, with the same tiles to come."""
        return copy.copy(self)

    def __copy__(self) -> "Game":
        clone = object.__new__(type(self))
        clone.__dict__.update(self.__dict__, _history=list(self._history))
        return clone

    def __repr__(self) -> str:
        return f"<Game: {self._status()}>"

    @property
    def _packed(self) -> Packed:
        return pack(self._level._layout, is_traced=True)

    @property
    def _memory(self) -> Memory:
        return self._history[-1][0]

    @property
    def _state(self) -> Any:
        return _record(self._memory)

    @property
    def _legs(self) -> tuple[Leg, ...]:
        """The way from the deal to this position."""
        actions = tuple(action_of(turn.move, self._level.cols) for turn in self.turns)
        begins = [(0, Leg(self._seed, self._number, position=self._opening)), *self._branches]
        ends = [*(moves for moves, _ in self._branches), len(actions)]
        return tuple(leg._replace(actions=actions[begin:end]) for (begin, leg), end in zip(begins, ends, strict=True))

    def _branched(self, seed: int, number: int) -> "Game":
        """A copy that goes on as that game of a simulation from this position does."""
        branch, leg = self.copy(), Leg(seed, number)
        branch._history[-1] = (begin_leg(self._level, self._packed, leg, self._memory), *self._history[-1][1:])
        branch._branches = (*self._branches, (self.moves_used, leg))
        return branch

    def _status(self) -> str:
        parts = [f"move {self.moves_used:,} of {self._level.moves:,}"]
        parts += [] if "score" in self._level.goals else [f"score {self.score:,}"]
        parts += [*map(str, self.goals), *([self.end_reason.replace("_", " ")] if self.end_reason else [])]
        return ", ".join(parts)

    def _checked(self, move: Any) -> Move:
        parts = list(move) if np.iterable(move) else []
        if len(parts) != 4 or any(isinstance(part, bool) or not isinstance(part, Integral) for part in parts):
            raise TypeError(f"the move is {move!r}, but must be four whole numbers: (row, col, to_row, to_col)")
        row, col, to_row, to_col = move = Move(*map(int, parts))
        rows, cols = self._level.shape
        if self.over:
            raise IllegalMoveError(f"the move {tuple(move)} is not legal: the game is over ({self.end_reason})")
        if not (0 <= row < rows and 0 <= to_row < rows and 0 <= col < cols and 0 <= to_col < cols):
            raise IllegalMoveError(f"the move {tuple(move)} is off the board, which has {rows} rows and {cols} columns")
        if (to_row - row, to_col - col) not in MOVE_STEPS:
            raise IllegalMoveError(f"the move {tuple(move)} is not legal: its cells are not next to each other")
        return Move(row, col, to_row, to_col)


def _record(memory: Memory) -> Any:
    return State.records(memory)[0]


def _end_reason(state: Any) -> str | None:
    return None if state["end"] == LIVE else END_REASONS[state["end"]]


def why_illegal(move: Move, position: Position, kinds: Mapping[str, Obstacle]) -> str:
    if move[:2] == move[2:]:
        return "only a special without a lock can be tapped, and only under rules with `tap`"
    parts = position._parts()
    for cell, other in ((move[:2], move[2:]), (move[2:], move[:2])):
        side = SIDES[STEPS.index((other[0] - cell[0], other[1] - cell[1]))]
        for part in reversed(parts.get(cell, [])):
            kind = kinds[part.name]
            if part.side == side:
                return f"the {kind.name} on the {side} of {cell} is in the way"
            if kind.place in (Place.MARK, Place.COVER) and not kind.swaps:
                return f"the piece at {cell} is locked by the {kind.name}"
            if kind.place == Place.PIECE and not kind.swaps:
                return f"the {kind.name} at {cell} cannot {'be swapped' if kind.falls else 'move'}"
        if not position._has_piece[cell]:
            return f"there is no piece at {cell}"
    return "it makes no match"


_COLUMNS = ("move", "win_rate", "win_rate_low", "win_rate_high", "mean_score")


def ranked(runner: Runner, job: Job, moves: Sequence[Move], stages: Sequence[Stage]) -> "pd.DataFrame":
    """Play the job's games once for each first move."""
    import pandas as pd

    runs = [Run(replace(job, first_action=action_of(move, job.level.cols)), keep_games=False) for move in moves]
    rows = []
    for move, run, stage in zip(moves, runs, runner.play_stages(runs, stages), strict=True):
        assert run.totals is not None
        wins = run.totals.n_wins
        rows.append((move, wins / stage.n_games, *stage.rate_interval(wins), run.totals.score.mean))
    table = pd.DataFrame(sorted(rows, key=lambda row: (-row[1], -row[-1])), columns=_COLUMNS)
    table.attrs = {"seed": job.seed, "confidence": stages[0].confidence}
    return table


def replay_game(job: Job, number: int, actions: Iterable[int] | None = None) -> Game:
    """The game, from its deal to its end. Without `actions`, the bot chooses them again."""
    level = job.level
    if actions is None:
        actions = chosen_actions(level, job.bot, job.seed, number, job.state, job.bot_seed)
    legs = (*job.start, Leg(job.seed, number, tuple(map(int, actions))))
    opening = read_position({"board": legs[0].position}, level._kinds) if legs[0].position else None
    game = Game(level, rng=legs[0].seed, number=legs[0].number, position=opening)
    for place, leg in enumerate(legs):
        game = game._branched(leg.seed, leg.number) if place else game
        for action in leg.actions:
            game.play(move_of(action, level.cols))
    return game
