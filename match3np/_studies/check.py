"""What is wrong with levels, and are their win rates where they should be?"""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from match3np._bots.bot import Bot, as_bot
from match3np._core.arguments import real_number
from match3np._core.errors import LevelError
from match3np._core.files import AnyPath, absolute
from match3np._core.statistics import Stage, plan_stages
from match3np._engine.random import Rng, as_seed
from match3np._io.curves import Curve
from match3np._io.game_targets import targets_in_game
from match3np._io.level_files import load
from match3np._io.level_sets import Entry, LeftOut, LevelSet
from match3np._io.lookup import as_level, has_many, level_origins, origin_of, used_files
from match3np._io.native.places import all_located
from match3np._io.origins import Origin, distinct_names
from match3np._level.checks.warnings import lesser_problems, loading_warnings
from match3np._level.diagnostics import Diagnostic, Refusal, error
from match3np._level.game_file import GAME_FILE_NAME, Use
from match3np._level.level import Level, game_default
from match3np._play.game import Game
from match3np._play.runs.arguments import BotLike, bot_for
from match3np._play.runs.job import Job
from match3np._play.runs.runner import Run, Runner
from match3np._studies.results.printout import interval_name
from match3np._studies.results.results import Results
from match3np._studies.running import results_of
from match3np._studies.target import TOO_EASY, TOO_HARD, Target

if TYPE_CHECKING:
    import pandas as pd

_TRIAL_DEALS = 5
_TRIAL_GAMES = 32
_COLUMNS = {"level": "str", "severity": "str", "line": "Int64", "key": "object", "cell": "object", "message": "str"}
_PLAY_COLUMNS = dict.fromkeys(("win_rate", "win_rate_low", "win_rate_high", "target"), "float")
_GATE_CONFIDENCE = 0.999  # so that even a large game seldom fails by chance
_EARLY_LOOKS = (16, 4)  # so many times fewer games decide a clear case

Band = tuple[float, float]


@dataclass
class Examined:
    """A level or a file, and all that is wrong with it."""

    source: str
    found: Origin | Level
    level: Level | None = None
    diagnostics: list[Diagnostic] = field(default_factory=list)
    band: Band | None = None
    target: Target | None = None
    results: Results | None = None

    @property
    def is_valid(self) -> bool:
        return all(diagnostic.severity != "error" for diagnostic in self.diagnostics)

    @property
    def status(self) -> str:
        if not self.is_valid:
            return "invalid"
        return "outside_band" if self._side_of_band() else "off_target" if self._side_of_target() else "ok"

    def _side_of_band(self) -> str:
        if not (self.results and self.band) or self.band[0] <= self.results.win_rate <= self.band[1]:
            return ""
        return TOO_HARD if self.results.win_rate < self.band[0] else TOO_EASY

    def _side_of_target(self) -> str:
        return self.target.side_of(*self.results.win_rate_ci(_GATE_CONFIDENCE)) if self.results and self.target else ""

    def standing(self) -> str:
        """Of a level that was played."""
        assert self.results
        results, side = self.results, self._side_of_band()
        word = (side or self._side_of_target() or "ok") if results.level.goals else "no goals" if side else "ok"
        confidence = _GATE_CONFIDENCE if self.target else results.confidence
        low, high = results.win_rate_ci(confidence)
        text = f"{word}; {results.bot} wins {results.win_rate:.1%} of {results.n_games:,} games"
        text += f" ({interval_name(confidence)} {low:.1%} to {high:.1%})"
        if self.target:
            text += f", for a target of {self.target} within {100 * self.target.tolerance:.3g} points"
        if self.band:
            place = {"": "within", TOO_HARD: "below", TOO_EASY: "above"}[side]
            text += f", {place} the band {self.band[0] * 100:g}% to {self.band[1] * 100:g}%"
            is_close = any(low < edge < high for edge in self.band if 0 < edge < 1)
            text += "; a close call, which more games may settle" if is_close else ""
        return text

    def figures(self) -> dict[str, Any]:
        if not (results := self.results):
            return {}
        figures = {"bot": str(results.bot), "n_games": results.n_games, "seed": results.seed}
        interval = results.win_rate_ci(_GATE_CONFIDENCE if self.target else None)
        figures |= {"win_rate": results.win_rate, "win_rate_ci": list(interval)}
        figures |= {"in_band": not self._side_of_band()} if self.band else {}
        return figures | ({"target": self.target.win_rate, "tolerance": self.target.tolerance} if self.target else {})

    def records(self) -> list[dict[str, Any]]:
        return [
            {
                "severity": one.severity,
                "line": one.line,
                "key": one.key_text or None,
                "cell": one.cell,
                "message": one.message,
            }
            for one in self.diagnostics
        ]


