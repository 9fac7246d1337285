"""After `match3np compile`, nothing compiles again: no other process, level, obstacle or kind of input."""

import sys
from pathlib import Path

import numpy as np
import pytest
from numba.core.dispatcher import Dispatcher

import match3np as m3
from match3np._cli.machine import compile_everything
from match3np._play.loop import play_with_audit
from match3np.env import Match3Env
from tests.robustness.processes import finish, start, start_code

EVERY_KEY = Path(__file__).parents[1] / "fixtures" / "level-format-2.toml"
INVENTED = {
    "obstacles": {"teapot": {"like": "crate", "layers": 7, "hit_by": ["blast"]}},
    "board": "? ? ? ? ?\n? ? ? ? ?\n? ? teapot:7 ? ?\n? ? ? ? ?",
    "rules": "royal",
    "goals": {"teapot": 1},
}


def signature_counts():
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("match3np.")]
    kernels = {value for module in modules for value in vars(module).values() if isinstance(value, Dispatcher)}
    return {kernel.__name__: len(kernel.signatures) for kernel in kernels - {play_with_audit}}  # only tests use that


@pytest.fixture(autouse=True)
def each_kernel_has_one_signature_before_and_after():
    compile_everything()
    before = signature_counts()
    assert before and before == dict.fromkeys(before, 1)
    yield
    assert signature_counts() == before


def test_a_second_process_compiles_nothing():
    code = """
        from numba.core import event
        from match3np._cli.machine import compile_command as command
        with event.install_recorder("numba:run_pass") as passes:
            command(standalone_mode=False)
        print(len(passes.buffer))
    """
    status, stdout, stderr = finish(start_code(code))
    assert (status, stdout.split()[-1], stderr) == (0, "0", "")


def test_the_command_refuses_a_cache_that_would_keep_nothing(tmp_path):
    (tmp_path / "file").touch()
    status, _, stderr = finish(start("-m", "match3np", "compile", env={"MATCH3NP_CACHE_DIR": tmp_path / "file"}))
    assert status == 2 and stderr.startswith(f"Error: cannot write to {tmp_path / 'file'}")


@pytest.mark.filterwarnings("ignore::match3np.Match3Warning")
def test_no_level_or_obstacle_causes_a_compile():
    levels = [*map(m3.example_level, m3.example_levels("modern")), m3.read_level(EVERY_KEY), m3.Level(**INVENTED)]
    for level in levels:
        for bot in ("random", "human(open_moves=1)", "lookahead(48)"):
            m3.simulate(level.replace(moves=2), bot, 1, rng=0, extra_moves=1)
        game = m3.Game(level, rng=0)
        game.play(game.hint())
        environment = Match3Env(level)
        environment.step(environment.reset(seed=0)[1]["action_mask"].argmax())


def test_no_kind_of_input_causes_a_compile():
    plain = m3.random_boards(np.int16(4), (np.uint8(5), 6), np.int8(5), rng=0)
    read_only = np.broadcast_to(plain, plain.shape)
    for seed in (0, np.int32(1), 2**63, 2**80, np.random.default_rng(0)):
        for boards in (plain, plain[0], plain[:1].tolist(), plain.astype(np.uint16), plain[:, ::-1].mT, read_only):
            m3.shuffle(m3.refill(m3.apply_gravity(boards), np.uint8(5), rng=seed), rng=seed)
            for n_colors in (np.int8(5), 20):
                m3.resolve(boards, n_colors=n_colors, rng=seed)
        for level in (m3.Level(), m3.Level(rows=3, cols=16, moves=2, goals={"red": 5})):
            m3.simulate(level, "random", np.int32(3), rng=seed).replay(np.uint8(1))
            game = m3.Game(level, rng=seed, number=np.int16(2))
            game.play(np.array(game.legal_moves()[0], np.int8))
