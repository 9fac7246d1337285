"""Rules 14 and 15: the specials that matches make."""

SHAPES = {"square": 4, "line4": 4, "corner": 5, "line5": 5}  # from the least to the best, with their tiles


def groups_of(all_matches):
    """Sets of cells: matches that share a cell, joined."""
    groups = []
    for match in (match for matches in all_matches for match in matches):
        touching = [group for group in groups if group & match]
        groups = [group for group in groups if not group & match] + [match.union(*touching)]
    return groups


def special_for(specials, group, rows, columns, crossings, squares):
    longest = max(map(len, rows + columns), default=0)
    fits = {"square": squares, "line4": longest >= 4, "corner": crossings, "line5": longest >= 5}
    shape = next((shape for shape in reversed(SHAPES) if fits[shape] and shape in specials.makers), None)
    least = SHAPES[shape] + (specials.makers[shape].name in specials.declared) if shape else 0
    numbers = [maker for maker in specials.makers if maker not in SHAPES and least <= maker <= len(group)]
    return specials.makers.get(max(numbers, default=shape))


def rank_of(special):
    return max(
        (SHAPES[maker], 1 + list(SHAPES).index(maker)) if maker in SHAPES else (maker, 0) for maker in special.made_by
    )


def specials_made(state, all_matches, groups, swapped):
    """The code of the new special for each cell that gets one."""
    made, specials = {}, state.level.specials
    for group in sorted((group for group in groups if len(group) > 3), key=min):
        rows, columns, squares = ([match for match in matches if match <= group] for matches in all_matches)
        crossings = set().union(*rows) & set().union(*columns)
        if not (special := special_for(specials, group, rows, columns, crossings, squares)):
            continue
        if plain := set(filter(state.is_plain, group)):
            place = state.chance.one_cell(plain & swapped or plain & crossings or plain)
            is_across, is_along = (any(len(run) >= 4 for run in runs) for runs in (rows, columns))
            is_drawn = len(special.codes) == 2 and is_across == is_along
            made[place] = state.chance.one_of(special.codes) if is_drawn else special.codes[-is_across]
            state.note("made by a number", not SHAPES.keys() & set(special.made_by))
        else:
            state.note("group without a plain tile")
    if state.rules.one_special and made:
        state.note("one_special", len(made) > 1)
        ranks = {cell: rank_of(specials.of(code)) for cell, code in made.items()}
        place = state.chance.one_cell(cell for cell in made if ranks[cell] == max(ranks.values()))
        return {place: made[place]}
    return made
