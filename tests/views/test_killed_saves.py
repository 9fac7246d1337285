"""The editor's save, killed with SIGKILL before each of its changes to the disk, and in the middle of the bytes."""

import json

import pytest

import match3np as m3
from tests.io.games.samples import GARDEN, SECOND_COLOR, asset, sugar, targets
from tests.robustness.processes import KILLING, posix_only, run_code, visible_contents
from tests.views.test_editor import TYPED

pytestmark = [posix_only, pytest.mark.filterwarnings("ignore::match3np.Match3Warning")]

SUGAR = {
    "Level_7.asset": sugar(),
    "Targets/TargetLevel7.asset": targets((1, 9, SECOND_COLOR), (0, 1)),
    "TargetEditorScriptable.asset": asset(targets=[{"name": "Stars"}, {"name": "CollectItems"}]),
}
MOVES = {"moves": "8"}
GOALS = {"goals": [{"name": name, "amount": n, "hits": False} for name, n in (("green", "40"), ("score", "200"))]}
CASES = {  # the files, of which the first is opened; where it is saved; what is changed
    "in place": ({"gap.toml": TYPED}, "gap.toml", MOVES),
    "over another": ({"gap.toml": TYPED, "out/gap.json": '{"moves": 3}'}, "out/gap.json", MOVES),
    "a kit's": ({"7.txt": GARDEN}, "7.txt", MOVES),
    "two files in place": (SUGAR, "Level_7.asset", MOVES | GOALS),
    "a copy of three files": (SUGAR, "out/Level_12.asset", MOVES | GOALS),
}

# Each save is a fork, in a copy of the case's folder "old". A whole save is in "new".
KILLER = """
def edited():
    shutil.copytree(f"{folder}/old", f"{folder}/open")
    editor = m3.editor(f"{folder}/open/{source}")
    for key, value in changes.items():
        editor._edit({"action": "set", "key": key, "value": value})
    return editor

def is_killed(trap, n):
    status = dies(trap, n, lambda: editor.save(f"{folder}/open/{target}", force=True))
    os.rename(f"{folder}/open", f"{folder}/{'killed' if status else 'lived'} {trap.__name__} {n}")
    shutil.copytree(f"{folder}/old", f"{folder}/open")
    return status

for folder, source, target, changes in json.loads(cases):
    edited().save(f"{folder}/open/{target}", force=True)
    os.rename(f"{folder}/open", f"{folder}/new")
    editor = edited()
    assert is_killed(after_bytes, 0) and is_killed(after_bytes, 30)
    next(n for n in itertools.count() if not is_killed(before_change, n))
"""


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    root = tmp_path_factory.mktemp("saves")
    for case, (files, _, _) in CASES.items():
        (root / case / "old/out").mkdir(parents=True)
        for name, text in files.items():
            (root / case / "old" / name).parent.mkdir(exist_ok=True)
            (root / case / "old" / name).write_text(text)
    cases = [(str(root / case), next(iter(files)), *rest) for case, (files, *rest) in CASES.items()]
    run_code(f"cases = {json.dumps(cases)!r}", KILLING, KILLER)
    return root


def level_in(file):
    return m3.read_level(file) if file.exists() else None


@pytest.mark.parametrize("case", CASES)
def test_a_killed_save_leaves_each_file_old_or_new_and_no_level_without_its_goals(outcomes, case):
    folder, target = outcomes / case, CASES[case][1]
    old, new, saved = (
        visible_contents(folder / "old"),
        visible_contents(folder / "new"),
        m3.read_level(folder / "new" / target),
    )
    assert saved.moves == 8
    states = [visible_contents(killed) for killed in folder.glob("killed *")]
    assert old in states and new in states
    assert 30 in [file.stat().st_size for file in (folder / "killed after_bytes 30").rglob(".*")]
    assert all(found.get(name) in (old.get(name), new.get(name)) for found in states for name in found | old)
    allowed = [saved, was := level_in(folder / "old" / target)]
    if case == "two files in place":  # no system renames two files in one step
        allowed.append(saved.replace(moves=was.moves))
    assert all(level_in(killed / target) in allowed for killed in folder.glob("killed *"))
