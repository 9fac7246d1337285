"""Playing a recorded game step by step, each step from the recorded board before it."""

import functools
import itertools
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from match3np._core.cells import COLOR_NAMES, MAX_WAVES, Cell
from match3np._engine import features, retracing, stepping
from match3np._engine.actions import MOVE_STEPS, Move, action_of
from match3np._engine.obstacles.sheets import removed_counter
from match3np._engine.packed_level import NO_LIMIT
from match3np._engine.packing.level import Packed, PackedPosition, pack, pack_position, unpack_position
from match3np._engine.packing.memory import EVERYWHERE, fill, masks, numbers_of_bits
from match3np._engine.packing.obstacles import counter_of, moving_bits
from match3np._engine.packing.sheet_plan import Room
from match3np._engine.state import AT_REST, BLANK, CASCADING, LIVE, SCORE, State
from match3np._engine.turn import ENDED, FELL, WAVE
from match3np._io.game_logs import LoggedBoard, LoggedGame, LoggedMove
from match3np._level.diagnostics import Refusal
from match3np._level.flow import cells_of
from match3np._level.layout import Layout
from match3np._level.level import Level
from match3np._level.obstacles.kind import Place
from match3np._level.position import Position, Sheet
from match3np._level.vocabulary import in_use
from match3np._play.game import why_illegal
from match3np._play.positions import has_same_fixtures

THOROUGH, BRISK, QUICK = 200_000, 8000, 500  # tries for one step
_FEW_DIFFERENCES, _SECOND_LOOKS = 5, 8
_SEARCHABLE_BITS = 16  # a step that can go in more ways, and in which no cell is always wrong, is left undecided


class Difference(NamedTuple):
    """A step at which the log and our rules part."""

    game: LoggedGame
    move: int  # from 1; 0 is the deal
    wave: int  # the board's place among those of its move, from 1
    line: int
    cause: str
    cells: list[Cell]
    before: Position
    theirs: Position
    ours: Position
    fired: frozenset[str] = frozenset()

    @property
    def kinds(self) -> list[str]:
        """The obstacles and specials in those cells, those that the step changed on either side, and what it fired."""
        names = set(self.fired)
        for after in (self.theirs, self.ours):
            was, now = self.before.obstacles, after.obstacles
            names |= {name for name in was | now if np.sum(was.get(name, 0)) != np.sum(now.get(name, 0))}
            names |= {name for name in now if any(now[name][cell] for cell in self.cells)}
            names |= {
                self.game.level._layout.specials.name_of(code) for cell in self.cells if (code := after.specials[cell])
            }
        return sorted(names)


@dataclass
class Replayed:
    """What one game's replay found. Without `is_detailed`, differences are only counted."""

    is_detailed: bool
    n_steps: int = 0
    n_differences: int = 0
    n_undecided: int = 0
    n_ambiguous: int = 0  # steps with random choices, before the first difference
    differences: list[Difference] = field(default_factory=list)
    exercised: Counter[str] = field(default_factory=Counter)
    entered: dict[str, NDArray[np.int64]] = field(default_factory=dict)  # see `_tallies`


def replayed(game: LoggedGame, level: Level, most_tries: int) -> Replayed:
    """Raises Refusal or LevelError if the level cannot hold the game's boards."""
    return _Replay(game, level, most_tries).run()


def replayed_in_detail(game: LoggedGame, n_so_far: int) -> Replayed:
    """Once a log is known to differ, a step gets a shorter search.

    Two draws may give one board, and differ in what it does not show. So a log's first differences get a second look.
    """
    if n_so_far > _FEW_DIFFERENCES:
        return _Replay(game, game.level, BRISK, is_detailed=True).run()
    found = _Replay(game, game.level, THOROUGH, is_detailed=True).run()
    is_in_doubt = found.n_ambiguous and found.n_differences
    for attempt in range(1, _SECOND_LOOKS + 1) if is_in_doubt else ():
        if not _Replay(game, game.level, 4 * BRISK, attempt=attempt).run(stops_at_first=True).n_differences:
            return _Replay(game, game.level, 4 * BRISK, is_detailed=True, attempt=attempt).run()
    return found


