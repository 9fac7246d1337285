"""The reader of real play. MATCH3NP_FUZZ_CASES makes the fuzzing longer."""

import os
import random

import pandas as pd
import pytest

import match3np as m3

pytestmark = pytest.mark.filterwarnings("ignore:.*left out")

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
    '"Best" levels, March, 2030, all\nlevel;attempts;wins;Note, free\nCafé;1200;480;a,b\nMoat;12000;30;;'.encode(),
]


# Each tells of 3 attempts with 2 wins on level 1, and 2 with 1 on level 2.
SHAPES = {
    "a win after midnight": "user,day,level,num_attempts,num_success / a,1,1,3,1 / a,2,1,0,1 / b,1,2,2,1",
    "respelled levels": "level,attempts,wins / 1.0,2,1 / \uff11,1,1 / 2E+00,2,1",
    "wins and fails": "level,wins,fails / 1,2,1 / 2,1,1",
    "attempts and fails": "level,attempts,losses / 1,3,1 / 2,2,1",
    "a dashboard": "Stage,Users,% Completed,Attempts,Complete,Fails / 1,2,99%,3,2,1 / 2,2,50%,2,1,1",
    "true and false": "level,attempts,won / 1,1,True / 1,1,FALSE / 1,1,true / 2,1,no / 2,1,Yes",
    "a player's tries": "player,level,tries,won / a,1,2,True / b,1,1,True / a,2,1,False / b,2,1,True",
    "a row for each attempt": "level_id,attempt_num,success / 1,1,0 / 1,2,1 / 1,1,1 / 2,1,0 / 2,2,1 / ,1,1",
    "results in words": "level,result / 1,win / 1,Out of moves / 1,WON / 2,quit / 2,pass",
    "results counted": "level,result,count / 1,win,2 / 1,lose,1 / 2,win,1 / 2,lose,1",
    "progression events": "progression_status,progression_1,progression_2 / Start,1, / Fail,1, / Start,1, / "
    "Complete,1, / Start,1, / Complete,1, / Start,2, / Start,2, / Complete,2,",
    "start and end events": "event_name,level_name,success / session_start,, / level_start,1,0 / level_end,1,false / "
    "level_start,1, / level_end,1,true / level_start,1, / level_end,1,1 / "
    "purchase,1,true / level_start,2, / level_start,2, / level_end,2,true",
    "events counted": "level,event_name,event_count / 1,level_start,3 / 1,level_complete,2 / 2,level_fail,1 / "
    "2,level_complete,1",
    "a total and a part": "segment,level,attempts,wins / total,1,3,2 / payers,1,1,1 / total,2,2,1 / payers,2,1,1",
    "a total and all parts": "level,land,attempts,wins / 1,US,2,1 / 1,DE,1,1 / 1,All,3,2 / 2,US,2,1 / All,All,5,3",
    "totals in two columns": "level,land,os,attempts,wins / 1,US,ios,3,2 / 1,All,ios,3,2 / 1,US,(all),3,2 / "
    "1,All,(all),3,2 / 2,US,ios,2,1",
    "totals without a word": "level,land,attempts,wins / 1,US,2,1 / 1,DE,1,1 / 1,,3,2 / 2,US,2,1 / 2,,2,1",
    "a total of all without a word": "level,attempts,wins / 1,3,2 / 2,2,1 / ,5,3",
    "a total of all in another language": "level,attempts,wins / Gesamt,5,3 / 1,3,2 / 2,2,1",
    "an end and a completion": "event,level,success / level_start,1, / level_end,1,true / level_complete,1, / "
    "level_start,1, / level_end,1,true / level_complete,1, / level_start,1, / level_end,1,false / level_fail,1, / "
    "level_start,2, / level_start,2, / level_end,2,true / level_complete,2,",
    "values not set": "Event name,level,success,Event count / level_start,1,(not set),3 / level_end,1,true,2 / "
    "level_start,2,(not set),2 / level_end,2,true,1 / level_start,(not set),(not set),8 / level_end,(not set),true,1",
    "an event too frequent to be an end": "event,level / start,1 / start,1 / start,1 / win,1 / win,1 / start,2 / "
    "start,2 / win,2 / swap,1 / swap,1 / swap,2",
    "attempts that are given up": "level,attempts,wins,fails / 1,3,2,0 / 2,2,1,1",
    "levels numbered through all episodes": "episode,level,attempts,wins / 1,1,3,2 / 2,2,2,1",
    "an unknown country": "level,land,attempts,wins / 1,US,2,1 / 1,,1,1 / 2,US,1,0 / 2,,1,1",
}