def check(
    level_or_folder: Level | AnyPath | Iterable[Level | AnyPath],
    *,
    win_rate: Band | None = None,
    curve: Curve | bool | None = None,
    tolerance: float | None = None,
    bot: BotLike | None = None,
    n_games: int | None = None,
    use: Use = None,
    rng: Rng = 0,
    workers: int | None = None,
    client: Any = None,
    progress: bool | None = None,
) -> "pd.DataFrame":
    """What `match3np check` finds in a level, a file, a folder, or a list of those.

    Args:
        win_rate: A band as (low, high). Each level is played, and its win rate must be within it.
        curve: Each level's target, in any form that `retune` takes. A level fails if its 99.9% interval lies beyond
            the tolerance. By default it is the game file's, if that has one. True also falls back on "meta", and
            False holds no level to a target.
        tolerance: As in `retune`.
        n_games: For each level. By default 10,000, or fewer where they settle a target.

    The other arguments are those of `simulate`.

    Returns:
        A row for each problem, and so none for levels that are fine: `level` (its file, or else its name), `severity`
        ("error" or "warning"), `line`, `key`, `cell` and `message`. A file that holds no valid level gives rows too.
        A win rate that misses is an error with the key "win_rate". If levels were played, the columns `win_rate`,
        `win_rate_low`, `win_rate_high` and `target` follow.

    Raises:
        LevelError: If there is no such file, or a folder has no level files.
    """
    import pandas as pd

    is_many = isinstance(level_or_folder, Iterable) and not isinstance(level_or_folder, str | bytes)
    given: list[Any] = list(level_or_folder) if is_many else [level_or_folder]  # type: ignore[arg-type]
    examined = examine_all(given, win_rate, curve, tolerance, bot, n_games, use, rng, Runner(workers, client, progress))
    rows = [{"level": one.source} | record for one in examined for record in (*one.records(), *_misses(one))]
    columns = _COLUMNS | (_PLAY_COLUMNS if any(one.results for one in examined) else {})
    return pd.DataFrame(rows, columns=list(columns), dtype=object).astype(columns)


def _misses(one: Examined) -> Iterator[dict[str, Any]]:
    if one.status not in ("ok", "invalid"):
        figures = one.figures()
        rates = figures["win_rate"], *figures["win_rate_ci"], figures.get("target")
        miss = {"severity": "error", "key": "win_rate", "cell": None, "message": one.standing()}
        yield miss | dict(zip(_PLAY_COLUMNS, rates, strict=True))