def _packed_for(game: LoggedGame, level: Level) -> Packed:
    """With room for all that the log has."""
    rooms, layout, start = _rooms(game), level._layout, game.boards[0].position
    kinds = in_use({*layout.obstacles, *(room.name for room in rooms)}, level._kinds)
    if not has_same_fixtures(layout, start):
        sheets = tuple(sheet._replace(kind=kinds[sheet.kind.name]) for sheet in start._sheets)
        rooms |= frozenset(map(_room_of, layout.start._sheets))
        layout = replace(layout, start=Position._of(start.board, start.specials, sheets, start._specials))
    return pack(
        layout if len(kinds) == len(layout.obstacles) else replace(layout, obstacles=kinds), is_traced=True, rooms=rooms
    )


def _room_of(sheet: Sheet) -> Room:
    return Room(
        sheet.kind.name,
        sheet.tier,
        int(sheet.layers.max()),
        0 if sheet.countdowns is None else int(sheet.countdowns.max()),
    )


@functools.lru_cache(maxsize=64)
def _rooms(game: LoggedGame) -> frozenset[Room]:
    return frozenset(_room_of(sheet) for board in game.boards for sheet in board.position._sheets)


@functools.lru_cache(maxsize=256)
def _packed_boards(game: LoggedGame, planes: object) -> dict[int, PackedPosition]:
    """By line, for all levels whose planes are laid out alike. It is filled in as they are asked for."""
    return {}


