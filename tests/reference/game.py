"""Rules 7, 12 and 44: whole moves and games."""

from typing import NamedTuple

from tests.reference import goals, occasions, spawning
from tests.reference.board import Position
from tests.reference.classic import MAX_WAVES
from tests.reference.deal import deal, shuffle
from tests.reference.generators import run_generators
from tests.reference.level import Level
from tests.reference.moves import is_legal, legal_moves, swap
from tests.reference.state import State
from tests.reference.waves import Wave, run_conveyors, run_wave, wave_to_come


class IllegalMoveError(Exception):
    pass


class OutOfPatienceError(Exception):
    """No rule: a test does not wait for the end of a cascade that runs away."""


class Turn(NamedTuple):
    move: tuple
    before: Position
    conveyed: Wave | None
    waves: list
    made: set
    shuffled: bool
    after: Position
    score: int
    n_cleared: int
    goals: dict
    end_reason: str | None


class Game:
    def __init__(self, level, seed=0, number=0, patience=None, *, is_watched=True):
        """`level` is the keys, or a `Level` that several games share."""
        self.patience = patience  # in waves of one move
        self.level = level if isinstance(level, Level) else Level(level)
        self.state = State(self.level, seed, number, is_watched)
        self.turns = []
        self.end_reason = None
        deal(self.state)
        self.listed = list(legal_moves(self.state))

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
        if self.end_reason or not (move in self.listed or is_legal(state, move)):
            raise IllegalMoveError(move)
        before, score_before, waves, conveyed = state.snapshot(), self.score, [], None
        state.move_number, state.has_acted = state.move_number + 1, False
        spawning.begin_move(state)
        swap(state, move[:2], move[2:])
        self.end_reason = self._check(self._cascade(waves, move))
        if not self.end_reason and self.level.conveyors:
            conveyed = run_conveyors(state)
            self.end_reason = self._check(self._cascade(waves, None))
        if not (self.end_reason or state.has_acted):
            assert not list(occasions.take(state, "on_move"))  # but the time counts
        self.end_reason = self.end_reason or self._count_down() or self._limit()
        if self.end_reason == "won":
            goals.add_score(state, bonus := self.level.scoring["move_left"] * (self.level.moves - state.move_number))
            state.note("move_left", bonus)
        made = set() if self.end_reason else run_generators(state)
        turn = Turn(
            move=move,
            before=before,
            conveyed=conveyed,
            waves=waves,
            made=made,
            shuffled=self._find_moves(),
            after=state.snapshot(),
            score=self.score - score_before,
            n_cleared=sum(wave.n_cleared for wave in waves),
            goals=self.goals,
            end_reason=self.end_reason,
        )
        self.turns.append(turn)
        return turn

    def _cascade(self, waves, move):
        """Add the waves of a move or, with None, of the conveyors. Returns whether it was cut off."""
        state, by_conveyor, is_idle = self.state, move is None, False
        while not state.fall_cut_off:
            triggers = ["on_count"] if occasions.any_due(state, "on_count") else []
            if not (move or triggers or wave_to_come(state, is_idle) or (triggers := self._occasion(by_conveyor))):
                break
            if len(waves) == MAX_WAVES:
                return True
            if len(waves) == self.patience:
                raise OutOfPatienceError
            wave, is_idle = run_wave(state, len(waves) + 1, move, by_conveyor, triggers)
            waves.append(wave)
            state.note("a wave after the conveyors", by_conveyor)
            state.note("idle wave", is_idle)
            move = None
        return state.fall_cut_off

    def _occasion(self, by_conveyor):
        """Rule 52, on a board that is at rest."""
        state = self.state
        if occasions.any_due(state, "on_rest"):
            return ["on_rest"]
        is_last = (by_conveyor or not self.level.conveyors) and not (state.has_acted or self._check(False))
        state.has_acted |= is_last and occasions.any_due(state, "on_move")
        return ["on_move"] if is_last and state.has_acted else []

    def _check(self, was_cut_off):
        if self.level.goals and not goals.unmet(self.state):
            return "won"
        return "endless" if was_cut_off else None

    def _count_down(self):
        state, ran_out = self.state, False
        for instance, cells in state.instances(kind for kind in state.kinds if kind.countdown).items():
            if any(other.kind.hides for cell in cells for other in state.above(instance, cell)):
                state.note("a countdown is hidden")
            else:
                instance.countdown -= 1
                ran_out |= instance.countdown == 0
        return "timer" if ran_out else None

    def _limit(self):
        if self.state.move_number == self.level.moves:
            return "out_of_moves" if self.level.goals else "completed"
        return None

    def _find_moves(self):
        """List the next moves, after a shuffle if there are none. Returns whether there was one."""
        self.listed = [] if self.end_reason else list(legal_moves(self.state))
        if self.end_reason or self.listed:
            return False
        if not shuffle(self.state):
            self.end_reason = "no_moves"
            return False
        self.state.note("shuffle")
        self.listed = list(legal_moves(self.state))
        return True
