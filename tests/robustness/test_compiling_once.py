import sys

import numpy as np
from numba.core.dispatcher import Dispatcher

import match3np as m3
from tests.robustness.processes import run_code
from tests.robustness.workload import every_bot, quick


def test_a_second_process_compiles_nothing():
    every_bot(), quick(0)
    printed = run_code("""
        from numba.core import event
        with event.install_recorder("numba:run_pass") as passes:
            from tests.robustness.workload import every_bot, quick
            every_bot(), quick(0)
        print(sorted({record.data["qualname"] for _, record in passes.buffer}))
    """)
    assert printed == "[]"


def test_no_kind_of_input_gives_a_kernel_a_second_signature():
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

    modules = [module for name, module in list(sys.modules.items()) if name.startswith("match3np.")]
    kernels = {value for module in modules for value in vars(module).values() if isinstance(value, Dispatcher)}
    assert sum(bool(kernel.signatures) for kernel in kernels) >= 8
    assert {kernel.__name__: kernel.signatures for kernel in kernels if len(kernel.signatures) > 1} == {}
