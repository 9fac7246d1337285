"""A table that could be read in two ways is refused, and each piece of advice gives the reading that it names."""

import ast
import re
import shlex

import pytest

import match3np as m3
from match3np._cli.players import named_columns

pytestmark = pytest.mark.filterwarnings("ignore:.*left out")

ADVICE = re.compile(r"columns=(\{[^{}]*\}) \(((?: ?--column (?:\"[^\"]*\"|[^ )]*))+)\)")

# A table, what its refusal says, and the attempts and wins by each piece of advice in turn.
DOUBTS = {
    "unknown results": (
        "level,result,count / 1,win,20 / 1,lose,10 / 1,walked_away,30 / 1,Bomb went off,40",
        "line 4: .* result 'Bomb went off', 'walked_away' was won",
        [{"1": (100, 20)}, {"1": (30, 20)}],
    ),
    "an empty result": (
        "level,success / 1,1 / 1, / 1,0",
        "line 3: .* left empty",
        [{"1": (3, 1)}, {"1": (2, 1)}],
    ),
    "stars as results": ("level,result / 1,0 / 1,3 / 1,2 / 1,1", "line 3: .*'3' is no result", [{"1": (4, 3)}]),
    "sums that disagree": (
        "level,attempts,wins,fails / 1,50,20,300",
        "line 2: level '1' has more wins and fails than attempts",
        [{"1": (50, 20)}, {"1": (320, 20)}],
    ),
    "quits beside fails": (
        "level,wins,fails,Quits (all) / 1,40,20,40",
        "could count further losses",
        [{"1": (100, 40)}, {"1": (60, 40)}],
    ),
    "an unknown column before the counts": (
        "Welt,level,attempts,wins / a,1,10,5 / b,1,10,1",
        "differ in 'Welt'",
        [{"a:1": (10, 5), "b:1": (10, 1)}, {"1": (20, 6)}],
    ),
    "an unknown column after the counts": (
        "level,attempts,wins,Welt / 1,10,5,a / 1,10,1,b",
        "differ in 'Welt'",
        [{"a:1": (10, 5), "b:1": (10, 1)}, {"1": (20, 6)}],
    ),
    "modes in a log": (
        "level,game mode,won / 1,easy,1 / 1,hard,0",
        "differ in 'game mode'",
        [{"easy:1": (1, 1), "hard:1": (1, 0)}, {"1": (2, 1)}],
    ),
    "an unknown end": (
        "event,level / level_fail,1 / level_giveup,1 / level_complete,1",
        "line 3: 'level_giveup' could start or end",
        [{"1": (2, 1)}, {"1": (3, 1)}],
    ),
    "an unknown win": (
        "event,level / start,1 / start,1 / start,1 / level_complete,1 / level_complete_perfect,1",
        "line 6: 'level_complete_perfect' could start or end",
        [{"1": (3, 1)}, {"1": (3, 2)}],
    ),
    "an event that may end the open attempts": (
        "event,level / start,1 / start,1 / complete,1 / flawless,1",
        "line 5: 'flawless' could start or end",
        [{"1": (2, 1)}, {"1": (2, 1)}],
    ),
    "an unknown event beside ends and completions": (
        "event,level,success / start,1, / start,1, / start,1, / start,1, / level_end,1,true / level_complete,1, / "
        "level_end,1,false / skip,1,",
        "line 9: 'skip' could start or end",
        [{"1": (4, 1)}, {"1": (4, 1)}],
    ),
    "retries": (
        "event,level / level_start,1 / level_fail,1 / level_retry,1 / level_retry,1 / level_complete,1",
        "line 4: 'level_retry' could start or end",
        [{"1": (1, 1)}, {"1": (3, 1)}],
    ),
    "two events for a start": (
        "event,level / level_start,1 / level_begin,1 / level_complete,1",
        "the same attempts, or of different ones",
        [{"1": (1, 1)}],
    ),
    "more ends than starts": (
        "progression_status,level / Start,1 / Fail,1 / Complete,1 / Start,1 / Fail,1",
        "level '1' has more ends than starts",
        [{"1": (2, 1)}, {"1": (3, 1)}],
    ),
    "events against results": (
        "event,level,success / level_end,1,true / level_complete,1, / level_end,1,true / level_end,1,false",
        "other outcomes than its results",
        [{"1": (3, 1)}, {"1": (3, 2)}],
    ),
    "an unknown count": (
        "level,result,Anzahl / 1,win,30 / 1,lose,10",
        "'Anzahl' could tell how often",
        [{"1": (40, 30)}, {"1": (2, 1)}],
    ),
    "numbered attempts": (
        "user,level,attempts,win / a,1,1,0 / a,1,2,0 / a,1,3,1",
        "could count attempts, or number them",
        [{"1": (6, 1)}, {"1": (3, 1)}],
    ),
    "two columns of attempts": ("level,tries,plays,wins / 1,5,7,1", "both 'tries' and 'plays'", [{"1": (5, 1)}]),
}


def totals(path, columns):
    return {level: (attempts, wins) for level, attempts, wins in m3.read_plays(path, columns=columns).to_numpy()}


@pytest.mark.parametrize(("text", "cause", "readings"), DOUBTS.values(), ids=list(DOUBTS))
def test_a_refusal_s_advice_gives_each_reading(tmp_path, text, cause, readings):
    path = tmp_path / "plays.csv"
    path.write_text(text.replace(" / ", "\n"))
    with pytest.raises(ValueError, match=cause) as refusal:
        m3.read_plays(path)
    advice = ADVICE.findall(str(refusal.value))
    assert [totals(path, ast.literal_eval(columns)) for columns, _ in advice] == readings
    assert [totals(path, named_columns(shlex.split(flags)[1::2])) for _, flags in advice] == readings
