"""`python -m tests.manual.pictures` draws the boards in docs/images anew."""

import re
import tomllib

import match3np as m3
from tests.manual.generated import DOCS


def levels():
    lagoon = tomllib.loads(re.search(r"(?s)```toml\n(.*?)```", (DOCS / "tutorial.md").read_text("utf-8"))[1])
    shown = [m3.Level(**lagoon), m3.example_level("sushi-bar"), m3.example_level("grand-ballroom")]
    captions = [
        f"{each.name}\nwon in {m3.simulate(each, n_games=2_000, rng=0).win_rate:.0%} of games" for each in shown
    ]
    return m3.draw([m3.Game(each, rng=4) for each in shown], captions=captions)


def pieces():
    boards = {
        "the eight colors": "1 2 3 4 / 5 6 7 8",
        "striped, wrapped, fish, color bomb": "1h 2v 3w 4f / 5h 6w 7f *",
        "colorless specials, random tiles": "h v w f / ? ? ? ?",
        "crates, stone, chocolate, swirl": "X1 X2 X3 X4 / X5 S C @",
        "jelly in 1 to 3 layers, locks": "2 3 4 5 / 1L 2L 3L 4L",
        "ingredient, exit, portal, spawner": "? I ? ? / ? ? ? ?",
    }
    shown = [m3.Level(board=board, colors=8, rules={"preset": "saga", "square": True}) for board in boards.values()]
    shown[4] = shown[4].replace(jelly="1 2 3 3 \n . . . .")
    shown[5] = shown[5].replace(
        exits=[[1, 1]], portals=[{"from": [0, 2], "to": [1, 3]}], spawners=[{"columns": [0], "drops": {"swirl": 0.1}}]
    )
    return m3.draw(shown, captions=boards)


def catalog():
    in_cells = "box vase safe cupboard mailbox keg nest gift fountain chest"
    others = "key fuse grass carpet honey chain bubble fence.left bricks.left"
    boards = [f"1 {name} / 2 3" for name in in_cells.split()] + [f"1 4+{name} / 2 3" for name in others.split()]
    boards[3] = "cupboard cupboard / cupboard cupboard"
    names = [name.removesuffix(".left") for name in f"{in_cells} {others}".split()]
    return m3.draw([m3.Level(board=board) for board in boards], captions=names)


def shapes():
    by_place = {
        "piece": "box vase mailbox cupboard key chest fountain fuse safe nest gift barrel cake egg gem balloon gear "
        "shell mushroom bell block disc hexagon shield crate stone chocolate swirl ingredient",
        "floor": "jelly grass carpet water sand tiles",
        "cover": "lock honey chain ice bubble net",
        "wall": "fence bricks bar",
    }
    sheets = []
    for places in (["piece"], ["floor", "cover", "wall"]):
        named = {name: place for place in places for name in by_place[place].split()}
        cells = [name + ".bottom" * (place == "wall") for name, place in named.items()]
        rows = [(cells[first : first + 6] + ["?"] * 6)[:6] for first in range(0, len(cells), 6)]
        sheets.append(m3.Level(board=rows, obstacles={name: {"place": at} for name, at in named.items()}, exits=[]))
    return m3.draw(sheets, captions=["for pieces and marks", "for floors, covers and walls"])


if __name__ == "__main__":
    for picture in (levels, pieces, catalog, shapes):
        picture().save(DOCS / "images" / f"{picture.__name__}.svg")
