"""Counts as spreadsheets write them: 1234, 1,234, 1.234, 1 234, 1'234, 1234.0, 1.234E+03."""

import re
from decimal import Decimal

MAX_COUNT = 10**15
_SPACES = re.compile(r"(?<=\d)[ '\u2019_\u00a0\u2009\u202f](?=\d{3}(?!\d))")
_GROUPED = re.compile(r"([1-9]\d{0,2}(?:([.,])\d{2,3})*?([.,])\d{3})(?:(?!\3)[.,]0*)?")
_DECIMAL = re.compile(r"\d+(?:[.,]\d*)?(?:[eE][+-]?\d{1,3})?")


class CountReader:
    """Reads one file's counts. A count is whole, so 1.234 means 1234; but 12.000 needs other values to tell."""

    def __init__(self, separator: str) -> None:
        self._from_text = bool(separator)
        self._groups = {","} if separator == "," else set()  # the marks known to group thousands
        self._decimals: set[str] = set()
        self._doubts: dict[str, str] = {}

    def read(self, column: str, text: str, place: str) -> int:
        """The count in a cell."""
        if text.isascii() and text.isdigit() and len(text) < 16:
            return int(text)
        if not text:
            raise ValueError(f"the {column} are missing; write 0 if there were none")
        number = self._number(_SPACES.sub("", text.removeprefix("'").removeprefix("+")), place)
        if number is None or number != number.to_integral_value() or number > MAX_COUNT:
            raise ValueError(f"the {column} are {text[:40]!r}, but must be a count: a whole number from 0")
        return int(number)

    def doubt(self) -> str | None:
        """Once all are read: a message about a value that was taken for thousands without proof."""
        return next((doubt for mark, doubt in self._doubts.items() if not self._is_grouping(mark)), None)

    def _is_grouping(self, mark: str) -> bool:
        return mark not in self._decimals and bool(mark in self._groups or self._decimals)

    def _number(self, text: str, place: str) -> Decimal | None:
        if len(text) > 40:
            return None
        if self._from_text and (grouped := _GROUPED.fullmatch(text)) and grouped[2] in (None, grouped[3]):
            digits, mark = re.sub(r"[.,]", "", grouped[1]), grouped[3]
            if re.fullmatch(r"\d+[.,]000", text):
                advice = "Save the numbers without separators or decimals"
                self._doubts.setdefault(mark, f"{place}: {text!r} could be {text[:-4]} or {digits}. {advice}")
            else:
                self._groups.add(mark)
            return Decimal(digits)
        if not _DECIMAL.fullmatch(text):
            return None
        self._decimals.update(set(text) & set(".,"))
        return Decimal(text.replace(",", "."))
