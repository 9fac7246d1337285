"""Rules 14 and 15: the specials that matches make."""

from tests.oracle.tiles import COLOR_BOMB, FISH, STRIPED_COLUMN, STRIPED_ROW, WRAPPED, new_tile

RANKS = (COLOR_BOMB, WRAPPED, STRIPED_COLUMN, STRIPED_ROW, FISH)


def groups_of(all_matches):
    """Sets of cells: matches that share a cell, joined."""
    groups = []
    for match in (match for matches in all_matches for match in matches):
        touching = [group for group in groups if group & match]
        groups = [group for group in groups if not group & match] + [match.union(*touching)]
    return groups


def special_for(rules, rows, columns, crossings, squares):
    fits = (
        rules.color_bomb and any(len(run) >= 5 for run in rows + columns),
        rules.wrapped and crossings,
        rules.striped and any(len(run) >= 4 for run in rows),
        rules.striped and any(len(run) >= 4 for run in columns),
        squares,
    )
    return next((special for special, fit in zip(RANKS, fits, strict=True) if fit), None)


def lowest_then_leftmost(cell):
    return -cell[0], cell[1]


def specials_made(state, all_matches, groups, swapped):
    """The new special for each cell that gets one."""
    made = {}
    for group in (group for group in groups if len(group) > 3):
        rows, columns, squares = ([match for match in matches if match <= group] for matches in all_matches)
        crossings = set().union(*rows) & set().union(*columns)
        if not (special := special_for(state.rules, rows, columns, crossings, squares)):
            continue
        if plain := set(filter(state.is_plain, group)):
            place = min(plain & swapped or plain & crossings or plain, key=lowest_then_leftmost)
            made[place] = new_tile(state[place].color, special, state.rules)
        else:
            state.note("group without a plain tile")
    if state.rules.one_special and len(made) > 1:
        state.note("one_special")
        place = min(made, key=lambda cell: (RANKS.index(made[cell].special), lowest_then_leftmost(cell)))
        return {place: made[place]}
    return made
