"""Rules 7, 12 and 27: whole moves and games."""

from typing import NamedTuple

from tests.oracle import goals
from tests.oracle.classic import MAX_WAVES
from tests.oracle.deal import deal, shuffle
from tests.oracle.level import Level
from tests.oracle.matches import neighbors, trade
from tests.oracle.moves import is_legal, listed_moves
from tests.oracle.pieces import CHOCOLATE, Piece, is_plain
from tests.oracle.state import Position, State
from tests.oracle.waves import run_wave, wave_to_come


class IllegalMoveError(Exception):
    pass


class Turn(NamedTuple):
    move: tuple
    before: Position
    waves: list
    after: Position
    score: int
    n_cleared: int
    chocolate: tuple | None
    shuffled: bool
    goals: dict
    end_reason: str | None


class Game:
    def __init__(self, keys, seed=0, number=0):
        self.level = Level(keys)
        self.state = State(self.level, seed, number)
        self.turns = []
        self.end_reason = None
        deal(self.state)
        self.listed = listed_moves(self.state)

    @property
    def score(self):
        return self.state.done["score"]

    @property
    def position(self):
        return self.state.position()

    @property
    def moves_used(self):
        return len(self.turns)

    @property
    def n_cleared(self):
        return sum(turn.n_cleared for turn in self.turns)

    @property
    def n_waves(self):
        return sum(len(turn.waves) for turn in self.turns)

    @property
    def n_shuffles(self):
        return sum(turn.shuffled for turn in self.turns)

    @property
    def goals(self):
        return goals.progress(self.state)

    def legal_moves(self):
        return sorted(self.listed)

    def random_move(self):
        """The random bot's next choice."""
        return self.state.bot.one_of(self.listed)

    def play_out(self):
        while not self.end_reason:
            self.play(self.random_move())
        return self

    def play(self, move):
        state, move = self.state, tuple(move)
        if self.end_reason or not is_legal(state, move):
            raise IllegalMoveError(move)
        before, chocolate_removed = state.position(), state.done["chocolate"]
        trade(state.board, move[:2], move[2:])
        waves, unfinished = self._cascade(move)
        self.end_reason = self._end_reason(unfinished)
        spreads = not self.end_reason and state.done["chocolate"] == chocolate_removed
        chocolate = self._spread_chocolate() if spreads else None
        shuffled = self._find_moves()
        score, n_cleared = sum(wave.score for wave in waves), sum(wave.n_cleared for wave in waves)
        self.turns.append(
            Turn(
                move,
                before,
                waves,
                state.position(),
                score,
                n_cleared,
                chocolate,
                shuffled,
                self.goals,
                self.end_reason,
            )
        )
        return self.turns[-1]

    def _cascade(self, move):
        """The move's waves, and whether it was cut off."""
        waves = [run_wave(self.state, 1, move)]
        while not self.state.fall_cut_off and wave_to_come(self.state):
            if len(waves) == MAX_WAVES:
                return waves, True
            waves.append(run_wave(self.state, len(waves) + 1, None))
        return waves, self.state.fall_cut_off

    def _end_reason(self, unfinished):
        if self.level.goals and not goals.unmet(self.state):
            return "won"
        if unfinished:
            return "endless"
        if len(self.turns) + 1 == self.level.moves:
            return "out_of_moves" if self.level.goals else "completed"
        return None

    def _spread_chocolate(self):
        state = self.state
        around = {near for cell in goals.cells_with(state, "chocolate") for near in neighbors(state.board, cell)}
        plain = [cell for cell in around if is_plain(state[cell])]
        if not plain:
            return None
        cell = state.chance.one_cell(plain)
        state[cell] = Piece(blocker=CHOCOLATE)
        state.seen["chocolate spreads"] += 1
        return cell

    def _find_moves(self):
        """List the next moves, after a shuffle if there are none. Returns whether there was one."""
        self.listed = [] if self.end_reason else listed_moves(self.state)
        if self.end_reason or self.listed:
            return False
        if not shuffle(self.state):
            self.end_reason = "no_moves"
            return False
        self.state.seen["shuffle"] += 1
        self.listed = listed_moves(self.state)
        return True
