"""`match3np check`: what is wrong with some levels, and whether their win rates are within a band."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import click

from match3np._bots.bot import as_bot
from match3np._cli import FAILED, options
from match3np._cli.dealing import dealing_problems
from match3np._cli.output import print_json
from match3np._cli.scheduler import cluster
from match3np._core.errors import LevelError
from match3np._formats.files import load
from match3np._formats.lookup import find_path, level_files
from match3np._formats.native.places import located
from match3np._level.checks.diagnostic import Diagnostic, Refusal
from match3np._level.checks.warnings import lesser_problems
from match3np._level.level import Level
from match3np._render.terminal import printable
from match3np._studies.simulate import simulate

OUTSIDE_BAND = 1


class _Band(NamedTuple):
    low: float
    high: float


@dataclass
class _Verdict:
    """All that the check found out about one file."""

    source: str
    level: Level | None = None
    findings: list[Diagnostic] = field(default_factory=list)
    play: dict[str, Any] = field(default_factory=dict)

    @property
    def status(self) -> str:
        if any(finding.severity == "error" for finding in self.findings):
            return "invalid"
        return "ok" if self.play.get("in_band", True) else "outside_band"


def _read_band(context: click.Context, _: click.Parameter, text: str | None) -> _Band | None:
    if text is None:
        return None
    scale = 100 if text.strip().endswith("%") else 1  # 30:60% as well
    try:
        ends = [end.strip() for end in text.split(":")]
        low, high = (float(end.removesuffix("%")) / (100 if end.endswith("%") else scale) for end in ends)
        if 0 <= low <= high <= 1:
            return _Band(low, high)
    except ValueError:
        pass
    raise click.BadParameter(f"{text!r} is not a band from low to high, such as 0.3:0.6 or 30%:60%", context)


@click.command("check")
@click.argument("names", metavar="LEVEL_OR_FOLDER...", nargs=-1, required=True)
@click.option(
    "--win-rate",
    "band",
    metavar="LOW:HIGH",
    callback=_read_band,
    help="Also play each level, and fail if its win rate is outside this band: 0.3:0.6 or 30%:60%.",
)
@options.bot_option()
@options.games_option(10_000, "Games of each level, for --win-rate.")
@click.option(
    "--seed", type=options.FROM_ZERO, default=0, metavar="S", help="Decides the deals and games. [default: 0]"
)
@options.workers_option
@options.scheduler_option
@options.json_option
def command(
    names: tuple[str, ...], band: _Band | None, bot: str, seed: int, scheduler: str | None, as_json: bool, **flags: Any
) -> None:
    """Explain what is wrong with levels, by line and cell.

    Takes files, folders and names of bundled levels. Exits with 2 if a level is invalid, else with 1 if one is outside
    the --win-rate band, else with 0. Warnings do not fail the check.
    """
    player = as_bot(bot)
    verdicts = []
    files = [pair for name in names for pair in _files(name)]
    with cluster(scheduler if band else None) as client:
        for source, path in files:
            verdict = _examine(source, path, seed)
            if band and verdict.level and verdict.status == "ok":
                _play(verdict, verdict.level, band, bot=player, rng=seed, client=client, **flags)
            if not as_json:
                _print(verdict, band)
            verdicts.append(verdict)
    counts = Counter(verdict.status for verdict in verdicts)
    if as_json:
        print_json({"ok": counts["ok"] == len(verdicts), "levels": list(map(_as_dict, verdicts))})
    elif len(verdicts) > 1:
        click.echo(
            f"{len(verdicts)} levels: " + ", ".join(f"{n} {name.replace('_', ' ')}" for name, n in counts.items())
        )
    raise click.exceptions.Exit(FAILED if counts["invalid"] else OUTSIDE_BAND if counts["outside_band"] else 0)


def _files(name: str) -> list[tuple[str, Path]]:
    """Each file, and what to call it. Bundled ones go by their names."""
    path = find_path(name)
    if not path.is_dir():
        return [(name, path)]
    return [(str(file) if path == Path(name) else file.stem, file) for file in level_files(path)]


def _examine(source: str, path: Path, seed: int) -> _Verdict:
    try:
        level, warnings, text = load(path)
    except Refusal as refusal:
        return _Verdict(source, findings=[refusal.diagnostic])
    problems = lesser_problems(level._layout) + dealing_problems(level, seed)
    return _Verdict(source, level, warnings + [located(problem, text) for problem in problems])


def _play(verdict: _Verdict, level: Level, band: _Band, **flags: Any) -> None:
    if not level.goals:
        verdict.findings.append(Diagnostic("the level has no goals, so no game of it is won"))
    try:
        results = simulate(level, keep_games=False, **flags)
    except LevelError as error:  # a deal that only seldom fails
        verdict.findings.append(Diagnostic(str(error), severity="error"))
        return
    verdict.play = {
        "bot": str(flags["bot"]),
        "n_games": results.n_games,
        "seed": results.seed,
        "win_rate": results.win_rate,
        "win_rate_ci": list(results.win_rate_ci()),
        "in_band": band.low <= results.win_rate <= band.high,
    }


def _print(verdict: _Verdict, band: _Band | None) -> None:
    for finding in verdict.findings:
        click.echo(f"{finding.severity.title()}: {finding.describe(verdict.source)}", err=finding.severity == "error")
    if verdict.status != "invalid":
        outcome = _standing(verdict, band) if band else "ok, with warnings" if verdict.findings else "ok"
        click.echo(printable(f"{verdict.source}: {outcome}"))


def _standing(verdict: _Verdict, band: _Band) -> str:
    play = verdict.play
    low, high = play["win_rate_ci"]
    word, place = ("ok", "within") if play["in_band"] else ("too hard", "below")
    if not play["in_band"] and verdict.level and not verdict.level.goals:
        word = "no goals"
    if play["win_rate"] > band.high:
        word, place = "too easy", "above"
    text = f"{word}; {play['bot']} wins {play['win_rate']:.1%} of {play['n_games']:,} games"
    text += f" (95% interval {low:.1%} to {high:.1%}), {place} the band {band.low * 100:g}% to {band.high * 100:g}%"
    is_close = any(low < edge < high for edge in band if 0 < edge < 1)
    return text + ("; a close call, which more --games may settle" if is_close else "")


def _as_dict(verdict: _Verdict) -> dict[str, Any]:
    findings = [
        {
            "severity": finding.severity,
            "line": finding.line,
            "key": finding.key_text or None,
            "cell": finding.cell,
            "message": finding.message,
        }
        for finding in verdict.findings
    ]
    name = verdict.level.name if verdict.level else None
    return {"level": verdict.source, "name": name, "status": verdict.status, "findings": findings} | verdict.play
