"""The change that brings each of a game's levels to its target: that of `retune`, and then edits where it fails."""

from collections.abc import Mapping
from contextlib import closing, suppress
from typing import NamedTuple

from match3np._core.errors import LevelError
from match3np._io.level_sets import Entry
from match3np._io.rewriting import holder_of
from match3np._level.level import Level
from match3np._play.runs.runner import Progress, Runner
from match3np._studies.designing.drafts import changes_in_words, goal_changes
from match3np._studies.designing.edit_search import HORIZON
from match3np._studies.designing.levers import LEVERS, USUAL_MOVES
from match3np._studies.designing.pins import NO_PINS
from match3np._studies.designing.retune import retuned
from match3np._studies.designing.search import Sampling, Search, Trials, carry_out
from match3np._studies.designing.suggest import USUAL_EDITS, edited
from match3np._studies.target import Target

MOST_EDITED = 20  # levels, since edits take ten times as long to find


class Fix(NamedTuple):
    target: Target
    level: Level
    changes: list[str]
    win_rate: float | None  # in fresh games
    reason: str  # why that misses the target, if it does
    has_edits: bool = False


def find_fixes(runner: Runner, wanted: Mapping[int, tuple[Entry, Target]], sampling: Sampling) -> dict[int, Fix]:
    """Under the same keys."""

    def retuning(entry: Entry, target: Target) -> Search[Fix]:
        trials = Trials(entry.level, target, sampling, USUAL_MOVES[1], holder_of(entry.origin), is_one_of_many=True)
        fitted = yield from retuned(trials, USUAL_MOVES, LEVERS, NO_PINS, entry.label)
        return Fix(target, fitted.level, changes_in_words(entry.level, fitted.level), fitted.after, fitted.reason)

    def editing(entry: Entry, fix: Fix) -> Search[Fix]:
        trials = Trials(fix.level, fix.target, sampling, HORIZON * fix.level.moves, holder_of(entry.origin))
        with suppress(LevelError):
            edits, (*_, fresh) = yield from edited(trials, NO_PINS, USUAL_EDITS)
            texts = [edit.text[0].lower() + edit.text[1:] for edit in edits if edit.topic != "goals"]
            changes = [*fix.changes, *texts, *goal_changes(fix.level, fresh.level)]
            reason = (
                "" if fix.target.is_reached_by(fresh.win_rate) else f"{USUAL_EDITS} edits to its board do not either"
            )
            return Fix(
                fix.target, fresh.level, changes, fresh.win_rate, reason and f"{fix.reason}; {reason}", bool(edits)
            )
        return fix

    fixes, keys = dict[int, Fix](), list(wanted)
    with closing(Progress(None, unit="levels")) as bar:
        bar.expect(len(keys))
        for place, fix in carry_out(runner, (retuning(*each) for each in wanted.values())):
            fixes[keys[place]] = fix
            bar.advance(1)
        keys = [key for key in keys if fixes[key].reason][:MOST_EDITED]
        bar.expect(len(keys))
        for place, fix in carry_out(runner, [editing(wanted[key][0], fixes[key]) for key in keys]):
            fixes[keys[place]] = fix
            bar.advance(1)
    return fixes
