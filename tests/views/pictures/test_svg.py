import re
import xml.etree.ElementTree as ET

import numpy as np

import match3np as m3
from match3np._level.vocabulary import catalog
from match3np._views.pictures.art import fixtures
from match3np._views.pictures.art.obstacles import obstacle_art
from match3np._views.pictures.art.tiles import tile_art
from match3np._views.pictures.styles import styles_of
from tests.views.samples import AWKWARD_NAME, EVERYTHING, SVG, id_of, placed, texts, tile

TILES = [color + special for color in "12345678" for special in ("", "h", "v", "w", "f", "w!", "w!!")]
OTHERS = ["h", "v", "w", "f", "w!", "?", "?h", "?v", "?w", "?f", "*"]


def built_in(name, layers=1):
    kind = catalog()[name]
    return [id_of(art) for art in obstacle_art(kind, styles_of([kind])[kind], layers) if art]


def test_every_tile_has_a_look_of_its_own():
    names = [*TILES, *OTHERS, *map(str, range(9, 128))]
    assert len({ET.tostring(ET.fromstring(f"<g>{tile_art(name)}</g>")) for name in names}) == len(names)


def test_tiles_differ_without_their_colors():
    assert len({re.sub("#[0-9a-f]+", "", tile_art(str(color))) for color in range(1, 128)}) == 127


def test_a_level_has_each_obstacle_on_its_cell():
    cells = placed(EVERYTHING._repr_svg_())
    assert (0, 0) not in cells
    assert cells[1, 2] == [tile("1h")]
    assert cells[3, 0] == built_in("crate", 2)
    assert cells[3, 2] == [tile("?"), *built_in("lock")]
    assert cells[6, 3] == [*built_in("jelly", 2), tile("?"), id_of(fixtures.exit_mark(fixtures.DOWN))]
    assert id_of(fixtures.portal(0, fixtures.DOWN, is_entrance=True)) in cells[1, 0]
    assert id_of(fixtures.portal(0, fixtures.DOWN, is_entrance=False)) in cells[4, 6]


def test_pictures_can_share_a_page():
    meanings = {}
    for svg in (EVERYTHING._repr_svg_(), m3.Game(EVERYTHING, rng=0)._repr_svg_(), m3.draw([[1, 2, 9]])._repr_svg_()):
        defined = {group.get("id"): ET.tostring(group) for group in ET.fromstring(svg).find(f"{SVG}defs")}
        assert {id_ for ids in placed(svg).values() for id_ in ids} <= set(defined)
        assert all(meanings.setdefault(id_, art) == art for id_, art in defined.items())
        assert not re.search("<style|<script|class=|url\\(", svg)


def test_a_caption_stays_text():
    svg = m3.draw(np.ones((1, 20), int), captions=AWKWARD_NAME + "\x00\x1b\ud800")._repr_svg_()
    assert " ".join(texts(svg)) == AWKWARD_NAME + "\ufffd" * 3
