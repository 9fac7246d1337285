"""How Python becomes machine code: the decorators, the cache, vectors and structs."""

import numba

from match3np._jit.hooks import using_numba

if numba.config.DISABLE_JIT:
    raise ImportError("match3np cannot run with NUMBA_DISABLE_JIT set, since its engine exists only as compiled code")

with using_numba():
    from match3np._jit import decorators  # noqa: F401 (it imports all that is not public)