class _Replay:
    def __init__(
        self, game: LoggedGame, level: Level, most_tries: int, *, is_detailed: bool = False, attempt: int = 0
    ) -> None:
        self._game, self._level, self._found = game, level, Replayed(is_detailed)
        self._packed = packed = _packed_for(game, level)
        self._states, self._room = packed.new_states(retracing.N_STATES), retracing.Retrace.allocate()
        self._arguments = self._states, self._states.view(np.uint64), packed.memory, self._room
        self._current, self._recorded, *_, self._best = State.records(self._states)
        self._task = retracing.Retrace.records(self._room)[0]
        compared = list(_compared_planes(packed))
        self._task["compared"][: len(compared)] = compared
        fill(self._task, n_compared=len(compared), most_tries=most_tries, key=game.line + (attempt << 32))
        sheets = [
            (s.kind.name, s.tier, s.layers, s.countdown, s.presence, s.corners, moving_bits(s.kind))
            for s in packed.plan.sheets
        ]
        self._boards = _packed_boards(game, (packed.plan.end_extra, *sheets))
        self._counters = {goal.name: counter_of(goal, packed.layout) for goal in packed.layout.goals} | {"score": SCORE}
        self._amounts = {goal.name: goal.amount for goal in packed.layout.goals if goal.name != "score"}
        self._known = set() if game.is_resumed else set(self._counters)  # the counts in which no difference lingers
        self._last = game.boards[0]  # that the log had
        self._place = 0, 0  # the move and the wave

    def run(self, *, stops_at_first: bool = False) -> Replayed:
        self._current["end"] = LIVE
        self._skip_to(self._last, AT_REST)
        self._compare_deal()
        for number, move in enumerate(self._game.moves, 1):
            self._place = number, 1
            self._play(move, goes_on=number < len(self._game.moves))
            if stops_at_first and self._found.n_differences:
                break
        self._found.entered = _tallies(self._task, self._packed.layout)
        return self._found

    def _compare_deal(self) -> None:
        """Only what lies elsewhere, or is something else. What is merely gone may have gone before the log began."""
        layout, start = self._level._layout, self._level._layout.start
        put = {sheet.kind.name for sheet in pack(layout).plan.sheets if sheet.is_put}
        ours, theirs = (_fixed_in_deal(each, put, layout) for each in (start, self._last.position))
        extra = {
            key: (sheet.layers > 0) & (ours[key].layers == 0 if key in ours else True) for key, sheet in theirs.items()
        }
        for key, sheet in () if self._game.is_resumed else ours.items():
            other, name = theirs.get(key), sheet.kind.name
            missing = (sheet.layers > 0) & (other.layers == 0 if other else True)
            instead = np.any([cells for (_, place, _), cells in extra.items() if place == key[1]], axis=0)
            if missing.any() and ((missing & instead).any() or (other and extra[key].any())):
                self._differ(self._last, f"the {name} starts elsewhere", missing | extra.get(key, False), start)
            elif other and not (missing.any() or extra[key].any()):
                wrong = (sheet.layers != other.layers) | (sheet.countdowns != other.countdowns)
                if wrong[sheet.layers > 0].all():
                    self._differ(self._last, f"the {name} starts with another number", wrong, start)

    def _play(self, move: LoggedMove, *, goes_on: bool) -> None:
        current, boards = self._current, deque(move.boards)
        current["end"], self._task["goes_on"] = LIVE, goes_on
        if not self._begin(move):
            self._skip_to(boards.popleft(), CASCADING)
        while current["phase"] != AT_REST:
            if current["pending"]["is_wave_due"] and not (
                current["wave"]["number"] == MAX_WAVES or current["is_endless"]
            ):
                self._wave(boards, goes_on)
            else:
                self._after_waves(boards)

    def _begin(self, move: LoggedMove) -> bool:
        (row, col, to_row, to_col), before = move.move, self._last.position
        is_adjacent = (to_row - row, to_col - col) in MOVE_STEPS
        if is_adjacent and stepping.begin_one_move(
            self._states, self._packed.memory, action_of(move.move, self._level.cols)
        ):
            if self._found.is_detailed and (row, col) != (to_row, to_col):
                codes = before.specials[row, col], before.specials[to_row, to_col]
                if all(codes):
                    self._found.exercised["+".join(sorted(map(self._packed.layout.specials.name_of, codes)))] += 1
            return True
        why = (
            why_illegal(Move(*move.move), before, self._level._kinds) if is_adjacent else "its cells are not neighbors"
        )
        self._found.n_steps += 1
        self._differ(
            move.boards[0], f"the move is not legal here: {why}", [(row, col), (to_row, to_col)], before, move.line
        )
        return False

    def _wave(self, boards: deque[LoggedBoard], goes_on: bool) -> None:
        if boards:
            board = boards.popleft()
            self._search(board, is_last=not boards)
            self._conclude(board)
            return
        self._search(None)
        cut = "" if goes_on else ", or the log is cut off"
        self._found.n_steps += 1
        self._differ(
            self._last, f"the move ends in the log, but has another wave here{cut}", self._wrong(), self._ours()
        )
        self._current["moves_used"] += 1
        self._skip_to(self._last, AT_REST)

    def _after_waves(self, boards: deque[LoggedBoard]) -> None:
        """The conveyors' step or the end of the move, which a log has only if it changed the board."""
        if self._search(None) and (self._task["step"] == FELL or not boards):
            self._go_on(None)
        elif not boards:
            self._conclude(None)
        elif self._task["step"] == FELL:
            board = boards.popleft()
            if not self._search(board, is_last=not boards) and (boards or not self._search(board, takes_end=True)):
                self._search(board)
            self._conclude(board)
        elif len(boards) == 1:
            self._search(board := boards.popleft(), is_last=True)
            self._conclude(board)
        elif (board := boards.popleft()).position != self._last.position:
            self._found.n_steps += 1
            before = self._last.position
            changed = (before.board != board.position.board) | (before.specials != board.position.specials)
            self._differ(board, "the log has another wave, but here the waves are over", changed, before)
            self._skip_to(board, CASCADING)

    def _search(self, board: LoggedBoard | None, *, is_last: bool = False, takes_end: bool = False) -> bool:
        """Whether some draw gives the board or, without one, changes nothing."""
        counts = list(self._bounds(board, is_last or takes_end)) if board else []
        if counts:
            self._task["counts"][: len(counts)] = counts
        fill(self._task, n_counts=len(counts), is_logged=board is not None, takes_end=takes_end)
        self._write(board or self._last)
        retracing.retrace_step(*self._arguments)
        return not self._task["cost"]

    def _bounds(self, board: LoggedBoard, is_last: bool) -> Iterator[tuple[int, int, int]]:
        """A client may stop counting at a goal's amount, and may or may not have the points for moves left."""
        layout = self._packed.layout
        bonus = is_last * layout.scoring.move_left * max(layout.moves - int(self._current["moves_used"]) - 1, 0)
        for name in board.counts.keys() & self._known & self._counters.keys():
            count, slack = board.counts[name], bonus * (name == "score")
            yield self._counters[name], count - slack, NO_LIMIT if count == self._amounts.get(name) else count + slack

    def _conclude(self, board: LoggedBoard | None) -> None:
        task, found = self._task, self._found
        found.n_steps += 1
        if task["cost"] and task["n_bits"] > _SEARCHABLE_BITS and not task["always_wrong"].any():
            found.n_undecided += 1
            self._known = set()
        elif task["cost"]:
            self._differ(
                board or self._last, self._cause(board) if found.is_detailed else "", self._wrong(), self._ours()
            )
        elif task["n_bits"] or self._packed.features & features.DROPS:
            found.n_ambiguous += not found.n_differences
            self._known &= board.counts.keys() if board else set()  # another draw may give this board and other counts
        self._go_on(board)

    def _cause(self, board: LoggedBoard | None) -> str:
        if board is None:
            return "the board changes after the last wave here, but not in the log"
        if self._task["wrong"].any():
            return f"{'the end of the move' if self._task['step'] == ENDED else 'the wave'} gives another board"
        ours = {name: int(self._best["done"][self._counters[name]]) for name in board.counts.keys() & self._known}
        name = min(name for name in ours if ours[name] != board.counts[name])
        return f"the count of {name} is {board.counts[name]:,} in the log, and {ours[name]:,} here"

    def _go_on(self, board: LoggedBoard | None) -> None:
        is_wave = self._task["step"] == WAVE
        if self._found.is_detailed:
            self._found.exercised.update(self._exercised(is_wave))
        # After random choices, a draw that clears too much may pass old tiles off as new ones.
        retracing.go_on(*self._arguments, bool(is_wave and not (self._task["cost"] or self._task["n_bits"])))
        if board:
            self._arrive(board)

    def _skip_to(self, board: LoggedBoard, phase: int) -> None:
        """Go on from a board that no step of ours leads to."""
        self._write(board)
        self._states[retracing.BEST] = self._states[retracing.CURRENT]
        self._best["phase"] = phase
        fill(self._best["wave"], number=self._place[1], is_idle=0, source=0, target=0, triggered=0)
        fill(self._task, wrong=EVERYWHERE, new=0)
        retracing.go_on(*self._arguments, False)
        self._arrive(board)

    def _arrive(self, board: LoggedBoard) -> None:
        self._last, self._place = board, (self._place[0], self._place[1] + 1)
        for name in board.counts.keys() & self._counters.keys():
            self._current["done"][self._counters[name]] = board.counts[name]
            self._known.add(name)

    def _write(self, board: LoggedBoard) -> None:
        if board.line not in self._boards:
            if (packed := pack_position(board.position, self._packed)) is None:
                raise Refusal("the board has an obstacle in a form that the level cannot hold", line=board.line)
            self._boards[board.line] = packed
        self._boards[board.line].write_into(self._recorded)

    def _wrong(self) -> NDArray[np.bool_]:
        return masks(self._task["wrong"], self._level.shape)

    def _ours(self) -> Position:
        return unpack_position(self._best, self._packed) if self._found.is_detailed else self._last.position

    def _fired(self) -> set[str]:
        wave, shape = self._best["wave"], self._level.shape
        codes: Any = (
            numbers_of_bits(masks(wave["kinds"], shape))[masks(wave["fired"], shape)] if wave["fired"].any() else []
        )
        return {self._packed.layout.specials.name_of(code) for code in codes if code}

    def _exercised(self, is_wave: bool) -> set[str]:
        """The specials that the step fired, and the obstacles that it hit, made or counted down."""
        sheets, before, after = self._packed.plan.sheets, self._current, self._best
        numbers = {name: removed_counter(number) + 1 for number, name in enumerate(self._packed.layout.obstacles)}
        names = {name for name, counter in numbers.items() if before["done"][counter] != after["done"][counter]}
        for sheet in sheets:
            if sheet.kind.paints or not is_wave:
                planes = [*sheet.layers, *sheet.countdown]
                names |= (
                    {sheet.kind.name}
                    if (before["board"]["extra"][planes] != after["board"]["extra"][planes]).any()
                    else set()
                )
        return names | self._fired() if is_wave else names

    def _differ(self, board: LoggedBoard, cause: str, cells: Any, ours: Position, line: int = 0) -> None:
        found, self._known = self._found, set()
        found.n_differences += 1
        if found.n_differences > _FEW_DIFFERENCES:
            self._task["most_tries"] = min(self._task["most_tries"], BRISK)
        if found.is_detailed:
            cells = cells_of(cells) if isinstance(cells, np.ndarray) else cells
            fired = frozenset(self._fired() if ours is not self._last.position and self._task["step"] == WAVE else ())
            pictures = self._last.position, board.position, ours
            found.differences.append(
                Difference(self._game, *self._place, line or board.line, cause, cells, *pictures, fired)
            )


