import numpy as np
import pytest
from PIL import Image

import match3np as m3
from match3np._views.pictures.art import fixtures
from tests.views.samples import EVERYTHING, SMALL, id_of, placed, texts, tile


def test_draw_a_bare_board():
    picture = m3.draw([[1, 127, 0], [-1, 2, 3]], highlight=[[True, False, False], [False, False, False]])
    expected = {
        (0, 0): [id_of(fixtures.GLOW), tile("1")],
        (0, 1): [tile("127")],
        (1, 1): [tile("2")],
        (1, 2): [tile("3")],
    }
    assert placed(picture._repr_svg_()) == expected
    assert str(picture) == "[1  ] 127  .\n #    2    3"


def test_draw_a_stack_with_a_mask_for_each_or_for_all():
    boards = np.array([[[1, 2]], [[3, 4]]])
    assert str(m3.draw(boards, highlight=boards % 3 == 1)) == "[0]\n[1] 2\n\n[1]\n 3 [4]"
    assert str(m3.draw(boards, highlight=np.array([[True, False]]), captions=["ab"] * 2)) == "ab\n[1] 2\n\nab\n[3] 4"


def test_draw_a_list_of_different_obstacles():
    game = m3.Game(SMALL, rng=0)
    masks = [None, None, game.board == 1, np.ones((1, 3), bool)]
    text = str(m3.draw([EVERYTHING, game, game.position, np.array([[1, 2, 3]])], highlight=masks))
    level, second, third, fourth = text.split("\n\n")
    assert (level.split()[0], second.split()[0], fourth) == ("Everything", "Small", "[1][2][3]")
    assert third.count("[1]") == (game.board == 1).sum()


def test_draw_waves_with_their_hits():
    game = m3.Game(SMALL, rng=0)
    waves = game.play(game.hint()).waves
    assert [block.count("[") for block in str(m3.draw(waves)).split("\n\n")] == [wave.hit.sum() for wave in waves]


def test_a_picture_does_not_follow_its_game_or_array():
    game, board = m3.Game(SMALL, rng=0), np.ones((2, 2), np.int8)
    pictures = m3.draw(game), m3.draw(board)
    before = list(map(str, pictures))
    game.play(game.hint())
    board[:] = 2
    assert list(map(str, pictures)) == before


@pytest.mark.parametrize(
    ("shape", "cells", "note"),
    [
        ((100_000, 3, 3), 40 * 9, "The first 40 of 100,000 boards"),
        ((10, 64, 64), 4 * 64 * 64, "The first 4 of 10 boards"),
        ((1000, 2), 128 * 2, "Only the first 128 rows and columns"),
        ((0, 3, 3), 0, "No boards"),
    ],
)
def test_draw_says_what_it_leaves_out(shape, cells, note):
    picture = m3.draw(np.ones(shape, np.int8))
    assert picture._repr_svg_().count("<use") == cells
    assert note in " ".join(texts(picture._repr_svg_()))
    assert str(picture).endswith(note)


@pytest.mark.parametrize(
    ("boards", "options", "message"),
    [
        ([1, 2, 3], {}, "must have shape"),
        ([[1.5]], {}, "must hold integers"),
        ([[300]], {}, "is 300"),
        ([[1, 2]], {"highlight": [[1, 0]]}, "must hold bools"),
        ([[1, 2]], {"highlight": [[True], [False]]}, r"highlight has shape \(2, 1\)"),
        ([SMALL, SMALL], {"highlight": [None]}, "highlight has 1 masks, but there are 2"),
        ([[[1]], [[2]]], {"captions": "one"}, "one for each of 2 boards"),
    ],
)
def test_draw_refuses(boards, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        m3.draw(boards, **options)


def test_save(tmp_path):
    m3.draw(EVERYTHING).save(tmp_path / "level.svg")
    assert placed((tmp_path / "level.svg").read_text("utf-8")) == placed(EVERYTHING._repr_svg_())
    with pytest.raises(ValueError, match="saved as SVG or PNG"):
        m3.draw(EVERYTHING).save(tmp_path / "level.jpg")


def test_a_png_has_each_tile_in_its_place(tmp_path):
    m3.draw([[1, 3]]).save(tmp_path / "tiles.PNG")
    image = Image.open(tmp_path / "tiles.PNG").convert("RGB")
    left, right = (image.getpixel((image.width // 2 + shift, image.height // 2)) for shift in (-40, 40))
    assert (np.argmax(left), np.argmax(right)) == (0, 2)
