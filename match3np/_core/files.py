"""Reading text as people save it, and writing files whole or not at all."""

import codecs
import contextlib
import errno
import os
import re
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

AnyPath: TypeAlias = str | os.PathLike[str]

_BLOCK_BYTES = 1 << 16


@contextlib.contextmanager
def replacing(path: AnyPath) -> Iterator[Path]:
    """Give a temporary path to write to, which takes the place of `path` if all goes well."""
    given = Path(path)
    if given.is_dir():
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), str(path))
    is_stream = given.exists() and not given.is_file()
    target = given if is_stream else given.resolve()
    folder = Path(tempfile.gettempdir()) if is_stream else target.parent
    temporary = folder / f".{uuid.uuid4().hex[:12]}.tmp"
    try:
        temporary.touch(exist_ok=False)
        yield temporary
        (_pour if is_stream else _rename)(temporary, target)
    except OSError as error:
        if error.errno is not None and error.filename in (None, str(temporary)):
            raise type(error)(error.errno, os.strerror(error.errno), str(path)) from None
        raise
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def _rename(temporary: Path, target: Path) -> None:
    with temporary.open("rb+") as written:
        os.fsync(written.fileno())
    if target.exists():
        shutil.copymode(target, temporary)
    temporary.replace(target)


def _pour(temporary: Path, target: Path) -> None:
    """A pipe or a device must be written to, never replaced."""
    with temporary.open("rb") as written, target.open("wb") as stream:
        shutil.copyfileobj(written, stream)


def write_text(path: AnyPath, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(text.encode())


def read_text(path: AnyPath, max_bytes: int) -> str:
    """A file's text with plain newlines, from UTF-8, UTF-16 or Windows-1252."""
    data = bytearray()
    with Path(path).open("rb") as file:  # in blocks, since one read reserves all the memory that it may need
        while len(data) <= max_bytes and (block := file.read(_BLOCK_BYTES)):
            data += block
    if len(data) > max_bytes:
        raise ValueError(f"{path} is larger than the limit of {max_bytes:,} bytes")
    for encoding in _likely_encodings(data):
        with contextlib.suppress(UnicodeDecodeError):
            text = data.decode(encoding)
            if "\0" not in text:
                return re.sub(r"\r+\n|\r", "\n", text)
    raise ValueError(f"{path} is not a text file; save it as UTF-8")


def _likely_encodings(data: bytearray) -> tuple[str, ...]:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return ("utf-16",)
    if unmarked := re.match(rb"([\t-~]\0){4}|(\0[\t-~]){4}", data):
        return ("utf-16-le" if unmarked[1] else "utf-16-be",)
    return ("utf-8-sig", "cp1252")


def natural_key(name: object) -> list[str | int]:
    """A sort key that puts level 2 before level 10."""
    parts = re.split(r"([0-9]{1,100})", str(name).casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]
