"""Runs the races under pytest-benchmark. A missed target is named below the table, and fails nothing."""

from pkgutil import resolve_name

import pytest

from benchmarks.races import RACES


@pytest.mark.parametrize("name", RACES)
def test_ratio(benchmark, request, name):
    race = RACES[name]
    ours, baseline = race.make_ours(), race.make_baseline()
    amount, baseline_amount = ours(), baseline()  # also compiles both
    baseline_times, clock = [], resolve_name(request.config.getoption("benchmark_timer"))

    def time_baseline():
        start = clock()
        baseline()
        baseline_times.append(clock() - start)

    # As the set-up of each round, the baseline alternates with our call, and so meets the same noise.
    rounds = request.config.getoption("benchmark_min_rounds")
    assert benchmark.pedantic(ours, setup=time_baseline, rounds=rounds) == amount > 0
    if benchmark.stats:
        benchmark.extra_info.update(
            race=name,
            rates=[amount / seconds for seconds in benchmark.stats.stats.data],
            baseline_rates=[baseline_amount / seconds for seconds in baseline_times[:rounds]],
        )
