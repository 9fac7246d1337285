"""Fitting each level of a game to its target on a difficulty curve."""

from collections.abc import Iterable, Sequence
from contextlib import closing, nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from match3np._bots.bot import Bot, bot_to_dict
from match3np._core.arguments import flag, real_number
from match3np._core.errors import LevelError
from match3np._core.files import AnyPath, as_path
from match3np._core.statistics import GAMES_AMONG_MANY
from match3np._core.text import counted
from match3np._io.curves import Curve, targets_of
from match3np._io.game_copy import GameCopy, folders_among
from match3np._io.game_targets import targets_for
from match3np._io.level_sets import Entry, LeftOut, Levels, level_label, level_set
from match3np._io.rewriting import holder_of
from match3np._level.building import Home
from match3np._level.level import IMPORT_NOTES, Level, import_notes, level_from_keys, palette_of
from match3np._play.runs.arguments import StudyArguments, runner_of, study
from match3np._play.runs.runner import Progress
from match3np._studies.designing.drafts import changes_in_words, within_palette
from match3np._studies.designing.fitter import fit
from match3np._studies.designing.levers import LEVERS, USUAL_MOVES, as_levers, as_moves
from match3np._studies.designing.pins import Pins, as_pins
from match3np._studies.designing.search import Sampling, Search, Trials, carry_out, reach
from match3np._studies.journal import RETUNING_FILE, Journal
from match3np._studies.results import tables
from match3np._studies.results.printout import Printout, Shown, percent
from match3np._studies.running import require_names
from match3np._studies.target import Target

if TYPE_CHECKING:
    import pandas as pd
_RATES = ("target", "before", "after", "after_low", "after_high")


class FittedLevel(NamedTuple):
    """A level that was not played has no rates."""

    level: Level
    reason: str = ""  # why it is not at its target
    before: float | None = None
    after: float | None = None
    after_low: float | None = None
    after_high: float | None = None
    n_games: int = 0