def examine_all(
    given: Sequence[object],
    win_rate: Band | None,
    curve: Curve | bool | None,
    tolerance: float | None,
    bot: BotLike | None,
    n_games: int | None,
    use: Use,
    rng: Rng,
    runner: Runner,
) -> list[Examined]:
    band, seed, player = _as_band(win_rate), as_seed(rng), None if bot is None else as_bot(bot)
    (stage,) = plan_stages(n_games, None, 0.95)
    examined = [examine(source, found, seed, player) for source, found in named_levels(given, use)]
    for one, target in _with_targets(examined, curve, {origin_of(value, use) for value in given}):
        one.target = Target.of(target, tolerance) if target and one.level and one.level.goals else None
    played = [one for one in examined if one.is_valid and (band or one.target)]
    looks = () if band or n_games else _EARLY_LOOKS
    _play(played, band, player, seed, [*(replace(stage, n_games=stage.n_games // n) for n in looks), stage], runner)
    return examined


def _as_band(band: object) -> Band | None:
    if band is None:
        return None
    if not isinstance(band, tuple | list) or len(band) != 2:
        raise TypeError(f"win_rate is {band!r}, but must be a band such as (0.3, 0.6)")
    low = real_number("the band's low end", band[0], 0, 1)
    return low, real_number("the band's high end", band[1], low, 1)


def _with_targets(
    examined: list[Examined], curve: Curve | bool | None, named: Container[Origin | None]
) -> Iterable[tuple[Examined, float | None]]:
    read = [(one, one.level) for one in examined if one.level]
    if curve is None or curve is True:
        curve = game_default("curve", (level for _, level in read)) or (curve and "meta")
    if curve is None or curve is False or not read:
        return []
    origins = {one.found: one.found.at(absolute(one.found.path)) for one in examined if isinstance(one.found, Origin)}
    files = distinct_names(origins.values())
    placed = ((level, origins.get(one.found), one.source) for one, level in read)  # type: ignore[arg-type]
    entries = [Entry(level, level.name or name, files[at] if at else "", at) for level, at, name in placed]
    unread = {one.found for one in examined if not one.level}
    left_out = [LeftOut("", files[origins[origin]], "") for origin in origins if origin in unread]
    levels = LevelSet(entries, left_out, frozenset(origins[origin] for origin in origins if origin in named))
    return zip((one for one, _ in read), targets_in_game(curve, levels), strict=True)


def _play(
    played: list[Examined], band: Band | None, bot: Bot | None, seed: int, stages: list[Stage], runner: Runner
) -> None:
    """Each level until its interval lies wholly within the tolerance, or wholly beyond it."""
    jobs = ((one, Job(level, bot_for(bot, [level]), seed, label=one.source)) for one in played if (level := one.level))
    open_runs = [(one, Run(job, keep_games=False)) for one, job in jobs]
    runner.skips_undealable = True
    with runner:
        for stage in stages:
            runner.play([run for _, run in open_runs], stage.n_games)
            for one, run in open_runs:
                one.band, one.results = band, None if run.refusal else results_of(run, stage)
                one.diagnostics += [error(str(run.refusal), ())] if run.refusal else []
            open_runs = [(one, run) for one, run in open_runs if _is_open(one)]
    for one in (one for one in played if one.level and not one.level.goals):
        one.diagnostics.append(Diagnostic("the level has no goals, so no game of it is won"))


def _is_open(one: Examined) -> bool:
    if not (one.results and one.target) or one.status != "ok":
        return False
    return not all(map(one.target.is_reached_by, one.results.win_rate_ci(_GATE_CONFIDENCE)))


def named_levels(given: Iterable[object], use: Use) -> list[tuple[str, Origin | Level]]:
    """Each level or file, and what to call it. Bundled ones go by their names. Files that others use are no levels."""
    found: list[tuple[str, Origin | Level]] = []
    named_files = []
    for value in given:
        if (origin := origin_of(value, use)) is None:
            level = as_level(value, use)
            found.append((level.name or f"Level {len(found) + 1}", level))
        elif has_many(origin):
            is_bundled = origin.path != Path(str(value))
            found += [(each.path.stem if is_bundled else str(each), each) for each in level_origins(origin)]
        else:
            found.append((str(value), origin))
            named_files.append(origin.path)
    used = {*used_files(named_files), *(file for file in named_files if file.name == GAME_FILE_NAME)}
    return [
        (source, each) for source, each in found if not (found[1:] and isinstance(each, Origin) and each.path in used)
    ]


def examine(source: str, found: Origin | Level, seed: int, bot: BotLike | None = None) -> Examined:
    try:
        level, warnings, text = (
            (found, loading_warnings(found._layout), "") if isinstance(found, Level) else load(found)
        )
    except Refusal as refusal:
        return Examined(source, found, diagnostics=_by_line(refusal.diagnostics))
    problems = lesser_problems(level._layout, level.to_dict())
    problems += dealing_problems(level, seed) or _playing_problems(level, seed, bot)
    return Examined(source, found, level, _by_line(warnings + all_located(problems, text)))


def _by_line(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    return sorted(diagnostics, key=lambda diagnostic: diagnostic.line or 0)


def _playing_problems(level: Level, seed: int, bot: BotLike | None) -> list[Diagnostic]:
    """An error, if a few games show that the level has no win rate, as when they run into endless cascades."""
    try:
        with Runner(1, None, progress=False) as runner:
            runner.warns_of_cut_offs = False
            runner.play([Run(Job(level, bot_for(bot, [level]), seed), keep_games=False)], _TRIAL_GAMES)
    except LevelError as refusal:
        return [error(str(refusal), ())]
    return []


def dealing_problems(level: Level, seed: int) -> list[Diagnostic]:
    """An error, if one of the seed's first games cannot start. Only dealing shows that."""
    try:
        for number in range(_TRIAL_DEALS):
            Game(level, rng=seed, number=number)
    except LevelError as refusal:
        return [error(str(refusal), ("board",))]
    return []
