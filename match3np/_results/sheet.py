"""How a study's answer reads: one sheet of facts and tables, as text or as HTML."""

import html
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from match3np._level.level import Level
from match3np._render.terminal import printable
from match3np._statistics.intervals import Interval, half_width

Table = Sequence[Sequence[str]]  # the header first

_GOAL_NOUNS = {"score": "point", "color_bomb": "color bomb"} | {
    f"{noun}s": noun for noun in ("lock", "crate", "swirl", "ingredient")
}


@dataclass(frozen=True)
class Sheet:
    """A title, then facts with a label each, then tables."""

    title: str
    subtitle: str
    facts: Sequence[tuple[str, str]]
    tables: Sequence[Table] = field(default_factory=list)

    def text(self) -> str:
        width = max((len(label) for label, _ in self.facts), default=0)
        facts = [f"  {label:<{width}}  {fact}" for label, fact in self.facts]
        blocks = ["\n".join(map(printable, lines)) for lines in ([self.title, self.subtitle], facts) if lines]
        return "\n\n".join([*blocks, *map(table_text, self.tables)])

    def html(self) -> str:
        facts = "".join(f"<tr>{_cell('th', label)}{_cell('td', fact)}</tr>" for label, fact in self.facts)
        head = f"<p><strong>{_escape(self.title)}</strong><br>{_escape(self.subtitle)}</p>"
        tables = "".join(map(_table_html, self.tables))
        # The classes keep a notebook from reading a name between dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{head}<table>{facts}</table>{tables}</div>'


class Shown:
    """Shows the subclass's sheet in `print`, at a prompt and in a notebook."""

    def _sheet(self) -> Sheet:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self._sheet().text()

    def _repr_html_(self) -> str:
        return self._sheet().html()


def table_text(table: Table) -> str:
    """A table in aligned columns."""
    first, *others = (max(map(len, column)) for column in zip(*table, strict=True))
    lines = (f"  {row[0]:<{first}}  {'  '.join(map(str.rjust, row[1:], others))}" for row in table)
    return "\n".join(printable(line.rstrip()) for line in lines)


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


def rate_cells(row: Mapping[str, Any]) -> list[str]:
    """A row's win rate and its interval, with the same decimals."""
    interval = row["win_rate_low"], row["win_rate_high"]
    return [percent(row["win_rate"], digits_for(interval)), percent_range(interval)]


def interval_name(confidence: float) -> str:
    """Such as "95% interval"."""
    return f"{100 * confidence:.10g}% interval"


def counted(n: int, noun: str) -> str:
    """Such as "1 game" or "10,000 games"."""
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def goal_words(name: str) -> str:
    """A goal's name as it is read."""
    return name.replace("_", " ")


def goal_amount(name: str, amount: int | str) -> str:
    """Such as "12 red", "1 crate", "500 points" or "all jelly"."""
    if isinstance(amount, str):
        return f"{amount} {goal_words(name)}"
    noun = _GOAL_NOUNS.get(name)
    return counted(amount, noun) if noun else f"{amount:,} {name}"


def level_title(level: Level) -> str:
    """The level's name, or something in its place."""
    return level.name or "Unnamed level"
