import pytest

from tests.robustness.processes import command, finish, run_code, start_code

EXTRAS = ["anywidget", "ipywidgets", "gymnasium", "dask", "distributed"]
HEAVY = ["pandas", "pyarrow", "scipy.stats", "scipy.special", "matplotlib", "jinja2", "IPython", "resvg_py", *EXTRAS]


def without(modules):
    return f"import sys; sys.modules.update(dict.fromkeys({modules})); import match3np as m3"


def test_importing_loads_no_heavy_library():
    # numba itself imports the bare scipy package, to check its version.
    assert run_code(f"import sys, match3np; print([name for name in {HEAVY} if name in sys.modules])") == "[]"


def test_the_main_job_needs_no_extra():
    assert "100" in run_code(without(EXTRAS), command("simulate", "--games", 100))


@pytest.mark.parametrize(
    ("missing", "code", "extra"),
    [
        ("gymnasium", "import match3np.env", "env"),
        ("anywidget", "m3.widget('classic')", "widget"),
        ("distributed", command("simulate", "--scheduler", "unused"), "dask"),
    ],
    ids=["gymnasium", "widget", "dask"],
)
def test_a_missing_extra_says_what_to_install(missing, code, extra):
    status, _, stderr = finish(start_code(without([missing]), code))
    assert status != 0
    assert f"match3np[{extra}]" in stderr.splitlines()[-1]
