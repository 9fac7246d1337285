"""The reader of real play. MATCH3NP_FUZZ_CASES makes the fuzzing longer."""

import os
import random

import pandas as pd
import pytest

from match3np._studies.player_data.reading import read_plays

CLEAN = "level,attempts,wins\nCafé,1200,480\nMoat,12000,30\n"
TOTALS = {"Café": (1200, 480), "Moat": (12000, 30)}

SAME = [
    CLEAN.encode(),
    CLEAN.encode("utf-8-sig"),
    CLEAN.encode("utf-16"),
    CLEAN.encode("cp1252"),
    CLEAN.replace("\n", "\r\n").encode(),
    CLEAN.replace(",", "\t").encode(),
    CLEAN.replace(",", " , ").encode(),
    f"sep=;\n{CLEAN.replace(',', ';')}".encode(),
    f"Wins by level, March\n\n{CLEAN}\n,,\nTotal,13200,510\nExported on Monday\n".encode(),
    "Wins,Level Name,Total attempts,\n480,Café,1200,\n30,Moat,12000,".encode(),
    'level,attempts,wins\n"Café","1,200",480.0\nMoat,"12,000" ,3E+01'.encode(),
    "level;attempts;wins\nCafé;1.200;480\nMoat;12.000;30".encode(),
    "level;attempts;wins\nCafé;1 200,00;480,00\nMoat;12'000;30".encode(),
    "level,attempts,wins\nCafé,1200,480\nlevel,attempts,wins\nMoat,12000,30\nNew,0,0".encode(),
    "player_id,dt,level,num_attempts,num_success\na,1,Café,1000,400\nb,1,Moat,12000,30\na,2,Café,200,80".encode(),
]


def read(tmp_path, data):
    (tmp_path / "plays.csv").write_bytes(data)
    return read_plays(tmp_path / "plays.csv")


@pytest.mark.parametrize("data", SAME)
def test_files_as_people_save_them_give_the_same_totals(tmp_path, data):
    assert read(tmp_path, data) == TOTALS


def test_a_frame_gives_the_same_totals():
    frame = pd.DataFrame({"Level": ["Café", "Moat"], "attempts": [1200.0, 12000.0], "wins": [480, 30]})
    assert read_plays(frame) == read_plays(frame.groupby("Level").sum()) == TOTALS
    with pytest.raises(ValueError, match="row 1: the wins are missing"):
        read_plays(frame.assign(wins=[1, None]))


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("", "no column 'level'"),
        ("level,attempts,rate\na,1,1", "no column 'wins'"),
        ("level,attempts,wins\n", "no attempts"),
        ("level,tries,plays,wins\na,1,1,1", "both 'tries' and 'plays'"),
        ("level,attempts,wins\n\na,5,6", "line 3: there are 6 wins, but only 5"),
        ("level,attempts,wins\na,5,-1", "line 2: the wins are '-1'"),
        ("level,attempts,wins\na,5,0.4", "line 2: the wins are '0.4'"),
        ("level,attempts,wins\na,5,", "line 2: the wins are missing"),
        ("level,attempts,wins\n,5,1", "line 2: the level is missing"),
        ("level,attempts,wins\na,1,200,1", "line 2: the row has 4 values"),
        ("level,attempts,wins\na,5,1\nb;5;1", "line 3: the row has 1 values"),
        ('level,attempts,wins\n"a,5,1\nb,5,1', "line 2: .*stray quotation mark"),
        ("level;attempts;wins\na;12.000;3", "line 2: '12.000' could be 12 or 12000"),
    ],
)
def test_a_bad_file_gets_a_message_with_its_line(tmp_path, text, phrase):
    with pytest.raises(ValueError, match=phrase):
        read(tmp_path, text.encode())


def test_damaged_files_load_or_get_a_clear_error(tmp_path):
    rng, loaded = random.Random(0), 0
    scraps = [*(bytes([byte]) for byte in b',;\t|"\n\r .-eE09#\0\xff'), b"9" * 5000, b"e999", b"nan", "²٣".encode()]
    for _ in range(int(os.environ.get("MATCH3NP_FUZZ_CASES", 1000))):
        data = bytearray(rng.choice(SAME))
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(data) + 1)
            data[start : start + rng.choice([0, 0, 1, 5])] = rng.choice([*scraps, b""])
        try:
            totals = read(tmp_path, data)
        except ValueError as error:
            assert "plays.csv" in str(error) and len(str(error)) < 600, data
        else:
            loaded += 1
            assert totals and all(0 <= plays.wins <= plays.attempts > 0 for plays in totals.values()), data
    assert loaded > 100


def test_an_attempt_s_number_is_not_taken_for_a_count(tmp_path):
    with pytest.raises(ValueError, match="'Attempt' could count attempts, or number them"):
        read(tmp_path, b"player,level,Attempt,win\na,1,1,0\na,1,2,0\na,1,3,1")
    assert read(tmp_path, b"level,attempt,attempts,win\n1,1,1,0\n1,2,1,0\n1,3,1,1") == {"1": (3, 1)}


def test_a_level_s_subtotal_counts_only_in_place_of_its_rows(tmp_path):
    data = b"level,day,attempts,wins\n1,Mon,600,400\n1,Tue,400,300\n1,Total,1000,700\n2,Total,50,5"
    assert read(tmp_path, data) == {"1": (1000, 700), "2": (50, 5)}
