"""Rules 14 and 15: the specials that matches make."""

from tests.oracle.matches import blocks, column_runs, row_runs
from tests.oracle.pieces import COLOR_BOMB, FISH, STRIPED_COLUMN, STRIPED_ROW, WRAPPED, is_plain, new_special


def groups_of(matches):
    """Sets of cells: matches that share a cell, joined."""
    groups = []
    for match in matches:
        touching = [group for group in groups if group & match]
        groups = [group for group in groups if not group & match] + [match.union(*touching)]
    return groups


def special_for(rules, rows, columns, crossings, squares):
    table = (
        (COLOR_BOMB, rules.color_bomb and any(len(run) >= 5 for run in rows + columns)),
        (WRAPPED, rules.wrapped and crossings),
        (STRIPED_COLUMN, rules.striped and any(len(run) >= 4 for run in rows)),
        (STRIPED_ROW, rules.striped and any(len(run) >= 4 for run in columns)),
        (FISH, squares),
    )
    return next((special for special, fits in table if fits), None)


def specials_made(state, colors, swapped):
    """The new special for each cell that gets one."""
    all_matches = row_runs(colors), column_runs(colors), blocks(colors) if state.rules.square else []
    made = {}
    for group in groups_of(match for matches in all_matches for match in matches):
        rows, columns, squares = ([match for match in matches if match <= group] for matches in all_matches)
        crossings = set().union(*rows) & set().union(*columns)
        special = special_for(state.rules, rows, columns, crossings, squares)
        plain = {cell for cell in group if is_plain(state[cell])}
        if special and plain:
            place = max(plain & swapped or plain & crossings or plain, key=lambda cell: (cell[0], -cell[1]))
            made[place] = new_special(special, state[place].color, state.rules)
        elif special:
            state.seen["group without a plain tile"] += 1
    return made