def _fixed_in_deal(position: Position, put: set[str], layout: Layout) -> dict[tuple[str, Place, int], Sheet]:
    """The sheets that neither `scatter` nor the opening fall can change."""
    has_fall = layout.empty_cells.any()
    return {
        (sheet.kind.name, sheet.kind.place, sheet.tier): sheet
        for sheet in position._sheets
        if not (has_fall and sheet.kind.moves)
        and not (layout.scattered and sheet.kind.name in put)
        and not sheet.kind.anywhere
    }


def _compared_planes(packed: Packed) -> Iterator[tuple[int, int, bool]]:
    """A cell with a countdown does not tell its layers."""
    alike = defaultdict(list)
    for sheet in packed.plan.sheets:
        alike[sheet.kind.name, sheet.tier * (sheet.kind.place == Place.WALL)].append(sheet)
    for lower, *upper in alike.values():
        for planes_of in (lambda s: [s.presence], lambda s: s.countdown if s.kind.countdown else s.layers):
            for pair in itertools.zip_longest(planes_of(lower), planes_of((upper or [lower])[0]), fillvalue=BLANK):
                yield *pair, lower.kind.moves


def _tallies(task: Any, layout: Layout) -> dict[str, NDArray[np.int64]]:
    """For each thing that can enter or come of that: [[the log's count, of how many], [ours, of how many]]."""
    of_pieces = [
        *enumerate(COLOR_NAMES, retracing.FIRST_COLOR),
        *enumerate(layout.specials.kinds, retracing.FIRST_SPECIAL),
    ]
    of_pieces += enumerate(layout.obstacles, retracing.FIRST_OBSTACLE)
    counts = np.array([task["theirs"], task["ours"]])
    found = {name: counts[:, [place, retracing.N_PIECES]] for place, name in of_pieces}
    return found | {name: counts[:, [place, retracing.N_STEPS]] for place, name in OF_WAVES.items()}


OF_WAVES = {
    retracing.IN_MATCH: "a new tile is in a match",
    retracing.ENDS_RUN: "a new tile ends a run, on the right or below",
    retracing.NEW_RUN: "three new tiles make a run",
}
