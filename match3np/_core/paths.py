"""Checks on the paths that users give."""

import os
from collections.abc import Sequence
from pathlib import Path

from match3np._core.files import AnyPath


def as_path(path: object) -> Path:
    """The path that a user gave."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be text or a Path, not {type(path).__name__}")
    return Path(path)


def require_writable(path: AnyPath, kinds: Sequence[str]) -> None:
    """Refuse a wrong name or a missing folder before a long study, not after it. The kind "" is no ending."""
    target = as_path(path)
    if target.suffix.lower().removeprefix(".") not in kinds:
        raise ValueError(f"cannot write {path}: the name must end in {' or '.join(f'.{k}' for k in kinds if k)}")
    if target.is_dir():
        raise ValueError(f"cannot write {path}: it is a folder")
    if not target.parent.is_dir():
        raise ValueError(f"cannot write {path}: there is no folder {target.parent}")
    if not target.exists() and not os.access(target.parent, os.W_OK):
        raise ValueError(f"cannot write {path}: the folder {target.parent} is read-only")
