"""`match3np compare`."""

from pathlib import Path

import click

from match3np._cli import options
from match3np._studies.compare import compare
from match3np._studies.tables import require_writable, write_summary


@click.command("compare", short_help="Tell whether an edit, or another bot, changes the win rate.")
@click.argument("baseline")
@click.argument("variant", required=False)
@options.bot_option()
@click.option("--variant-bot", metavar="NAME", help="Who plays the variant, if not the same bot.")
@options.games_option(help="How many games each side plays. [default: 10000]")
@options.precision_option
@options.output_option("Save the summary as .csv or .json.")
@options.running_options
def command(
    baseline: str,
    variant: str | None,
    bot: str,
    variant_bot: str | None,
    n_games: int | None,
    precision: float | None,
    output: Path | None,
    seed: int | None,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Play two levels on the same tiles, and tell how much more often VARIANT is won than BASELINE.

    To compare two bots, give one level, --bot and --variant-bot.
    """
    if output is not None:
        require_writable(output, ("csv", "json"))
    with options.cluster(scheduler) as client:
        comparison = compare(
            baseline,
            variant,
            bot=bot,
            variant_bot=variant_bot,
            n_games=n_games,
            rng=seed,
            precision=precision,
            workers=workers,
            client=client,
        )
    with options.printing(comparison.summary() if as_json else str(comparison)):
        if output is not None:
            write_summary(comparison.summary(), output)
