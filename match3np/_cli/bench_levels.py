"""The levels that `match3np bench` and the benchmarks in the source both play."""

from match3np._level.level import Level

# Tracked on every wave but never met, so that each game pays for its goals and lasts all its moves.
_GOALS = {"red": 10_000, "score": 10**9}

CLASSIC_6X6 = Level(name="Classic 6x6", rows=6, cols=6, colors=5, moves=30, goals=_GOALS)
CLASSIC_9X9 = CLASSIC_6X6.replace(name="Classic 9x9", rows=9, cols=9)
SAGA_9X9 = CLASSIC_9X9.replace(name="Open 9x9 saga", rules="saga")
BLOCKED_9X9 = SAGA_9X9.replace(
    name="9x9 saga with blockers",
    board="""
        #  ?  ?  ?  ?  ?  ?  ?  #
        ?  ?  ?  ?  ?  ?  ?  ?  ?
        ?  ?  ?L ?  ?  ?  ?L ?  ?
        ?  ?  ?  ?  ?  ?  ?  ?  ?
        ?  X2 ?  ?  #  ?  ?  X2 ?
        ?  ?  ?  ?  ?  ?  ?  ?  ?
        ?  ?  ?L ?  X3 ?  ?L ?  ?
        ?  ?  ?  X1 X1 X1 ?  ?  ?
        #  ?  ?  ?  ?  ?  ?  ?  #
    """,
    jelly="""
        . . . . . . . . .
        . . . . . . . . .
        . . 1 1 1 1 1 . .
        . . 1 2 2 2 1 . .
        . . 1 2 . 2 1 . .
        . . 1 2 2 2 1 . .
        . . 1 1 1 1 1 . .
        . . . . . . . . .
        . . . . . . . . .
    """,
    goals={**_GOALS, "jelly": "all", "crates": "all"},
)
