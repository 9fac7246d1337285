"""Reading text as people save it, checking the paths that they give, and writing files whole or not at all."""

import contextlib
import errno
import os
import re
import shutil
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple, TypeAlias

from charset_normalizer import from_bytes
from natsort import natsort_keygen, ns

AnyPath: TypeAlias = str | os.PathLike[str]

BOM = "\ufeff"
LINE_END = re.compile(r"\r+\n|\r|\n")
_ENCODINGS = ["utf_8", "cp1252", "utf_16_le", "utf_16_be"]
_ANY_MESS = 100.0  # a board of ? and # is no prose, and must not be judged as such
_BLOCK_BYTES = 1 << 16

natural_key = natsort_keygen(key=str, alg=ns.IGNORECASE)
"""A sort key that puts level 2 before level 10."""


class _Written(NamedTuple):
    temporary: Path
    target: Path  # past any links
    given: AnyPath


_waiting: ContextVar[list[_Written] | None] = ContextVar("waiting", default=None)


@contextlib.contextmanager
def together() -> Iterator[list[_Written]]:
    """The files that are written in this block take their places at its end, and only if all of them are whole."""
    if (outer := _waiting.get()) is not None:
        yield outer
        return
    waiting: list[_Written] = []
    token = _waiting.set(waiting)
    try:
        yield waiting
        for file in waiting:
            with _errors_naming(file):
                file.temporary.replace(file.target)
    finally:
        _waiting.reset(token)
        for file in waiting:
            _discard(file)


@contextlib.contextmanager
def replacing(path: AnyPath) -> Iterator[Path]:
    """Give a temporary path to write to, which takes the place of `path` if all goes well."""
    given = Path(path)
    if given.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    if given.exists() and not given.is_file():
        raise ValueError(f"cannot write {path}: it is a pipe or a device, and not a file")
    target = given.resolve()
    file = _Written(target.with_name(f".{uuid.uuid4().hex[:12]}.tmp"), target, path)
    with together() as waiting, _errors_naming(file):
        try:
            file.temporary.touch(exist_ok=False)
            yield file.temporary
            with file.temporary.open("rb+") as written:
                os.fsync(written.fileno())
            with contextlib.suppress(OSError):  # a new file has no mode to keep, and network shares refuse chmod
                shutil.copymode(target, file.temporary)
            waiting.append(file)
        except BaseException:
            _discard(file)
            raise


def _discard(file: _Written) -> None:
    with contextlib.suppress(OSError):
        file.temporary.unlink()


@contextlib.contextmanager
def _errors_naming(file: _Written) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno is not None and error.filename in (None, str(file.temporary)):
            raise type(error)(error.errno, os.strerror(error.errno), str(file.given)) from None
        raise


def write_bytes(path: AnyPath, data: bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(data)


def write_text(path: AnyPath, text: str) -> None:
    write_bytes(path, text.encode())


def write_files(files: Mapping[Path, bytes]) -> None:
    """Write them together, and make their folders. One that has these bytes already is left alone."""
    with together():
        for path, data in files.items():
            if not has_bytes(path, data):
                path.parent.mkdir(parents=True, exist_ok=True)
                write_bytes(path, data)


def has_bytes(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def read_bytes(path: AnyPath, max_bytes: int) -> bytes:
    blocks, room = [], max_bytes + 1
    with Path(path).open("rb") as file:  # in blocks, since one read reserves all the memory that it may need
        block_bytes = max(os.fstat(file.fileno()).st_size, _BLOCK_BYTES)
        while block := file.read(min(block_bytes, room)):
            blocks.append(block)
            room -= len(block)
    if not room:
        raise ValueError(f"{path} is larger than the limit of {max_bytes:,} bytes")
    return b"".join(blocks)


def decoded(data: bytes) -> tuple[str, str]:
    """Text with its own line ends and byte order mark, and the encoding that gives the same bytes back."""
    best = from_bytes(data, cp_isolation=_ENCODINGS, threshold=_ANY_MESS, preemptive_behaviour=False).best()
    if best is None or "\0" in (text := data.decode(best.encoding)):
        raise ValueError("is not a text file; save it as UTF-8")
    return text, best.encoding


def plain_text(text: str) -> str:
    """Decoded text without its mark, and with plain newlines."""
    text = text.removeprefix(BOM)
    return LINE_END.sub("\n", text) if "\r" in text else text


def read_text(path: AnyPath, max_bytes: int) -> str:
    """A file's text with plain newlines, from UTF-8, UTF-16 or Windows-1252."""
    data = read_bytes(path, max_bytes)
    try:
        return plain_text(decoded(data)[0])
    except ValueError as error:
        raise ValueError(f"{path} {error}") from None


_WRITE_BITS = 0o222


def as_path(path: object) -> Path:
    """The path that a user gave."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be text or a Path, not {type(path).__name__}")
    return Path(path)


def is_same_file(path: Path, other: Path) -> bool:
    """Whether both exist, and are one file or folder, be it through a link."""
    try:
        return path.samefile(other)
    except OSError:
        return False


def require_writable(path: AnyPath, kinds: Sequence[str]) -> None:
    """Refuse a wrong name or a missing folder before a long study, not after it. The kind "" is no ending."""
    target = as_path(path)
    if target.suffix.lower().removeprefix(".") not in kinds:
        raise ValueError(f"cannot write {path}: the name must end in {' or '.join(f'.{k}' for k in kinds if k)}")
    if not target.parent.is_dir():
        raise ValueError(f"cannot write {path}: there is no folder {target.parent}")
    require_room(target)


def require_room(path: Path) -> None:
    """Refuse a place where no file can be put, even after its folders are made."""
    if path.exists() and not path.is_file():
        what = "a folder" if path.is_dir() else "a pipe or a device, and not a file"
        raise ValueError(f"cannot write {path}: it is {what}")
    if path.exists() and not path.stat().st_mode & _WRITE_BITS:  # as Perforce locks it; Windows would refuse too late
        raise ValueError(f"cannot write {path}: it is read-only")
    folder = next(place for place in Path(os.path.realpath(path)).parents if place.exists())
    if not folder.is_dir():
        raise ValueError(f"cannot write {path}: {folder} is a file, and a folder is needed")
    if not os.access(folder, os.W_OK):
        raise ValueError(f"cannot write {path}: the folder {folder} is read-only")


def absolute(path: Path) -> Path:
    """Links are not followed, since a file's own name and folder decide how it is read."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def short_path(path: Path) -> str:
    """From the working folder, if it is within that."""
    return os.fspath(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def way_to(file: Path, folder: Path) -> str:
    """How a file in the folder names it. On Windows, no relative way leads to another drive."""
    file, folder = file.resolve(), folder.resolve()
    return (Path(os.path.relpath(file, folder)) if file.anchor == folder.anchor else file).as_posix()
