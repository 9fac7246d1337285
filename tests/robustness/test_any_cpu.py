import json

from tests.robustness.processes import run_code
from tests.robustness.workload import every_bot


def test_a_cpu_without_vector_extensions_gives_the_same_results():
    printed = run_code(
        """
        import json
        from numba.core.registry import cpu_target
        from tests.robustness.workload import every_bot
        print(json.dumps([cpu_target.target_context.codegen().magic_tuple()[1:], every_bot()]))
        """,
        env={"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": None},
    )
    assert json.loads(printed) == [["generic", ""], every_bot()]
