"""Raw exports of analytics tools, whose fields are nested."""

import gzip
import json

import pandas as pd
import pytest

import match3np as m3

pytestmark = pytest.mark.filterwarnings("ignore:.*left out")

ATTEMPTS = [(1, True), (1, False), (1, True), (2, False), (2, True)]


def typed(**fields):
    return [
        {"key": key, "value": {"string_value": None, "int_value": None} | {f"{kind}_value": value}}
        for key, value in fields.items()
        for kind in ["int" if isinstance(value, int) else "string"]
    ]


def ga4():
    events = [("session_start", {}), ("level_up", {"level": 4})]
    for level, won in ATTEMPTS:
        name = {"level_name": f"L{level}"}
        events += [("level_start", name), ("level_end", name | {"success": int(won)})]
    user = {"user_pseudo_id": "u", "user_properties": typed(level=9)}
    return [{"event_name": event, "event_params": typed(ga_session_id=1, **fields), **user} for event, fields in events]


def amplitude():
    events = [("Purchase", {"price": 1.5})]
    for level, won in ATTEMPTS:
        events += [
            (event, {"level": level}) for event in ("Level Started", "Level Completed" if won else "Level Failed")
        ]
    return [
        {"event_type": kind, "event_properties": fields, "user_properties": {"level": 9}} for kind, fields in events
    ]


def game_analytics():
    events = [("design", "Start:Tutorial"), ("resource", "Sink:gold:shop:hammer"), ("user", None)]
    for world, won in ATTEMPTS:
        events += [("progression", f"{status}:w{world}:l1") for status in ("Start", "Complete" if won else "Fail")]
    return [{"game_id": 3, "data": {"category": kind, "event_id": name, "user_id": "u"}} for kind, name in events]


def lines(records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


SAVERS = {
    "plays.jsonl": lambda path, records: path.write_text(lines(records)),
    "windows.txt": lambda path, records: path.write_text(f"\n{lines(records)}\n", "utf-8-sig", newline="\r\n"),
    "plays.json": lambda path, records: path.write_text(json.dumps(records, indent=1)),
    "plays.json.gz": lambda path, records: path.write_bytes(gzip.compress(lines(records).encode())),
    "plays.parquet": lambda path, records: pd.DataFrame(records).to_parquet(path),
}


@pytest.mark.parametrize("file", SAVERS)
@pytest.mark.parametrize(
    ("export", "names"), [(ga4, ["L1", "L2"]), (amplitude, ["1", "2"]), (game_analytics, ["w1:l1", "w2:l1"])]
)
def test_each_tool_s_export_in_each_format(tmp_path, export, names, file):
    SAVERS[file](tmp_path / file, export())
    plays = m3.read_plays(tmp_path / file)
    assert plays.to_dict("list") == {"level": names, "attempts": [3, 2], "wins": [2, 1]}
    assert m3.read_plays(pd.DataFrame(export())).equals(plays)


def test_a_nested_field_is_named_by_its_path_or_by_itself():
    records = pd.DataFrame([{"a": {"Stufe": 1, "ok": won}, "b": {"ok": 1}} for won in (True, False)])
    assert m3.read_plays(records, columns={"level": "stufe", "wins": "a.ok"}).to_numpy().tolist() == [["1", 2, 1]]
    with pytest.raises(ValueError, match="several columns 'ok'"):
        m3.read_plays(records, columns={"level": "stufe", "wins": "ok"})


@pytest.mark.parametrize(
    ("file", "data", "cause"),
    [
        ("cut.jsonl", b'{"level": 1, "won": 1}\n\n{"level": 1, "wo', "cut.jsonl, line 3 is not one JSON object"),
        ("noted.jsonl", b'# March\n{"level": 1, "won": 1}', "noted.jsonl, line 1 is not one JSON object"),
        ("odd.jsonl", b'{"level": 1, "won": 1}\n\n{"level": 1, "won": "maybe"}', "odd.jsonl, line 3: .*'maybe'"),
        ("cut.gz", gzip.compress(b"level,attempts,wins\n1,2,1", mtime=0)[:-9], "cut.gz: cannot be unpacked"),
        ("text.parquet", b"level,attempts,wins\n1,2,1", "text.parquet: .*Parquet"),
    ],
)
def test_a_damaged_export_is_refused(tmp_path, file, data, cause):
    (tmp_path / file).write_bytes(data)
    with pytest.raises(ValueError, match=cause):
        m3.read_plays(tmp_path / file)
