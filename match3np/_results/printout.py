"""How a study's answer shows itself: facts and tables, as text or as HTML."""

import html
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field

from match3np._render.terminal import printable

Table = Sequence[Sequence[str]]  # the header first


@dataclass(frozen=True)
class Printout:
    """A title, then facts with a label each, then tables."""

    title: str
    subtitle: str
    facts: Sequence[tuple[str, str]]
    tables: Sequence[Table] = field(default_factory=list)

    def text(self) -> str:
        head = "\n".join(map(printable, [self.title, self.subtitle]))
        facts = [_aligned(self.facts, ["left", "left"])] if self.facts else []
        return "\n\n".join([head, *facts, *map(table_text, self.tables)])

    def html(self) -> str:
        facts = "".join(f"<tr>{_cell('th', label)}{_cell('td', fact)}</tr>" for label, fact in self.facts)
        head = f"<p><strong>{_escape(self.title)}</strong><br>{_escape(self.subtitle)}</p>"
        tables = "".join(map(_table_html, self.tables))
        # The classes keep a notebook from reading a name between dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{head}<table>{facts}</table>{tables}</div>'


class Shown:
    """Shows the subclass's printout in `print`, at a prompt and in a notebook."""

    def _printout(self) -> Printout:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self._printout().text()

    def _repr_html_(self) -> str:
        return self._printout().html()


def table_text(table: Table) -> str:
    """A table in aligned columns. Those with a heading hold figures, but for the first."""
    return _aligned(table, ["left", *("right" if heading else "left" for heading in table[0][1:])])


def _aligned(rows: Table, sides: list[str]) -> str:
    from tabulate import tabulate

    cells = [list(map(printable, row)) for row in rows]
    text = tabulate(cells, tablefmt="plain", colalign=sides, disable_numparse=True)
    return textwrap.indent(text, "  ")


def _table_html(table: Table) -> str:
    tags = ["th"] + ["td"] * (len(table) - 1)
    rows = (
        _cell(tag, row[0]) + "".join(_cell(tag, text, "right") for text in row[1:])
        for tag, row in zip(tags, table, strict=True)
    )
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _cell(tag: str, text: str, side: str = "left") -> str:
    return f'<{tag} style="text-align:{side}">{_escape(text)}</{tag}>'


def _escape(text: str) -> str:
    return html.escape(printable(text))
