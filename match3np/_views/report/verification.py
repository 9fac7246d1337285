"""The page of `verify`: each difference as three boards."""

import numpy as np

from match3np._core.text import counted, printable
from match3np._studies.results.printout import percent
from match3np._studies.verification.verify import Verification, first_cell_text
from match3np._views.pictures.scene import fixtures_of
from match3np._views.pictures.svg import position_svg
from match3np._views.report.pages import Page, page

MOST_PICTURED = 50


def verification_page(found: Verification) -> Page:
    steps = []
    for one, row in zip(found._differences[:MOST_PICTURED], found._records(), strict=False):
        marked = np.zeros(one.before.board.shape, bool)
        for cell in one.cells:
            marked[cell] = True
        moved = np.zeros_like(marked)
        if one.move and one.wave == 1:
            move = one.game.moves[one.move - 1].move
            moved[move[:2]] = moved[move[2:]] = True
        boards = {"Before": (one.before, moved), "The log": (one.theirs, marked), "Our rules": (one.ours, marked)}
        fixtures = fixtures_of(one.game.level)
        pictures = {
            name: position_svg(position, highlight=cells, **fixtures) for name, (position, cells) in boards.items()
        }
        step = f"move {one.move}, wave {one.wave}" if one.move else "the deal"
        texts = {"heading": f"Game {row['game']}, {step}: {one.cause}", "where": first_cell_text(one)}
        steps.append(
            {name: printable(text) for name, text in texts.items()} | {"kinds": one.kinds, "pictures": pictures}
        )
    n_more = len(found._differences) - len(steps)
    return page(
        "verification.html",
        found._verdict(),
        title="The log agrees" if found.agrees else "The log differs",
        subtitle=found._printout().subtitle,
        facts=[(label, printable(fact)) for label, fact in found._facts() if label != "First difference"],
        suggestions=[(str(each), percent(each.share, 0)) for each in found.suggestions],
        steps=steps,
        notes=[f"{counted(n_more, 'more difference')} are in the table of verify --json."] if n_more else [],
    )
