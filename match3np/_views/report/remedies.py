"""What a level's report says to change: its move limit, or its board."""

from typing import TYPE_CHECKING, NamedTuple

from match3np._core.text import counted, printable
from match3np._studies.designing.suggest import Advice
from match3np._studies.designing.tune import Tuning
from match3np._studies.results.printout import percent
from match3np._studies.results.results import Results
from match3np._studies.target import Target

if TYPE_CHECKING:
    import pandas as pd

USUAL_TARGET = Target.of(0.5)


class Remedies(NamedTuple):
    target: Target = USUAL_TARGET
    tuning: Tuning | None = None
    advice: Advice | None = None

    def by_moves(self, results: Results) -> str:
        """What follows "For a win rate of 50%"."""
        if self.tuning:
            moves, rate = int(self.tuning.value), self.tuning.results.win_rate
        else:
            rates = results.win_rate_by_moves().set_index("moves")["win_rate"]
            rate = rates[moves := nearest_limit(rates, self.target.win_rate)]
        limit, own = counted(moves, "move"), results.level.moves
        if self.target.is_reached_by(rate):
            change = f"keep its {limit}" if moves == own else f"give it {limit} in place of {own:,}"
            return f"{change}, which win {percent(rate)}."
        played = "" if self.tuning else " that was played"
        return f"no move limit{played} will do, and the nearest wins {percent(rate)}."

    def by_edits(self) -> str:
        if not (advice := self.advice):
            return ""
        if not (edits := [printable(edit["edit"][0].lower() + edit["edit"][1:]) for edit in advice._records()]):
            return f"It is near enough to {self.target} as it is." if advice.reached else ""
        more = f", and make {counted(len(edits) - 1, 'more edit')}" if edits[1:] else ""
        return f"To keep the limit, {edits[0]}{more}. That wins {percent(advice.results.win_rate)}."


NO_REMEDIES = Remedies()


def nearest_limit(rates: "pd.Series", target: float) -> int:
    """As `tune` chooses it: of the two limits between which the win rate crosses the target, the nearer."""
    enough = int((rates >= min(target, rates.max())).idxmax())
    return int((rates.loc[enough - 1 : enough] - target).abs().idxmin()) if rates.max() >= target else enough
