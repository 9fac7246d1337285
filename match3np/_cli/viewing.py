"""The commands that show levels and games: `show`, `replay` and `report`."""

import sys
from pathlib import Path
from typing import Any

import click

from match3np._bots.bot import Bot
from match3np._cli import FAILED
from match3np._cli.options import BOT_HELP, FROM_ZERO, USUAL_BOT, flag_for, output_options
from match3np._cli.running import check_output, run_study
from match3np._core.errors import LevelError
from match3np._core.statistics import DEFAULT_GAMES, GAMES_AMONG_MANY
from match3np._core.text import printable
from match3np._engine.random import as_bot_seed, as_seed
from match3np._io.level_files import read_origin
from match3np._io.lookup import (
    DEFAULT_EXAMPLE,
    SETS,
    as_level,
    example_level,
    example_levels,
    find_origin,
    has_many,
    level_origins,
)
from match3np._io.origins import Origin, distinct_names
from match3np._level.level import Level, headline
from match3np._play.game import Game, replay_game
from match3np._play.runs.arguments import bot_for
from match3np._play.runs.job import Job
from match3np._studies.results.results import read_results
from match3np._studies.simulate import simulate
from match3np._views.drawing import PICTURE_KINDS, draw
from match3np._views.legend import level_sheet
from match3np._views.narration import about_game, transcript
from match3np._views.pictures.terminal import wants_color
from match3np._views.report.pages import PAGE_KINDS, replay_page
from match3np._views.report.writing import is_results_file, report_page


@click.command("show")
@click.argument("level", required=False)
@flag_for("use")
@output_options("Write a picture to this SVG or PNG file.")
def show_command(level: str | None, use: str | None, output: Path | None, force: bool) -> None:
    """Show a level, or list the bundled ones.

    LEVEL is a file or a bundled level's name. For a folder, its levels are listed, or drawn side by side.
    """
    check_output(output, PICTURE_KINDS, level, force=force)
    if level is None:
        _show_all({name: example_level(name) for name in example_levels()}, output)
        click.echo(f"Each bundled set is listed by its name: {', '.join(SETS)}.", err=True)
    elif has_many(origin := find_origin(level, use)):
        _show_folder(level_origins(origin), output)
    elif output is None:
        click.echo(level_sheet(read_origin(origin)))
    else:
        _save(draw(read_origin(origin)), output)


def _save(view: Any, output: Path) -> None:
    view.save(output)
    click.echo(printable(f"Wrote {output}"))


def _show_folder(files: list[Origin], output: Path | None) -> None:
    """A file that holds no level gets an error, and the others go on."""
    levels, names = {}, distinct_names(files)
    for file in files:
        try:
            levels[names[file]] = read_origin(file)
        except LevelError as error:
            click.echo(f"Error: {error}", err=True)
    if levels:
        _show_all(levels, output)
    if len(levels) < len(files):
        raise click.exceptions.Exit(FAILED)


def _show_all(levels: dict[str, Level], output: Path | None) -> None:
    if output is not None:
        _save(draw(list(levels.values()), captions=[level.name or name for name, level in levels.items()]), output)
        return
    width = max(map(len, levels))
    for name, level in levels.items():
        click.echo(printable(f"{name:{width}}  {headline(level)}"))


@click.command("replay")
@click.argument("source", metavar="[LEVEL_OR_RESULTS]", default=DEFAULT_EXAMPLE)
@click.option(
    "--game",
    "number",
    type=FROM_ZERO,
    default=0,
    show_default=True,
    metavar="N",
    help="Which game of the run.",
)
@flag_for("bot")
@flag_for("use")
@flag_for("rng")
@flag_for("bot_rng")
@click.option("--waves", is_flag=True, help="In the terminal, show the board of each wave as well.")
@output_options("Write the game to this HTML file, to watch in a browser.")
def replay_command(
    source: str,
    number: int,
    bot: str | None,
    use: str | None,
    rng: int | None,
    bot_rng: int | None,
    waves: bool,
    output: Path | None,
    force: bool,
) -> None:
    """Show one game, move by move.

    Give a level with the --bot and --seed of a run, or the .parquet file in which a run was saved.
    """
    check_output(output, PAGE_KINDS, source, force=force)
    game, player = _game(source, number, bot, use, rng, bot_rng)
    if output is not None:
        _save(replay_page(game, about_game(game, player)), output)
        return
    for line in transcript(game, about_game(game, player), color=wants_color(sys.stdout), waves=waves):
        click.echo(line)


def _game(
    source: str, number: int, bot: str | None, use: str | None, seed: int | None, bot_seed: int | None
) -> tuple[Game, Bot]:
    if not is_results_file(source):
        player = bot_for(bot, [level := as_level(source, use)])
        if player._is_policy:  # it may keep state, so the games before count too
            return simulate(level, player, number + 1, rng=seed, bot_rng=bot_seed).replay(number), player
        return replay_game(Job(level, player, as_seed(seed), bot_seed=as_bot_seed(bot_seed)), number), player
    if (seed, bot_seed, bot) != (None, None, None):
        raise click.UsageError(f"{source} has its own bot and seed, so --bot and --seed cannot be given")
    results = read_results(source)
    if number >= results.n_games:
        raise click.UsageError(f"--game is {number:,}, but {source} has games 0 to {results.n_games - 1:,}")
    return results.replay(number), results.bot


@click.command("report", short_help="Write an HTML report on a level or a folder.")
@click.argument("subject", metavar="[LEVEL_OR_FOLDER]", default=DEFAULT_EXAMPLE)
@flag_for(
    "bot",
    multiple=True,
    help=f"Who plays: {BOT_HELP} Repeat it to compare others with the first. {USUAL_BOT}",
)
@flag_for("target", help="For a level: add the move limit and the edits that give this win rate.")
@flag_for("curve", names=["--curve"], help="For a folder: fix each level that misses these, given as for `retune`.")
@flag_for(
    "n_games", help=f"Games for each level and bot. [default: {DEFAULT_GAMES}, or {GAMES_AMONG_MANY} in a folder]"
)
@flag_for("use")
@flag_for("rng")
@flag_for("workers")
@flag_for("client")
@output_options("The file to write. [default: NAME-report.html]")
def report_command(subject: str, bot: tuple[str, ...], output: Path | None, force: bool, **flags: Any) -> None:
    """Write one HTML file that tells how hard a level is, or shows the difficulty curve of a folder.

    Give a level file, a folder, a bundled level's name, `pack`, or the .parquet file of a run or a sweep.
    """
    path = output or Path(f"{Path(subject).resolve().stem}-report.html")
    check_output(path, PAGE_KINDS, subject, flags["curve"], force=force)
    page = run_study(report_page, subject, bot=bot or None, **flags)
    page.save(path)
    click.echo(f"{page.answer}\nWrote {printable(str(path))}")
