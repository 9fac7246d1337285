"""A game's files as they were at a git revision."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from match3np._core.errors import LevelError
from match3np._core.files import absolute
from match3np._io.lookup import used_files
from match3np._io.origins import Origin
from match3np._level.game_file import GAME_FILE_NAME


def _git(folder: Path, *arguments: str, given: bytes = b"", **variables: str) -> bytes:
    if not (git := shutil.which("git")):
        raise LevelError("git is not installed")
    command = [git, "--literal-pathspecs", *arguments]
    # A hook's variables would hide the repository from a git that runs in another folder.
    inherited = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
    done = subprocess.run(command, cwd=folder, input=given, capture_output=True, env=inherited | variables)
    if done.returncode:
        raise LevelError(f"git says: {done.stderr.decode(errors='replace').strip().removeprefix('fatal: ')}")
    return done.stdout


@contextmanager
def at_revision(revision: str, now: Origin) -> Iterator[Origin]:
    """The same file or folder in a temporary copy, with all that its levels need. It may not have existed then."""
    path = now.path.resolve()
    folder = path if path.is_dir() else path.parent
    try:
        root = Path(os.fsdecode(_git(folder, "rev-parse", "--show-toplevel").rstrip(b"\r\n"))).resolve()
        tree = _git(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{tree}}").decode().strip()
    except (LevelError, ValueError) as error:
        raise LevelError(f"{revision[:300]!r} is no file, folder, bundled level or git revision; {error}") from None
    with tempfile.TemporaryDirectory(prefix="match3np-") as scratch:
        # An index of its own leaves the user's alone. Git then writes files as a checkout does, line ends and all.
        copy, index = Path(scratch).resolve() / "tree", {"GIT_INDEX_FILE": str(Path(scratch) / "index")}
        _git(root, "read-tree", "--no-sparse-checkout", tree, given=b"", **index)

        def check_out(wanted: Iterable[Path]) -> None:
            if names := sorted({each.relative_to(root).as_posix() for each in wanted if each.is_relative_to(root)}):
                files = _git(root, "ls-files", "-z", "--", *names, given=b"", **index)
                _git(root, "checkout-index", "-fz", "--stdin", f"--prefix={copy.as_posix()}/", given=files, **index)

        def then(file: Path) -> Path:
            return copy / file.relative_to(root)

        use = now.use and now.use.resolve()
        then(folder).mkdir(parents=True)
        check_out([folder, *(above / GAME_FILE_NAME for above in folder.parents), *filter(None, [use])])
        used = map(absolute, used_files(then(folder).iterdir()))
        check_out(root / file.relative_to(copy) for file in used if file.is_relative_to(copy))
        found = Origin(folder / GAME_FILE_NAME).game_path
        if found and not found.resolve().is_relative_to(root):
            shutil.copyfile(found, copy.with_name(GAME_FILE_NAME))
        has_old_use = use and use.is_relative_to(root) and then(use).is_file()
        yield replace(now, path=then(path), use=then(use) if use and has_old_use else now.use)
