"""The table of ratios to the baseline."""

import json
import tempfile
import time
from pathlib import Path

import click
import numpy as np
import pytest

from benchmarks.races import RACES
from benchmarks.tables import figure, print_table
from benchmarks.timing import Clock, clock_option


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(RACES)))
@click.option("--rounds", default=5, show_default=True, type=click.IntRange(min=1), help="Timings of each side.")
@clock_option
def ratios(names: tuple[str, ...], rounds: int, clock: Clock) -> None:
    """Speed against plain compiled loops. Name rows to run only those."""
    chosen = [name for name in names or RACES if not (clock is time.process_time and name == "threads")]
    if not chosen:
        raise click.UsageError("threads cannot be compared by their CPU time")
    tests = [f"{Path(__file__).with_name('test_ratios.py')}::test_ratio[{name}]" for name in chosen]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "timings.json")
        options = ["-q", "--benchmark-quiet", f"--benchmark-min-rounds={rounds}", f"--benchmark-json={path}"]
        options.append(f"--benchmark-timer=time.{clock.__name__}")
        status = pytest.main([*tests, *options])
        timings = json.loads(path.read_text() or "{}").get("benchmarks", [])
    print(f"\nRatios are of each side's best round of {rounds}. The median is over the pairs of rounds.\n")
    measured = [timing["extra_info"] for timing in timings if timing["extra_info"]]
    print_table(("Work", "A second", "Baseline", "Ratio", "Median"), (_row(**each) for each in measured))
    missed = [f"{each['race']} ({RACES[each['race']].target:g}x)" for each in measured if _falls_short(**each)]
    print(f"\nBelow their targets: {', '.join(missed) or 'none'}.")
    raise SystemExit(status)


def _row(race: str, rates: list[float], baseline_rates: list[float]) -> list[str]:
    work, _, unit, *_ = RACES[race]
    ratio, median = max(rates) / max(baseline_rates), np.median(np.divide(rates, baseline_rates))
    speeds = [f"{figure(max(rates))} {unit}", figure(max(baseline_rates))]
    return [work, *speeds, f"{figure(ratio)}x", f"{figure(median)}x"]


def _falls_short(race: str, rates: list[float], baseline_rates: list[float]) -> bool:
    return max(rates) / max(baseline_rates) < (RACES[race].target or 0)
