"""Which rows are of one level, and which are totals of other rows. Level 1 of one episode is not that of the next."""

import re

import numpy as np

from match3np._io.level_sets import WORLD_WORDS
from match3np._io.plays.headings import Names, advice, field_of, one_word, suits
from match3np._io.plays.table import Column, Counts, Rows, Table, group_numbers, is_set, level_name

_WORDS = (
    "total",
    "totals",
    "subtotal",
    "subtotals",
    "grand total",
    "sum",
    "all",
    "overall",
    "all users",
    "all players",
)
_SPELLINGS = {
    form.format(case(word))
    for word in _WORDS
    for case in (str.lower, str.upper, str.title, str.capitalize)
    for form in ("{}", "{} ", " {}", "{}\xa0", "{}:", "({})")
}
_BEYOND_CHANCE = 50  # fewer attempts may add up by accident
_OF_LEVELS = re.compile(rf"\(?(?:{'|'.join(_WORDS)}|average|all [a-z]+s|.+[ :](?:sub)?total)[):]?", re.IGNORECASE)


def is_total(name: str) -> bool:
    """Whether the name of a level or a world stands for several."""
    return bool(_OF_LEVELS.fullmatch(name))


def marks_of_totals(table: Table) -> dict[int, Rows]:
    """For each column without a role that has any, the rows that it calls a total."""
    marks = {index: table.holds(index, _SPELLINGS) for index in table.others}
    return {index: rows for index, rows in marks.items() if rows.any()}


def totals_of_all_levels(table: Table, marks: dict[int, Rows], worlds: list[int]) -> Rows:
    level = table.columns["level"]
    marked = [*marks.values(), *(table.column(index).each(is_total) for index in worlds)]
    return level.each(is_total) | (~level.each(bool) & np.any(marked, axis=0))


def sum_of_numbered_levels(level: Column, counts: list[Counts]) -> Rows:
    """The rows of a total under no name, or under one that is not known, which only its sums give away."""
    rows = level.each(lambda text: not text or (is_set(text) and not re.search(r"\d", text)))
    parts = ~rows & (counts[0] > 0)
    adds_up = all(each[rows].sum() == each[parts].sum() for each in counts)
    return rows & (adds_up and len(level.texts_in(rows & (counts[0] > 0))) == 1 < len(level.texts_in(parts)))


def covered_by_totals(table: Table, marks: dict[int, Rows], levels: np.ndarray, counts: list[Counts]) -> Rows:
    """The rows of levels that have a total of their own. `counts` has the attempts first."""
    import pandas as pd

    marks = marks | {
        index: rows for index in table.others if (rows := _totals_by_sums(table, index, levels, counts)).any()
    }
    if not marks:
        return np.zeros(len(levels), bool)
    # The rows of a level that have the same marks are one way of splitting its plays. The coarsest counts.
    rows = pd.DataFrame(marks).assign(level=levels)
    ways = rows.groupby(list(rows), sort=False).ngroup().to_numpy()
    by_way = pd.DataFrame({"level": levels, "marks": sum(marks.values())}).groupby(ways).first()
    by_way["attempts"] = np.bincount(ways, counts[0])
    by_way = by_way[by_way["attempts"] > 0]
    coarsest = by_way.sort_values(["marks", "attempts"]).drop_duplicates("level", keep="last")
    too_small = coarsest["attempts"] < coarsest["level"].map(by_way.groupby("level")["attempts"].max())
    names = " and ".join(repr(table.headings[index][:40]) for index in marks)
    table.refuse(
        np.isin(ways, coarsest.index[too_small]),
        f"by {names} the row is a total of level {{}}, but the level's other rows have more attempts. "
        "Keep either the totals or their parts",
        table.columns["level"],
    )
    return np.isin(ways, by_way.index.difference(coarsest.index))


def _totals_by_sums(table: Table, index: int, levels: np.ndarray, counts: list[Counts]) -> Rows:
    """SQL's ROLLUP leaves the cell of a total empty, and a dashboard may call it Worldwide. Only the sums tell."""
    candidates = [table.is_empty(index)]
    if table.cells[index].dtype.kind == "O":
        codes = table.codes(index)
        attempts = np.bincount(codes, counts[0])
        if np.count_nonzero(attempts) > 2 and attempts.max() >= _BEYOND_CHANCE:
            candidates.append(codes == attempts.argmax())
    for rows in filter(np.any, candidates):
        if all(np.array_equal(np.bincount(levels, each * rows), np.bincount(levels, each * ~rows)) for each in counts):
            return rows
    return np.zeros(len(levels), bool)


