"""The commands that measure levels: `simulate`, `luck` and `sweep`."""

import contextlib
import json
import math
import re
import time
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from match3np._bots.bot import as_bot
from match3np._cli.options import BOT_HELP, USUAL_BOT, Range, json_option, number_or_text, output_options, study_flags
from match3np._cli.own_bots import BotType
from match3np._cli.running import check_output, cluster, named_output, printing, run_study
from match3np._core.files import write_text
from match3np._core.text import counted, printable
from match3np._engine.random import as_seed
from match3np._io.level_files import read_origin, text_within_game
from match3np._io.level_sets import level_label
from match3np._io.lookup import (
    DEFAULT_EXAMPLE,
    bundled_file,
    find_origin,
    has_many,
    used_files,
)
from match3np._io.origins import Origin
from match3np._io.outputs import Output, require_no_loss
from match3np._io.rewriting import companions
from match3np._level.game_file import GAME_FILE_NAME
from match3np._level.level import Level
from match3np._studies.luck import USUAL_SKILLS, luck
from match3np._studies.results.printout import Printout, interval_name, percent, rate_cells, rate_with_interval
from match3np._studies.results.results import Results
from match3np._studies.results.tables import FILE_KINDS, file_kind, records, write_summary, write_table
from match3np._studies.simulate import simulate
from match3np._studies.spikes import SPIKE_RATIO
from match3np._studies.sweep import MAX_ROWS, TABLE_NAME, sweep

if TYPE_CHECKING:
    import pandas as pd
_POLL_SECONDS = 0.1
_STEPPED = Range(Fraction, "30:50:5", (2, 3))
_NUMBERS = re.compile(r"\d{1,18}(?:\.\d{1,9})?(?::\d{1,18}(?:\.\d{1,9})?){1,2}")
_OTHER_RANGE = re.compile(r"(\d+)(?:-|\.{2,3})(\d+)")
_TRUTHS = {"true": True, "on": True, "false": False, "off": False}
_BAR_WIDTH = 20


@click.command("simulate", short_help="Play a level many times, and tell how hard it is.")
@click.argument("level", required=False)
@study_flags(simulate, "to play")
@click.option("--watch", "watches", is_flag=True, help="Play again each time that the file is saved, until Ctrl-C.")
@output_options("Save every game as .parquet, or the summary as .csv or .json.")
@json_option
def simulate_command(
    level: str | None, output: Path | None, force: bool, watches: bool, as_json: bool, **flags: Any
) -> None:
    """Play a level many times, and tell how hard it is.

    LEVEL is a file or, failing that, the name of a bundled level. Without it, a bundled level is played.
    """
    check_output(output, FILE_KINDS, level, force=force)
    keep_games = output is not None and file_kind(output) == "parquet"
    if watches:
        _watch(level, output, as_json, keep_games=keep_games, **flags)
    played = bundled_file(DEFAULT_EXAMPLE) if level is None else level
    results = run_study(simulate, played, keep_games=keep_games, **flags)
    with printing(results.summary() if as_json else str(results)):
        if output is not None:
            results.save(output)
    if level is None and not as_json:
        click.echo(f"\nThat was the bundled level {DEFAULT_EXAMPLE}. Next, try: match3np simulate FILE")


def _watch(
    level: str | None, output: Path | None, as_json: bool, *, client: str | None, use: str | None, **flags: Any
) -> NoReturn:
    if level is None or has_many(origin := find_origin(level, use)):
        raise click.UsageError("--watch needs the file of one level")
    flags |= {
        "bot": flags["bot"] and as_bot(flags["bot"]),
        "rng": as_seed(flags["rng"]),
    }  # every version gets common random numbers

    def tell(results: Results, last: Results | None) -> None:
        if output is not None:
            results.save(output)
        if as_json:
            click.echo(json.dumps(results.summary()))
        else:
            click.echo(_change_line(results, last) if last else f"{results}\n\nWatching for saves. Ctrl-C stops.")

    with cluster(client) as connected:
        _play_each_save(origin, lambda saved: simulate(saved, client=connected, **flags), tell)


