"""What a run of games tells about a level."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from match3np._core.arguments import whole_number
from match3np._core.files import AnyPath
from match3np._engine.random import RULES_VERSION
from match3np._play.game import Game, replay_game
from match3np._studies.results import parquet, summary, tables
from match3np._studies.results.figures import Figures
from match3np._studies.results.printout import Printout, Shown

if TYPE_CHECKING:
    import pandas as pd


class Results(Figures, Shown):
    """The outcome of `simulate`. A figure that has no games to go by, such as moves left without a win, is NaN.

    Intervals are at the run's `confidence` unless another is given, and allow for stopping at a `precision`.
    """

    @property
    def has_games(self) -> bool:
        """Whether `games` was kept."""
        return self._table is not None

    @property
    def games(self) -> "pd.DataFrame":
        """A row for each game, in order.

        The columns are game, won, end_reason, moves_used, score, n_cleared, n_waves, n_shuffles, longest_cascade,
        moves_to_win (0 if not won even with the extra moves), progress (the mean over the goals, from 0 to 1), and
        progress_NAME for each goal.
        """
        return self._games.copy(deep=False)

    def replay(self, number: int) -> Game:
        """Game `number` again, played to its end. Its `turns` hold every move."""
        number = whole_number("number", number, 0, self.n_games - 1)
        if self.rules_version != RULES_VERSION:
            raise ValueError(
                f"these games were played by rules version {self.rules_version}, and this release of match3np "
                f"has version {RULES_VERSION}, so they would not replay the same. Simulate the level again"
            )
        actions = None
        if self._job.runs_python:
            if self._table is None:
                raise ValueError(f"the moves of {self.bot} were not kept. Simulate with keep_games=True to replay them")
            actions = self._table.actions_of(range(number, number + 1))
        return replay_game(self._job, number, actions)

    def summary(self) -> dict[str, Any]:
        """The main figures as plain values, as `--json` prints them. None stands for NaN and infinity."""
        return tables.json_safe(summary.summary(self))

    def save(self, path: str | AnyPath) -> None:
        """Write a `.parquet` file that `read_results` opens whole, or the summary as `.csv` or `.json`."""
        if tables.file_kind(path) == "parquet":
            parquet.write(path, self._job, self._totals, self._table, self._stage, self._rules_version)
        else:
            tables.write_summary(self.summary(), path)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Results) and self._contents() == other._contents()

    def _contents(self) -> tuple[Any, ...]:
        return self._job.to_dict(), self._stage, self._rules_version, self._totals, self._table

    def _printout(self) -> Printout:
        return summary.printout(self)

    @cached_property
    def _games(self) -> "pd.DataFrame":
        if self._table is None:
            raise ValueError("this run kept no row for each game. Simulate with keep_games=True")
        return self._table.frame()


def read_results(path: str | AnyPath) -> Results:
    """Open a Parquet file that `Results.save` wrote, with its level, bot, seed and replays."""
    return Results(*parquet.read(path))
