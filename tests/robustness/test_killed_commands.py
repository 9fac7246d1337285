"""Each command that writes into a studio's folder, killed before each of its changes to the disk, and in mid-write."""

import json

import pytest

from tests.platforms import GAME_FILE, OWN_LEVEL
from tests.robustness.processes import KILLING, posix_only, run_code, visible_contents

pytestmark = posix_only

QUICK = "--games 100 --seed 1 --workers 1"
AIM = f"--tolerance 15% {QUICK}"
COMMANDS = {
    "init": "init game --force",
    "tune": "tune game/2.json --target 50% --tolerance 20% --games 400 --seed 1 --workers 1 -o game/2.json",
    "suggest": f"suggest game/2.json --target 50% {AIM} -o game/2.json",
    "retune": f"retune game --curve 40% --moves 2:40 {AIM} -o game --replace-originals",
    "generate": f"generate game/1.json --target 50% --moves 2:40 -n 1 {AIM} -o game",
    "convert": "convert game -o game/converted",
    "calibrate": f"calibrate plays.csv game {QUICK} --save-bot",
}

# Each run is a fork, in a copy of the folder "old". The whole run is in "new", and loads all that the forks need.
KILLER = """
from match3np._cli import main

def run(command):
    os.chdir("open")
    try:
        main(command.split())
    except SystemExit as end:
        assert end.code == 0, command
    os.chdir("..")

def is_killed(name, trap, n):
    shutil.copytree("old", "open")
    killed = dies(trap, n, lambda: run(commands[name]))
    os.rename("open", f"{name} {'killed' if killed else 'lived'} {trap.__name__} {n}")
    return killed

os.chdir(root)
sys.stdout = sys.stderr = io.StringIO()
for name in commands:
    shutil.copytree("old", "open")
    run(commands[name])
    os.rename("open", f"{name} new")
    assert is_killed(name, after_bytes, 30)
    next(n for n in itertools.count() if not is_killed(name, before_change, n))
"""


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    root = tmp_path_factory.mktemp("kills")
    (game := root / "old/game").mkdir(parents=True)
    (game / "match3np.toml").write_text(GAME_FILE)
    (game.parent / "plays.csv").write_text("level,attempts,wins\n1,100,70\n2,100,90\n")
    for number in (1, 2):
        (game / f"{number}.json").write_text(json.dumps(OWN_LEVEL | {"turns": 12 * number}))
    run_code(f"root, commands = {str(root)!r}, {COMMANDS!r}", KILLING, KILLER)
    return root


@pytest.mark.parametrize("name", COMMANDS)
def test_each_file_is_left_old_or_new(outcomes, name):
    old, new = visible_contents(outcomes / "old"), visible_contents(outcomes / f"{name} new")
    states = [visible_contents(killed) for killed in outcomes.glob(f"{name} killed *")]
    assert old != new and len(states) > 2
    assert all(found.get(file) in (old.get(file), new.get(file)) for found in states for file in found | old)