def _play_each_save(
    origin: Origin, play: Callable[[Level], Results], tell: Callable[[Results, Results | None], None]
) -> NoReturn:
    """Play the file's level whenever it has changed, and report it beside the one before. Ctrl-C ends it."""
    last: Results | None = None
    while True:
        files = [path := origin.path, *used_files([path]), *(path.parent / name for name in companions(origin))]
        files.append(origin.game_path or path.with_name(GAME_FILE_NAME))
        stamps = _stamps(files)
        try:
            level = read_origin(origin)
            results = last if last and (last.level, last.level._game) == (level, level._game) else play(level)
        except ValueError as error:  # half-typed levels are the rule here
            if stamps == _stamps(files):
                click.echo(f"Error: {printable(str(error))}", err=True)
        else:
            tell(results, last)
            last = results
        while stamps == _stamps(files):
            time.sleep(_POLL_SECONDS)
        while stamps != (stamps := _stamps(files)):  # an editor may save in several steps
            time.sleep(_POLL_SECONDS)


def _stamps(files: list[Path]) -> dict[Path, tuple[int, ...]]:
    stamps: dict[Path, tuple[int, ...]] = {}
    for file in files:
        with contextlib.suppress(OSError):
            status = file.stat()
            stamps[file] = status.st_mtime_ns, status.st_size, status.st_ino
    return stamps


def _change_line(results: Results, last: Results) -> str:
    """One line for a save."""
    if results is last:
        return f"{time.strftime('%X')}  the level is the same"
    if not results.level.goals:
        change = results.score.mean - last.score.mean
        return f"{time.strftime('%X')}  mean score {results.score.mean:,.0f}  {change:+,.0f}"
    rate = rate_with_interval(results.win_rate, results.win_rate_ci(), results.confidence)
    return f"{time.strftime('%X')}  {rate}  {100 * (results.win_rate - last.win_rate):+.1f} points"


@click.command("luck", short_help="Tell how much the tiles decide, and find easy and hard seeds.")
@click.argument("level")
@study_flags(luck, "to play, with 20 on each seed")
@click.option(
    "--skills",
    nargs=2,
    type=BotType(),
    default=USUAL_SKILLS,
    show_default=True,
    metavar="WEAK STRONG",
    help="The two bots whose difference is what skill adds.",
)
@click.option("--save", metavar="SEED", help="Write this seed to --output as a level: a number, easy or hard.")
@output_options("Save the summary as .csv or .json, or the level of --save as .toml or .json.")
@json_option
def luck_command(level: str, save: str | None, output: Path | None, force: bool, as_json: bool, **flags: Any) -> None:
    """Play many seeds of LEVEL many times each, with other choices by the bot, and tell luck from skill."""
    if save and not (output and re.fullmatch(r"\d+|easy|hard", save)):
        raise click.UsageError("--save takes a seed's number, easy or hard, and needs --output FILE")
    check_output(output, ("toml", "json") if save else ("csv", "json"), level, force=force)
    done = run_study(luck, level, **flags)
    with printing(done.summary() if as_json else str(done)):
        if output and save:
            write_text(
                output, text_within_game(fixed := done.level_of(int(save) if save.isdecimal() else save), output)
            )
        elif output:
            write_summary(done.summary(), output)
    if output and save and not as_json:
        results = run_study(simulate, fixed, **{name: flags[name] for name in ("bot", "rng", "workers", "client")})
        click.echo("\n" + printable(f"Wrote {output}, which is won in {percent(results.win_rate)} of games"))
    elif not as_json and done._seeds:
        click.echo(f"\nTo save a seed as a level, add --seed {done.seed} --save easy --output FILE")