def totals(source, **columns):
    return {level: (attempts, wins) for level, attempts, wins in m3.read_plays(source, columns=columns).to_numpy()}


def read(tmp_path, data, **columns):
    (tmp_path / "plays.csv").write_bytes(data if isinstance(data, bytes) else data.replace(" / ", "\n").encode())
    return totals(tmp_path / "plays.csv", **columns)


@pytest.mark.parametrize("data", SAME)
def test_files_as_people_save_them_give_the_same_totals(tmp_path, data):
    assert read(tmp_path, data) == TOTALS


def test_a_frame_gives_the_same_totals():
    frame = pd.DataFrame({"Level": ["Café", "Moat"], "attempts": [1200.0, 12000.0], "wins": [480, 30]})
    assert totals(frame) == totals(frame.groupby("Level").sum()) == TOTALS
    with pytest.raises(ValueError, match="row 1: the wins are missing"):
        totals(frame.assign(wins=[1, None]))


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("", "no column 'level'"),
        ("level,attempts,rate\na,1,1", "no column 'wins'"),
        ("level,attempts,wins\n", "no attempts"),
        ("level,tries,plays,wins\na,1,1,1", "both 'tries' and 'plays'"),
        ("level,attempts,wins\n\na,5,6", "level 'a' has 6 wins in all, but only 5"),
        ("level,attempts,fails\na,5,6", "level 'a' has 6 fails in all, but only 5"),
        ("level,attempts,wins\na,5,-1", "line 2: the wins are '-1'"),
        ("level,attempts,wins\na,5,0.4", "line 2: the wins are '0.4'"),
        ("level,attempts,wins\na,5,", "line 2: the wins are missing"),
        ("level,attempts,wins\n,5,1", "line 2: the level is missing"),
        ("level,attempts,wins\na,1,200,1", "line 2: the row has more values"),
        ("level,attempts,wins\na,5,1,,,,7", "line 2: the row has more values"),
        ("Title\nlevel,attempts,wins\na,5,1\n\na,5,1,,,,7", "line 5: the row has more values"),
        ('level,attempts,wins,note\na,5,1,"two\nlines"\nb,5,x,', "line 4: the wins are 'x'"),
        ('level,attempts,wins\n"a,5,1\nb,5,1\n"c,4,2', "line 2: .*stray quotation mark"),
        ("level,attempts,wins\na,5,1\nb;5;1", "line 3: 'b;5;1' has another separator"),
        ('level,attempts,wins\n"a,5,1\nb,5,1', "line 2: .*stray quotation mark"),
        ("level;attempts;wins\na;12.000;3", "line 2: in '12.000', the '.' could mark thousands or decimals"),
        ("level,attempts,wins\n1,1.125,1\n2,3.375,1", "line 2: in '1.125'.* not means"),
        ("level;attempts;wins\n1;1,125;1\n2;3,375;1", "line 2: in '1,125'.* not means"),
        ("level\tattempts\twins\n1\t2\t1\n2\t3.375\t1", "line 3: in '3.375'.* not means"),
        ("level,wins\n1,1\n2,30", "line 3: there is no column 'attempts'"),
        ("level,won,avg_attempts\n1,1,4\n2,0,3", "'avg_attempts' could count attempts"),
        ("level,won,attempts\n1,True,30\n1,False,70", "line 2: one result stands for several attempts"),
        ("level,event\n1,level_complete\n2,level_complete", "every row is a win"),
        ("level,event\n1,level_start\n1,level_end", "no row tells how one ended"),
        ("level,mode,attempts,wins\n1,all,10,5\n1,timed,90,5", "line 2: by 'mode' the row is a total of level '1'"),
        ("episode,level,attempts,wins\n1,1,9,5\n,2,9,5\n2,1,9,1", "line 3: the level's 'episode' is missing"),
        ("level,attempts,wins\nWorld 1\n1,9,5\nWorld 2\n1,9,1", "line 2: .*above and below 'World 1'"),
    ],
)
def test_a_bad_file_gets_a_message_with_its_line(tmp_path, text, phrase):
    with pytest.raises(ValueError, match=phrase):
        read(tmp_path, text.encode())


