"""`match3np simulate`."""

from pathlib import Path

import click

from match3np._cli import options
from match3np._level.examples import DEFAULT_EXAMPLE, example_level
from match3np._studies.simulate import simulate
from match3np._studies.tables import file_kind


@click.command("simulate", short_help="Play a level many times, and tell how hard it is.")
@click.argument("level", required=False)
@options.bot_option()
@options.games_option(help="How many games to play. [default: 10000]")
@options.precision_option
@click.option("--extra-moves", type=int, default=0, metavar="N", help="Also give the win rate with up to N more moves.")
@options.output_option("Save every game as .parquet, or the summary as .csv or .json.")
@options.running_options
def command(
    level: str | None,
    bot: str,
    n_games: int | None,
    precision: float | None,
    extra_moves: int,
    output: Path | None,
    seed: int | None,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Play a level many times, and tell how hard it is.

    LEVEL is a file or, failing that, the name of a bundled level. Without it, a bundled level is played.
    """
    keep_games = output is not None and file_kind(output) == "parquet"
    with options.cluster(scheduler) as client:
        results = simulate(
            example_level(DEFAULT_EXAMPLE) if level is None else level,
            bot,
            n_games,
            rng=seed,
            precision=precision,
            extra_moves=extra_moves,
            keep_games=keep_games,
            workers=workers,
            client=client,
        )
    with options.printing(results.summary() if as_json else str(results)):
        if output is not None:
            results.save(output)
    if level is None and not as_json:
        click.echo(f"\nThat was the bundled level {DEFAULT_EXAMPLE}. Next, try: match3np simulate FILE --bot human")
