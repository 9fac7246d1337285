"""`match3np compare`: two levels, two bots, two folders, or a folder and a git revision."""

from pathlib import Path
from typing import Any

import click

from match3np._cli import FAILED
from match3np._cli.options import PATH, force_option, json_option, study_flags
from match3np._cli.running import named_output, printing, run_study
from match3np._core.files import together, write_text
from match3np._io.changed_levels import Versions, is_game_or_revision
from match3np._io.outputs import require_no_loss
from match3np._studies.compare import compare, compare_games
from match3np._studies.results.changes import Changes, LevelChange
from match3np._studies.results.comparison import Comparison
from match3np._studies.results.tables import write_summary, write_table
from match3np._views.report.changes import changes_markdown, changes_page

_KINDS = ("md", "html", "csv", "json")


@click.command("compare", short_help="Tell what edits, or another bot, do to the win rate.")
@click.argument("baseline")
@click.argument("variant", required=False)
@study_flags(compare, "each side plays")
@click.option(
    "--output",
    "-o",
    "outputs",
    type=PATH,
    multiple=True,
    help="Write .md for a pull request, .html with the boards side by side, or .csv or .json. Repeat it.",
)
@force_option
@json_option
def compare_command(
    baseline: str, variant: str | None, outputs: tuple[Path, ...], force: bool, as_json: bool, **flags: Any
) -> None:
    """Play two levels on common random numbers, and tell how much more often VARIANT is won than BASELINE.

    Of two folders, only the levels that changed are played. BASELINE may be a git revision, such as HEAD or main,
    which stands for VARIANT as it was then. It exits with 2 if a changed level is invalid.

    To compare two bots, give one level, --bot and --variant-bot.
    """
    require_no_loss([each for path in outputs for each in named_output(path, _KINDS)], [baseline, variant], force=force)
    is_many = is_game_or_revision(baseline, variant, flags["use"])
    done: Any = run_study(compare_games if is_many else compare, baseline, variant, **flags)
    changes = done if is_many else _as_changes(done, Path(variant or baseline).name)
    with printing(done.summary() if as_json else str(done)), together():
        for path in outputs:
            match path.suffix.lower():
                case ".md":
                    write_text(path, changes_markdown(changes))
                case ".html":
                    changes_page(changes).save(path)
                case ".csv" if is_many:
                    write_table(changes.table(), path)
                case _:
                    write_summary(done.summary(), path)
    if any(level.status == "invalid" for level in changes.levels):
        raise click.exceptions.Exit(FAILED)


def _as_changes(comparison: Comparison, file: str) -> Changes:
    old, new = comparison.baseline, comparison.variant
    change = LevelChange.of(Versions(file, old.level, new.level), old, new)
    return Changes([change], 1, comparison.seed, comparison.confidence)