def test_damaged_files_load_or_get_a_clear_error(tmp_path):
    rng, loaded = random.Random(0), 0
    scraps = [*(bytes([byte]) for byte in b',;\t|"\n\r .-eE09#\0\xff'), b"9" * 5000, b"e999", b"nan", "²٣".encode()]
    for _ in range(int(os.environ.get("MATCH3NP_FUZZ_CASES", 200))):
        data = bytearray(rng.choice([*SAME, *(text.replace(" / ", "\n").encode() for text in SHAPES.values())]))
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(data) + 1)
            data[start : start + rng.choice([0, 0, 1, 5])] = rng.choice([*scraps, b""])
        try:
            found = read(tmp_path, bytes(data))
        except ValueError as error:
            assert "plays.csv" in str(error) and len(str(error)) < 600, data
        else:
            loaded += 1
            assert found and all(0 <= wins <= attempts > 0 for attempts, wins in found.values()), data
    assert loaded > 20


def test_an_attempt_s_number_is_not_taken_for_a_count(tmp_path):
    with pytest.raises(ValueError, match="'Attempt' could count attempts, or number them"):
        read(tmp_path, b"player,level,Attempt,win\na,1,1,0\na,1,2,0\na,1,3,1")
    assert read(tmp_path, b"level,attempt,attempts,win\n1,1,1,0\n1,2,1,0\n1,3,1,1") == {"1": (3, 1)}


def test_a_level_s_total_counts_in_place_of_its_rows(tmp_path):
    data = b"level,day,attempts,wins\n1,Mon,600,400\n1,Tue,400,300\n1,Total,1000,700\n2,Total,50,5"
    assert read(tmp_path, data) == {"1": (1000, 700), "2": (50, 5)}


def test_totals_that_only_their_sums_or_a_stray_word_give_away(tmp_path):
    assert read(tmp_path, "level,country,attempts,wins / 1,US,60,9 / 1,DE,40,1 / 1,Worldwide,100,10") == {
        "1": (100, 10)
    }
    report = "# Report /  / Event name,level,Event count / ,,9,Grand total / level_start,1,7 / level_complete,1,2"
    assert read(tmp_path, report) == {"1": (7, 2)}


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("Episode,level,attempts,wins / 1,1,3,2 / 2,1,2,1", {}),
        ("Episode,level,attempts,wins / 1,1,3,2 / 2,1,2,1", {"level": "level"}),
        ("Episode,level,attempts,wins / 1,1,3,2 / 1 Total,,3,2 / 2,1,2,1 / 2,Total,2,1 / Grand Total,,5,3", {}),
        ("level,world_id,won / 1,1,1 / 1,1,1 / 1,1,0 / 1,2,0 / 1,2,1", {}),
        ("Welt,Stufe,attempts,wins / 1,1,3,2 / 2,1,2,1", {"level": ["Welt", "Stufe"]}),
        ("Welt,Stufe,attempts,wins / 1,1,3,2 / 2,1,2,1", {"level": "Welt,Stufe"}),
        ("progression_1,progression_2,attempts,wins / 1,1,3,2 / 2,1,2,1", {}),
        ("progression_1,progression_2,attempts,wins / 1,1,3,2 / 2,1,2,1", {"level": "progression_2"}),
        ("event_id,count / Start:1:1,3 / Complete:1:1,2 / Start:2:1,2 / Complete:2:1,1", {}),
    ],
)
def test_levels_of_different_worlds_are_kept_apart(tmp_path, text, columns):
    assert read(tmp_path, text, **columns) == {"1:1": (3, 2), "2:1": (2, 1)}


