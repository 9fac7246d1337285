"""What is wrong with a level, and where."""

from dataclasses import dataclass
from typing import Literal

from match3np._core.cells import Cell
from match3np._core.text import first_few, printable

Key = tuple[str | int, ...]
"""The way to a value, such as ("spawners", 0, "drops")."""

MAX_ERRORS = 50  # that are reported for one level
_MOST_LISTED = 8


@dataclass(frozen=True)
class Diagnostic:
    """One problem. Its line is filled in once it is known which file the level came from."""

    message: str
    key: Key = ()
    cell: Cell | None = None
    row: int | None = None  # of a grid, when no single cell is at fault
    line: int | None = None
    severity: Literal["error", "warning"] = "warning"

    @property
    def key_text(self) -> str:
        """The key as a user would write it: `spawners[0].drops`."""
        return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in self.key).removeprefix(".")

    def describe(self, source: str = "") -> str:
        """Where the problem is, and then what."""
        place = [
            source,
            f"line {self.line}" if self.line else "",
            self.key_text,
            f"cell {self.cell}" if self.cell else "",
            f"row {self.row}" if self.row is not None else "",
        ]
        where = ", ".join(filter(None, place))
        return printable(f"{where}: {self.message}" if where else self.message)


class Refusal(Exception):
    """Carries errors out to the public function, which raises the first as a LevelError."""

    def __init__(
        self, message: str, key: Key = (), *, cell: Cell | None = None, row: int | None = None, line: int | None = None
    ) -> None:
        super().__init__(message)
        self.diagnostics = [Diagnostic(message, key, cell, row, line, "error")]

    @property
    def diagnostic(self) -> Diagnostic:
        return self.diagnostics[0]


class Errors:
    """Gathers refusals, so that one error does not hide the next: `with errors: ...`."""

    def __init__(self) -> None:
        self.diagnostics: list[Diagnostic] = []

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, raised: object, traceback: object) -> bool:
        if isinstance(raised, Refusal):
            self.diagnostics += raised.diagnostics
        return isinstance(raised, Refusal)

    def add(self, message: str, key: Key, cell: Cell | None = None) -> None:
        self.diagnostics.append(error(message, key, cell))

    def refuse_if_any(self) -> None:
        if self.diagnostics:
            refusal = Refusal(self.diagnostics[0].message)
            refusal.diagnostics = self.diagnostics[:MAX_ERRORS]
            raise refusal


def shown(value: object) -> str:
    """A user's value, short enough for a message."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a number of over 38 digits"
    try:
        text = repr(value)
    except (ValueError, RecursionError):  # a huge number or deep nesting inside
        return f"a {type(value).__name__}"
    if "\n" in text:  # an array, a table or a study's answer
        return f"a value of type {type(value).__name__}"
    return text if len(text) <= 60 else text[:57] + "..."


def error(message: str, key: Key, cell: Cell | None = None) -> Diagnostic:
    return Diagnostic(message, key, cell, severity="error")


def error_at_each(message: str, key: Key, cells: list[Cell]) -> list[Diagnostic]:
    """One error for all the cells, if there are any."""
    others = f" (also at {listed(cells[1:])})" if cells[1:] else ""
    return [error(message + others, key, cell) for cell in cells[:1]]


def listed(cells: list[Cell]) -> str:
    """Cells for a message, cut short if there are many."""
    return first_few(cells, _MOST_LISTED)