@dataclass(frozen=True, repr=False, eq=False)
class Retuning(Shown):
    """The outcome of `retune`."""

    seed: int
    """The `rng` that gives this again."""
    _entries: list[Entry]
    _targets: list[float | None]
    _outcomes: list[FittedLevel]
    _bot: Bot
    _folders: list[Path]
    _left_out: list[LeftOut]

    @property
    def levels(self) -> list[Level]:
        """The retuned levels, in the table's order. One that did not reach its target is as near as it came."""
        return [outcome.level for outcome in self._outcomes]

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each level.

        The columns are level, file, target, before, after (on fresh games), after_low, after_high, reached, moves (the
        new limit), changes, reason (why it was not reached) and n_games.
        """
        return tables.frame(self._records()).astype(dict.fromkeys(_RATES, float))

    def write(self, folder: AnyPath, *, replace_originals: bool = False, force: bool = False) -> None:
        """Write the game to a folder: each level as a copy of its own file, in which only what changed differs.

        Files that were left out, and those that the levels need, are copied as they are. No file is replaced before
        all are written in full.

        Args:
            replace_originals: Allow it to be the folder that the levels were read from.
            force: Replace any other files of the same names too.
        """
        copy = GameCopy(self._entries, self._folders, as_path(folder))
        copy.require_no_loss(replace_originals=flag("replace_originals", replace_originals), force=flag("force", force))
        copy.write(self.levels)

    def summary(self) -> dict[str, Any]:
        """The figures as plain values, as `--json` prints them."""
        rows = self._records()
        counts = {"n_levels": len(rows), "n_reached": sum(row["reached"] for row in rows)}
        rows = [row | {IMPORT_NOTES: import_notes(level)} for row, level in zip(rows, self.levels, strict=True)]
        caveats = {
            IMPORT_NOTES: list(dict.fromkeys(note for row in rows for note in row[IMPORT_NOTES])),
            "left_out": [file._asdict() for file in self._left_out],
        }
        return {"bot": str(self._bot), "seed": self.seed, **counts, **caveats, "rows": rows}

    @property
    def _has_misses(self) -> bool:
        """Whether a level that has goals and a target is not at it."""
        outcomes = zip(self._targets, self._outcomes, strict=True)
        return any(target and outcome.level.goals and outcome.reason for target, outcome in outcomes)

    def _records(self) -> list[dict[str, Any]]:
        return [
            {
                "level": entry.name,
                "file": entry.file,
                "target": target,
                **{rate: getattr(outcome, rate) for rate in _RATES[1:]},
                "reached": not outcome.reason,
                "moves": outcome.level.moves,
                "changes": "; ".join(changes_in_words(entry.level, outcome.level)),
                "reason": outcome.reason,
                "n_games": outcome.n_games,
            }
            for entry, target, outcome in zip(self._entries, self._targets, self._outcomes, strict=True)
        ]

    def _printout(self) -> Printout:
        rows = self._records()
        labels = [level_label(row["level"], row["file"]) for row in rows]
        lines = [
            [
                label,
                *("-" if row[rate] is None else percent(row[rate]) for rate in _RATES[:3]),
                "-" if row["target"] is None else "yes" if row["reached"] else "no",
                row["changes"] or "none",
            ]
            for label, row in zip(labels, rows, strict=True)
        ]
        missed = [
            [label, row["reason"]] for label, row in zip(labels, rows, strict=True) if row["reason"] and row["target"]
        ]
        n_aimed = sum(row["target"] is not None for row in rows)
        title = f"{n_aimed - len(missed):,} of {counted(n_aimed, 'level')} reach{'es' * (n_aimed == 1)} the target"
        title += f", and {len(rows) - n_aimed:,} more had none" * (n_aimed < len(rows))
        games = counted(max(row["n_games"] for row in rows), "fresh game")
        subtitle = f"Played by the {self._bot} bot, seed {self.seed}, and confirmed on up to {games} each"
        sheets = [[["Level", "Target", "Before", "After", "Reached", "Changes"], *lines]]
        sheets += [[["Not reached", "Why"], *missed]] if missed else []
        if self._left_out:
            title += f", and {counted(len(self._left_out), 'file')} left out"
            sheets.append([["Left out", "Why"], *([each.file, each.reason] for each in self._left_out)])
        return Printout(title, subtitle, [], sheets, prose=("Changes", "Why"))


@study(GAMES_AMONG_MANY)
def retune(
    folder: Levels,
    curve: Curve | None = None,
    *,
    moves: tuple[int, int] = USUAL_MOVES,
    levers: Iterable[str] = LEVERS,
    pin: Any = None,
    tolerance: float | None = None,
    path: AnyPath | None = None,
    **shared: Unpack[StudyArguments],
) -> Retuning:
    """Bring each level to its target with the smallest change, and confirm it on fresh games. No file is changed.

    Args:
        folder: A folder of level files, or anything else that `sweep` takes.
        curve: The target win rates: one for all, a list that repeats, a mapping from levels' names or numbers, a CSV
            file with the columns level and target, or "meta" for each level's own `meta.target`. By default it is
            the game file's, or else "meta".
        moves: The least and the most moves that a level may have.
        levers: What to change, in this order, where the move limit is not enough.
        pin: What to leave alone in every level, as in `suggest`. "moves" keeps each level's own limit.
        tolerance: How far from its target a level may be. By default 0.05, or half the way to 0 or 1 if that is less.
        n_games: For each level's confirmation, 2,000 by default. The search plays a few times as many.
        path: A folder that keeps the finished levels, so that the same call goes on where it was cut off.

    The other arguments are those of `simulate`.
    """
    moves, levers = as_moves(moves), as_levers(levers)
    tolerance = None if tolerance is None else real_number("tolerance", tolerance, 0, 1)
    found = level_set(folder, shared["use"])
    entries, left_out = within_palette(found.entries), found.left_out
    levels = [entry.level for entry in entries]
    sampling, pins = Sampling.of(shared, levels), as_pins(pin, levels)
    if path is not None:
        require_names([sampling.bot], "retune")
    targets = targets_for(curve, found) or targets_of("meta", entries)

    def search(entry: Entry, win_rate: float | None) -> Search[FittedLevel]:
        if win_rate is None or not entry.level.goals:
            return FittedLevel(entry.level, "the curve has no target for it" if win_rate is None else "it has no goals")
        target = Target.of(win_rate, tolerance)
        deciding: list[object] = [
            entry.level.to_dict(),
            Path(entry.file).suffix,
            target,
            moves,
            levers,
            bot_to_dict(sampling.bot),
        ]
        deciding += [sampling.seed, list(map(asdict, sampling.stages))]
        game = entry.level._game
        deciding += [repr(game.keys.get("format"))] if game and not game.is_bundled else []
        deciding += [palette_of(entry.level), sorted(pins.cells), sorted(pins.topics)]
        if journal and (stored := journal.find(deciding)):
            level = level_from_keys(stored["outcome"]["level"] | {"use": ""}, Home(game=game))
            return FittedLevel(**stored["outcome"])._replace(level=level)
        trials = Trials(entry.level, target, sampling, moves[1], holder_of(entry.origin), is_one_of_many=True)
        outcome = yield from retuned(trials, moves, levers, pins, entry.label)
        if journal:
            stored = {"seed": sampling.seed, "outcome": outcome._asdict() | {"level": outcome.level.to_dict()}}
            journal.add(deciding, stored)
        return outcome

    outcomes: dict[int, FittedLevel] = {}
    with (
        runner_of(shared, has_own_bar=True) as runner,
        closing(Progress(shared["progress"], unit="levels")) as bar,
        nullcontext() if path is None else closing(Journal(as_path(path), RETUNING_FILE)) as journal,
    ):
        if journal:
            sampling = sampling._replace(seed=journal.join({"seed": sampling.seed}, keeps_seed=shared["rng"] is None))
        bar.expect(len(entries))
        for number, outcome in carry_out(runner, map(search, entries, targets)):
            outcomes[number] = outcome
            bar.advance(1)
    in_order = [outcomes[number] for number in range(len(entries))]
    return Retuning(sampling.seed, entries, targets, in_order, sampling.bot, folders_among(folder), left_out)


def retuned(
    trials: Trials, moves: tuple[int, int], levers: Sequence[str], pins: Pins, label: str
) -> Search[FittedLevel]:
    try:
        (before, shortfall), (fresh,) = yield from reach(
            trials, lambda attempt: fit(attempt, moves, levers, pins), label
        )
    except LevelError as error:
        return FittedLevel(trials.level, str(error))
    missed = shortfall or "the fresh games did not confirm the search; play more games"
    reason = "" if trials.target.is_reached_by(fresh.win_rate) else missed
    return FittedLevel(fresh.level, reason, before, fresh.win_rate, *fresh.win_rate_ci(), fresh.n_games)