def test_a_few_attempts_may_have_started_before_the_export(tmp_path):
    assert read(tmp_path, "level,event,count / 1,start,1000 / 1,fail,605 / 1,complete,400") == {"1": (1005, 400)}


@pytest.mark.parametrize("text", SHAPES.values(), ids=list(SHAPES))
def test_each_shape_of_data_gives_the_same_totals_from_a_file_and_a_frame(tmp_path, text):
    assert read(tmp_path, text) == {"1": (3, 2), "2": (2, 1)}
    assert list(totals(pd.read_csv(tmp_path / "plays.csv")).values()) == [(3, 2), (2, 1)]


def test_what_is_left_out_is_counted_and_told(tmp_path):
    (tmp_path / "log.csv").write_text("level,event\n10,fail\n\n2,win\n2,purchase\n2,ad\n,fail\nlevel,event\nA note\n")
    with pytest.warns(m3.Match3Warning, match="log.csv: left out 5 rows: 1 with the header again; "):
        plays = m3.read_plays(tmp_path / "log.csv")
    assert plays.to_dict("list") == {"level": ["2", "10"], "attempts": [1, 1], "wins": [1, 0]}
    assert plays.attrs["left_out"] == {
        "with the header again": 1,
        "with a note, or with no result": 1,
        "with other events or results, such as 'ad', 'purchase'": 2,
        "without a level": 1,
    }


def test_a_long_file_keeps_its_texts_to_the_end(tmp_path):
    assert read(tmp_path, "level;attempts;wins / " + "007;1.200;480 / " * 300_000) == {
        "007": (360_000_000, 144_000_000)
    }


def test_users_name_their_own_columns(tmp_path):
    text = "Titel / Stufe;Versuche;Siege;wins / 1;10;4;9"
    assert read(tmp_path, text, level="Stufe", attempts="versuche", wins="Siege") == {"1": (10, 4)}
    assert read(tmp_path, text, level="Stufe", fails="Siege", attempts="Versuche") == {"1": (10, 6)}
    assert read(tmp_path, "level,attempt,win / 1,1,0 / 1,2,1", attempts=None) == {"1": (2, 1)}
    assert read(tmp_path, "level,attempt,win / 1,1,0 / 1,2,1", attempts="attempt") == {"1": (3, 1)}
    assert read(tmp_path, "level,won,attempts / 1,True,30 / 1,False,70", count="attempts") == {"1": (100, 30)}
    with pytest.raises(ValueError, match="no column 'Sieg' among 'Stufe'"):
        read(tmp_path, text, level="Stufe", wins="Sieg")
    with pytest.raises(ValueError, match="did you mean 'wins'"):
        read(tmp_path, text, win="Siege")


@pytest.mark.parametrize(
    "header",
    [
        "Level Name,Level Starts,Level Completes,Win %",
        "level_id,level_started,level_completed,rate",
        "Level #,# of attempts,No. of wins,% won",
        "Level,Sum of Attempts,Count of Wins,Level Win Rate",
    ],
)
def test_headings_of_analytics_tools(tmp_path, header):
    (tmp_path / "plays.csv").write_text(f"{header}\n1,200,80,40\n")
    assert totals(tmp_path / "plays.csv") == {"1": (200, 80)}


def test_a_percentage_is_never_taken_for_the_wins(tmp_path):
    (tmp_path / "plays.csv").write_text("Level,Attempts,Win %\n1,200,40\n")
    with pytest.raises(ValueError, match="no column 'wins' among 'Level', 'Attempts', 'Win %'"):
        totals(tmp_path / "plays.csv")
