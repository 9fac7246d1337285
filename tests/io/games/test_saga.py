import re

import pytest

import match3np as m3
from match3np._io.lookup import level_files
from tests.io.games.samples import orders, saga

PLAIN = "002 002 002 002 002"


def with_row(row, **changes):
    return saga([PLAIN, PLAIN, row, PLAIN, PLAIN], **changes)


def with_cell(codes, **changes):
    return with_row(f"002 002 {codes} 002 002", **changes)


@pytest.mark.parametrize(
    ("codes", "text"),
    [
        ("000", "#"),
        ("001", "."),
        ("057002057", "3"),
        ("058045", "2h"),
        ("002047", "?w"),
        ("044055", "*"),
        ("007006", "X1"),
        ("021002", "X3"),
        ("126008", "IL"),
        ("061", "ufo"),
        ("043", "coconut_wheel"),
        ("221", "jelly_jar:2"),
        ("054", "shell:3"),
        ("157", "shell:1"),
        ("018060025", "5+candy_bomb+marmalade"),
        ("123040002", "?+chest:3+crystal:2"),
        ("135002", "?+sugar_coat:2"),
        ("135081", "toffee:3+sugar_coat:2"),
        ("002087115", "?+fence.bottom+curl.left:2"),
    ],
)
def test_cells(imported, codes, text):
    level, _ = imported(with_cell(codes))
    assert sorted(level.board.split()[12].split("+")) == sorted(text.split("+"))


def test_the_three_numberings_of_colors(imported):
    level, _ = imported(with_cell("056", preferredColors=[5, 0, 4], numberOfColours=3, **orders((3, 9), (2, 8))))
    assert (level.colors, level.board.split()[12]) == (("red", "blue", "yellow"), "4")
    assert level.goals == {"blue": 8, "yellow": 9}
    assert imported(saga())[0].colors == ("green", "blue", "purple", "orange")


def test_goals_by_mode(imported):
    row = "004021 002 017 066 048010"
    stale = {"ingredients": [1, 2]} | orders((17, 3), (19, 1), (21, 7))
    goals = {
        "Light up": {"jelly": "all"},
        "Classic moves": {"score": 100},
        "Jelly Drop down": {"jelly": "all", "ingredients": 3},
        "Order": {"crates": {"hits": 3}, "swirls": 1, "bobber": {"hits": 7}},
    }
    for mode, expected in goals.items():
        assert imported(with_row(row, **stale | {"gameModeName": mode}))[0].to_dict()["goals"] == expected


def test_coordinates_have_the_column_first(imported):
    gates = [[[col, 4], [(col + 1) % 3, 4], [1], [0]] for col in range(3)]
    level, _ = imported(with_cell("000", portals=[[[2, 1, 14], [2, 3, 14]]], gates=gates))
    assert level.portals == ({"from": (1, 2), "to": (3, 2)},)
    assert level.conveyors == (((4, 0), (4, 1), (4, 2)),)


def test_only_entries_get_pieces_and_only_cannons_with_a_setting_drop(imported):
    rows = ["002028 002028030 002218214 000 002090", PLAIN, "002 002 002005 002 002"]
    settings = {"licoriceMax": 2, "licoriceSpawn": 3, "pepperCandyMax": 5, "fallingIcingSpawn": 1}
    level, _ = imported(saga(rows, fallingIcingLevel=4, **settings))
    spawners = {spawner.cell: spawner for spawner in level._layout.spawners}
    assert list(spawners) == [(0, 0), (0, 1), (0, 2), (0, 4), (2, 2)]
    drops = [
        [(*drop.filling.parts[0][:2], drop.at_least, drop.every) for drop in spawner.timed_drops]
        for spawner in spawners.values()
    ]
    assert drops == [[("swirl", 1, 2, 3)], [("swirl", 1, 2, 3)], [], [("toffee", 4, 0, 1)], []]
    assert spawners[0, 2].weights[:4] == (1, 0, 1, 0)


def test_a_level_without_cannons_drops_at_every_entry(imported):
    level, _ = imported(saga(pepperCandyMax=2, pepperCandyExplosionTurns=7, fishMax=3).replace("005026", "005"))
    for spawner in level._layout.spawners:
        assert [drop.filling.parts for drop in spawner.timed_drops] == [(("candy_bomb", 1, 7, ""),)]


def test_mixers_and_order_locks(imported):
    keys = {"evilSpawnerElements": [5, 9], "evilSpawnerAmount": 2, "orlocks": [[0, 2, 2, 1, 17, 6]]}
    level, _ = imported(with_row("002181 002181122 062 002 002", **keys))
    making = level._layout.obstacles["mixer"].makes
    assert ([cell.parts[0][:2] for cell in making.what], making.count, making.every) == (
        [("crate", 3), ("lock", 1)],
        2,
        3,
    )
    assert level.board.split()[10:12] == ["?+lock_6_crates", "?+lock_6_crates+crystal:1"]
    assert level.to_dict()["obstacles"]["lock_6_crates"]["opens_at"] == {"crates": {"hits": 6}}


def test_a_coat_on_a_key_comes_off_before_the_key_opens_a_chest(imported):
    level, _ = imported(saga(["057 057051134 058 057", "058 059 060 002038"]))
    first = m3.Game(level, rng=0).play((0, 3, 0, 2)).waves[0]
    assert set(first.obstacles_removed) == {"sugar_coat"}
    assert first.after.obstacles["key"].sum() == first.after.obstacles["chest"].sum() == 1


