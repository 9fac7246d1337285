import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.robustness.processes import posix_only, run_code
from tests.robustness.workload import quick

SEEDS = range(8)


@pytest.fixture(scope="module")
def expected():
    return [quick(seed) for seed in SEEDS]


def test_many_threads(expected):
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(quick, [*SEEDS] * 3)) == expected * 3


def test_many_threads_make_a_process_first_calls(expected):
    printed = run_code(f"""
        import json
        from concurrent.futures import ThreadPoolExecutor
        from tests.robustness.workload import quick
        print(json.dumps(list(ThreadPoolExecutor(8).map(quick, {SEEDS}))))
    """)
    assert json.loads(printed) == expected


@pytest.mark.parametrize("method", [pytest.param("fork", marks=posix_only), "spawn"])
def test_child_processes_of_a_parent_that_has_played(expected, method):
    printed = run_code(
        f"""
        import json, multiprocessing
        from concurrent.futures import ProcessPoolExecutor
        from tests.robustness.workload import quick
        first = quick(0)
        with ProcessPoolExecutor(2, multiprocessing.get_context({method!r})) as pool:
            print(json.dumps([first, *pool.map(quick, range(1, 7)), quick(7)]))
        """,
        # Python warns of a fork beside any thread, and NumPy and Arrow have their own.
        env={"PYTHONWARNINGS": "ignore::DeprecationWarning"},
    )
    assert json.loads(printed) == expected
