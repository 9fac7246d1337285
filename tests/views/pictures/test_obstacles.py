"""Pictures of kinds that the package has never seen."""

import io
import itertools
import re
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import match3np as m3
from match3np._level.obstacles.kind import Look, Obstacle, Place
from match3np._views.pictures.art.obstacles import icon, obstacle_art
from match3np._views.pictures.art.shapes import SHAPES
from match3np._views.pictures.png import pixels_of
from match3np._views.pictures.styles import styles_of
from tests.views.samples import placed, texts, tile

LOOKS = st.builds(
    Look, st.sampled_from(["", "vase", "net", "disc"]), st.sampled_from(["", "red"]), st.sampled_from(["", "Ur"])
)
KINDS = st.builds(
    Obstacle,
    st.from_regex("(ur|urn|vase|net|u_r)[1_]?", fullmatch=True),
    st.sampled_from(Place),
    color=st.integers(0, 2),
    look=LOOKS,
)


def picture(board, **keys):
    return m3.Level(board=board, **keys)._repr_svg_()


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(KINDS, max_size=12, unique_by=lambda kind: kind.name))
def test_any_two_kinds_differ_without_their_colors(kinds):
    styles = styles_of(kinds)
    for draw in (icon, lambda kind, style: "".join(obstacle_art(kind, style))):
        assert len({re.sub("#[0-9a-f]+", "", draw(kind, styles[kind])) for kind in kinds}) == len(kinds)


@pytest.mark.parametrize("place", Place)
def test_every_shape_can_be_told_from_the_others_in_gray(place):
    kinds = [Obstacle("obstacle", place, look=Look(shape, "gray")) for shape in SHAPES]
    arts = ("".join(obstacle_art(kind, styles_of([kind])[kind])) for kind in kinds)
    row = "".join(f'<g transform="translate({60 + 120 * n} 60)">{art}</g>' for n, art in enumerate(arts))
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="{120 * len(kinds)}" height="120">{row}</svg>'
    cells = dict(zip(SHAPES, np.hsplit(pixels_of(svg, "#2b325e").mean(axis=2), len(kinds)), strict=True))
    assert [(a, b) for a, b in itertools.combinations(SHAPES, 2) if (abs(cells[a] - cells[b]) > 25).sum() < 25] == []


def test_a_kind_shows_its_numbers_and_is_named_in_the_key():
    obstacles = {"urn": {"layers": 5, "look": {"shape": "vase"}}, "zorb": {"place": "mark", "countdown": 12}}
    assert {"urn", "zorb", "5", "7", "12", "Zo"} <= set(texts(picture("urn urn:7 ?+zorb", obstacles=obstacles)))


def test_a_kind_of_one_color_carries_that_tile():
    red, blue = (placed(picture("urn ?", obstacles={"urn": {"color": color}}))[0, 0] for color in ("red", "blue"))
    assert set(red).isdisjoint(blue)


def test_a_large_object_is_one_obstacle():
    cells = placed(picture("cupboard cupboard cupboard cupboard ?\n" * 2))
    assert set(cells) == {(0, 0), (0, 2), (0, 4), (1, 4)}


def test_floors_lie_under_the_tile_and_all_else_over_it():
    stack = placed(picture("3+grass+carpet+key+honey+chain+fence.top ?"))[0, 0]
    assert (stack.index(tile("3")), len(set(stack))) == (2, 7)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"board": "?+fence.left ?"}, {"board": "?+fence.right ?"}),
        ({"gravity": "up"}, {"gravity": "left"}),
        ({"conveyors": [[[0, 0], [0, 1], [1, 1], [1, 0]]]}, {"conveyors": [[[0, 0], [1, 0], [1, 1], [0, 1]]]}),
    ],
)
def test_the_direction_of_walls_gravity_and_conveyors_can_be_seen(one, other):
    assert placed(m3.Level(**one)._repr_svg_())[0, 0] != placed(m3.Level(**other)._repr_svg_())[0, 0]


def test_a_label_stays_text():
    svg = picture("urn ?", obstacles={"urn": {"look": {"label": "<b>"}}})
    assert "<b>" in texts(svg)
    assert ET.fromstring(svg).find(".//{*}b") is None


def test_a_notebook_that_hides_svg_gets_the_same_picture_as_png():
    level = m3.Level(rules="saga")
    game = m3.Game(level, rng=0)
    turn = game.play(game.hint())
    for instance in (level, game, turn, turn.waves[0], turn.after, m3.draw([level, game])):
        size = (float(ET.fromstring(instance._repr_svg_()).get(side)) for side in ("width", "height"))
        assert Image.open(io.BytesIO(instance._repr_png_())).size == tuple(size)


def test_the_manual_shows_every_shape():
    picture = (Path(__file__).parents[3] / "docs" / "images" / "shapes.svg").read_text("utf-8")
    assert set(SHAPES) <= set(texts(picture))
