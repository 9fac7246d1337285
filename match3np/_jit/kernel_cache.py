"""Compiled kernels on disk.

numba's own cache misses a change in a function from another file, and raises on a damaged or unwritable one.
Here any such trouble costs a compile, and nothing more.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import shutil
import sys
import time
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from platformdirs import user_cache_path

from match3np._core.files import replacing

_PACKAGE = Path(__file__).parents[1]
# All files with compiled code, or with constants that it uses.
_SOURCES = (
    "_core/cells.py",
    *(f"{layer}/**/*.py" for layer in ("_jit", "_bitboard", "_random", "_grid", "_engine", "_batch", "_bots")),
    "_packing/actions.py",
)
_PREFIX = "kernels-"
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_STALE_SECONDS = 30 * 24 * 3600


class KernelCache(NullCache):
    """One kernel's cache: a file for each signature and CPU, which starts with its own checksum."""

    def __init__(self, name: str, boundscheck: bool) -> None:
        self._name, self._boundscheck = name, boundscheck

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        with contextlib.suppress(OSError):
            stored = self._path(signature, context.codegen()).read_bytes()
            checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if checksum == hashlib.sha256(payload).digest():
                return CompileResult._rebuild(context, *pickle.loads(payload))
        if self._name.startswith(("match3np._batch", "match3np._bots")):
            _announce_compile()
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:
            return
        payload = dumps(result._reduce())
        with contextlib.suppress(OSError):
            path = self._path(signature, result.codegen)
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as temporary:
                temporary.write_bytes(hashlib.sha256(payload).digest() + payload)
            _remove_stale_folders(path.parent)

    def _path(self, signature: Any, codegen: Any) -> Path:
        variant = repr((signature, codegen.magic_tuple(), self._boundscheck, numba.config.BOUNDSCHECK))
        return _cache_folder() / f"{self._name}-{hashlib.sha256(variant.encode()).hexdigest()[:16]}.bin"


def _cache_folder() -> Path:
    if chosen := os.environ.get("MATCH3NP_CACHE_DIR"):
        root = Path(chosen)
    elif numba.config.CACHE_DIR:
        root = Path(numba.config.CACHE_DIR) / "match3np"
    else:
        root = user_cache_path("match3np", appauthor=False)
    return root / f"{_PREFIX}{_SOURCES_HASH}"


def _hash_sources() -> str:
    digest = hashlib.sha256(repr((sys.version, numba.__version__, llvmlite.__version__, np.__version__)).encode())
    for pattern in _SOURCES:
        for source in sorted(_PACKAGE.glob(pattern)):
            digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


# Hashed on import, so that an upgrade under a running notebook cannot file old code under the new name.
_SOURCES_HASH = _hash_sources()


def _remove_stale_folders(current: Path) -> None:
    for folder in current.parent.glob(f"{_PREFIX}{'[0-9a-f]' * len(_SOURCES_HASH)}"):
        if folder != current and time.time() - folder.stat().st_mtime > _STALE_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)


@functools.cache
def _announce_compile() -> None:
    with contextlib.suppress(OSError, ValueError):
        if sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules):
            print(
                "Compiling the engine for this machine. This happens once, and can take half a minute.", file=sys.stderr
            )
