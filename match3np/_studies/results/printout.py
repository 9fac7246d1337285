"""How a study's answer shows itself: rates and goals in words, and facts and tables as text or as HTML."""

import html
import math
import textwrap
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from match3np._core.statistics import Interval, half_width
from match3np._core.text import counted, printable
from match3np._level.level import Level
from match3np._level.obstacles.catalog import SINGULARS

_GOAL_NOUNS = {"score": "point", "color_bomb": "color bomb"} | SINGULARS


def percent(share: float, digits: int = 1) -> str:
    """A share in percent, with more digits if it would pass for none or all."""
    if math.isnan(share):
        return "-"
    while 0 < share < 1 and round(100 * share, digits) in (0, 100) and digits < 10:
        digits += 1
    return f"{100 * share:.{digits}f}%"


def digits_for(interval: Interval) -> int:
    """Enough decimals of a percentage to show the interval's width."""
    return max(1, -math.floor(math.log10(max(100 * half_width(interval), 1e-9))))


def percent_range(interval: Interval) -> str:
    """Such as "38.1% to 40.0%"."""
    return " to ".join(percent(end, digits_for(interval)) for end in interval)


def rate_with_interval(rate: float, interval: Interval, confidence: float) -> str:
    """Such as "39.0%  (95% interval: 38.1% to 40.0%)"."""
    return f"{percent(rate, digits_for(interval))}  ({interval_name(confidence)}: {percent_range(interval)})"


def signed_points(difference: float, interval: Interval, confidence: float | None = None) -> str:
    """Such as "+3.1 points  (95% interval: +2.0 to +4.2)", or without the interval's name."""
    value, low, high = (f"{100 * each:+.{digits_for(interval)}f}" for each in (difference, *interval))
    return f"{value} points{f'  ({interval_name(confidence)}: ' if confidence else ' ('}{low} to {high})"


def rate_cells(row: Mapping[str, Any]) -> list[str]:
    """A row's win rate and its interval, with the same decimals."""
    interval = row["win_rate_low"], row["win_rate_high"]
    return [percent(row["win_rate"], digits_for(interval)), percent_range(interval)]


def interval_name(confidence: float) -> str:
    """Such as "95% interval"."""
    return f"{100 * confidence:.10g}% interval"


def goal_words(name: str) -> str:
    """A goal's name as it is read."""
    return name.replace("_", " ")


def goal_amount(name: str, amount: int | str | Mapping[str, int | str]) -> str:
    """Such as "12 red", "1 crate", "500 points", "all jelly" or "12 hits on mailbox"."""
    if isinstance(amount, Mapping):
        hits = amount["hits"]
        return f"{'all layers of' if isinstance(hits, str) else counted(hits, 'hit') + ' on'} {goal_words(name)}"
    if isinstance(amount, str):
        return f"{amount} {goal_words(name)}"
    noun = _GOAL_NOUNS.get(name)
    return counted(amount, noun) if noun else f"{amount:,} {goal_words(name)}"


def level_title(level: Level) -> str:
    """The level's name, or something in its place."""
    return level.name or "Unnamed level"


TextTable = Sequence[Sequence[str]]  # the header first


@dataclass(frozen=True)
class Printout:
    """A title, then facts with a label each, then tables."""

    title: str
    subtitle: str
    facts: Sequence[tuple[str, str]]
    tables: Sequence[TextTable] = field(default_factory=list)
    prose: Collection[str] = ()  # the headings of columns that hold words

    def text(self) -> str:
        head = "\n".join(map(printable, [self.title, self.subtitle]))
        facts = [_aligned(self.facts, ["left", "left"])] if self.facts else []
        return "\n\n".join([head, *facts, *(table_text(table, self.prose) for table in self.tables)])

    def html(self) -> str:
        facts = "".join(f"<tr>{_cell('th', label)}{_cell('td', fact)}</tr>" for label, fact in self.facts)
        head = f"<p><strong>{_escape(self.title)}</strong><br>{_escape(self.subtitle)}</p>"
        tables = "".join(_table_html(table, _sides(table, self.prose)) for table in self.tables)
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


def table_text(table: TextTable, prose: Collection[str] = ()) -> str:
    """A table in aligned columns."""
    return _aligned(table, _sides(table, prose))


def _sides(table: TextTable, prose: Collection[str]) -> list[str]:
    """Columns with a heading hold figures, but for the first."""
    return ["left", *("right" if heading and heading not in prose else "left" for heading in table[0][1:])]


def _aligned(rows: TextTable, sides: list[str]) -> str:
    from tabulate import tabulate

    cells = [list(map(printable, row)) for row in rows]
    text = tabulate(cells, tablefmt="plain", colalign=sides, disable_numparse=True)
    return textwrap.indent(text, "  ")


def _table_html(table: TextTable, sides: list[str]) -> str:
    tags = ["th"] + ["td"] * (len(table) - 1)
    rows = (
        "".join(_cell(tag, text, side) for text, side in zip(row, sides, strict=False))
        for tag, row in zip(tags, table, strict=True)
    )
    return f'<table style="margin-top:1em">{"".join(f"<tr>{row}</tr>" for row in rows)}</table>'


def _cell(tag: str, text: str, side: str = "left") -> str:
    return f'<{tag} style="text-align:{side};padding:0.2em 0.7em">{_escape(text)}</{tag}>'


def _escape(text: str) -> str:
    return html.escape(printable(text))
