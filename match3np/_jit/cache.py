"""Compiled code on disk, a file for each name.

numba's own cache misses a change in a function from another file, and raises on a damaged or unwritable one.
Here any such trouble costs a compile, and nothing more.
"""

import contextlib
import hashlib
import os
import pickle
import time
import uuid
from pathlib import Path
from typing import Any

import numba
from numba.core.serialize import dumps
from platformdirs import user_cache_path

_ENDING = ".m3code"
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_STALE_SECONDS = 30 * 24 * 3600


def cache_folder() -> Path:
    if chosen := os.environ.get("MATCH3NP_CACHE_DIR"):
        return Path(chosen)
    if numba.config.CACHE_DIR:
        return Path(numba.config.CACHE_DIR) / "match3np"
    return user_cache_path("match3np", appauthor=False)


def require_writable_cache() -> None:
    store("probe", token := uuid.uuid4().hex)
    if load_code("probe") != token:
        raise OSError(f"cannot write to {cache_folder()}, so no compiled code would be kept. Set MATCH3NP_CACHE_DIR")


def load_code(name: str) -> Any:
    """What `store` was given, or None."""
    path = _path(name)
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    if checksum != hashlib.sha256(payload).digest():
        return None
    with contextlib.suppress(OSError):
        os.utime(path)  # so that it is not taken for stale
    return pickle.loads(payload)


def store(name: str, value: Any) -> None:
    """The checksum stands in for a sync, which hundreds of small files would wait long for."""
    payload, temporary = dumps(value), _path(uuid.uuid4().hex)
    with contextlib.suppress(OSError):
        temporary.parent.mkdir(parents=True, exist_ok=True)
        try:
            temporary.write_bytes(hashlib.sha256(payload).digest() + payload)
            temporary.replace(_path(name))
        finally:
            temporary.unlink(missing_ok=True)


def remove_stale_files() -> None:
    with contextlib.suppress(OSError):
        for path in cache_folder().glob(f"*{_ENDING}"):
            if time.time() - path.stat().st_mtime > _STALE_SECONDS:
                path.unlink()


def _path(name: str) -> Path:
    return cache_folder() / f"{name}{_ENDING}"