# The rows of a level that differ in who played, or when, add up.
_SEGMENT = re.compile(
    r"user|player|uid|device|session|date|day|week|month|year|time|hour|period|cohort|country|geo|city|platform|"
    r"attempt|version|build|segment|group|test|variant|source|channel|campaign|network|language|locale|gender|payer|"
    r"(?<![a-z])(?:os|dt|ts|age)(?![a-z])",
    re.IGNORECASE,
)
_WORLD_TITLE = re.compile(rf"(?:{'|'.join(WORLD_WORDS)})(?![a-z])", re.IGNORECASE)
_OF_A_LEVEL = re.compile("(?:game|level)?(?:mode|difficulty)|leveltype|season|file")


def name_levels(table: Table, names: Names, worlds: list[int], rows: Rows) -> tuple[Column, Rows]:
    """Each row's level, with the worlds before it that tell levels apart. And the rows that add up several worlds."""
    parts = [table.columns["level"].respelled(level_name)]
    own = [index for index in names.columns.get("level", [])[:-1] if index in table.others]
    totals = np.zeros(len(rows), bool)
    for index in dict.fromkeys([*own, *worlds]):
        world = table.column(index).respelled(level_name)
        is_named = index in own or "world" in names.columns
        if is_named or _splits(world, [part.codes for part in parts], rows & ~totals):
            totals |= world.each(is_total)
            table.refuse(rows & ~totals & ~world.each(is_set), f"the level's {world.heading[:40]!r} is missing")
            table.others = [other for other in table.others if other != index]
            parts.insert(-1, world)
    return Column.joined(parts) if parts[1:] else parts[0], totals


def refuse_mixed_levels(table: Table, level: Column, rows: Rows, with_totals: list[int]) -> None:
    """Where a further column may be a part of the level's name, or only of its plays, the user has to say which."""
    counts = [column.heading for role, column in table.columns.items() if role in ("attempts", "fails", "count")]
    keys = [column.codes for role, column in table.columns.items() if "count" in table.columns and role != "count"]
    segments = [index for index in table.others if _SEGMENT.search(table.headings[index])]
    for index in table.others:
        heading = table.headings[index]
        if index in with_totals:
            continue
        if suits(heading, "level") or _OF_A_LEVEL.fullmatch(one_word(field_of(heading))):
            is_mixed = _splits(table.column(index), [level.codes], rows)
        elif counts and index not in segments and _may_be_key(table, index, min(map(table.headings.index, counts))):
            within = [level.codes, *keys, *(table.codes(segment) for segment in segments)]
            is_mixed = _splits(table.column(index), within, rows)
        else:
            continue
        if is_mixed:
            raise ValueError(
                f"rows of one level differ in {heading[:40]!r}. If those are different levels, say "
                f"{advice(world=heading[:40])}. If they add up, say {advice(world=None)}"
            )


def refuse_world_titles(table: Table, level: Column, rows: Rows) -> None:
    """A sheet may have a line such as "Episode 2" above each run of levels, and number them from 1 again."""
    if not table.separator or rows.all():
        return
    notes = Column.of("", table.cells[0].where(~rows))
    is_title = notes.each(lambda text: bool(_WORLD_TITLE.match(text)))
    sections = np.cumsum(is_title)
    if is_title.any() and _splits(Column("", list(map(str, range(sections[-1] + 1))), sections), [level.codes], rows):
        table.refuse(is_title, "levels have the same name above and below {}. Give their world a column", notes)


def _may_be_key(table: Table, index: int, first_count: int) -> bool:
    """Figures after the counts are further measures."""
    has_words = table.cells[index].dtype.kind == "O" and any(text[:1].isalpha() for text in table.column(index).texts)
    return index < first_count or has_words


def _splits(column: Column, keys: list[np.ndarray], rows: Rows) -> bool:
    """Whether rows that agree in the keys differ in the column."""
    rows = rows & column.each(lambda text: is_set(text) and not is_total(text))
    groups = group_numbers([key[rows] for key in keys])
    return groups.max(initial=-1) < group_numbers([groups, column.respelled(str).codes[rows]]).max(initial=-1)
