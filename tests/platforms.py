"""The seeded games and the main commands, as a transcript that must be the same everywhere. See `.ci/platforms`."""

import hashlib
import json
import shlex
import tempfile
from contextlib import chdir
from pathlib import Path

import match3np as m3
from match3np._cli import main
from tests.golden import LEVELS, bots_signature, engine_playthrough
from tests.robustness.workload import every_bot

OWN_LEVEL = {"goals": [{"type": "crate", "count": 4}], "grid": [[0] * 6] * 5 + [[1, 1, 0, 0, 1, 1]]}
GAME_FILE = """
rules = "saga"
[format]
files = "*.json"
moves = "turns"
goals = { path = "goals", kind = "type", amount = "count", legend = { crate = "box" } }
[[format.layers]]
path = "grid"
legend = { 0 = "?", 1 = "box" }
"""
SEEDED = "--games 200 --seed 1"
COMMANDS = [
    "check 'Spaß 関卡/1.json' 'Spaß 関卡/2.json'",
    "show 'Spaß 関卡/1.json' -o level.svg",
    f"simulate 'Spaß 関卡/1.json' {SEEDED}",
    f"sweep 'Spaß 関卡' {SEEDED} --path sweep",
    f"sweep 'Spaß 関卡' {SEEDED} --path sweep",
    f"compare 'Spaß 関卡/1.json' 'Spaß 関卡/2.json' {SEEDED}",
    "tune 'Spaß 関卡/1.json' --target 50% --tolerance 15% --games 2000 --seed 1 -o 'Spaß 関卡/1.json'",
    f"retune 'Spaß 関卡' --curve 60% --tolerance 15% --moves 2:40 {SEEDED} -o retuned",
    f"report retuned {SEEDED} -o report.html",
    "convert retuned -o converted",
    "verify games.jsonl",
]


def status_of(command):
    try:
        main(shlex.split(command))
    except SystemExit as end:
        return end.code


def print_transcript():
    assert all(engine_playthrough(level) == level.with_suffix(".txt").read_text(encoding="utf-8") for level in LEVELS)
    assert bots_signature() == LEVELS[0].with_name("bots.txt").read_text(encoding="utf-8")
    print(every_bot())
    (folder := Path("Spaß 関卡")).mkdir()
    (folder / "match3np.toml").write_text(GAME_FILE, encoding="utf-8")
    for number in (1, 2):
        (folder / f"{number}.json").write_text(json.dumps(OWN_LEVEL | {"turns": 12 * number}), encoding="utf-8")
    m3.simulate("sushi-bar", n_games=1, rng=0).replay(0).write_log("games.jsonl")
    for command in COMMANDS:
        print("$", command, flush=True)
        assert status_of(command) == 0
    for file in sorted(Path("retuned").glob("*.json")):
        print(file.name, hashlib.sha256(file.read_bytes()).hexdigest())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        print_transcript()