@click.command("sweep", short_help="Play a folder of levels, or a grid of settings and bots.")
@click.argument("levels", nargs=-1, required=True)
@click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="NAME=VALUES",
    help="Values to try, such as moves=20,25, goals.red=30:50:5 (from, to, step), obstacles.urn.layers=1:3 or "
    "boosters=none,striped+wrapped. Repeat it for a grid.",
)
@study_flags(
    sweep,
    "to play for each row",
    curve={"names": ["--curve"], "help": "Each level's target, given as for `retune`. [default: the game file's]"},
    bot={"multiple": True, "help": f"Who plays: {BOT_HELP} Repeat it for several. {USUAL_BOT}"},
)
@output_options("Save the table as .csv, .parquet or .json.")
@json_option
def sweep_command(
    levels: tuple[str, ...], settings: tuple[str, ...], output: Path | None, force: bool, as_json: bool, **flags: Any
) -> None:
    """Play every combination of level, settings and bot, and mark the spikes in difficulty.

    Each of LEVELS is a file, a folder, or the name of a bundled level. `pack` is the bundled pack.
    """
    outputs = named_output(output, FILE_KINDS)
    if flags["path"] and Output(kept := flags["path"] / TABLE_NAME) not in outputs:
        outputs.append(Output(kept))
    require_no_loss(outputs, [*levels, flags["curve"]], force=force)
    table = run_study(sweep, levels, _read_grid(settings), **flags | {"bot": flags["bot"] or None})
    with printing({**table.attrs, "rows": records(table)} if as_json else _sweep_printout(table).text()):
        if output is not None:
            write_table(table, output)


def _read_grid(settings: tuple[str, ...]) -> dict[str, list[Any]]:
    grid: dict[str, list[Any]] = {}
    for setting in settings:
        name, _, values = setting.partition("=")
        if not values.strip():
            raise click.UsageError(f"--set {setting} has no values; write it like --set moves=20,25,30")
        grid.setdefault(name, []).extend(value for text in values.split(",") for value in _read_values(text.strip()))
    return grid


def _read_values(text: str) -> list[Any]:
    if ends := _OTHER_RANGE.fullmatch(text):
        raise click.UsageError(f"in --set, write the range {text} as {ends[1]}:{ends[2]}")
    if _NUMBERS.fullmatch(text):
        low, high, step = [*_STEPPED.convert(text, None, None), 1][:3]
        if low > high or not step:
            raise click.UsageError(f"in --set, the range {text} must go from low to high")
        values = (low + n * step for n in range(min((high - low) // step, MAX_ROWS) + 1))
        return list(map(float if "." in text else int, values))
    return [_TRUTHS.get(text.lower(), number_or_text(text))] if text else []


def _sweep_printout(table: "pd.DataFrame") -> Printout:
    rows = records(table)
    varied = [*table.attrs["settings"], *(["bot"] if table["bot"].nunique() > 1 else [])]
    header = [
        "Level",
        *varied,
        "Win rate",
        interval_name(table.attrs["confidence"]),
        *["Target"] * ("target" in table),
        "Attempts",
        "Score",
        "",
    ]
    lines = [
        [level_label(row["level"], row["file"]), *(str(row[name]) for name in varied), *_figures(row)] for row in rows
    ]
    spikes = list(dict.fromkeys(level_label(row["level"], row["file"]) for row in rows if row["spike"]))
    measure = "their targets" if "target" in table else "the levels around"
    found = f"{', '.join(spikes)}: {SPIKE_RATIO} times the attempts of {measure}, or more" if spikes else "none"
    player = "" if "bot" in varied else f" by the {rows[0]['bot']} bot"
    subtitle = f"{counted(int(table['n_games'].sum()), 'game')} in all{player}, seed {rows[0]['seed']}"
    facts = [("Spikes", found)] if rows[-1]["order"] > 1 else []
    return Printout(f"Sweep of {counted(rows[-1]['order'], 'level')}", subtitle, facts, [[header, *lines]])


def _figures(row: dict[str, Any]) -> list[str]:
    score = f"{row['mean_score']:,.0f}"
    target = [percent(row["target"] or math.nan, 0)] if "target" in row else []
    if row["win_rate"] is None:
        return ["no goals", "-", *target, "-", score, ""]
    attempts = "-" if row["expected_attempts"] is None else f"{row['expected_attempts']:,.1f}"
    bar = "#" * round(_BAR_WIDTH * row["win_rate"]) + (" wall" if row["wall"] else " spike") * row["spike"]
    return [*rate_cells(row), *target, attempts, score, bar]
