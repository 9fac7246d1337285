import pytest

from tests.robustness.processes import command, finish, run_code, start_code

EXTRAS = ["anywidget", "ipywidgets", "gymnasium", "dask", "distributed"]
HEAVY = ["pandas", "pyarrow", "scipy.stats", "scipy.special", "matplotlib", "jinja2", "IPython", "resvg_py", *EXTRAS]


def without(modules):
    return f"import sys; sys.modules.update(dict.fromkeys({modules})); import match3np as m3"


def test_importing_loads_no_heavy_library():
    # numba itself imports the bare scipy package, to check its version.
    assert (
        run_code(f"import sys; from match3np import *; print([name for name in {HEAVY} if name in sys.modules])")
        == "[]"
    )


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


_UNCALLED = "JITCodeLibrary.finalize = lambda self: self._finalize_final_module()"
_BROKEN_NUMBA = {
    "a module": "import sys; sys.modules['numba.core.targetconfig'] = None",
    "a hook": "from numba.core.codegen import CPUCodeLibrary; del CPUCodeLibrary._optimize_final_module",
    "a hook's call": f"from numba.core.codegen import JITCodeLibrary; {_UNCALLED}",
    "a function": "from numba.core import typed_passes; del typed_passes.PreLowerStripPhis._strip_phi_nodes",
    "the library": """
        from numba.core import compiler
        usual = compiler.CompilerBase.compile_extra
        compiler.CompilerBase.compile_extra = lambda self, f: (self.state.update(library=None), usual(self, f))[1]
    """,
}


@pytest.mark.parametrize("change", _BROKEN_NUMBA.values(), ids=_BROKEN_NUMBA)
def test_a_numba_whose_inner_parts_have_moved_gives_an_error(change, tmp_path):
    process = start_code("import numba", change, command("replay", "classic"), env={"MATCH3NP_CACHE_DIR": tmp_path})
    status, _, stderr = finish(process)
    assert (status, "Traceback" in stderr) == (2, False)
    assert "does not work with numba" in stderr


def test_without_the_compiler_it_says_so():
    status, _, stderr = finish(start_code(command("simulate"), env={"NUMBA_DISABLE_JIT": 1}))
    assert (status, stderr.startswith("Error: match3np cannot run with NUMBA_DISABLE_JIT")) == (2, True)


def test_ctrl_c_during_the_imports_ends_quietly():
    interrupting = """
        import sys
        class Finder:
            def find_spec(name, *_):
                if name == "numpy":
                    raise KeyboardInterrupt
        sys.meta_path.insert(0, Finder)
    """
    assert finish(start_code(interrupting, command("simulate")))[::2] == (130, "Stopped.\n")