@pytest.mark.parametrize(
    ("rows", "keys"),
    [
        (["002 002 002 062"], orders((24, 1)) | {"evilSpawnerElements": [3]}),
        (["002 002 002 066"], orders((21, 5))),
        (["002 002 035 035", "002 002 035 035"], orders((22, 1))),
        (["002 002 002 002110"], orders((27, 1))),
        (["002 002 002 220"], orders((36, 1))),
        (["002 002 002 048", "002 002 002 002010"], orders() | {"gameModeName": "Order Drop Down", "ingredients": [1]}),
    ],
    ids=["mixer", "bobber", "cake", "curl", "jelly jar", "ingredient"],
)
def test_a_lucky_candy_never_becomes(imported, rows, keys):
    level, _ = imported(saga(["057 057052 058 057", "058 059 060 058", "059 060 058 059", *rows], **keys))
    game = m3.Game(level, rng=0)
    before = {name: cells.sum() for name, cells in game.position.obstacles.items() if name != "lucky"}
    wave = game.play((0, 3, 0, 2)).waves[0]
    assert set(wave.obstacles_removed) == {"lucky"}
    assert {name: cells.sum() for name, cells in wave.after.obstacles.items() if name != "lucky"} == before


def test_a_lucky_candy_becomes_what_an_order_needs(imported):
    level, _ = imported(saga(["057 057052 058 057", "058 059 060 058", "059 060 058 059"], **orders((19, 1))))
    assert m3.Game(level, rng=0).play((0, 3, 0, 2)).waves[0].after.obstacles["swirl"].sum() == 1


def test_wrapped_candies_that_are_topped_up_do_not_set_each_other_off_for_ever(imported):
    rows = ["057 057 058 057", "000 005026072047 000 000", "000 047 000 000"]
    level, _ = imported(saga(rows, wrappedCandyMax=2))
    level = level.replace(goals={"score": 10**9}).with_cells({(0, 1): "3w"})
    for seed in range(5):
        assert len(m3.Game(level, rng=seed).play((0, 3, 0, 2)).waves) < 50


def test_an_order_for_fish_asks_for_the_placed_ones_and_the_bobbers_hits(imported):
    level, _ = imported(with_row("049 049 066 002 002", **orders((21, 7))))
    assert level.to_dict()["goals"] == {"fish": 2, "bobber": {"hits": 5}}


def test_rainbow_rapids_fill_their_mould_once_the_channel_is_clear(imported):
    rows = ["057 057 058 057", "002152141 019141 156 060", "059 060 058 059"]
    level, _ = imported(saga(rows, gameModeName="Rainbow Rapids", rainbowRapidsTargets=1))
    assert level.paths == (((1, 0), (1, 1), (1, 2)),)
    game = m3.Game(level.with_cells({(1, 1): "X2"}), rng=0)
    assert "mould" not in game.play((0, 3, 0, 2)).waves[0].obstacles_removed
    game = m3.Game(level, rng=0)
    game.play((0, 3, 0, 2))
    assert game.end_reason == "won"


def test_a_coconut_wheel_turns_the_next_three_candies_into_stripes_across_its_way(imported):
    rows = ["043 057 058 059 060 057", "058 059 060 057 058 059", "060 057 058 059 060 057"]
    fired = m3.Game(imported(saga(rows))[0], rng=0).play((0, 0, 0, 1)).waves[0].fired
    assert fired[0, 2:].tolist() == [m3.Special.STRIPED_COLUMN] * 3 + [0]


def test_a_jelly_jar_lays_jelly_in_a_diamond(imported):
    rows = [PLAIN, "057 057 058 057 059", "002 002 220 002 002", PLAIN, PLAIN]
    wave = m3.Game(imported(saga(rows))[0], rng=0).play((1, 3, 1, 2)).waves[0]
    assert wave.after.obstacles["jelly"].sum(axis=1).tolist() == [1, 3, 5, 3, 1]


def test_episode_files_go_by_their_number_in_the_game(saved, tmp_path):
    for episode, level in ((10, 1), (3, 15), (3, 2), (2, 10), (1, 9)):
        saved(saga(), f"episode{episode}level{level}.txt")
    with pytest.warns(m3.Match3Warning):
        assert [m3.read_level(file).name for file in level_files(tmp_path)] == ["9", "20", "22", "35", "126"]


REFUSED = [
    (with_cell("036"), "the frog is not supported"),
    (with_cell("180"), "sour skull"),
    (with_cell("190"), "the bonbon blitz"),
    (with_cell("002920"), "code 920"),
    (with_cell("02"), "tileMap[2][2]: must be a row of three-digit codes"),
    (with_cell("062", evilSpawnerElements=[40]), "a magic mixer that makes bonbon blitz"),
    (with_cell("062", evilSpawnerElements=[]), "no list of what it makes"),
    (with_cell("018", pepperCandyExplosionTurns=None), "the key pepperCandyExplosionTurns is missing"),
    (with_cell("002012"), "the key portals is missing"),
    (with_cell("002181", orlocks=[]), "cell (2, 2): no entry of orlocks"),
    (saga(**orders((19, 1))), "swirls = 1 cannot be reached"),
    (with_cell("048", gameModeName="Drop down", ingredients=[1, 0]), "no way out to an exit"),
    (saga(**orders((11, 2))), "order for pairs"),
    (saga(numberOfColours=7), "from 1 to 6, not 7"),
    (saga(numberOfColours=2), "fewer than 3 colors"),
    (saga(gameModeName="Classic", timeLimit=60), "a time limit (60 seconds)"),
    (saga(gameModeName="Soda"), "'Soda' is not supported"),
    (saga(isOwlModeEnabled=True), "Dreamworld"),
    (saga(gates=[[[0, 0], [1, 0], [1], [0]]]), "no closed loop"),
]


@pytest.mark.parametrize(("text", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_refusals_name_their_cause(saved, text, message):
    with pytest.raises(m3.LevelError, match=re.escape(message)):
        m3.read_level(saved(text))
